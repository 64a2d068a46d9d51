//! The spectral estimator (Cohen, Stratos, Collins, Foster and Ungar 2012, 2013): a rule's tensor is a
//! third moment of the projections. Its numbers equal probabilities only up to a linear change of basis,
//! and so can be negative.

use super::blocks::{Block, Dense};
use super::corpus::Corpus;
use super::maximise::{Smoothing, back_off};
use super::moments::Vectors;
use super::projection::Projection;
use crate::grammar::latent::Latent;
use crate::numeric::matrix::Matrix;
use crate::numeric::simd::padded;

/// How far estimates are pulled towards simpler ones.
#[derive(Clone, Copy)]
pub struct Shrinkage {
    /// A rule seen n times has estimates for only 1 + this · √n substates of each symbol. The others are zero.
    states: f32,
    /// It keeps √n / (√n + this) of its own moments at each level of backing off.
    distrust: f32,
    /// The tokens' worth of weight that an emission gives to its signature.
    backoff: f32,
    /// The share of an emission that is its own, and not its tag's.
    emission_trust: f32,
}

impl Shrinkage {
    pub const USUAL: Self = Self { states: 4.0, distrust: 5.0, backoff: Smoothing::USUAL.backoff, emission_trust: 0.7 };
    #[cfg(test)]
    pub const NONE: Self = Self { states: f32::INFINITY, distrust: 0.0, backoff: 0.0, emission_trust: 1.0 };

    /// How many leading substates are worth estimating for a rule seen so often.
    pub fn useful_states(self, count: f32) -> usize {
        ((self.states * count.sqrt()) as usize).saturating_add(1)
    }
}

/// The inside vector is Uᵀφ, and the outside vector Σ⁻¹Vᵀψ.
pub fn vectors(projection: &Projection, states: usize) -> Vectors {
    let nodes = projection.inside.rows();
    let (mut inside, mut outside) = (Matrix::zeros(nodes, padded(states)), Matrix::zeros(nodes, padded(states)));
    for node in 0..nodes {
        inside.row_mut(node)[..states].copy_from_slice(&projection.inside.row(node)[..states]);
        let (from, to) = (projection.outside.row(node), outside.row_mut(node));
        (0..states).for_each(|state| to[state] = from[state] / projection.values[state]);
    }
    Vectors { states, inside, outside }
}

/// A rule's summed moments, backed off towards products of lower moments, with a row for each of the
/// parent's `states`. Since every vector starts with 1, those lower moments are part of the tensor.
pub fn block(sums: Dense, states: usize, count: f32, shrinkage: Shrinkage) -> Block {
    let trust = count.sqrt() / (shrinkage.distrust + count.sqrt());
    let mix = |own: f32, simpler: f32| trust * own + (1.0 - trust) * simpler;
    let (mut smoothed, mean) = (Dense::zeros([states, sums.sizes[1], sums.sizes[2]]), |cell| sums[cell] / count);
    for [x, y, z] in sums.cells() {
        let (a, b, c) = (mean([x, 0, 0]), mean([0, y, 0]), mean([0, 0, z]));
        let pairs = (mean([x, y, 0]) * c + mean([x, 0, z]) * b + mean([0, y, z]) * a) / 3.0;
        // Over a whole symbol, each vector's mean is 1 and then zeros.
        let plain = f32::from(x + y + z == 0);
        smoothed[[x, y, z]] = count * mix(mean([x, y, z]), mix(pairs, mix(a * b * c, plain)));
    }
    smoothed.keeping(0.0)
}

/// Divides each rule's sums by the count of its parent, and turns each emission's into a smoothed mean.
pub fn finish(corpus: &Corpus, mut latent: Latent, shrinkage: Shrinkage) -> Latent {
    let totals = corpus.symbol_counts();
    for (id, rule) in corpus.skeleton.numbered_rules() {
        latent.values[latent.layout.rule(id)].iter_mut().for_each(|value| *value /= totals[rule.parent.index()]);
    }
    let plain = |tag| (0..latent.layout.states(tag)).map(|state| f32::from(state == 0)).collect();
    let priors: Vec<_> = corpus.skeleton.alphabet.tag_symbols().map(plain).collect();
    let Shrinkage { backoff, emission_trust, .. } = shrinkage;
    let emissions = latent.layout.all_emissions();
    back_off(corpus, &latent.layout, &priors, backoff, |sums| sums[0], &mut latent.values[emissions]);
    for emission in 0..corpus.backoffs.len() as u32 {
        latent.values[latent.layout.emission(emission)][1..].iter_mut().for_each(|value| *value *= emission_trust);
    }
    latent
}
