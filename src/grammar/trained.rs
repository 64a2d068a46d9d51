//! A trained phrase-structure model.

use std::sync::Arc;

use super::derivation::{Step, tags};
use super::inside::TreeScores;
use super::latent::Latent;
use super::lexicon::Lexicon;
use super::skeleton::Skeleton;
use crate::classify::network::Network;

/// Names and values that say how a grammar was made.
pub type Record = Vec<(String, String)>;

/// A linear model of whole trees.
#[derive(Clone, Debug)]
pub struct Reranker {
    /// The weight of the parser's own score.
    pub trust_in_score: f32,
    /// The weight of the votes for a tree's phrases.
    pub trust_in_votes: f32,
    /// Parsers that vote with their span posteriors, beside the model's own.
    pub voters: Vec<Arc<Trained>>,
    /// A table of hashed features, whose size is a power of two.
    pub weights: Vec<f32>,
}

/// A latent-variable grammar with its lexicon and span classifier. It never changes, so threads can share it.
#[derive(Clone, Debug)]
pub struct Trained {
    pub(crate) skeleton: Skeleton,
    pub(crate) lexicon: Lexicon,
    /// One of each or, in a product, several.
    pub(crate) latents: Vec<Latent>,
    pub(crate) networks: Vec<Network>,
    pub(crate) reranker: Option<Reranker>,
    /// The options that made it, with what was chosen for those left open.
    pub(crate) options: Record,
}

impl Trained {
    /// The natural log of P(tree, words) for a derivation over canonical words; for a product, of the mean
    /// over its grammars. `None` where a grammar gives it a negative score, which is no probability.
    pub(crate) fn log_probability(
        &self,
        steps: &[Step],
        words: &[impl AsRef<str>],
        scores: &mut TreeScores,
    ) -> Option<f64> {
        let (emissions, probabilities): (Vec<_>, Vec<_>) =
            words.iter().zip(tags(steps)).map(|(word, tag)| self.lexicon.look_up(word.as_ref(), tag)).unzip();
        let own = |latent| match scores.inside(latent, steps, &emissions) {
            Some((log, positive)) => positive.then_some(log),
            None => Some(f64::NEG_INFINITY),
        };
        let logs = self.latents.iter().map(own).collect::<Option<Vec<_>>>()?;
        let top = logs.iter().copied().fold(f64::MIN, f64::max);
        let mean = logs.iter().map(|log| (log - top).exp()).sum::<f64>() / logs.len() as f64;
        Some(top + mean.ln() + probabilities.iter().map(|&p| f64::from(p).ln()).sum::<f64>())
    }
}
