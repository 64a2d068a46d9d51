//! Reading and writing: files, bracketed trees, sentences and the model container.

pub mod brackets;
pub mod container;
pub mod files;
pub mod sentences;
pub mod tokenise;
pub mod treebank;
