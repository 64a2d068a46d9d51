//! The baseline without any source: EM for a model in which each word's tag, side and distance are drawn given
//! its head's tag. It starts by favouring short arcs.

use rustc_hash::FxHashMap;

use super::arcs::{Arcs, distance_class};
use super::decode::best_tree;
use super::marginals::marginals;
use super::templates::Tokens;
use crate::base::error::Result;
use crate::classify::linear::feature;

const ITERATIONS: usize = 10;
const SMOOTHING: f32 = 0.01;

/// What is counted for an arc: its head's tag, alone, with the word's tag and side, and with the distance.
fn events(tokens: &Tokens, word: usize, head: usize) -> [u64; 3] {
    let [own, above] = tokens.tags(word, head);
    [
        feature(0, [above]),
        feature(1, [above, own, u64::from(head > word)]),
        feature(2, [above, distance_class(word, head) as u64 % 16]),
    ]
}

/// The log probability of each arc under the expected counts of events, which are empty at first.
fn scores(counts: &FxHashMap<u64, f32>, tokens: &Tokens) -> Arcs {
    Arcs::scored(tokens.len(), |word, head| {
        if counts.is_empty() {
            return -(head.abs_diff(word + 1) as f32).ln() * f32::from(head > 0);
        }
        let [given, tag, distance] =
            events(tokens, word, head).map(|event| (counts.get(&event).unwrap_or(&0.0) + SMOOTHING).ln());
        tag + distance - 2.0 * given
    })
}

/// The heads of each sentence. `check` can cancel.
pub fn trees(sentences: &[Tokens], check: impl Fn() -> Result<()>) -> Result<Vec<Vec<u32>>> {
    let mut counts = FxHashMap::default();
    for _ in 0..ITERATIONS {
        let mut next = FxHashMap::default();
        for tokens in sentences {
            check()?;
            let posteriors = marginals(&scores(&counts, tokens));
            for word in 0..tokens.len() {
                for (head, posterior) in posteriors.of(word).iter().enumerate() {
                    for event in events(tokens, word, head) {
                        *next.entry(event).or_default() += posterior;
                    }
                }
            }
        }
        counts = next;
    }
    Ok(sentences.iter().map(|tokens| best_tree(&scores(&counts, tokens), true)).collect())
}
