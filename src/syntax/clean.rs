//! Turns a tree as published into one to train on: no empty elements, function tags or indices, and
//! exactly one wrapper.

use super::tree::{Event, ROOT, Tree, TreeBuilder, is_wrapper};
use crate::base::options::Options;
use crate::base::settings::{KEEP_FUNCTION_TAGS, STRIP_LEMMAS};

/// Cleans the trees of one file.
pub struct Cleaner {
    keep_function_tags: bool,
    strip_lemmas: bool,
    historical: bool,
    builder: TreeBuilder,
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
            builder: TreeBuilder::default(),
            marked_clauses: Vec::new(),
        }
    }

    /// The cleaned copy of `raw`.
    pub fn clean(&mut self, raw: &Tree) -> Tree {
        let historical = self.historical
            || raw
                .nodes()
                .next_back()
                .is_some_and(|last| last.label() == "ID" && last.parent().is_some_and(|p| p.index() == 0));
        let wrappers = raw
            .nodes()
            .take_while(|node| !node.is_tag() && is_wrapper(node.label()) && node.span().len() == raw.len())
            .count();
        self.builder.open(ROOT);
        self.marked_clauses.clear();
        // For each open phrase of `raw`, whether it has a copy.
        let mut copied = Vec::with_capacity(32);
        for event in raw.events() {
            match event {
                Event::Open(node) => {
                    let copy = node.index() >= wrappers && !matches!(category(node.label()), "" | ROOT);
                    if copy {
                        self.builder.open(self.phrase_label(node.label()));
                    }
                    if node.label().starts_with("S-") && without_indices(node.label()) != "S" {
                        self.marked_clauses.push(self.builder.words() as u32);
                    }
                    copied.push(copy);
                }
                Event::Leaf(tag, word) if is_empty_element(tag, word, historical) => {}
                // A terminal of a written grammar is its own tag.
                Event::Leaf("", word) => self.builder.leaf(word, word),
                Event::Leaf(tag, word) => {
                    let tag = if historical { without_indices(tag) } else { tag };
                    self.builder.leaf(tag, if self.strip_lemmas { without_lemma(word) } else { word });
                }
                Event::Close if copied.pop() == Some(true) => self.builder.close(),
                Event::Close => {}
            }
        }
        self.builder.finish()
    }

    fn phrase_label<'a>(&self, label: &'a str) -> &'a str {
        if self.keep_function_tags { without_indices(label) } else { category(label) }
    }
}

/// A phrase label without function tags and indices: `NP` for `NP-SBJ-1`, `NP=2` or `NP;*SBJ*`.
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

fn is_empty_element(tag: &str, word: &str, historical: bool) -> bool {
    matches!(tag, "-NONE-" | "ID" | "CODE")
        || historical && (word.starts_with('*') || word == "0" && category(tag) != "NUM")
}
