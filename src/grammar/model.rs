//! A trained phrase-structure model.

use serde_json::{Value, json};

use super::derivation::{Made, Step};
use super::inside::TreeScores;
use super::latent::Latent;
use super::lexicon::Lexicon;
use super::skeleton::Skeleton;
use crate::classify::network::Network;

/// A latent-variable grammar with its lexicon and span classifier. It never changes, so threads can share it.
#[derive(Clone, Debug)]
pub struct Grammar {
    pub(crate) skeleton: Skeleton,
    pub(crate) lexicon: Lexicon,
    pub(crate) latent: Latent,
    pub(crate) network: Network,
    /// The options that made it, with what was chosen for those left open.
    pub(crate) options: Vec<(String, String)>,
}

impl Grammar {
    /// The value that an option had in training.
    pub fn option(&self, name: &str) -> Option<&str> {
        self.options.iter().find(|(known, _)| known == name).map(|(_, value)| value.as_str())
    }

    /// Its sizes and the options that made it, as a JSON object.
    pub fn describe(&self) -> Value {
        let alphabet = &self.skeleton.alphabet;
        let mut used = vec![false; alphabet.len()];
        self.skeleton.rules.iter().for_each(|rule| used[rule.parent.index()] = true);
        let symbols = alphabet.symbols().filter(|&symbol| alphabet.is_tag(symbol) || used[symbol.index()]);
        json!({
            "kind": "grammar",
            "rules": self.skeleton.rules.len(),
            "tags": alphabet.tags.len(),
            "labels": alphabet.labels.len() - 1,
            "substates": symbols.map(|symbol| self.latent.layout.states(symbol)).sum::<usize>(),
            "vocabulary": self.lexicon.keys.iter().filter(|key| !key.starts_with(' ')).count(),
            "options": self.options.iter().map(|(name, value)| (name.clone(), value.as_str().into())).collect::<serde_json::Map<_, _>>(),
        })
    }

    /// The natural log of P(tree, words) for a derivation over canonical words. `None` where the
    /// grammar gives it a negative score, which is no probability.
    pub(crate) fn log_probability(
        &self,
        steps: &[Step],
        words: &[impl AsRef<str>],
        scores: &mut TreeScores,
    ) -> Option<f64> {
        let tags = steps.iter().filter(|step| step.made == Made::Word).map(|step| step.symbol);
        let (emissions, probabilities): (Vec<_>, Vec<_>) =
            words.iter().zip(tags).map(|(word, tag)| self.lexicon.look_up(word.as_ref(), tag)).unzip();
        let (rules, positive) = scores.inside(&self.latent, steps, &emissions).unwrap_or((f64::NEG_INFINITY, true));
        positive.then(|| rules + probabilities.iter().map(|&p| f64::from(p).ln()).sum::<f64>())
    }
}
