//! Fits any network over embeddings: Adam on small batches, and Adagrad on the embedding rows that they touch.

use fastrand::Rng;
use half::f16;
use rayon::prelude::*;

use crate::base::error::Result;
use crate::numeric::adam::Adam;
use crate::numeric::matrix::Matrix;
use crate::numeric::simd::Cpu;

/// Each batch is cut into this many shares whatever the number of threads, so that sums never change order.
pub const SHARES: usize = 2;
/// The shares of training over which the rates rise from zero, and fall to it.
const WARM_UP: f32 = 0.02;
const COOL_DOWN: f32 = 0.6;

/// Every weight of a network but its embeddings. A gradient has the same form.
pub trait Matrices: Clone + Send + Sync {
    /// In one fixed order.
    fn matrices(&self) -> Vec<&Matrix>;
    fn matrices_mut(&mut self) -> Vec<&mut Matrix>;

    /// Gives each matrix but the biases random values that keep the size of its input.
    fn randomise(&mut self, random: &mut Rng) {
        for matrix in self.matrices_mut().into_iter().filter(|matrix| matrix.rows() > 1) {
            fill(matrix, (3.0 / matrix.rows() as f32).sqrt(), random);
        }
    }

    /// Becomes the transposed copy of each matrix that gradients flow back through.
    fn transpose_from(&mut self, weights: &Self) {
        for (to, from) in self.matrices_mut().into_iter().zip(weights.matrices()).filter(|(_, from)| from.rows() > 1) {
            to.transpose_from(from);
        }
    }
}

/// Gives a matrix random values within `reach` of zero.
pub fn fill(matrix: &mut Matrix, reach: f32, random: &mut Rng) {
    matrix.values.iter_mut().for_each(|value| *value = (random.f32() * 2.0 - 1.0) * reach);
}

/// What computes the gradient for one share of each batch.
pub trait Share: Send {
    type Network: Sync;
    type Weights: Matrices;
    type Example: Sync;

    /// An example's number of words, and how many times it counts.
    fn measure(example: &Self::Example) -> (usize, f32);
    /// A network's weights and embeddings.
    fn parts(network: &mut Self::Network) -> (&mut Self::Weights, &mut Matrix);
    /// Adds to the gradient of the weights. There may be no examples.
    fn learn(&mut self, network: &Self::Network, transposed: &Self::Weights, examples: &[&Self::Example]);
    /// That gradient, the gradient of the last input rows, and which embedding row went into which of those.
    fn gradients(&mut self) -> (&mut Self::Weights, &Matrix, &[[u32; 2]]);
}

/// How long and how fast to train. The rates are those at the height of training.
pub struct Schedule {
    pub epochs: usize,
    pub batch_words: usize,
    pub rate: f32,
    pub embedding_rate: f32,
}

/// What is carried from one batch to the next.
struct Optimiser<S: Share> {
    /// One for each matrix of the weights.
    moments: Vec<Adam>,
    /// For each embedding row, the sum of its squared gradients.
    squares: Vec<f32>,
    transposed: S::Weights,
}

impl<S: Share> Optimiser<S> {
    fn new(network: &mut S::Network) -> Self {
        let (weights, embeddings) = S::parts(network);
        let moments = weights.matrices().iter().map(|matrix| Adam::new(matrix.values.len())).collect();
        let mut transposed = weights.clone();
        transposed.transpose_from(weights);
        Self { moments, squares: vec![0.1; embeddings.rows()], transposed }
    }

    /// Moves the network against the gradients of the shares, at the schedule's rates times `pace`.
    fn step(&mut self, cpu: Cpu, network: &mut S::Network, shares: &mut [S], schedule: &Schedule, pace: f32) {
        let (weights, embeddings) = S::parts(network);
        let (mut of_weights, mut of_inputs) = (Vec::new(), Vec::new());
        for (gradient, to_input, used) in shares.iter_mut().map(S::gradients) {
            of_weights.push(gradient.matrices_mut());
            of_inputs.push((to_input, used));
        }
        let step_weights = || {
            for (index, matrix) in weights.matrices_mut().into_iter().enumerate() {
                let mut parts: Vec<_> = of_weights.iter_mut().map(|share| &mut *share[index].values).collect();
                self.moments[index].step(cpu, &mut matrix.values, &mut parts, schedule.rate * pace);
            }
            self.transposed.transpose_from(weights);
        };
        let step_embeddings = || {
            for (to_input, used) in of_inputs {
                step_rows(cpu, embeddings, &mut self.squares, to_input, used, schedule.embedding_rate * pace);
            }
        };
        rayon::join(step_weights, step_embeddings);
    }
}

/// Trains `network`. `advance` hears each further share of the work that is done, and can cancel.
pub fn fit<S: Share>(
    cpu: Cpu,
    network: &mut S::Network,
    mut shares: [S; SHARES],
    examples: &[S::Example],
    schedule: &Schedule,
    random: &mut Rng,
    advance: impl Fn(f64) -> Result<()>,
) -> Result<()> {
    let mut optimiser = Optimiser::<S>::new(network);
    for epoch in 0..schedule.epochs {
        let order = draw::<S>(examples, random);
        let batches = cut::<S>(&order, schedule.batch_words);
        for (index, batch) in batches.iter().enumerate() {
            let done = (epoch as f32 + index as f32 / batches.len() as f32) / schedule.epochs as f32;
            let pace = ((done + 1e-3) / WARM_UP).min(1.0).min((1.0 - done) / COOL_DOWN);
            shares
                .par_iter_mut()
                .zip(divide::<S>(batch))
                .for_each(|(share, examples)| share.learn(network, &optimiser.transposed, &examples));
            optimiser.step(cpu, network, &mut shares, schedule, pace);
            advance(1.0 / (schedule.epochs * batches.len()) as f64)?;
        }
    }
    // The file holds half precision, and a model must parse alike before and after it is saved.
    let (weights, embeddings) = S::parts(network);
    for matrix in weights.matrices_mut().into_iter().chain([embeddings]) {
        matrix.values.iter_mut().for_each(|value| *value = f16::from_f32(*value).to_f32());
    }
    Ok(())
}

/// As many examples as there are, shuffled, each as often as its weight asks (systematic sampling).
fn draw<'a, S: Share>(examples: &'a [S::Example], random: &mut Rng) -> Vec<&'a S::Example> {
    let weight = |example| f64::from(S::measure(example).1);
    let stride = examples.iter().map(weight).sum::<f64>() / examples.len() as f64;
    let (mut drawn, mut owed) = (Vec::with_capacity(examples.len() + 1), (0.001 + 0.998 * random.f64()) * stride);
    for example in examples {
        owed += weight(example);
        while owed >= stride {
            drawn.push(example);
            owed -= stride;
        }
    }
    random.shuffle(&mut drawn);
    drawn
}

/// Runs of examples with about `words` words each.
fn cut<'a, S: Share>(examples: &'a [&'a S::Example], words: usize) -> Vec<&'a [&'a S::Example]> {
    let mut filled = 0;
    let full = |example: &&S::Example| {
        filled = if filled >= words { 0 } else { filled } + S::measure(example).0;
        filled >= words
    };
    examples.split_inclusive(full).collect()
}

/// Deals a batch into shares of nearly equal length, the longest sentences first.
fn divide<'a, S: Share>(batch: &[&'a S::Example]) -> [Vec<&'a S::Example>; SHARES] {
    let (mut batch, mut shares) = (batch.to_vec(), [const { Vec::<&S::Example>::new() }; SHARES]);
    batch.sort_by_key(|example| std::cmp::Reverse(S::measure(example).0));
    for example in batch {
        let lightest =
            shares.iter_mut().min_by_key(|share| share.iter().map(|example| S::measure(example).0 + 2).sum::<usize>());
        lightest.expect("there is a share").push(example);
    }
    shares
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

/// Moves each matrix a little along its own gradient, and checks the slope of the loss. `loss_after` applies a
/// change to the matrix with an index.
#[cfg(test)]
pub fn assert_gradient<'a>(
    cpu: Cpu,
    gradients: impl Iterator<Item = &'a Matrix>,
    mut loss_after: impl FnMut(usize, &dyn Fn(&mut Matrix)) -> f32,
) {
    for (index, gradient) in gradients.enumerate() {
        let (length, step) = (cpu.dot(&gradient.values, &gradient.values).sqrt(), 0.03);
        let mut moved =
            |by: f32| loss_after(index, &|matrix| cpu.add_scaled(&mut matrix.values, by / length, &gradient.values));
        let slope = (moved(step) - moved(-2.0 * step)) / (2.0 * step);
        moved(step);
        assert!((slope - length).abs() < 0.02 * length, "matrix {index}: {slope} is not {length}");
    }
}

/// The matrix that [`assert_gradient`] means by an index, where the input comes after the weights.
#[cfg(test)]
pub fn nth_matrix<'a>(weights: &'a mut impl Matrices, input: &'a mut Matrix, index: usize) -> &'a mut Matrix {
    weights.matrices_mut().into_iter().nth(index).unwrap_or(input)
}

/// Sets biases far from relu's corner on either side, where finite differences would mislead.
#[cfg(test)]
pub fn avoid_corners(bias: &mut Matrix) {
    bias.values.iter_mut().enumerate().for_each(|(unit, bias)| *bias = [1.0, 1.0, -1.5][unit % 16 % 3]);
}
