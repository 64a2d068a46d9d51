//! Trees, dependencies and chunks as JSON. docs/formats.md has the keys.

use serde::{Serialize, Serializer};

use crate::syntax::chunks::Chunks;
use crate::syntax::dependencies::{BLANK, Column, Dependencies};
use crate::syntax::schemes::Chunk;
use crate::syntax::tree::{Node, Tree};

/// One line of JSON, with its line feed.
pub fn line(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("every key is a string") + "\n"
}

#[derive(Serialize)]
struct Span<'a> {
    label: &'a str,
    start: usize,
    end: usize,
}

#[derive(Serialize)]
struct NodeObject<'a> {
    #[serde(flatten)]
    span: Span<'a>,
    parent: Option<usize>,
}

/// A tree's words, and its nodes in preorder.
#[derive(Serialize)]
pub struct TreeObject<'a> {
    words: Vec<&'a str>,
    nodes: Vec<NodeObject<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    confidence: Option<f64>,
}

impl<'a> TreeObject<'a> {
    pub fn new(tree: &'a Tree, confidence: Option<f64>) -> Self {
        let node = |node: Node<'a>| NodeObject {
            span: Span { label: node.label(), start: node.span().start, end: node.span().end },
            parent: node.parent().map(Node::index),
        };
        Self { words: tree.words().collect(), nodes: tree.nodes().map(node).collect(), confidence }
    }
}

impl Serialize for Tree {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        TreeObject::new(self, None).serialize(serializer)
    }
}

#[derive(Serialize)]
struct Word<'a> {
    form: &'a str,
    head: Option<u32>,
    #[serde(skip_serializing_if = "is_blank")]
    lemma: &'a str,
    #[serde(skip_serializing_if = "is_blank")]
    upos: &'a str,
    #[serde(skip_serializing_if = "is_blank")]
    xpos: &'a str,
    #[serde(skip_serializing_if = "is_blank")]
    feats: &'a str,
    #[serde(skip_serializing_if = "is_blank")]
    deprel: &'a str,
}

fn is_blank(column: &&str) -> bool {
    *column == BLANK
}

#[derive(Serialize)]
struct DependenciesObject<'a> {
    words: Vec<Word<'a>>,
}

impl Serialize for Dependencies {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let word = |word| {
            let columns = [Column::Form, Column::Lemma, Column::Upos, Column::Xpos, Column::Feats, Column::Deprel];
            let [form, lemma, upos, xpos, feats, deprel] = columns.map(|column| self.get(word, column));
            Word { form, head: self.heads()[word], lemma, upos, xpos, feats, deprel }
        };
        DependenciesObject { words: (0..self.len()).map(word).collect() }.serialize(serializer)
    }
}

#[derive(Serialize)]
struct ChunksObject<'a> {
    words: Vec<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tags: Option<Vec<&'a str>>,
    chunks: Vec<Span<'a>>,
}

impl Serialize for Chunks {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (table, span) = (self.words(), |Chunk { start, end, label }| Span { label, start, end });
        let (words, tags) = (table.column(0).collect(), (table.width > 1).then(|| table.column(1).collect()));
        ChunksObject { words, tags, chunks: self.chunks().into_iter().map(span).collect() }.serialize(serializer)
    }
}
