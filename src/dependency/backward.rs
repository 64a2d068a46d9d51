//! The gradient of the loss of a batch: minus the log probability of the trees with the known heads, and the
//! cross-entropy of each known tag and label.

use fastrand::Rng;

use super::arcs::distance_class;
use super::marginals::errors;
use super::network::{Activations, Network, Site, Weights};
use crate::classify::fit::Share;
use crate::classify::input::{Dropout, Rows};
use crate::numeric::matrix::Matrix;
use crate::numeric::simd::{Cpu, padded};

/// Each word's own cross-entropy over heads has this weight. It holds the scores where the trees' loss is flat.
const LOCAL_WEIGHT: f32 = 0.1;
/// The chance that a sentence is shown with its tags, so that one network can parse with them and without; and
/// then that it shows more than its UPOS, as users' input may not.
const TAGGED: [f32; 2] = [0.4, 0.75];

/// One word of a training sentence.
pub struct Word {
    /// Its number in the vocabulary.
    pub form: u32,
    /// The embedding rows of its UPOS, and those of its other given tags.
    pub given: [Vec<u32>; 2],
    pub tag: Option<u32>,
    pub label: Option<u32>,
}

pub struct Example {
    pub words: Vec<Word>,
    pub heads: Vec<Option<u32>>,
    pub weight: f32,
}

/// What the learners of all shares have in common.
pub struct Common {
    pub cpu: Cpu,
    /// The embedding rows of each word of the vocabulary.
    pub rows: Vec<Rows>,
    /// For each [`Site`].
    pub dropout: [Dropout; 4],
}

/// Computes gradients for its share of each batch.
pub struct Learner<'a> {
    common: &'a Common,
    random: Rng,
    activations: Activations,
    gradient: Weights,
    /// The gradients of activations.
    to_input: Matrix,
    to_layers: [Matrix; 2],
    to_arcs: Matrix,
    to_ends: Matrix,
    to_queries: Matrix,
    scratch: Matrix,
}

impl<'a> Learner<'a> {
    pub fn new(common: &'a Common, network: &Network, random: Rng) -> Self {
        Self {
            common,
            random,
            activations: Activations::default(),
            gradient: Weights::zeros(network.shape),
            to_input: Matrix::default(),
            to_layers: Default::default(),
            to_arcs: Matrix::default(),
            to_ends: Matrix::default(),
            to_queries: Matrix::default(),
            scratch: Matrix::default(),
        }
    }

    /// Adds the gradient for examples whose input rows are ready.
    fn follow_back(&mut self, network: &Network, transposed: &Weights, examples: &[&Example]) {
        let Common { cpu, ref dropout, .. } = *self.common;
        let seed = self.random.u64(..) >> 1;
        let drop_out = |site: Site, matrix: &mut Matrix| dropout[site as usize].apply(cpu, matrix, seed + site as u64);
        network.encode(cpu, &mut self.activations, drop_out);
        self.through_arcs(network, transposed, examples);
        self.through_labels(network, transposed, examples);

        let Self { activations, gradient, to_input, to_layers: [to_low, to_high], to_arcs, to_ends, .. } = self;
        let Activations { input, traces: [low, high], tags, arcs, .. } = activations;
        drop_out(Site::Arcs, to_arcs);
        cpu.keep_where_positive(&mut to_arcs.values, &arcs.values);
        to_high.reset(input.rows.rows(), high.output.columns());
        gradient.arcs.backward(cpu, &transposed.arcs, high.output.view(), to_arcs, to_high.view_mut());
        gradient.ends.backward(cpu, &transposed.ends, high.output.view(), to_ends, to_high.view_mut());
        drop_out(Site::High, to_high);

        to_low.reset(input.rows.rows(), low.output.columns());
        gradient.layers[1].backward(cpu, &transposed.layers[1], &low.output, &input.sentences, high, to_high, to_low);
        let wanted = examples
            .iter()
            .flat_map(|example| [None].into_iter().chain(example.words.iter().map(|word| word.tag)).chain([None]));
        for (row, tag) in wanted.enumerate() {
            match tag {
                Some(tag) => cpu.cross_entropy_error(tags.row_mut(row), network.shape.tags, tag, 1.0),
                None => tags.row_mut(row).fill(0.0),
            }
        }
        gradient.tags.backward(cpu, &transposed.tags, low.output.view(), tags, to_low.view_mut());
        drop_out(Site::Low, to_low);

        to_input.reset(input.rows.rows(), input.rows.columns());
        gradient.layers[0].backward(cpu, &transposed.layers[0], &input.rows, &input.sentences, low, to_low, to_input);
        drop_out(Site::Input, to_input);
    }

    /// Follows the errors of the arcs' scores back to `to_arcs`.
    fn through_arcs(&mut self, network: &Network, transposed: &Weights, examples: &[&Example]) {
        let (cpu, size) = (self.common.cpu, network.shape.arc);
        let Self { activations, gradient, to_arcs, to_queries, scratch, .. } = self;
        let rows = activations.arcs.rows();
        to_arcs.reset(rows, 2 * size);
        to_queries.reset(rows, activations.queries.columns());
        for (sentence, example) in examples.iter().enumerate() {
            let scores = network.score(cpu, activations, sentence);
            let errors = errors(&scores, &example.heads);
            let (root, words) = (activations.input.sentences[sentence].start, errors.words);
            scratch.reset(words, padded(words + 1));
            for word in 0..words {
                let row = scratch.row_mut(word);
                if let Some(head) = example.heads[word] {
                    row[..=words].copy_from_slice(scores.of(word));
                    cpu.cross_entropy_error(row, words + 1, head, LOCAL_WEIGHT);
                }
                row.iter_mut().zip(errors.of(word)).for_each(|(sum, error)| *sum += error);
                let by_distance = &mut to_queries.row_mut(root + 1 + word)[size..];
                for (head, error) in row[..=words].iter().enumerate() {
                    by_distance[distance_class(word, head)] += error;
                }
            }
            let errors = scratch.block(0..words, 0..words + 1);
            let (heads, dependents) = (root..root + words + 1, root + 1..root + words + 1);
            let keys = activations.arcs.block(heads.clone(), 0..size);
            let queries = activations.queries.block(dependents.clone(), 0..size);
            cpu.add_product(to_queries.block_mut(dependents, 0..size), errors, keys);
            cpu.add_product(to_arcs.block_mut(heads, 0..size), errors.t(), queries);
        }
        let input = activations.arcs.block(0..rows, size..2 * size);
        let to_input = to_arcs.block_mut(0..rows, size..2 * size);
        gradient.queries.backward(cpu, &transposed.queries, input, to_queries, to_input);
    }

    /// Follows the errors of the labels of the known arcs back to `to_ends`.
    fn through_labels(&mut self, network: &Network, transposed: &Weights, examples: &[&Example]) {
        let (cpu, size) = (self.common.cpu, network.shape.label);
        let (mut arcs, mut wanted) = (Vec::new(), Vec::new());
        for (example, rows) in examples.iter().zip(&self.activations.input.sentences) {
            for (row, (word, head)) in (rows.start + 1..).zip(example.words.iter().zip(&example.heads)) {
                if let (Some(label), Some(head)) = (word.label, head) {
                    arcs.push([row, rows.start + *head as usize]);
                    wanted.push(label);
                }
            }
        }
        network.label(cpu, &mut self.activations, &arcs);
        let Activations { ends, pairs, labels, .. } = &mut self.activations;
        for (row, label) in wanted.into_iter().enumerate() {
            cpu.cross_entropy_error(labels.row_mut(row), network.shape.labels, label, 1.0);
        }
        self.scratch.reset(arcs.len(), size);
        self.gradient.labels.backward(cpu, &transposed.labels, pairs.view(), labels, self.scratch.view_mut());
        cpu.keep_where_positive(&mut self.scratch.values, &pairs.values);
        self.to_ends.reset(ends.rows(), 2 * size);
        for (row, [dependent, head]) in arcs.into_iter().enumerate() {
            cpu.add_scaled(&mut self.to_ends.row_mut(dependent)[..size], 1.0, self.scratch.row(row));
            cpu.add_scaled(&mut self.to_ends.row_mut(head)[size..], 1.0, self.scratch.row(row));
        }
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
        let Self { common, random, activations: Activations { input, .. }, .. } = self;
        input.clear();
        for example in examples {
            let shown = if random.f32() < TAGGED[0] { 1 + usize::from(random.f32() < TAGGED[1]) } else { 0 };
            let rows = example.words.iter().map(|word| {
                common.rows[word.form as usize].draw(random).chain(word.given[..shown].iter().flatten().copied())
            });
            input.push(rows);
        }
        if !examples.is_empty() {
            input.embed(common.cpu, &network.embeddings);
            self.follow_back(network, transposed, examples);
        }
    }

    fn gradients(&mut self) -> (&mut Weights, &Matrix, &[[u32; 2]]) {
        (&mut self.gradient, &self.to_input, &self.activations.input.used)
    }
}

#[cfg(test)]
mod tests {
    use super::super::arcs::Arcs;
    use super::super::network::Shape;
    use super::super::train::initial;
    use super::*;
    use crate::classify::features::Dictionary;
    use crate::classify::fit::{Matrices, assert_gradient, avoid_corners, fill, nth_matrix};
    use crate::numeric::simd::random_floats;
    use crate::syntax::dependencies::cycle;

    /// The log of the sum over every tree of three words.
    fn log_sum(arcs: &Arcs) -> f32 {
        let all = (0..64_usize).map(|code| [code % 4, code / 4 % 4, code / 16]);
        let trees = all.filter(|heads| {
            heads.iter().filter(|&&head| head == 0).count() == 1
                && cycle(3, |word| heads[word].checked_sub(1)).is_none()
        });
        trees.map(|heads| (0..3).map(|word| arcs.of(word)[heads[word]]).sum::<f32>().exp()).sum::<f32>().ln()
    }

    /// The loss of one sentence, from the pass forwards alone.
    fn loss(cpu: Cpu, network: &Network, activations: &mut Activations, example: &Example) -> f32 {
        let entropy = |scores: &[f32], right: u32| {
            scores.iter().map(|score| score.exp()).sum::<f32>().ln() - scores[right as usize]
        };
        network.encode(cpu, activations, |_, _| {});
        let arcs = network.score(cpu, activations, 0);
        let mut loss = log_sum(&arcs) - log_sum(&arcs.constrained(&example.heads));
        for (index, (word, head)) in example.words.iter().zip(&example.heads).enumerate() {
            loss += word.tag.map_or(0.0, |tag| entropy(&activations.tags.row(index + 1)[..3], tag));
            if let (Some(head), Some(label)) = (*head, word.label) {
                network.label(cpu, activations, &[[index + 1, head as usize]]);
                loss += LOCAL_WEIGHT * entropy(arcs.of(index), head) + entropy(&activations.labels.row(0)[..3], label);
            }
        }
        loss
    }

    #[test]
    fn the_gradient_of_a_partial_tree_matches_finite_differences() {
        let words = [(Some(0), Some(2)), (None, None), (Some(2), Some(1))].map(|(tag, label)| Word {
            form: 0,
            given: Default::default(),
            tag,
            label,
        });
        let example = Example { words: words.into(), heads: vec![Some(3), None, Some(2)], weight: 1.0 };
        let shape = Shape { embedding: 16, hidden: [16, 32], arc: 16, label: 16, tags: 3, labels: 3 };
        for cpu in Cpu::all() {
            let mut random = Rng::with_seed(1);
            let mut network = initial(shape, Dictionary::default(), None, &mut random);
            fill(&mut network.weights.queries.weights, 0.3, &mut random);
            avoid_corners(&mut network.weights.arcs.bias);
            avoid_corners(&mut network.weights.ends.bias);
            let common =
                Common { cpu, rows: Vec::new(), dropout: [(); 4].map(|()| Dropout::new(0.0, 64, &mut random)) };
            let (mut transposed, mut learner) =
                (network.weights.clone(), Learner::new(&common, &network, random.fork()));
            transposed.transpose_from(&network.weights);
            learner.activations.input.sentences.push(0..5);
            learner.activations.input.rows = Matrix::from_values(5, 16, &random_floats(80, 2));
            learner.follow_back(&network, &transposed, &[&example]);
            let gradients = learner.gradient.matrices().into_iter().chain([&learner.to_input]);
            assert_gradient(cpu, gradients, |index, change| {
                change(nth_matrix(&mut network.weights, &mut learner.activations.input.rows, index));
                loss(cpu, &network, &mut learner.activations, &example)
            });
        }
    }
}
