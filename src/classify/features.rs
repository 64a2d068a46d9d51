//! What a word looks like, in terms that suit any language: its form, affixes and shape.

use rustc_hash::FxHashMap;
use unicode_script::UnicodeScript;

const PREFIXES: usize = 3;
const SUFFIXES: usize = 4;
const SHAPE_RUNS: usize = 5;
/// What a feature needs for a row. An occurrence of a word counts two, and a word that shares any other feature one.
const LEAST_EVIDENCE: u32 = 6;

/// The kinds of character in a word, with runs collapsed: `Aa-0` for `Smad-15`. A letter without case
/// stands for its script.
pub fn shape(word: &str) -> impl Iterator<Item = char> {
    let kind = |c: char| match c {
        _ if c.is_lowercase() => 'a',
        _ if c.is_uppercase() => 'A',
        _ if c.is_numeric() => '0',
        // The name of a script does not change with the version of Unicode.
        _ if c.is_alphabetic() => {
            char::from_u32(0xe000 + (hash(0, c.script().short_name().chars()) % 0x1000) as u32).unwrap_or(c)
        }
        _ => c,
    };
    let mut last = None;
    word.chars().map(kind).filter(move |&kind| last.replace(kind) != Some(kind)).take(SHAPE_RUNS)
}

/// A word's characters in lower case, with every digit as 0.
pub fn folded(word: &str) -> impl DoubleEndedIterator<Item = char> {
    word.chars().map(|c| match c {
        '0'..='9' => '0',
        _ if c.is_ascii() => c.to_ascii_lowercase(),
        _ => c.to_lowercase().next().unwrap_or(c),
    })
}

/// FNV-1a over characters. Models store these values, so it must never change.
pub fn hash(template: u64, text: impl Iterator<Item = char>) -> u64 {
    text.fold(0xcbf2_9ce4_8422_2325 ^ template << 32, extend)
}

/// The hash of a text with one more character.
pub fn extend(hash: u64, c: char) -> u64 {
    (hash ^ u64::from(c)).wrapping_mul(0x0100_0000_01b3)
}

/// The hash of each feature of a word. The first is the word itself.
pub fn of_word(word: &str) -> impl Iterator<Item = u64> {
    let affix = |state: &mut u64, c| {
        *state = extend(*state, c);
        Some(*state)
    };
    let prefixes = folded(word).take(PREFIXES).scan(hash(3, "".chars()), affix);
    let suffixes = folded(word).rev().take(SUFFIXES).scan(hash(4, "".chars()), affix);
    [hash(1, folded(word)), hash(2, shape(word))].into_iter().chain(prefixes).chain(suffixes)
}

/// The rows of the embedding table that mark the two ends of a sentence.
pub const BEGIN: u32 = 0;
pub const END: u32 = 1;
const MARKERS: usize = 2;

/// The features that have a row in the embedding table.
#[derive(Clone, Debug, Default)]
pub struct Dictionary {
    hashes: Vec<u64>,
    rows: FxHashMap<u64, u32>,
}

impl Dictionary {
    pub fn new(hashes: Vec<u64>) -> Self {
        Self { rows: hashes.iter().copied().zip(MARKERS as u32..).collect(), hashes }
    }

    /// Keeps the words seen three times, and the other features that six different words share.
    pub fn learn<'a>(counted_words: impl Iterator<Item = (&'a str, u32)>) -> Self {
        let mut support = FxHashMap::<u64, (u32, u32)>::default();
        for (word, count) in counted_words {
            for (index, feature) in of_word(word).enumerate() {
                let (evidence, tokens) = support.entry(feature).or_default();
                *evidence += if index == 0 { 2 * count } else { 1 };
                *tokens += count;
            }
        }
        let mut kept: Vec<_> = support.into_iter().filter(|(_, (evidence, _))| *evidence >= LEAST_EVIDENCE).collect();
        // Frequent rows lie together, and so stay in cache.
        kept.sort_unstable_by_key(|&(feature, (_, tokens))| (std::cmp::Reverse(tokens), feature));
        Self::new(kept.into_iter().map(|(feature, _)| feature).collect())
    }

    pub fn row(&self, feature: u64) -> Option<u32> {
        self.rows.get(&feature).copied()
    }

    pub fn hashes(&self) -> &[u64] {
        &self.hashes
    }

    /// The rows that the embedding table needs.
    pub fn rows(&self) -> usize {
        MARKERS + self.hashes.len()
    }
}
