//! Reading and writing: files, bracketed trees, sentences, pictures and the model container.

pub mod brackets;
pub mod columns;
pub mod conll;
pub mod container;
mod corpus;
pub mod draw;
mod draw_arcs;
mod entries;
pub mod files;
pub mod json;
pub mod kinds;
pub mod lines;
pub mod plot;
pub mod records;
pub mod sentences;
pub mod split;
pub mod stream;
pub mod tokenise;
pub mod treebank;
