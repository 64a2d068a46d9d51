//! The span classifier's weights and its pass forwards, after the span parser of Stern, Andreas and Klein (2017).
//!
//! A word is the sum of its features' embeddings. An LSTM reads the sentence, and each gap between
//! words gets one vector as the start of a span and one as the end. A span's hidden vector is
//! relu(start + end + width); from it come the log odds that the span is in the binarised tree, and
//! the probability of each class if it is.

use super::dense::Dense;
use super::features::{self, Dictionary};
use super::fit::Matrices;
use super::input::Input;
use super::lstm::{Lstm, Trace};
use crate::numeric::matrix::Matrix;
use crate::numeric::simd::{Cpu, LINE, Lanes, padded, steps, vectorised};

/// Rows of the width table.
const WIDTHS: usize = 16;

/// Widths up to 8 have a row each, and then each factor of √2 has one.
#[inline(always)]
pub(super) fn width_row(width: usize) -> usize {
    if width <= 8 { width - 1 } else { (2 + (width * width).ilog2() as usize).min(WIDTHS - 1) }
}

/// The sizes of a network. The first three are whole lines.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub embedding: usize,
    pub hidden: usize,
    pub span: usize,
    pub tags: usize,
    pub classes: usize,
}

/// Every weight but the embeddings. A gradient has the same form.
#[derive(Clone, Debug)]
pub struct Weights {
    pub lstm: Lstm,
    pub tags: Dense,
    pub gaps: Dense,
    pub widths: Matrix,
    /// One row: the weights of a span's log odds.
    pub odds: Matrix,
    /// One line, whose first value is the bias of the log odds.
    pub odds_bias: Matrix,
    pub classes: Dense,
}

impl Weights {
    pub fn zeros(shape: Shape) -> Self {
        Self {
            lstm: Lstm::zeros(shape.embedding, shape.hidden),
            tags: Dense::zeros(2 * shape.hidden, padded(shape.tags)),
            gaps: Dense::zeros(2 * shape.hidden, 2 * shape.span),
            widths: Matrix::zeros(WIDTHS, shape.span),
            odds: Matrix::zeros(1, shape.span),
            odds_bias: Matrix::zeros(1, LINE),
            classes: Dense::zeros(shape.span, padded(shape.classes)),
        }
    }
}

impl Matrices for Weights {
    fn matrices(&self) -> Vec<&Matrix> {
        let dense = [&self.tags, &self.gaps, &self.classes].into_iter().flat_map(Dense::matrices);
        [&self.widths, &self.odds, &self.odds_bias].into_iter().chain(dense).chain(self.lstm.matrices()).collect()
    }

    fn matrices_mut(&mut self) -> Vec<&mut Matrix> {
        let dense = [&mut self.tags, &mut self.gaps, &mut self.classes].into_iter().flat_map(Dense::matrices_mut);
        [&mut self.widths, &mut self.odds, &mut self.odds_bias]
            .into_iter()
            .chain(dense)
            .chain(self.lstm.matrices_mut())
            .collect()
    }
}

/// A trained span classifier.
#[derive(Clone, Debug)]
pub struct Network {
    pub shape: Shape,
    pub(super) dictionary: Dictionary,
    pub(super) embeddings: Matrix,
    pub(super) weights: Weights,
}

/// The activations of a batch of sentences. Each has a row for every word, between two marker rows;
/// the gap before a word has the row before the word's.
#[derive(Default)]
pub struct Activations {
    pub(super) input: Input,
    pub(super) trace: Trace,
    pub(super) tags: Matrix,
    pub(super) gaps: Matrix,
    pub(super) spans: Matrix,
    pub(super) classes: Matrix,
}

impl Activations {
    /// The log probability of each tag for a word of the one sentence that was read.
    pub fn tags(&self, position: usize) -> &[f32] {
        self.tags.row(position + 1)
    }

    /// The log probability of each class for one of the spans that were last classified.
    pub fn classes(&self, index: usize) -> &[f32] {
        self.classes.row(index)
    }
}

impl Network {
    /// Reads one sentence of canonically spelled words.
    pub fn read(&self, cpu: Cpu, words: &[impl AsRef<str>], activations: &mut Activations) {
        activations.input.clear();
        let rows = words
            .iter()
            .map(|word| features::of_word(word.as_ref()).filter_map(|feature| self.dictionary.row(feature)));
        activations.input.push(rows);
        activations.input.embed(cpu, &self.embeddings);
        self.encode(cpu, activations, |_| {});
    }

    /// Computes tags and gaps from the input rows. `drop_out` may change the LSTM's output.
    pub(super) fn encode(&self, cpu: Cpu, activations: &mut Activations, drop_out: impl FnOnce(&mut Matrix)) {
        let Activations { input, trace, tags, gaps, .. } = activations;
        self.weights.lstm.forward(cpu, &input.rows, &input.sentences, trace);
        drop_out(&mut trace.output);
        let states = &trace.output;
        self.weights.tags.apply(cpu, states.view(), tags);
        for row in 0..tags.rows() {
            cpu.log_softmax(tags.row_mut(row), self.shape.tags);
        }
        // Half a row in, each window joins the state from the left of a gap to the state from its right.
        self.weights.gaps.apply(cpu, states.window(self.shape.hidden, states.rows() - 1), gaps);
    }

    /// The log odds of the spans from gap `start` to each following gap.
    pub fn span_odds(&self, cpu: Cpu, activations: &Activations, start: usize, odds: &mut [f32]) {
        let (size, weights) = (self.shape.span, &self.weights);
        let from = &activations.gaps.row(start)[..size];
        let (scale, bias) = (&weights.odds.row(0)[..size], weights.odds_bias.values[0]);
        vectorised!(cpu, |simd| for width in 1..odds.len() + 1 {
            let to = &activations.gaps.row(start + width)[size..][..size];
            let by_width = &weights.widths.row(width_row(width))[..size];
            let zero = Lanes::splat(simd, 0.0);
            let mut sum = zero;
            for at in steps(simd, size) {
                let hidden = Lanes::load(simd, from, at) + Lanes::load(simd, to, at) + Lanes::load(simd, by_width, at);
                sum = hidden.max(zero).mul_add(Lanes::load(simd, scale, at), sum);
            }
            odds[width - 1] = sum.sum() + bias;
        })
    }

    /// Computes the hidden vectors of `spans`, given as gaps, and classifies the first `classified`.
    #[allow(clippy::needless_range_loop, reason = "iterator adaptors are not inlined into vectorised code")]
    pub fn classify(&self, cpu: Cpu, activations: &mut Activations, spans: &[[u32; 2]], classified: usize) {
        let Activations { gaps, spans: hidden, classes, .. } = activations;
        let size = self.shape.span;
        hidden.reset(spans.len(), size);
        vectorised!(cpu, |simd| for row in 0..spans.len() {
            let (start, end) = (spans[row][0] as usize, spans[row][1] as usize);
            let (from, to) = (gaps.row(start), gaps.row(end));
            let by_width = self.weights.widths.row(width_row(end - start));
            for at in steps(simd, size) {
                let sum =
                    Lanes::load(simd, from, at) + Lanes::load(simd, to, size + at) + Lanes::load(simd, by_width, at);
                sum.max(sum.all(0.0)).store(hidden.row_mut(row), at);
            }
        });
        self.weights.classes.apply(cpu, hidden.window(0, classified), classes);
        for row in 0..classified {
            cpu.log_softmax(classes.row_mut(row), self.shape.classes);
        }
    }
}
