//! Chooses again among the best trees, by features of whole trees and by the votes of several parsers for their
//! phrases.

use rustc_hash::FxHashMap;

use super::features::features;
use super::pruned::Pruned;
use super::result::{Candidate, SpanPosterior};
use crate::base::budget::Budget;
use crate::grammar::trained::Reranker;
use crate::numeric::simd::Cpu;
use crate::syntax::heads::HeadTable;
use crate::syntax::sentence::Sentence;

/// How many trees are reranked.
pub const CANDIDATES: usize = 50;

/// What the parser's own score counts for: its distance below the best, which flattens out.
pub fn handicap(score: f64, top: f64) -> f32 {
    -((top - score) as f32).ln_1p()
}

/// What one thread needs to apply a reranker.
pub(super) struct Jury {
    heads: HeadTable,
    voters: Vec<Pruned>,
    /// The span posteriors that the voters gave this sentence.
    votes: Vec<SpanPosterior>,
}

impl Jury {
    pub fn new(reranker: &Reranker, cpu: Cpu) -> Self {
        let voters = reranker.voters.iter().map(|grammar| Pruned::voter(grammar.clone(), cpu)).collect();
        Self { heads: HeadTable::english(), voters, votes: Vec::new() }
    }

    /// Takes the votes on a sentence. A voter that cannot parse it is for no phrase.
    pub fn hear(&mut self, sentence: &Sentence, budget: &Budget) {
        self.votes.clear();
        for voter in &mut self.voters {
            if let Ok(Ok(parse)) = voter.parse(sentence, budget) {
                self.votes.extend(parse.posteriors);
            }
        }
    }

    /// Sorts candidates, which come best first, by the reranker, whose scores they take. Any past [`CANDIDATES`] stay
    /// behind the others. A phrase counts for a tree if its mean posterior, over the voters and the parser's `own`,
    /// is above a half.
    pub fn rerank(&self, reranker: &Reranker, own: &[SpanPosterior], candidates: &mut [Candidate]) {
        let (mut means, parsers) = (FxHashMap::<_, f32>::default(), (self.voters.len() + 1) as f32);
        for SpanPosterior { span, label, probability } in self.votes.iter().chain(own) {
            *means.entry((span.clone(), label.as_str())).or_default() += *probability as f32 / parsers;
        }
        let (listed, rest) = candidates.split_at_mut(candidates.len().min(CANDIDATES));
        let (top, bottom) = (listed[0].score, listed[listed.len() - 1].score);
        let weight = |feature: u64| reranker.weights[(feature >> (64 - reranker.weights.len().ilog2())) as usize];
        for Candidate { tree, score, .. } in listed.iter_mut() {
            let phrases = tree.nodes().skip(1).filter(|node| !node.is_tag());
            let votes: f32 = phrases.map(|node| means.get(&(node.span(), node.label())).unwrap_or(&0.0) - 0.5).sum();
            let learned: f32 = features(tree, &self.heads).into_iter().map(weight).sum();
            let trusted = reranker.trust_in_score * handicap(*score, top) + reranker.trust_in_votes * votes;
            *score = f64::from(trusted + learned);
        }
        listed.sort_by(|a, b| b.score.total_cmp(&a.score));
        rest.iter_mut().for_each(|candidate| candidate.score += listed[listed.len() - 1].score - bottom);
    }
}
