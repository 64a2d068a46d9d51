//! The loss of a batch and its gradient: cross-entropy of each word's tag, of each span being in the
//! tree or not, and of the class of each span that is.

use fastrand::Rng;

use super::fit::Share;
use super::input::{Dropout, Input, Rows};
use super::network::{Activations, Network, Shape, Weights, width_row};
use crate::numeric::matrix::Matrix;
use crate::numeric::simd::{Cpu, Lanes, steps, vectorised};

/// The weight of a tag in the loss, beside a span's.
const TAG_WEIGHT: f32 = 2.0;

/// One training sentence.
pub struct Example {
    /// Each word's number in the vocabulary.
    pub words: Vec<u32>,
    pub tags: Vec<u32>,
    /// The start, end and class of every span of its binarised tree, in order of start and end.
    pub spans: Vec<[u32; 3]>,
    pub weight: f32,
}

/// Computes gradients for its share of each batch.
pub struct Learner<'a> {
    cpu: Cpu,
    /// The embedding rows of each word of the vocabulary.
    rows: &'a [Rows],
    /// For the input and the output of the LSTM.
    dropout: &'a [Dropout; 2],
    random: Rng,
    activations: Activations,
    gradient: Weights,
    /// A span whose error is smaller than this is sampled rather than always followed back.
    small_error: f32,
    /// The spans that are followed back, as gaps, and the error of the log odds of each.
    spans: Vec<[u32; 2]>,
    errors: Vec<f32>,
    odds: Vec<f32>,
    /// The gradients of activations.
    to_spans: Matrix,
    to_gaps: Matrix,
    to_states: Matrix,
    to_input: Matrix,
}

impl<'a> Learner<'a> {
    pub fn new(cpu: Cpu, shape: Shape, rows: &'a [Rows], dropout: &'a [Dropout; 2], random: Rng) -> Self {
        Self {
            cpu,
            rows,
            dropout,
            random,
            activations: Activations::default(),
            gradient: Weights::zeros(shape),
            small_error: 0.1,
            spans: Vec::new(),
            errors: Vec::new(),
            odds: Vec::new(),
            to_spans: Matrix::default(),
            to_gaps: Matrix::default(),
            to_states: Matrix::default(),
            to_input: Matrix::default(),
        }
    }

    /// Adds the gradient for examples whose input rows are ready.
    fn follow_back(&mut self, network: &Network, transposed: &Weights, examples: &[&Example]) {
        let Self { cpu, dropout, .. } = *self;
        let seed = self.random.u64(..) >> 1;
        dropout[0].apply(cpu, &mut self.activations.input.rows, seed);
        network.encode(cpu, &mut self.activations, |output| dropout[1].apply(cpu, output, seed + 1));
        self.span_errors(network, examples);
        self.through_spans(network, transposed, examples);

        let Activations { input: Input { sentences, rows: input, .. }, trace, tags, .. } = &mut self.activations;
        for (example, rows) in examples.iter().zip(&*sentences) {
            tags.row_mut(rows.start).fill(0.0);
            tags.row_mut(rows.end - 1).fill(0.0);
            for (row, &tag) in (rows.start + 1..).zip(&example.tags) {
                cpu.softmax_error(tags.row_mut(row), tag, TAG_WEIGHT);
            }
        }
        let (hidden, rows) = (network.shape.hidden, input.rows());
        let states = &trace.output;
        self.to_states.reset(rows, 2 * hidden);
        self.gradient.tags.backward(cpu, &transposed.tags, states.view(), tags, self.to_states.view_mut());
        let (gaps, to_gaps) = (states.window(hidden, rows - 1), self.to_states.window_mut(hidden, rows - 1));
        self.gradient.gaps.backward(cpu, &transposed.gaps, gaps, &self.to_gaps, to_gaps);

        dropout[1].apply(cpu, &mut self.to_states, seed + 1);
        self.to_input.reset(rows, input.columns());
        let Self { gradient, to_states, to_input, .. } = self;
        gradient.lstm.backward(cpu, &transposed.lstm, input, sentences, trace, to_states, to_input);
        dropout[0].apply(cpu, to_input, seed);
    }

    /// Lists the spans to follow back with the error of their log odds: those of the trees first.
    fn span_errors(&mut self, network: &Network, examples: &[&Example]) {
        let in_trees = examples.iter().map(|example| example.spans.len()).sum();
        self.spans.clear();
        self.spans.resize(in_trees, [0; 2]);
        self.errors.clear();
        self.errors.resize(in_trees, 0.0);
        let (mut next, mut owed) = (0, self.random.f32() * self.small_error);
        for (example, rows) in examples.iter().zip(&self.activations.input.sentences) {
            let (words, mut wanted) = (example.words.len(), example.spans.iter().peekable());
            // Spans grow as the square of the words, so of a very long sentence's only a sample is kept.
            let stride = (words / 256).max(1).pow(2);
            for start in 0..words {
                self.odds.resize(words - start, 0.0);
                network.span_odds(self.cpu, &self.activations, rows.start + start, &mut self.odds);
                for (end, &odds) in (start + 1..).zip(&self.odds) {
                    let span = [start, end].map(|gap| (rows.start + gap) as u32);
                    let probability = if odds < -9.0 { 0.0 } else { 1.0 / (1.0 + (-odds).exp()) };
                    if wanted.next_if(|wanted| wanted[..2] == [start as u32, end as u32]).is_some() {
                        // Single words and the whole sentence are in every tree.
                        let error = if end - start == 1 || end - start == words { 0.0 } else { probability - 1.0 };
                        (self.spans[next], self.errors[next]) = (span, error);
                        next += 1;
                        continue;
                    }
                    if stride > 1 && self.random.usize(..stride) > 0 {
                        continue;
                    }
                    // Small errors add up, and the span that brings them to `small_error` stands for them all.
                    owed += probability.min(self.small_error);
                    if probability > 0.0 && owed >= self.small_error {
                        owed -= self.small_error;
                        self.spans.push(span);
                        self.errors.push(probability.max(self.small_error));
                    }
                }
            }
        }
    }

    /// Follows the errors of the listed spans, and those of the classes of the trees' spans, back to the gaps.
    fn through_spans(&mut self, network: &Network, transposed: &Weights, examples: &[&Example]) {
        let (cpu, size) = (self.cpu, network.shape.span);
        let in_trees = examples.iter().map(|example| example.spans.len()).sum();
        network.classify(cpu, &mut self.activations, &self.spans, in_trees);
        let Activations { spans: hidden, classes, gaps, .. } = &mut self.activations;
        for (row, &[_, _, class]) in examples.iter().flat_map(|example| &example.spans).enumerate() {
            cpu.softmax_error(classes.row_mut(row), class, 1.0);
        }
        self.to_spans.reset(self.spans.len(), size);
        let (input, to_input) = (hidden.window(0, in_trees), self.to_spans.window_mut(0, in_trees));
        self.gradient.classes.backward(cpu, &transposed.classes, input, classes, to_input);
        self.to_gaps.reset(gaps.rows(), 2 * size);
        self.gradient.odds_bias.values[0] += self.errors.iter().sum::<f32>();
        vectorised!(cpu, |simd| for row in 0..self.spans.len() {
            let (start, end) = (self.spans[row][0] as usize, self.spans[row][1] as usize);
            let error = Lanes::splat(simd, self.errors[row]);
            for at in steps(simd, size) {
                let value = Lanes::load(simd, hidden.row(row), at);
                let flow = error.mul_add(
                    Lanes::load(simd, &network.weights.odds.values, at),
                    Lanes::load(simd, self.to_spans.row(row), at),
                );
                let flow = flow.where_positive(value);
                (error * value).add_to(&mut self.gradient.odds.values, at);
                flow.add_to(self.to_gaps.row_mut(start), at);
                flow.add_to(self.to_gaps.row_mut(end), size + at);
                flow.add_to(self.gradient.widths.row_mut(width_row(end - start)), at);
            }
        })
    }
}

impl Share for Learner<'_> {
    type Network = Network;
    type Weights = Weights;
    type Example = Example;

    fn measure(example: &Example) -> (usize, f32) {
        (example.words.len(), example.weight)
    }

    fn parts(network: &mut Network) -> (&mut Weights, &mut Matrix) {
        (&mut network.weights, &mut network.embeddings)
    }

    fn learn(&mut self, network: &Network, transposed: &Weights, examples: &[&Example]) {
        let input = &mut self.activations.input;
        input.clear();
        for example in examples {
            input.push(example.words.iter().map(|&word| self.rows[word as usize].draw(&mut self.random)));
        }
        if !examples.is_empty() {
            input.embed(self.cpu, &network.embeddings);
            self.follow_back(network, transposed, examples);
        }
    }

    fn gradients(&mut self) -> (&mut Weights, &Matrix, &[[u32; 2]]) {
        (&mut self.gradient, &self.to_input, &self.activations.input.used)
    }
}

#[cfg(test)]
mod tests {
    use super::super::features::Dictionary;
    use super::super::fit::{Matrices, assert_gradient, avoid_corners, nth_matrix};
    use super::super::train::initial;
    use super::*;
    use crate::numeric::simd::random_floats;

    /// The loss of one sentence, from the pass forwards alone.
    fn loss(cpu: Cpu, network: &Network, activations: &mut Activations, example: &Example) -> f32 {
        network.encode(cpu, activations, |_| {});
        let words = example.words.len() as u32;
        let of_tags = example.tags.iter().enumerate().map(|(position, &tag)| activations.tags(position)[tag as usize]);
        let mut loss = -TAG_WEIGHT * of_tags.sum::<f32>();
        for (start, end) in (0..words).flat_map(|start| (start + 1..=words).map(move |end| (start, end))) {
            let class = example.spans.iter().find(|span| span[..2] == [start, end]).map(|span| span[2] as usize);
            let mut odds = vec![0.0; (end - start) as usize];
            network.span_odds(cpu, activations, start as usize, &mut odds);
            if (2..words).contains(&(end - start)) {
                loss += (odds[odds.len() - 1] * if class.is_some() { -1.0 } else { 1.0 }).exp().ln_1p();
            }
            network.classify(cpu, activations, &[[start, end]], 1);
            loss -= class.map_or(0.0, |class| activations.classes(0)[class]);
        }
        loss
    }

    #[test]
    fn the_gradient_matches_finite_differences_at_every_width() {
        let spans = vec![[0, 1, 0], [0, 4, 2], [1, 2, 1], [1, 3, 2], [1, 4, 1], [2, 3, 0], [3, 4, 0]];
        let example = Example { words: vec![0; 4], tags: vec![0, 2, 1, 0], spans, weight: 1.0 };
        let shape = Shape { embedding: 16, hidden: 32, span: 16, tags: 3, classes: 3 };
        for cpu in Cpu::all() {
            let mut random = Rng::with_seed(1);
            let mut network = initial(shape, Dictionary::default(), &mut random);
            avoid_corners(&mut network.weights.gaps.bias);
            let mut transposed = network.weights.clone();
            transposed.transpose_from(&network.weights);
            let dropout = [(); 2].map(|()| Dropout::new(0.0, 64, &mut random));
            let mut learner = Learner::new(cpu, shape, &[], &dropout, random.fork());
            learner.small_error = 0.0;
            learner.activations.input.sentences.push(0..6);
            learner.activations.input.rows = Matrix::from_values(6, 16, &random_floats(96, 2));
            learner.follow_back(&network, &transposed, &[&example]);
            let gradients = learner.gradient.matrices().into_iter().chain([&learner.to_input]);
            assert_gradient(cpu, gradients, |index, change| {
                change(nth_matrix(&mut network.weights, &mut learner.activations.input.rows, index));
                loss(cpu, &network, &mut learner.activations, &example)
            });
        }
    }
}
