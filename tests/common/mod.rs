//! What the integration tests share.

#![allow(dead_code)]

pub mod models;
pub mod programs;

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use treewright::{Grammar, Options, Parser, Source, Tree, Treebank};

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn options(pairs: &[(&str, &str)]) -> Options {
    pairs.iter().fold(Options::new(), |options, (name, value)| options.with(name, value).unwrap())
}

pub fn load(path: &str) -> Treebank {
    Treebank::load(Source::Path(&project(path)), &Options::new()).unwrap()
}

pub fn read(text: &str) -> Treebank {
    Treebank::load(Source::Memory(text.as_bytes()), &Options::new()).unwrap()
}

pub fn tree(text: &str) -> Tree {
    read(text).entries()[0].tree.clone()
}

/// A grammar trained with the default options on the example treebank.
pub fn village() -> Arc<Grammar> {
    static GRAMMAR: LazyLock<Arc<Grammar>> =
        LazyLock::new(|| Arc::new(Grammar::train(&load("examples/village.mrg"), None, &Options::new()).unwrap()));
    GRAMMAR.clone()
}

pub fn parser(pairs: &[(&str, &str)]) -> Parser {
    Parser::new(village(), &options(pairs)).unwrap()
}

/// Compares a committed file with what the code generates. `make generated` rewrites it instead.
pub fn assert_current(path: &str, generated: &str) {
    if std::env::var_os("TREEWRIGHT_REGENERATE").is_some() {
        std::fs::write(project(path), generated).unwrap();
    }
    assert!(std::fs::read_to_string(project(path)).unwrap() == generated, "{path} is stale; run `make generated`");
}
