//! Bracket scores (PARSEVAL), under this project's rules or exactly as EVALB counts them; attachment and chunk scores.

mod any;
mod attachments;
mod bootstrap;
mod brackets;
mod chunks;
mod pairing;
mod report;
mod rules;

pub use any::Report;
pub use attachments::Attachments;
pub use brackets::{Counts, Score, Tally};
pub(crate) use chunks::{check_same_sentences, chunk_counts};
pub use pairing::{score, score_trees};
