//! Trees, treebanks and sentences, apart from any file format or model.

pub mod bracketing;
pub mod chunks;
pub mod classes;
pub mod clean;
pub mod corpus;
pub mod dependencies;
pub mod heads;
pub mod outline;
pub mod restyle;
pub mod schemes;
pub mod sentence;
pub mod spelling;
pub mod tasks;
pub mod tree;
pub mod treebank;
