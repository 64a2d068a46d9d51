//! A tree as two lists that borrow their text: its tagged words, and its phrases. Trees are read, cleaned and scored
//! in this form, which copies no text and can be filled again and again.

use std::borrow::Cow;

use super::tree::{ROOT, Tree, TreeBuilder};

pub struct Leaf<'a> {
    pub tag: &'a str,
    pub word: Cow<'a, str>,
}

/// A label over the words from `start` up to `end`, of which there is at least one.
#[derive(Clone, Copy)]
pub struct Phrase<'a> {
    pub label: &'a str,
    pub start: u32,
    pub end: u32,
}

#[derive(Default)]
pub struct Outline<'a> {
    pub leaves: Vec<Leaf<'a>>,
    /// In preorder.
    pub phrases: Vec<Phrase<'a>>,
}

impl<'a> Outline<'a> {
    pub fn of(tree: &'a Tree) -> Self {
        let mut this = Self::default();
        this.fill(tree);
        this
    }

    /// Becomes the outline of `tree`.
    pub fn fill(&mut self, tree: &'a Tree) {
        self.clear();
        for node in tree.nodes().filter(|node| !node.span().is_empty()) {
            let (label, start, end) = (node.label(), node.span().start as u32, node.span().end as u32);
            match node.word() {
                Some(word) => self.leaves.push(Leaf { tag: label, word: word.into() }),
                None => self.phrases.push(Phrase { label, start, end }),
            }
        }
    }

    pub fn clear(&mut self) {
        self.leaves.clear();
        self.phrases.clear();
    }

    /// Keeps only some leaves, and the phrases that still cover any.
    pub fn retain_leaves(&mut self, keep: impl Fn(&Leaf) -> bool) {
        let mut positions = Vec::with_capacity(self.leaves.len() + 1);
        fill_positions(&mut positions, self.leaves.iter().map(&keep));
        self.leaves.retain(keep);
        self.phrases.retain_mut(|phrase| {
            (phrase.start, phrase.end) = (positions[phrase.start as usize], positions[phrase.end as usize]);
            phrase.start < phrase.end
        });
    }

    /// Its tree, under a wrapper.
    pub fn to_tree(&self) -> Tree {
        let labels = self.phrases.iter().map(|phrase| phrase.label.len()).sum::<usize>();
        let bytes =
            ROOT.len() + labels + self.leaves.iter().map(|leaf| leaf.tag.len() + leaf.word.len()).sum::<usize>();
        let mut builder = TreeBuilder::with_capacity(1 + self.phrases.len(), self.leaves.len(), bytes);
        let mut phrases = self.phrases.iter().peekable();
        let mut ends = Vec::with_capacity(32);
        builder.open(ROOT);
        for (position, leaf) in (0..).zip(&self.leaves) {
            while let Some(phrase) = phrases.next_if(|phrase| phrase.start == position) {
                builder.open(phrase.label);
                ends.push(phrase.end);
            }
            builder.leaf(leaf.tag, &leaf.word);
            while ends.pop_if(|end| *end == position + 1).is_some() {
                builder.close();
            }
        }
        builder.finish()
    }
}

/// For each gap between words, the two ends included, how many kept words lie before it.
pub fn fill_positions(positions: &mut Vec<u32>, kept: impl Iterator<Item = bool>) {
    let mut count = 0;
    positions.clear();
    positions.push(0);
    positions.extend(kept.map(|is_kept| {
        count += u32::from(is_kept);
        count
    }));
}
