//! Relations for a tree that has been rewritten in another style. A word may take any relation of the target style,
//! or copy one from the source tree, which also serves for relations that the few target trees lack.

use fastrand::Rng;

use super::decode::highest;
use super::quasi::Aligned;
use super::templates::Tokens;
use crate::base::symbols::Symbols;
use crate::classify::features::hash;
use crate::classify::linear::{Linear, feature, mix};
use crate::syntax::dependencies::{BLANK, Column, Dependencies};

const EPOCHS: usize = 5;
const RATE: f32 = 0.3;
/// A word may copy the relation of itself, its parent and so on, up to so many.
const COPIES: usize = 4;

pub struct Relabeller {
    linear: Linear,
    labels: Symbols,
}

/// A source tree, and what is derived from it.
pub struct View<'a> {
    pub tree: &'a Dependencies,
    pub aligned: Aligned,
    pub tokens: Tokens,
}

impl<'a> View<'a> {
    pub fn new(tree: &'a Dependencies) -> Self {
        Self { tree, aligned: Aligned::identity(tree), tokens: Tokens::new(tree) }
    }
}

impl Relabeller {
    /// Learns from source trees, each with the same sentence in the target style.
    pub fn learn(pairs: &[(View, &Dependencies)], random: &mut Rng, check: impl Fn() -> bool) -> Self {
        let (mut linear, mut labels, mut arcs) = (Linear::new(20), Symbols::default(), Vec::new());
        for (source, target) in pairs {
            for (word, (head, label)) in target.heads().iter().zip(target.column(Column::Deprel)).enumerate() {
                if let Some(head) = head.filter(|_| label != BLANK) {
                    labels.intern(label);
                    arcs.push((source, word, head as usize, label));
                }
            }
        }
        for _ in (0..EPOCHS).take_while(|_| check()) {
            random.shuffle(&mut arcs);
            for &(source, word, head, label) in &arcs {
                let (features, choices) = choices(&labels, source, word, head);
                let scores = scores(&linear, &features, &choices);
                let weights: Vec<_> =
                    scores.iter().map(|score| (score - highest(scores.iter().copied()).0).exp()).collect();
                // Every choice that spells the right label is right, and they share its probability.
                let total: f32 = weights.iter().sum();
                let right = choices
                    .iter()
                    .zip(&weights)
                    .filter(|(choice, _)| choice.1 == label)
                    .map(|(_, weight)| weight)
                    .sum::<f32>()
                    .max(1e-30);
                for (&(class, name), weight) in choices.iter().zip(weights) {
                    let error = weight / total - if name == label { weight / right } else { 0.0 };
                    features
                        .iter()
                        .filter(|_| error.abs() > 1e-3)
                        .for_each(|&feature| linear.step(mix(feature, class), error, RATE));
                }
            }
        }
        Self { linear, labels }
    }

    pub fn label<'a>(&'a self, source: &View<'a>, word: usize, head: usize) -> &'a str {
        let (features, choices) = choices(&self.labels, source, word, head);
        choices[highest(scores(&self.linear, &features, &choices).into_iter()).1].1
    }
}

/// The features of an arc, and each class that it can have with the label that this spells.
fn choices<'a>(labels: &'a Symbols, source: &View<'a>, word: usize, head: usize) -> (Vec<u64>, Vec<(u64, &'a str)>) {
    let (tags, own) = (source.tokens.tags(word, head), hash(0, source.tree.get(word, Column::Deprel).chars()));
    let mut features =
        vec![feature(0, []), feature(1, [own]), feature(2, [source.tokens.form(word)]), feature(3, [own, tags[1]])];
    source.aligned.features(word, head, tags, |feature, _| features.push(feature));
    let ancestors = std::iter::successors(Some(word), |&word| (source.tree.heads()[word]? as usize).checked_sub(1));
    let copies = ancestors.take(COPIES).map(|word| source.tree.get(word, Column::Deprel));
    (features, (0..).zip(copies).chain((COPIES as u64..).zip(labels.iter())).collect())
}

/// Keeping a word's own relation starts ahead.
fn scores(linear: &Linear, features: &[u64], choices: &[(u64, &str)]) -> Vec<f32> {
    let score = |&(class, _): &(u64, &str)| {
        features.iter().map(|&feature| linear.weight(mix(feature, class))).sum::<f32>()
            + if class == 0 { 3.0 } else { 0.0 }
    };
    choices.iter().map(score).collect()
}
