//! Relations for a tree that has been rewritten in another style. A word may take any relation of the target style,
//! or copy one from the source tree, which also serves for relations that the few target trees lack.

use fastrand::Rng;

use super::quasi::Aligned;
use super::templates::Tokens;
use super::transfer::Evidence;
use crate::base::error::Result;
use crate::base::symbols::Symbols;
use crate::classify::features::hash;
use crate::classify::linear::{Linear, feature, mix};
use crate::numeric::vector::argmax;
use crate::syntax::dependencies::{BLANK, Column, Dependencies};

const EPOCHS: usize = 5;
const RATE: f32 = 0.3;
/// A word may copy the relation of itself, its parent and so on, up to so many.
const COPIES: usize = 4;
/// How far ahead keeping a word's own relation starts.
const HEAD_START: f32 = 3.0;
/// A choice with a smaller error than this is not followed back.
const LEAST_ERROR: f32 = 1e-3;

pub struct Relabeller {
    linear: Linear,
    labels: Symbols,
}

/// A source tree, and what is derived from it.
pub struct View<'a> {
    tree: &'a Dependencies,
    aligned: Aligned,
    tokens: Tokens,
}

impl<'a> View<'a> {
    pub fn new(tree: &'a Dependencies) -> Self {
        Self { tree, aligned: Aligned::identity(tree), tokens: Tokens::new(tree) }
    }

    /// What it says about the arcs of the same words in another style.
    pub fn evidence(&self) -> Evidence<'_> {
        Evidence::Source(&self.tokens, &self.aligned)
    }
}

impl Relabeller {
    /// Learns from source trees, each with the same sentence in the target style. `check` can cancel.
    pub fn learn(pairs: &[(View, &Dependencies)], random: &mut Rng, check: impl Fn() -> Result<()>) -> Result<Self> {
        let (mut linear, mut labels, mut arcs) = (Linear::new(20), Symbols::default(), Vec::new());
        for (source, target) in pairs {
            for (word, (head, label)) in target.heads().iter().zip(target.column(Column::Deprel)).enumerate() {
                if let Some(head) = head.filter(|_| label != BLANK) {
                    labels.intern(label);
                    arcs.push((source, word, head as usize, label));
                }
            }
        }
        for _ in 0..EPOCHS {
            random.shuffle(&mut arcs);
            for &(source, word, head, label) in &arcs {
                check()?;
                Question::new(&labels, source, word, head).step(&mut linear, label);
            }
        }
        Ok(Self { linear, labels })
    }

    pub fn label<'a>(&'a self, source: &View<'a>, word: usize, head: usize) -> &'a str {
        let question = Question::new(&self.labels, source, word, head);
        question.choices[argmax(&question.scores(&self.linear))].1
    }
}

/// Which relation one arc has.
struct Question<'a> {
    features: Vec<u64>,
    /// Each class that it can have, with the label that this spells. Class 0 copies the word's own.
    choices: Vec<(u64, &'a str)>,
}

impl<'a> Question<'a> {
    fn new(labels: &'a Symbols, View { tree, aligned, tokens }: &View<'a>, word: usize, head: usize) -> Self {
        let (tags, own) = (tokens.tags(word, head), hash(0, tree.get(word, Column::Deprel).chars()));
        let mut features =
            vec![feature(0, []), feature(1, [own]), feature(2, [tokens.form(word)]), feature(3, [own, tags[1]])];
        aligned.features(word, head, tags, |feature, _| features.push(feature));
        let ancestors = std::iter::successors(Some(word), |&word| (tree.heads()[word]? as usize).checked_sub(1));
        let copies = ancestors.take(COPIES).map(|word| tree.get(word, Column::Deprel));
        Self { features, choices: (0..).zip(copies).chain((COPIES as u64..).zip(labels.iter())).collect() }
    }

    fn scores(&self, linear: &Linear) -> Vec<f32> {
        let score = |&(class, _): &(u64, &str)| {
            let sum: f32 = self.features.iter().map(|&feature| linear.weight(mix(feature, class))).sum();
            if class == 0 { sum + HEAD_START } else { sum }
        };
        self.choices.iter().map(score).collect()
    }

    /// Moves the model towards a label. Every choice that spells it is right, and they share its probability.
    fn step(&self, linear: &mut Linear, label: &str) {
        let scores = self.scores(linear);
        let top = scores[argmax(&scores)];
        let weights: Vec<_> = scores.iter().map(|score| (score - top).exp()).collect();
        let weighed = || self.choices.iter().copied().zip(weights.iter().copied());
        let right: f32 = weighed().filter(|&((_, name), _)| name == label).map(|(_, weight)| weight).sum();
        let total: f32 = weights.iter().sum();
        for ((class, name), weight) in weighed() {
            let error = weight / total - if name == label { weight / right.max(1e-30) } else { 0.0 };
            if error.abs() > LEAST_ERROR {
                self.features.iter().for_each(|&feature| linear.step(mix(feature, class), error, RATE));
            }
        }
    }
}
