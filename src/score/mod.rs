//! Bracket scores (PARSEVAL), under this project's rules or exactly as EVALB counts them, and attachment scores.

mod any;
mod attachments;
mod bootstrap;
mod brackets;
mod pairing;
mod report;
mod rules;

pub use any::Report;
pub use attachments::Attachments;
pub use brackets::{Counts, Score, Tally};
pub use pairing::{score, score_trees};
