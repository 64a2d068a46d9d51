//! Turns a tree as published into one to train on: no empty elements, function tags or indices, and
//! exactly one wrapper.

use std::borrow::Cow;

use super::outline::{Leaf, Outline};
use super::tree::{ROOT, Tree, is_wrapper};
use crate::base::options::Options;
use crate::base::settings::{KEEP_FUNCTION_TAGS, STRIP_LEMMAS};

/// Cleans the trees of one file.
#[derive(Clone)]
pub struct Cleaner {
    keep_function_tags: bool,
    strip_lemmas: bool,
    historical: bool,
    /// In the last tree, the first word of each `S` that had a function tag.
    pub marked_clauses: Vec<u32>,
}

impl Cleaner {
    /// `historical` says that the file follows the Penn historical corpora (`.psd`), whose empty
    /// elements have ordinary tags. A tree that ends in an `ID` leaf shows the same.
    pub fn new(options: &Options, historical: bool) -> Self {
        Self {
            keep_function_tags: options.get(&KEEP_FUNCTION_TAGS),
            strip_lemmas: options.get(&STRIP_LEMMAS),
            historical,
            marked_clauses: Vec::new(),
        }
    }

    /// The cleaned copy of `raw`.
    pub fn clean(&mut self, raw: &Tree) -> Tree {
        let mut outline = Outline::of(raw);
        // A terminal of a written grammar is its own tag.
        outline
            .leaves
            .iter_mut()
            .zip(raw.words())
            .filter(|(leaf, _)| leaf.tag.is_empty())
            .for_each(|(leaf, word)| leaf.tag = word);
        self.clean_outline(&mut outline);
        outline.to_tree()
    }

    /// Cleans an outline, which then has no wrapper.
    pub fn clean_outline(&mut self, tree: &mut Outline) {
        let words = tree.leaves.len() as u32;
        let historical = self.historical
            || tree.leaves.last().is_some_and(|last| last.tag == "ID")
                && tree.phrases.iter().filter(|phrase| phrase.end == words).count() == 1;
        let wrappers =
            tree.phrases.iter().take_while(|phrase| is_wrapper(phrase.label) && phrase.end - phrase.start == words);
        tree.phrases.drain(..wrappers.count());
        if tree.leaves.iter().any(|leaf| is_empty_element(leaf, historical)) {
            tree.retain_leaves(|leaf| !is_empty_element(leaf, historical));
        }
        if historical {
            tree.leaves.iter_mut().for_each(|leaf| leaf.tag = without_indices(leaf.tag));
        }
        if self.strip_lemmas {
            tree.leaves.iter_mut().for_each(|leaf| leaf.word = Cow::Owned(without_lemma(&leaf.word).to_owned()));
        }
        self.marked_clauses.clear();
        tree.phrases.retain_mut(
            #[inline(always)]
            |phrase| {
                let category = category(phrase.label);
                if category.len() < phrase.label.len() {
                    if phrase.label.starts_with("S-") && without_indices(phrase.label) != "S" {
                        self.marked_clauses.push(phrase.start);
                    }
                    phrase.label = if self.keep_function_tags { without_indices(phrase.label) } else { category };
                }
                !matches!(category, "" | ROOT)
            },
        );
    }
}

/// A phrase label without function tags and indices: `NP` for `NP-SBJ-1`, `NP=2` or `NP;*SBJ*`.
#[inline]
pub fn category(label: &str) -> &str {
    match label.bytes().position(|byte| matches!(byte, b'-' | b'=' | b';')) {
        Some(cut) if cut > 0 => &label[..cut],
        _ => label,
    }
}

fn without_indices(mut label: &str) -> &str {
    while let Some((head, index)) = label.rsplit_once(['-', '='])
        && !head.is_empty()
        && index.parse::<u32>().is_ok()
    {
        label = head;
    }
    label
}

fn without_lemma(word: &str) -> &str {
    // A hyphenated word has a hyphenated lemma, so the middle hyphen divides them.
    let middle = word.matches('-').count() / 2;
    word.match_indices('-').nth(middle).filter(|&(cut, _)| cut > 0).map_or(word, |(cut, _)| &word[..cut])
}

#[inline(always)]
fn is_empty_element(Leaf { tag, word }: &Leaf, historical: bool) -> bool {
    // Comparing strings begins with their lengths, which the processor cannot predict. Their ends seldom match.
    matches!(tag.as_bytes(), [.., b'-' | b'E'] | [.., b'I', b'D']) && matches!(*tag, "-NONE-" | "ID" | "CODE")
        || historical && (word.starts_with('*') || word == "0" && category(tag) != "NUM")
}
