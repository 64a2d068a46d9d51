//! Bracket scores (PARSEVAL), under this project's rules or exactly as EVALB counts them.

mod brackets;
mod pairing;
mod report;
mod rules;

pub use brackets::{Counts, Score, Tally};
pub use pairing::{score, score_trees};
