//! Shallow parsers (Nerbonne and others 2001, Learning Computational Grammars): chunkers made of learners, cascades
//! of chunkers, and combinations.

mod ballot;
mod cascade;
mod clauses;
mod combination;
mod compare;
pub mod file;
mod finder;
mod grammatical;
mod level;
mod lscg;
mod mdl;
mod memory;
pub mod model;
mod outputs;
mod recipe;
mod tag;
mod tagging;
mod voting;
