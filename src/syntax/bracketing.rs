//! A tree as unsupervised parsing sees it: no punctuation and no labels, only a set of spans.

use std::cmp::Reverse;

use super::outline::{Leaf, Outline, Phrase};
use super::spelling::escape;
use super::tree::Tree;
use crate::base::error::{Error, Result};
use crate::base::options::{Options, Setting};
use crate::base::settings::{DROP_TAGS, MAX_LENGTH, SPANS, UNLABELLED};

/// The label of every phrase.
const LABEL: &str = "X";

/// Which words and sentences count.
pub struct Conventions {
    dropped: Vec<String>,
    max_length: usize,
}

impl Conventions {
    pub fn new(options: &Options) -> Self {
        let dropped =
            options.text(&DROP_TAGS).unwrap_or_default().split_whitespace().map(|tag| escape(tag).into()).collect();
        Self { dropped, max_length: options.chosen(&MAX_LENGTH).unwrap_or(usize::MAX) }
    }

    /// The conventions, if the `unlabelled` option asks for them. Their other options are an error without it.
    pub fn if_asked(options: &Options) -> Result<Option<Self>> {
        let changed = |setting: &Setting| options.text(setting).unwrap_or_default() != setting.default;
        match SPANS.iter().find(|setting| changed(setting)) {
            Some(_) if options.get(&UNLABELLED) => Ok(Some(Self::new(options))),
            Some(setting) => Err(Error::usage(format!("option `{}` needs `unlabelled`", setting.name))),
            None => Ok(None),
        }
    }

    /// A tree's bracketing, unless no word is left of it, or too many.
    pub fn apply<'a>(&self, tree: &'a Tree) -> Option<Bracketing<'a>> {
        Some(self.like(tree, tree)).filter(|bracketing| (1..=self.max_length).contains(&bracketing.tagged.len()))
    }

    /// The bracketing of `tree`, where the tags of `gold` decide which words go if it has as many.
    pub fn like<'a>(&self, tree: &'a Tree, gold: &Tree) -> Bracketing<'a> {
        let (mut tagged, mut positions) = (Vec::new(), vec![0]);
        for (own, (tag, _)) in tree.tagged().zip(if gold.len() == tree.len() { gold } else { tree }.tagged()) {
            if !self.dropped.iter().any(|dropped| *dropped == escape(tag)) {
                tagged.push(own);
            }
            positions.push(tagged.len() as u32);
        }
        let spans = tree.nodes().map(|node| [positions[node.span().start], positions[node.span().end]]);
        let mut spans: Vec<_> =
            spans.filter(|[start, end]| (2..tagged.len() as u32).contains(&(end - start))).collect();
        spans.sort_unstable();
        spans.dedup();
        Bracketing { tagged, spans }
    }
}

#[derive(Clone)]
pub struct Bracketing<'a> {
    pub tagged: Vec<(&'a str, &'a str)>,
    /// Sorted. Each has two or more words and is shorter than the sentence, and none crosses another.
    pub spans: Vec<[u32; 2]>,
}

impl Bracketing<'_> {
    pub fn to_tree(&self) -> Tree {
        let leaves = self.tagged.iter().map(|&(tag, word)| Leaf { tag, word: word.into() }).collect();
        let mut phrases: Vec<_> = self.spans.iter().map(|&[start, end]| Phrase { label: LABEL, start, end }).collect();
        phrases.sort_unstable_by_key(|phrase| (phrase.start, Reverse(phrase.end)));
        Outline { leaves, phrases }.to_tree()
    }
}
