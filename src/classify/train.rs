//! Trains the span classifier.

use fastrand::Rng;

pub use super::backward::Example;
use super::backward::Learner;
use super::features::Dictionary;
use super::fit::{Matrices, SHARES, Schedule, fill, fit};
use super::input::{Dropout, Rows};
use super::network::{Network, Shape, Weights};
use crate::base::error::Result;
use crate::base::symbols::Symbols;
use crate::numeric::matrix::Matrix;
use crate::numeric::simd::Cpu;

/// On the input and the output of the LSTM.
const DROPOUT: [f32; 2] = [0.15, 0.1];

/// How large a network to train, and for how long.
pub struct Plan {
    pub shape: Shape,
    pub epochs: usize,
    pub seed: u64,
}

/// Trains a network. `advance` hears each further share of the work that is done, and can cancel.
pub fn train(
    cpu: Cpu,
    vocabulary: &Symbols,
    examples: &[Example],
    plan: &Plan,
    advance: impl Fn(f64) -> Result<()>,
) -> Result<Network> {
    let (mut random, mut counts) = (Rng::with_seed(plan.seed), vec![0; vocabulary.len()]);
    examples.iter().flat_map(|example| &example.words).for_each(|&word| counts[word as usize] += 1);
    let dictionary = Dictionary::learn(vocabulary.iter().zip(counts.iter().copied()));
    let rows = &Rows::of(&dictionary, vocabulary, &counts);
    let mut network = initial(plan.shape, dictionary, &mut random);
    let generators = [(); SHARES].map(|()| random.fork());
    let dropout = &DROPOUT.map(|rate| Dropout::new(rate, plan.shape.embedding.max(2 * plan.shape.hidden), &mut random));
    let shares = generators.map(|random| Learner::new(cpu, plan.shape, rows, dropout, random));
    let schedule = Schedule { epochs: plan.epochs, batch_words: 256, rate: 0.008, embedding_rate: 0.06 };
    fit(cpu, &mut network, shares, examples, &schedule, &mut random, advance).map(|()| network)
}

pub(super) fn initial(shape: Shape, dictionary: Dictionary, random: &mut Rng) -> Network {
    let (mut embeddings, mut weights) = (Matrix::zeros(dictionary.rows(), shape.embedding), Weights::zeros(shape));
    fill(&mut embeddings, 0.05, random);
    weights.randomise(random);
    fill(&mut weights.odds, 0.3, random);
    weights.odds_bias.values[0] = -2.0;
    Network { shape, dictionary, embeddings, weights }
}
