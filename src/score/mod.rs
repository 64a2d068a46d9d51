//! Bracket scores (PARSEVAL), under this project's rules or exactly as EVALB counts them; attachment and chunk scores.

mod any;
mod attachments;
mod bootstrap;
mod brackets;
mod chunks;
mod counts;
mod labels;
mod pairing;
mod read;
mod report;
mod rules;

pub use any::Report;
pub use attachments::Attachments;
pub(crate) use chunks::{check_same_sentences, chunk_counts};
pub use counts::{Counts, Score, Tally};
pub use pairing::{score, score_trees};
