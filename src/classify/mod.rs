//! The span classifier: a small bidirectional LSTM that tags words, and scores and labels spans.

mod backward;
pub mod committee;
pub mod features;
mod file;
mod lstm;
pub mod network;
pub mod train;
