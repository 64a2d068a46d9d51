//! Learns phrase-structure parsers from treebanks, and runs them inside other programs.
//!
//! ```
//! use std::sync::Arc;
//! use treewright::{Grammar, Options, Parser, Source, Treebank};
//!
//! let options = Options::new();
//! let trees = b"(S (NP (NNS Owls)) (VP (VBP hunt))) (S (NP (NNS Mice)) (VP (VBP hide)))";
//! let grammar = Grammar::train(&Treebank::load(Source::Memory(trees), &options)?, None, &options)?;
//! let mut parser = Parser::new(Arc::new(grammar), &options)?;
//! let parse = parser.parse(&parser.read("Owls hide")?)?;
//! assert_eq!(parse.tree().to_string(), "(ROOT (S (NP (NNS Owls)) (VP (VBP hide))))");
//! # Ok::<(), treewright::Error>(())
//! ```

#![deny(missing_docs)]

mod base;
mod bound;
mod capi;
mod cfg;
mod chunk;
mod classify;
mod convert;
mod dependency;
mod describe;
mod format;
mod grammar;
mod induce;
mod label;
mod latent;
mod numeric;
mod parse;
mod phonotactics;
mod score;
mod syntax;

pub use base::error::{Error, ErrorKind, Result};
pub use base::options::{Options, Progress, Setting, Values};
pub use base::settings;
pub use bound::Bound;
pub use cfg::count::TreeCount;
pub use cfg::rules::{Part, Rules};
pub use chunk::model::Chunker;
pub use dependency::model::{DependencyParse, DependencyParser};
pub use describe::describe;
pub use format::draw::draw;
pub use format::files::{Source, check_writable, write_whole};
pub use format::split::split_sentences;
pub use format::stream::Notice;
pub use grammar::model::Grammar;
pub use parse::parser::Parser;
pub use parse::result::{Candidate, Outcome, Parse, SpanPosterior};
pub use phonotactics::{Phonotactics, Verdict};
pub use score::{Attachments, Counts, Report, Score, Tally, score, score_trees};
pub use syntax::chunks::Chunks;
pub use syntax::corpus::Corpus;
pub use syntax::dependencies::{Column, Dependencies};
pub use syntax::schemes::Chunk;
pub use syntax::sentence::{Constraint, Sentence, Token};
pub use syntax::tree::{Event, Node, Tree, TreeBuilder};
pub use syntax::treebank::{Entry, Treebank};
