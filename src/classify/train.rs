//! Trains the span classifier: Adam on small batches, and Adagrad on the embedding rows they touch.

use fastrand::Rng;
use half::f16;
use rayon::prelude::*;

pub use super::backward::Example;
use super::backward::{Dropout, Learner};
use super::features::{self, BEGIN, Dictionary, END};
use super::network::{Network, Shape, Weights};
use crate::base::error::Result;
use crate::base::symbols::Symbols;
use crate::numeric::adam::Adam;
use crate::numeric::matrix::Matrix;
use crate::numeric::simd::Cpu;

/// Each batch is cut into this many shares whatever the number of threads, so that sums never change order.
const SHARES: usize = 2;
const BATCH_WORDS: usize = 256;
const RATE: f32 = 0.008;
const EMBEDDING_RATE: f32 = 0.06;
/// The shares of training over which the rates rise from zero, and fall to it.
const WARM_UP: f32 = 0.02;
const COOL_DOWN: f32 = 0.6;
/// On the input and the output of the LSTM.
const DROPOUT: [f32; 2] = [0.15, 0.1];

/// How large a network to train, and for how long.
pub struct Plan {
    pub shape: Shape,
    pub epochs: usize,
    pub seed: u64,
}

/// The embedding rows of one word of the vocabulary.
struct Rows {
    own: Option<u32>,
    shared: Vec<u32>,
    /// The chance of leaving out its own row, so that the network learns to do without.
    forget: f32,
}

/// A learner, and which embedding row went into which of its input rows.
struct Share {
    learner: Learner,
    used: Vec<[u32; 2]>,
}

/// Trains a network. `advance` hears each further share of the work that is done, and can cancel.
pub fn train(
    cpu: Cpu,
    vocabulary: &Symbols,
    examples: &[Example],
    plan: &Plan,
    advance: impl Fn(f64) -> Result<()>,
) -> Result<Network> {
    let mut random = Rng::with_seed(plan.seed);
    let (dictionary, rows) = index_features(vocabulary, examples);
    let mut network = initial(plan.shape, dictionary, &mut random);
    let mut transposed = network.weights.clone();
    let mut optimisers: Vec<_> =
        network.weights.matrices().iter().map(|matrix| Adam::new(matrix.values.len())).collect();
    let mut squares = vec![0.1; network.embeddings.rows()];
    let mut shares = [(); SHARES].map(|()| Share { learner: Learner::new(&network, random.fork()), used: Vec::new() });
    let dropout = DROPOUT.map(|rate| Dropout::new(rate, plan.shape.embedding.max(2 * plan.shape.hidden), &mut random));
    transpose(&mut transposed, &network.weights);

    for epoch in 0..plan.epochs {
        let order = draw(examples, &mut random);
        let batches = cut(&order, BATCH_WORDS);
        for (index, batch) in batches.iter().enumerate() {
            let done = (epoch as f32 + index as f32 / batches.len() as f32) / plan.epochs as f32;
            let pace = ((done + 1e-3) / WARM_UP).min(1.0).min((1.0 - done) / COOL_DOWN);
            shares.par_iter_mut().zip(divide(batch)).for_each(|(share, examples)| {
                share.embed(cpu, &network.embeddings, &rows, &examples);
                if !examples.is_empty() {
                    share.learner.learn(cpu, &network, &transposed, &dropout, &examples);
                }
            });
            let (mut gradients, inputs): (Vec<_>, Vec<_>) = shares
                .iter_mut()
                .map(|Share { learner, used }| {
                    (learner.gradient.matrices_mut().into_iter(), (&learner.to_input, &*used))
                })
                .unzip();
            let Network { embeddings, weights, .. } = &mut network;
            let step_weights = || {
                for (matrix, optimiser) in weights.matrices_mut().into_iter().zip(&mut optimisers) {
                    let mut parts: Vec<_> =
                        gradients.iter_mut().filter_map(Iterator::next).map(|part| &mut *part.values).collect();
                    optimiser.step(cpu, &mut matrix.values, &mut parts, RATE * pace);
                }
                transpose(&mut transposed, weights);
            };
            let step_embeddings = || {
                for (gradient, used) in inputs {
                    step_rows(cpu, embeddings, &mut squares, gradient, used, EMBEDDING_RATE * pace);
                }
            };
            rayon::join(step_weights, step_embeddings);
            advance(1.0 / (plan.epochs * batches.len()) as f64)?;
        }
    }
    // The file holds half precision, and a model must parse alike before and after it is saved.
    for matrix in network.weights.matrices_mut().into_iter().chain([&mut network.embeddings]) {
        matrix.values.iter_mut().for_each(|value| *value = f16::from_f32(*value).to_f32());
    }
    Ok(network)
}

fn index_features(vocabulary: &Symbols, examples: &[Example]) -> (Dictionary, Vec<Rows>) {
    let mut counts = vec![0; vocabulary.len()];
    for &word in examples.iter().flat_map(|example| &example.words) {
        counts[word as usize] += 1;
    }
    let dictionary = Dictionary::learn(vocabulary.iter().zip(counts.iter().copied()));
    let rows = vocabulary.iter().zip(counts).map(|(word, count)| {
        let mut rows = features::of_word(word).map(|feature| dictionary.row(feature));
        Rows { own: rows.next().flatten(), shared: rows.flatten().collect(), forget: 1.0 / (1.0 + count as f32) }
    });
    let rows = rows.collect();
    (dictionary, rows)
}

pub(super) fn initial(shape: Shape, dictionary: Dictionary, random: &mut Rng) -> Network {
    let mut fill = |matrix: &mut Matrix, reach: f32| {
        matrix.values.iter_mut().for_each(|value| *value = (random.f32() * 2.0 - 1.0) * reach)
    };
    let (mut embeddings, mut weights) = (Matrix::zeros(dictionary.rows(), shape.embedding), Weights::zeros(shape));
    fill(&mut embeddings, 0.05);
    for matrix in weights.matrices_mut().into_iter().filter(|matrix| matrix.rows() > 1) {
        fill(matrix, (3.0 / matrix.rows() as f32).sqrt());
    }
    fill(&mut weights.odds, 0.3);
    weights.odds_bias.values[0] = -2.0;
    Network { shape, dictionary, embeddings, weights }
}

/// Refreshes the transposed copy of each matrix that gradients flow back through.
pub(super) fn transpose(transposed: &mut Weights, weights: &Weights) {
    for (to, from) in transposed.matrices_mut().into_iter().zip(weights.matrices()).filter(|(_, from)| from.rows() > 1)
    {
        to.transpose_from(from);
    }
}

/// As many examples as there are, shuffled, each as often as its weight asks (systematic sampling).
fn draw<'a>(examples: &'a [Example], random: &mut Rng) -> Vec<&'a Example> {
    let stride = examples.iter().map(|example| f64::from(example.weight)).sum::<f64>() / examples.len() as f64;
    let (mut drawn, mut owed) = (Vec::with_capacity(examples.len() + 1), (0.001 + 0.998 * random.f64()) * stride);
    for example in examples {
        owed += f64::from(example.weight);
        while owed >= stride {
            drawn.push(example);
            owed -= stride;
        }
    }
    random.shuffle(&mut drawn);
    drawn
}

/// Runs of examples with about `words` words each.
fn cut<'a>(examples: &'a [&'a Example], words: usize) -> Vec<&'a [&'a Example]> {
    let mut filled = 0;
    let full = |example: &&Example| {
        filled = if filled >= words { 0 } else { filled } + example.words.len();
        filled >= words
    };
    examples.split_inclusive(full).collect()
}

/// Deals a batch into shares of nearly equal length, the longest sentences first.
fn divide<'a>(batch: &[&'a Example]) -> [Vec<&'a Example>; SHARES] {
    let (mut batch, mut shares) = (batch.to_vec(), [const { Vec::<&Example>::new() }; SHARES]);
    batch.sort_by_key(|example| std::cmp::Reverse(example.words.len()));
    for example in batch {
        let lightest =
            shares.iter_mut().min_by_key(|share| share.iter().map(|example| example.words.len() + 2).sum::<usize>());
        lightest.expect("there is a share").push(example);
    }
    shares
}

impl Share {
    /// Fills the learner's input rows.
    fn embed(&mut self, cpu: Cpu, embeddings: &Matrix, rows: &[Rows], examples: &[&Example]) {
        let Learner { activations, random, .. } = &mut self.learner;
        self.used.clear();
        activations.sentences.clear();
        let mut next = 0;
        for example in examples {
            let last = next + example.words.len() as u32 + 1;
            self.used.push([next, BEGIN]);
            for (row, &word) in (next + 1..).zip(&example.words) {
                let word = &rows[word as usize];
                let own = word.own.filter(|_| random.f32() >= word.forget);
                self.used.extend(own.iter().chain(&word.shared).map(|&feature| [row, feature]));
            }
            self.used.push([last, END]);
            activations.sentences.push(next as usize..last as usize + 1);
            next = last + 1;
        }
        activations.input.reset(next as usize, embeddings.columns());
        for &[row, feature] in &self.used {
            cpu.add_scaled(activations.input.row_mut(row as usize), 1.0, embeddings.row(feature as usize));
        }
    }
}

/// Adagrad with one accumulator for each embedding row.
fn step_rows(cpu: Cpu, embeddings: &mut Matrix, squares: &mut [f32], gradient: &Matrix, used: &[[u32; 2]], rate: f32) {
    for group in used.chunk_by(|a, b| a[0] == b[0]) {
        let gradient = gradient.row(group[0][0] as usize);
        let square = cpu.dot(gradient, gradient) / gradient.len() as f32;
        for &[_, feature] in group {
            let total = &mut squares[feature as usize];
            *total += square;
            cpu.add_scaled(embeddings.row_mut(feature as usize), -rate / total.sqrt(), gradient);
        }
    }
}
