//! The spectral estimator (Cohen, Stratos, Collins, Foster and Ungar 2012, 2013): a rule's tensor is a
//! third moment of the projections. Its numbers equal probabilities only up to a linear change of basis,
//! and so can be negative.

use super::blocks::{Block, Dense};
use super::corpus::Corpus;
use super::maximise::{Smoothing, back_off};
use super::moments::Vectors;
use super::projection::Projection;
use crate::grammar::derivation::RuleId;
use crate::grammar::latent::Latent;
use crate::numeric::matrix::Matrix;
use crate::numeric::simd::padded;

/// A rule seen n times keeps √n / (√n + this) of its own moments at each level of backing off.
const DISTRUST: f32 = 5.0;
/// The share of an emission that is its own, and not its tag's.
const EMISSION_TRUST: f32 = 0.7;

/// The inside vector is Uᵀφ, and the outside vector Σ⁻¹Vᵀψ.
pub fn vectors(projection: &Projection, states: usize) -> Vectors {
    let nodes = projection.inside.rows();
    let (mut inside, mut outside) = (Matrix::zeros(nodes, padded(states)), Matrix::zeros(nodes, padded(states)));
    for node in 0..nodes {
        inside.row_mut(node)[..states].copy_from_slice(&projection.inside.row(node)[..states]);
        let whitened = projection
            .outside
            .row(node)
            .iter()
            .zip(&projection.values[..states])
            .map(|(value, singular)| value / singular);
        outside.row_mut(node).iter_mut().zip(whitened).for_each(|(to, value)| *to = value);
    }
    Vectors { states, inside, outside }
}

/// How many leading substates are worth estimating for a rule seen so often. The others are zero.
pub fn useful_states(count: f32) -> usize {
    1 + (4.0 * count.sqrt()) as usize
}

/// A rule's summed moments, backed off towards products of lower moments, with a row for each of the
/// parent's `states`. Since every vector starts with 1, those lower moments are part of the tensor.
pub fn block(sums: Dense, states: usize, count: f32, smooth: bool) -> Block {
    let trust = if smooth { count.sqrt() / (DISTRUST + count.sqrt()) } else { 1.0 };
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
pub fn finish(corpus: &Corpus, mut latent: Latent, smooth: bool) -> Latent {
    let totals = corpus.symbol_counts();
    for (id, rule) in (0..).map(RuleId).zip(&corpus.skeleton.rules) {
        latent.values[latent.layout.rule(id).0].iter_mut().for_each(|value| *value /= totals[rule.parent.index()]);
    }
    let plain = |tag| (0..latent.layout.states(tag)).map(|state| f32::from(state == 0)).collect();
    let priors: Vec<_> = corpus.skeleton.alphabet.symbols().take(corpus.lexicon.tag_counts.len()).map(plain).collect();
    let (backoff, kept) = if smooth { (Smoothing::USUAL.backoff, EMISSION_TRUST) } else { (0.0, 1.0) };
    let emissions = latent.layout.all_emissions();
    back_off(corpus, &latent.layout, &priors, backoff, |sums| sums[0], &mut latent.values[emissions]);
    for emission in 0..corpus.backoffs.len() as u32 {
        latent.values[latent.layout.emission(emission)][1..].iter_mut().for_each(|value| *value *= kept);
    }
    latent
}
