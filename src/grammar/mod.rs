//! The grammar handle, and the latent-variable grammar: its symbols and rules, lexicon and numbers, whichever
//! estimator made them.

pub mod derivation;
mod describe;
mod file;
pub mod inside;
pub mod latent;
pub mod lexicon;
pub mod model;
pub mod skeleton;
pub mod symbol;
pub mod trained;
