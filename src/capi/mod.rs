//! The C API: one guard, then one file for each handle. The comments here become the header.
//!
//! Every function has the same safety contract: each pointer is NULL or points at what the header says.

#![allow(non_camel_case_types, clippy::missing_safety_doc)]

// In the order in which the header should read. The blank lines keep rustfmt from sorting them.
mod guard;
mod stream;

mod error;

mod options;

mod buffer;

mod treebank;

mod corpus;

mod grammar;

mod rules;

mod written;

mod parser;

mod tree;

mod sentence;

mod analysis;

mod dependencies;

mod dependency_parser;

mod chunks;

mod chunker;

mod phonotactics;

mod score;

mod bound;

mod functions;
