//! Phonotactics: which sequences are possible words. A sequence scores the log of how much likelier a learner finds it
//! than chance does, and is accepted above a threshold that is set by cross-validation.

mod file;
mod judge;
mod model;
mod train;

use serde_json::{Value, json};

use crate::base::symbols::Symbols;
pub use file::KIND;
pub use judge::Verdict;
use model::{Chance, Model};

/// What tells possible words from other sequences. It never changes, so threads may share it.
pub struct Phonotactics {
    symbols: Symbols,
    chance: Chance,
    model: Model,
    threshold: f32,
    method: String,
}

impl Phonotactics {
    /// Its sizes and how it was made, as a JSON object.
    pub fn describe(&self) -> Value {
        json!({ "kind": KIND, "symbols": self.symbols.len() - 1, "threshold": self.threshold, "method": self.method })
    }
}
