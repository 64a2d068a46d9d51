//! The parser's network, after Dozat and Manning (2017). Two LSTM layers read the sentence, whose first marker
//! row stands for the root. Each word's tags come from the first layer. From the second, it gets a *key* as a
//! head and a *query* as a dependent. An arc scores query · key, plus the query's own score for that distance.
//! A label comes from the sum of one more vector of each end.

use super::arcs::{Arcs, DISTANCE_CLASSES, distance_class};
use crate::classify::dense::Dense;
use crate::classify::features::Dictionary;
use crate::classify::fit::Matrices;
use crate::classify::input::Input;
use crate::classify::lstm::{Lstm, Trace};
use crate::numeric::matrix::Matrix;
use crate::numeric::simd::{Cpu, padded};

/// The sizes of a network. All but the last two are whole lines.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub embedding: usize,
    pub hidden: [usize; 2],
    pub arc: usize,
    pub label: usize,
    pub tags: usize,
    pub labels: usize,
}

#[derive(Clone, Debug)]
pub struct Weights {
    pub layers: [Lstm; 2],
    pub tags: Dense,
    /// To a word's key and what its query is made from; and to its label vectors as a dependent and as a head.
    pub arcs: Dense,
    pub ends: Dense,
    pub queries: Dense,
    pub labels: Dense,
}

impl Weights {
    pub fn zeros(Shape { embedding, hidden: [low, high], arc, label, tags, labels }: Shape) -> Self {
        Self {
            layers: [Lstm::zeros(embedding, low), Lstm::zeros(2 * low, high)],
            tags: Dense::zeros(2 * low, padded(tags)),
            arcs: Dense::zeros(2 * high, 2 * arc),
            ends: Dense::zeros(2 * high, 2 * label),
            queries: Dense::zeros(arc, arc + DISTANCE_CLASSES),
            labels: Dense::zeros(label, padded(labels)),
        }
    }
}

impl Matrices for Weights {
    fn matrices(&self) -> Vec<&Matrix> {
        let dense =
            [&self.tags, &self.arcs, &self.ends, &self.queries, &self.labels].into_iter().flat_map(Dense::matrices);
        self.layers.iter().flat_map(Lstm::matrices).chain(dense).collect()
    }

    fn matrices_mut(&mut self) -> Vec<&mut Matrix> {
        let dense = [&mut self.tags, &mut self.arcs, &mut self.ends, &mut self.queries, &mut self.labels];
        self.layers
            .iter_mut()
            .flat_map(Lstm::matrices_mut)
            .chain(dense.into_iter().flat_map(Dense::matrices_mut))
            .collect()
    }
}

#[derive(Clone, Debug)]
pub struct Network {
    pub shape: Shape,
    pub dictionary: Dictionary,
    pub embeddings: Matrix,
    pub weights: Weights,
}

/// What a pass over a batch of sentences leaves, with a row for each row of the input.
#[derive(Default)]
pub struct Activations {
    pub input: Input,
    pub traces: [Trace; 2],
    pub tags: Matrix,
    pub arcs: Matrix,
    pub ends: Matrix,
    pub queries: Matrix,
    /// A row for each arc that was labelled: its hidden vector, and the score of each label.
    pub pairs: Matrix,
    pub labels: Matrix,
    keys: Matrix,
    products: Matrix,
}

/// Where dropout applies.
#[derive(Clone, Copy)]
pub enum Site {
    Input,
    /// The output of the first layer, and of the second.
    Low,
    High,
    Arcs,
}

impl Network {
    /// Computes each word's tag scores and vectors from the input rows. `drop_out` may change a matrix at each site.
    pub fn encode(&self, cpu: Cpu, activations: &mut Activations, drop_out: impl Fn(Site, &mut Matrix)) {
        let Activations { input, traces: [low, high], tags, arcs, ends, queries, .. } = activations;
        let weights = &self.weights;
        drop_out(Site::Input, &mut input.rows);
        weights.layers[0].forward(cpu, &input.rows, &input.sentences, low);
        drop_out(Site::Low, &mut low.output);
        weights.tags.apply(cpu, low.output.view(), tags);
        weights.layers[1].forward(cpu, &low.output, &input.sentences, high);
        drop_out(Site::High, &mut high.output);
        weights.ends.apply(cpu, high.output.view(), ends);
        weights.arcs.apply(cpu, high.output.view(), arcs);
        cpu.rectify(&mut arcs.values);
        drop_out(Site::Arcs, arcs);
        weights.queries.apply(cpu, arcs.block(0..arcs.rows(), self.shape.arc..2 * self.shape.arc), queries);
    }

    /// The scores of the arcs of one sentence of the batch.
    pub fn score(&self, cpu: Cpu, activations: &mut Activations, sentence: usize) -> Arcs {
        let Activations { input, arcs, queries, keys, products, .. } = activations;
        let size = self.shape.arc;
        let (root, words) = (input.sentences[sentence].start, input.sentences[sentence].len() - 2);
        keys.reset(size, padded(words + 1));
        keys.block_mut(0..size, 0..words + 1).assign(&arcs.block(root..root + words + 1, 0..size).t());
        products.reset(words, keys.columns());
        cpu.add_product(products.view_mut(), queries.block(root + 1..root + words + 1, 0..size), keys.view());
        Arcs::scored(words, |word, head| {
            products.row(word)[head] + queries.row(root + 1 + word)[size + distance_class(word, head)]
        })
    }

    /// Scores the labels of arcs, each given as the rows of its dependent and its head.
    pub fn label(&self, cpu: Cpu, activations: &mut Activations, arcs: &[[usize; 2]]) {
        let Activations { ends, pairs, labels, .. } = activations;
        let size = self.shape.label;
        pairs.reset(arcs.len(), size);
        for (row, &[dependent, head]) in arcs.iter().enumerate() {
            pairs.row_mut(row).copy_from_slice(&ends.row(dependent)[..size]);
            cpu.add_scaled(pairs.row_mut(row), 1.0, &ends.row(head)[size..]);
        }
        cpu.rectify(&mut pairs.values);
        self.weights.labels.apply(cpu, pairs.view(), labels);
    }
}
