//! A linear, arc-factored model of a target tree given a source tree. It is what rewrites or projects a treebank,
//! from which a parser then learns. Its score is the sum of three parts: features of the target sentence alone, a
//! fixed bonus for monotonic arcs, and quasi-synchronous features.

use super::arcs::{Arcs, single_rooted};
use super::marginals::errors;
use super::quasi::{Aligned, Configuration, Image};
use super::templates::Tokens;
use crate::classify::linear::Linear;
use crate::syntax::dependencies::Dependencies;

/// Arcs with a smaller error than this are not followed back.
const LEAST_ERROR: f32 = 1e-3;
/// The bonus of a monotonic arc.
const TRUST: f32 = 2.5;

/// One kind of evidence about the arcs of a target sentence.
#[derive(Clone, Copy)]
pub enum Evidence<'a> {
    /// Its own words and tags.
    Own(&'a Tokens),
    /// A source tree that is aligned to it.
    Source(&'a Tokens, &'a Aligned),
}

impl Evidence<'_> {
    /// Gives `fire` each feature of an arc, and its value.
    #[inline]
    fn features(self, word: usize, head: usize, mut fire: impl FnMut(u64, f32)) {
        match self {
            Self::Own(tokens) => tokens.features(word, head, |feature| fire(feature, 1.0)),
            Self::Source(tokens, source) => source.features(word, head, tokens.tags(word, head), fire),
        }
    }

    fn bonus(self, word: usize, head: usize) -> f32 {
        let Self::Source(_, source) = self else { return 0.0 };
        let is_monotonic = |image: &Image| image.configuration == Configuration::Monotonic;
        source.images(word, head).filter(is_monotonic).map(|image| image.weight * TRUST).sum()
    }
}

pub struct Transfer {
    linear: Linear,
}

impl Transfer {
    pub fn new() -> Self {
        Self { linear: Linear::new(21) }
    }

    pub fn scores(&self, evidence: Evidence) -> Arcs {
        let (Evidence::Own(tokens) | Evidence::Source(tokens, _)) = evidence;
        Arcs::scored(tokens.len(), |word, head| {
            let mut score = evidence.bonus(word, head);
            evidence.features(word, head, |feature, value| score += value * self.linear.weight(feature));
            score
        })
    }

    /// Moves the weights of those scores against the errors of a sentence's arcs.
    pub fn step(&mut self, evidence: Evidence, errors: &Arcs, rate: f32) {
        for word in 0..errors.words {
            for (head, &error) in errors.of(word).iter().enumerate().filter(|(_, error)| error.abs() > LEAST_ERROR) {
                evidence.features(word, head, |feature, value| self.linear.step(feature, value * error, rate));
            }
        }
    }

    /// One step towards the known heads of a tree.
    pub fn supervise(&mut self, evidence: Evidence, tree: &Dependencies, rate: f32) {
        self.step(evidence, &errors(&self.scores(evidence), &single_rooted(tree.heads())), rate);
    }
}
