//! A linear, arc-factored model of a target tree given a source tree. It is what rewrites or projects a treebank,
//! from which a parser then learns. Its score is the sum of three parts: features of the target sentence alone, a
//! fixed bonus for monotonic arcs, and quasi-synchronous features.

use super::arcs::Arcs;
use super::quasi::{Aligned, Configuration};
use super::templates::Tokens;
use crate::classify::linear::Linear;

/// Arcs with a smaller error than this are not followed back.
const LEAST_ERROR: f32 = 1e-3;
/// The bonus of a monotonic arc.
const TRUST: f32 = 2.5;

pub struct Transfer {
    linear: Linear,
}

impl Transfer {
    pub fn new() -> Self {
        Self { linear: Linear::new(21) }
    }

    /// The scores from the target sentence, from the source tree, or from both.
    pub fn scores(&self, tokens: &Tokens, own: bool, source: Option<&Aligned>) -> Arcs {
        let bonus =
            |(configuration, weight, _)| if configuration == Configuration::Monotonic { weight * TRUST } else { 0.0 };
        Arcs::scored(tokens.len(), |word, head| {
            let mut score = source.map_or(0.0, |source| source.configurations(word, head).map(bonus).sum());
            features(tokens, own, source, [word, head], |feature, value| score += value * self.linear.weight(feature));
            score
        })
    }

    /// Moves the weights of those scores against the errors of a sentence's arcs.
    pub fn step(&mut self, tokens: &Tokens, own: bool, source: Option<&Aligned>, errors: &Arcs, rate: f32) {
        for word in 0..errors.words {
            for (head, &error) in errors.of(word).iter().enumerate().filter(|(_, error)| error.abs() > LEAST_ERROR) {
                features(tokens, own, source, [word, head], |feature, value| {
                    self.linear.step(feature, value * error, rate)
                });
            }
        }
    }
}

#[inline]
fn features(
    tokens: &Tokens,
    own: bool,
    source: Option<&Aligned>,
    [word, head]: [usize; 2],
    mut fire: impl FnMut(u64, f32),
) {
    if own {
        tokens.features(word, head, |feature| fire(feature, 1.0));
    }
    if let Some(source) = source {
        source.features(word, head, tokens.tags(word, head), fire);
    }
}
