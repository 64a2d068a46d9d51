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

/// The heads of each sentence. `check` can cancel.
pub fn trees(sentences: &[Tokens], check: impl Fn() -> Result<()>) -> Result<Vec<Vec<u32>>> {
    let events = |tokens: &Tokens, word, head| {
        let [own, above] = tokens.tags(word, head);
        [
            feature(0, [above]),
            feature(1, [above, own, u64::from(head > word)]),
            feature(2, [above, distance_class(word, head) as u64 % 16]),
        ]
    };
    let scores = |counts: &FxHashMap<u64, f32>, tokens: &Tokens| {
        Arcs::scored(tokens.len(), |word, head| {
            let [given, tag, distance] =
                events(tokens, word, head).map(|event| (counts.get(&event).unwrap_or(&0.0) + 0.01).ln());
            if counts.is_empty() {
                -(head.abs_diff(word + 1) as f32).ln() * f32::from(head > 0)
            } else {
                tag + distance - 2.0 * given
            }
        })
    };
    let mut counts = FxHashMap::default();
    for _ in 0..ITERATIONS {
        let mut next = FxHashMap::default();
        for tokens in sentences {
            check()?;
            let posteriors = marginals(&scores(&counts, tokens));
            for (word, head) in (0..tokens.len()).flat_map(|word| (0..=tokens.len()).map(move |head| (word, head))) {
                events(tokens, word, head)
                    .into_iter()
                    .for_each(|event| *next.entry(event).or_default() += posteriors.of(word)[head]);
            }
        }
        counts = next;
    }
    Ok(sentences.iter().map(|tokens| best_tree(&scores(&counts, tokens), true)).collect())
}
