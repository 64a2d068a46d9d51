//! What every other folder needs: errors, symbols, options, threads and progress.

pub mod budget;
pub mod error;
pub mod options;
pub mod settings;
pub mod symbols;
pub mod threads;
