//! Written grammars: context-free rules of any shape, with or without probabilities, and exact parsing with them.

mod and_or;
pub mod chart;
pub mod count;
mod extract;
pub mod forest;
pub mod index;
mod judge;
pub mod ranked;
mod reestimate;
pub mod rules;
mod sample;
mod specialise;
pub mod sums;
pub mod text;
mod wide;

#[cfg(test)]
mod tests;
