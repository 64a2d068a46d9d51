//! A number for every possible arc of a sentence, and facts about the arcs of a tree.

use std::cmp::Reverse;

/// The score of an arc that must not be used.
pub const FORBIDDEN: f32 = -1e6;

/// For each word, a number for each head: the root, and then each word.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Arcs {
    pub words: usize,
    pub values: Vec<f32>,
}

impl Arcs {
    /// `score` takes a word's index and a head. No word can be its own head.
    pub fn scored(words: usize, mut score: impl FnMut(usize, usize) -> f32) -> Self {
        let mut values = Vec::with_capacity(words * (words + 1));
        for word in 0..words {
            values.extend((0..=words).map(|head| if head == word + 1 { FORBIDDEN } else { score(word, head) }));
        }
        Self { words, values }
    }

    #[inline]
    pub fn of(&self, word: usize) -> &[f32] {
        &self.values[word * (self.words + 1)..][..=self.words]
    }

    /// Adds `factor` times each of the other's numbers.
    pub fn add_scaled(&mut self, factor: f32, other: &Self) {
        self.values.iter_mut().zip(&other.values).for_each(|(own, other)| *own += factor * other);
    }

    /// The same scores, with every arc forbidden that contradicts a known head.
    pub fn constrained(&self, known: &[Option<u32>]) -> Self {
        let has_root = known.contains(&Some(0));
        let allows = |word: usize, head| known[word].map_or(head > 0 || !has_root, |known| known as usize == head);
        Self::scored(self.words, |word, head| if allows(word, head) { self.of(word)[head] } else { FORBIDDEN })
    }
}

/// The heads, with every root but the first attached to the first, since the parser makes one.
pub fn single_rooted(heads: &[Option<u32>]) -> Vec<Option<u32>> {
    let first = heads.iter().position(|&head| head == Some(0)).unwrap_or(0);
    let head = |word: usize| if heads[word] == Some(0) && word > first { Some(first as u32 + 1) } else { heads[word] };
    (0..heads.len()).map(head).collect()
}

/// Whether any two arcs cross, counting that from the root.
pub fn has_crossing(heads: &[u32]) -> bool {
    let mut spans: Vec<_> =
        (1..).zip(heads).map(|(word, &head): (u32, _)| (word.min(head), Reverse(word.max(head)))).collect();
    spans.sort_unstable();
    let mut open = Vec::new();
    spans.into_iter().any(|(start, Reverse(end))| {
        while open.pop_if(|last| *last <= start).is_some() {}
        let crosses = open.last().is_some_and(|&last| last < end);
        open.push(end);
        crosses
    })
}

pub const DISTANCE_CLASSES: usize = 32;

/// The class of the distance and direction from a word to its head, of which the first is the root.
#[inline]
pub fn distance_class(word: usize, head: usize) -> usize {
    let distance = head.abs_diff(word + 1).max(1);
    let size = if distance <= 8 { distance } else { (3 + (distance * distance).ilog2() as usize).min(15) };
    if head == 0 { 0 } else { size + 16 * usize::from(head > word) }
}
