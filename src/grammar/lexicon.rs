//! Which words go with which tags, and which *emission* holds the substates of each pair.
//!
//! A pair seen often enough has its own emission. Any other takes that of its *signature*, the word's
//! shape and last few characters, backing off through shorter endings to the tag's rare words as a whole.

use rustc_hash::FxHashMap;

use super::symbol::Symbol;
use crate::base::symbols::Symbols;
use crate::classify::features::{folded, shape};

const LONGEST_ENDING: usize = 3;
/// Signatures learn from the words seen at most this often.
const RARE: u32 = 10;
/// A signature has an emission under a tag once this many different words have both.
const SIGNATURE_WORDS: u32 = 8;
/// The signature of every word. Signatures start with a space, which no canonical word holds.
pub const ANY_WORD: &str = " ";
/// The count that a known word is taken to have with a tag it was never seen with.
const NOVEL_TAG: f32 = 0.1;

/// A word or signature with one tag.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub tag: Symbol,
    pub count: f32,
    pub emission: u32,
}

#[derive(Clone, Debug)]
pub struct Lexicon {
    /// Canonical words, and signatures.
    pub keys: Symbols,
    /// The entries of key k are those from `first[k]` to `first[k + 1]`.
    pub first: Vec<u32>,
    pub entries: Vec<Entry>,
    /// The tag of each emission.
    pub emission_tags: Vec<Symbol>,
    /// The weighted count of each tag.
    pub tag_counts: Vec<f32>,
}

/// What an estimator needs to know about an emission. Each comes after its parent.
#[derive(Clone, Copy, Debug)]
pub struct Backoff {
    /// The more general emission that it is smoothed towards.
    pub parent: Option<u32>,
    /// Whether its tokens are evidence for the parent too, as those of rare words are.
    pub pooled: bool,
}

/// A word's signatures, the most general first.
fn signatures(word: &str) -> impl DoubleEndedIterator<Item = String> {
    let shaped: String = ANY_WORD.chars().chain(shape(word)).chain([' ']).collect();
    (0..=1 + folded(word).take(LONGEST_ENDING).count()).map(move |level| match level {
        0 => ANY_WORD.to_owned(),
        _ => shaped.chars().chain(folded(word).rev().take(level - 1)).collect(),
    })
}

/// How often something occurs with a tag: in number, and by weight.
#[derive(Clone, Copy, Default)]
struct Seen {
    number: u32,
    weight: f64,
}

impl Seen {
    fn add(&mut self, weight: f64) {
        self.number += 1;
        self.weight += weight;
    }
}

impl Lexicon {
    /// Counts weighted tokens, each given as its number in `words`, which must be canonical. A word and tag seen
    /// together `own_from` times get an emission of their own.
    pub fn learn(
        words: Symbols,
        tags: usize,
        tokens: impl Iterator<Item = (u32, Symbol, f32)>,
        own_from: u32,
    ) -> (Self, Vec<Backoff>) {
        let mut seen = FxHashMap::<(u32, Symbol), Seen>::default();
        let (mut word_tokens, mut tag_counts) = (vec![0; words.len()], vec![0.0; tags]);
        for (word, tag, weight) in tokens {
            seen.entry((word, tag)).or_default().add(weight.into());
            word_tokens[word as usize] += 1;
            tag_counts[tag.index()] += f64::from(weight);
        }
        let mut pairs: Vec<_> = seen.into_iter().collect();
        pairs.sort_unstable_by_key(|&(pair, _)| pair);
        let is_rare = |word: u32| word_tokens[word as usize] <= RARE;

        // The number of a signature is that of its different words.
        let mut support = FxHashMap::<(String, Symbol), Seen>::default();
        for &((word, tag), seen) in pairs.iter().filter(|((word, _), _)| is_rare(*word)) {
            for signature in signatures(words.name(word)) {
                support.entry((signature, tag)).or_default().add(seen.weight);
            }
        }

        let mut draft = Draft { keys: words, ..Draft::default() };
        for tag in (0..tags as u32).map(Symbol) {
            let rare = support.get(&(ANY_WORD.to_owned(), tag)).map_or(0.0, |seen| seen.weight);
            draft.signature(ANY_WORD, tag, rare + 0.01, None);
        }
        for ((word, tag), seen) in pairs {
            let mut emission = draft.closest_signature(word, tag, &support);
            if seen.number >= own_from {
                emission = draft.emission(tag, Backoff { parent: Some(emission), pooled: is_rare(word) });
            }
            draft.entries.push((word, Entry { tag, count: seen.weight as f32, emission }));
        }
        draft.finish(tag_counts.into_iter().map(|count| count as f32).collect())
    }

    /// The entries of a canonical word or a signature.
    pub fn entries(&self, key: &str) -> &[Entry] {
        self.keys.get(key).map_or(&[], |key| self.entries_of(key))
    }

    /// The keys that are words, with their numbers.
    pub fn words(&self) -> impl Iterator<Item = (u32, &str)> {
        (0..).zip(self.keys.iter()).filter(|(_, key)| !key.starts_with(ANY_WORD))
    }

    pub fn entries_of(&self, key: u32) -> &[Entry] {
        &self.entries[self.first[key as usize] as usize..self.first[key as usize + 1] as usize]
    }

    /// The emission of a canonical word under a tag, and P(word | tag).
    ///
    /// That is the relative frequency of a pair that was seen. An unknown word counts as one token,
    /// shared among tags as its signature's tokens are.
    pub fn look_up(&self, word: &str, tag: Symbol) -> (u32, f32) {
        let (known, total) = (self.entries(word), self.tag_counts[tag.index()]);
        let find = |entries: &[Entry]| entries.iter().find(|entry| entry.tag == tag).copied();
        if let Some(entry) = find(known) {
            return (entry.emission, entry.count / total);
        }
        let (rivals, entry) = signatures(word)
            .rev()
            .map(|signature| self.entries(&signature))
            .find_map(|entries| Some((entries, find(entries)?)))
            .expect("every tag has the most general signature");
        let share = entry.count / rivals.iter().map(|rival| rival.count).sum::<f32>();
        let count = if known.is_empty() { share } else { NOVEL_TAG * share };
        (entry.emission, count / (total + count))
    }
}

/// A lexicon being learned.
#[derive(Default)]
struct Draft {
    keys: Symbols,
    /// Each with its key.
    entries: Vec<(u32, Entry)>,
    emission_tags: Vec<Symbol>,
    backoffs: Vec<Backoff>,
    signatures: FxHashMap<(u32, Symbol), u32>,
}

impl Draft {
    fn emission(&mut self, tag: Symbol, backoff: Backoff) -> u32 {
        self.emission_tags.push(tag);
        self.backoffs.push(backoff);
        self.backoffs.len() as u32 - 1
    }

    /// The emission of a word's longest signature that has enough support under a tag.
    fn closest_signature(&mut self, word: u32, tag: Symbol, support: &FxHashMap<(String, Symbol), Seen>) -> u32 {
        // The first emissions are those of `ANY_WORD` under each tag.
        let mut emission = tag.0;
        for signature in signatures(self.keys.name(word)).skip(1).collect::<Vec<_>>() {
            let key = (signature, tag);
            let Some(seen) = support.get(&key).filter(|seen| seen.number >= SIGNATURE_WORDS) else { break };
            emission = self.signature(&key.0, tag, seen.weight, Some(emission));
        }
        emission
    }

    fn finish(self, tag_counts: Vec<f32>) -> (Lexicon, Vec<Backoff>) {
        let Self { keys, mut entries, emission_tags, backoffs, .. } = self;
        entries.sort_by_key(|&(key, _)| key);
        let first_of = |key| entries.partition_point(|&(other, _)| other < key) as u32;
        let first = (0..=keys.len() as u32).map(first_of).collect();
        let entries = entries.into_iter().map(|(_, entry)| entry).collect();
        (Lexicon { keys, first, entries, emission_tags, tag_counts }, backoffs)
    }

    /// The emission of a signature under a tag, which is added if it is new.
    fn signature(&mut self, signature: &str, tag: Symbol, count: f64, parent: Option<u32>) -> u32 {
        let key = self.keys.intern(signature);
        if let Some(&emission) = self.signatures.get(&(key, tag)) {
            return emission;
        }
        let emission = self.emission(tag, Backoff { parent, pooled: true });
        self.signatures.insert((key, tag), emission);
        self.entries.push((key, Entry { tag, count: count as f32, emission }));
        emission
    }
}
