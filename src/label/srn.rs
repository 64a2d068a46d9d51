//! A simple recurrent network (Elman 1990): state = tanh(W·input + U·state before), with a softmax over the classes.

use std::marker::PhantomData;
use std::ops::Range;

use fastrand::Rng;
use ndarray::s;

use super::examples::{Class, Examples, Kept, Rows, UNKNOWN, majority};
use super::{Job, Labeller, Learner, Shape};
use crate::base::error::Result;
use crate::base::settings::{EPOCHS, HIDDEN, SEED, UNROLL};
use crate::classify::dense::Dense;
use crate::classify::file::{load_weights, write_weights};
use crate::classify::fit::{Matrices, Schedule, Share, fill, fit};
use crate::format::container::{Sections, Writer, require};
use crate::numeric::matrix::Matrix;
use crate::numeric::simd::{Cpu, LINE, Lanes, padded, steps, vectorised};
use crate::syntax::schemes::Scheme;

pub const SRN: Learner = Learner {
    name: "srn",
    features: "tag[0..2] lower[0..1] suffix3[0] shape[0] more[0]",
    second_pass: "",
    scheme: Scheme::Iob2,
    train,
    load,
};

const DROPOUT: f32 = 0.1;
const USUAL_HIDDEN: usize = 96;
/// By default training reads about this many words, in 8 to 60 passes.
const WORDS_READ: usize = 400_000;

#[derive(Clone)]
struct Weights {
    recurrent: Matrix,
    output: Dense,
}

impl Weights {
    fn zeros(hidden: usize, classes: usize) -> Self {
        Self { recurrent: Matrix::zeros(hidden, hidden), output: Dense::zeros(hidden, padded(classes)) }
    }
}

impl Matrices for Weights {
    fn matrices(&self) -> Vec<&Matrix> {
        [&self.recurrent].into_iter().chain(self.output.matrices()).collect()
    }

    fn matrices_mut(&mut self) -> Vec<&mut Matrix> {
        [&mut self.recurrent].into_iter().chain(self.output.matrices_mut()).collect()
    }
}

struct Network {
    /// A row for each feature. That of the unknown one stays zero.
    input: Matrix,
    weights: Weights,
    classes: usize,
}

impl Network {
    /// The states, after a first row of zeros, and each word's log probabilities. `used` pairs words with features.
    fn forward(&self, cpu: Cpu, words: usize, used: &[[u32; 2]]) -> (Matrix, Matrix) {
        let (hidden, mut scores) = (self.input.columns(), Matrix::default());
        let mut states = Matrix::zeros(words + 1, hidden);
        for &[word, feature] in used {
            cpu.add_scaled(states.row_mut(word as usize + 1), 1.0, self.input.row(feature as usize));
        }
        for word in 0..words {
            let (before, own) = states.view_mut().multi_slice_move((s![word..=word, ..], s![word + 1..=word + 1, ..]));
            cpu.add_product(own, before.view(), self.weights.recurrent.view());
            let own = states.row_mut(word + 1);
            vectorised!(cpu, |simd| for at in steps(simd, hidden) {
                Lanes::load(simd, own, at).tanh().store(own, at);
            });
        }
        self.weights.output.apply(cpu, states.window(hidden, words), &mut scores);
        (0..words).for_each(|word| cpu.log_softmax(scores.row_mut(word), self.classes));
        (states, scores)
    }

    fn scores(&self, cpu: Cpu, rows: &Rows) -> Matrix {
        let used = (0..).zip(rows.all()).flat_map(|(word, row)| row.iter().map(move |&feature| [word, feature]));
        self.forward(cpu, rows.len(), &used.collect::<Vec<_>>()).1
    }
}

struct Sentence<'a> {
    features: &'a [u32],
    classes: &'a [Class],
}

/// Computes gradients for its share of each batch, by backpropagation through time.
struct Learning<'a> {
    cpu: Cpu,
    random: Rng,
    dropout: f32,
    /// The gradient stops after flowing back through this many words.
    unroll: usize,
    gradient: Weights,
    to_input: Matrix,
    used: Vec<[u32; 2]>,
    sentences: PhantomData<Sentence<'a>>,
}

impl<'a> Share for Learning<'a> {
    type Network = Network;
    type Weights = Weights;
    type Example = Sentence<'a>;

    fn measure(sentence: &Sentence) -> (usize, f32) {
        (sentence.classes.len(), 1.0)
    }

    fn parts(network: &mut Network) -> (&mut Weights, &mut Matrix) {
        (&mut network.weights, &mut network.input)
    }

    fn learn(&mut self, network: &Network, transposed: &Weights, sentences: &[&Sentence]) {
        let Self { cpu, random, dropout, unroll, gradient, to_input, used, .. } = self;
        let (hidden, mut first) = (network.input.columns(), 0);
        to_input.reset(sentences.iter().map(|sentence| sentence.classes.len()).sum(), hidden);
        used.clear();
        for Sentence { features, classes } in sentences {
            let (words, width) = (classes.len(), features.len() / classes.len());
            let own = (0..).zip(*features).map(|(place, &feature)| [place / width as u32, feature]);
            let own: Vec<_> = own.filter(|&[_, feature]| feature != UNKNOWN && random.f32() >= *dropout).collect();
            let (states, mut scores) = network.forward(*cpu, words, &own);
            (0..words).for_each(|word| cpu.softmax_error(scores.row_mut(word), classes[word].into(), 1.0));
            let back = to_input.window_mut(first * hidden, words);
            gradient.output.backward(*cpu, &transposed.output, states.window(hidden, words), &scores, back);
            for word in (0..words).rev() {
                let (row, state) = (first + word, states.row(word + 1));
                to_input.row_mut(row).iter_mut().zip(state).for_each(|(own, state)| *own *= 1.0 - state * state);
                if word % *unroll > 0 {
                    let (before, own) = to_input.view_mut().multi_slice_move((s![row - 1..row, ..], s![row..=row, ..]));
                    cpu.add_product(before, own.view(), transposed.recurrent.view());
                }
            }
            let to_states = to_input.window(first * hidden, words);
            cpu.add_product(gradient.recurrent.view_mut(), states.window(0, words).t(), to_states);
            used.extend(own.into_iter().map(|[word, feature]| [first as u32 + word, feature]));
            first += words;
        }
    }

    fn gradients(&mut self) -> (&mut Weights, &Matrix, &[[u32; 2]]) {
        (&mut self.gradient, &self.to_input, &self.used)
    }
}

impl Learning<'_> {
    fn new(network: &Network, cpu: Cpu, random: Rng, dropout: f32, unroll: usize) -> Self {
        let gradient = Weights::zeros(network.input.columns(), network.classes);
        Self {
            cpu,
            random,
            dropout,
            unroll,
            gradient,
            to_input: Matrix::default(),
            used: Vec::new(),
            sentences: PhantomData,
        }
    }
}

fn random_network(shape: Shape, hidden: usize, random: &mut Rng) -> Network {
    let (mut input, mut weights) = (Matrix::zeros(shape.features, hidden), Weights::zeros(hidden, shape.classes));
    weights.randomise(random);
    fill(&mut weights.recurrent, (1.0 / hidden as f32).sqrt(), random);
    fill(&mut input, 0.1, random);
    input.row_mut(UNKNOWN as usize).fill(0.0);
    Network { input, weights, classes: shape.classes }
}

fn train(examples: &Examples, kept: &mut Kept, job: Job) -> Result<Box<dyn Labeller>> {
    examples.refuse_history("srn")?;
    let number = |&feature: &u32| if examples.counts[feature as usize] > 1 { kept.number(feature) } else { UNKNOWN };
    let (features, width): (Vec<_>, _) = (examples.features.iter().map(number).collect(), examples.width);
    let sentence = |words: &Range<usize>| Sentence {
        features: &features[words.start * width..words.end * width],
        classes: &examples.classes[words.clone()],
    };
    let sentences: Vec<_> = examples.sentences.iter().map(sentence).collect();
    let mut random = Rng::with_seed(job.options.get(&SEED));
    let hidden = padded(job.options.chosen(&HIDDEN).unwrap_or(USUAL_HIDDEN));
    let mut network = random_network(examples.shape(kept), hidden, &mut random);
    let unroll = job.options.chosen(&UNROLL).unwrap_or(usize::MAX);
    // Where one feature is all that a word has, dropping it leaves nothing to learn from.
    let dropout = if width > 2 { DROPOUT } else { 0.0 };
    let shares = [(); _].map(|()| Learning::new(&network, job.cpu, random.fork(), dropout, unroll));
    let epochs = job.options.chosen(&EPOCHS).unwrap_or((WORDS_READ / examples.len()).clamp(8, 60));
    let schedule = Schedule { epochs, batch_words: 256.min(examples.len() / 20), rate: 0.004, embedding_rate: 0.1 };
    fit(job.cpu, &mut network, shares, &sentences, &schedule, &mut random, |share| job.part(share).done())?;
    Ok(Box::new(network))
}

fn load(file: &Sections, shape: Shape) -> Result<Box<dyn Labeller>> {
    let values = file.halves("input")?;
    let hidden = values.len() / shape.features;
    require(hidden > 0 && hidden.is_multiple_of(LINE) && hidden * shape.features == values.len(), "input")?;
    let input = Matrix::from_values(shape.features, hidden, &values);
    let weights =
        load_weights(file, &[hidden * hidden, hidden * shape.classes], || Weights::zeros(hidden, shape.classes))?;
    Ok(Box::new(Network { input, weights, classes: shape.classes }))
}

impl Labeller for Network {
    fn label(&self, cpu: Cpu, rows: &mut Rows) -> Vec<Class> {
        let scores = self.scores(cpu, rows);
        (0..rows.len()).map(|word| majority(&scores.row(word)[..self.classes])).collect()
    }

    fn log_probability(&self, cpu: Cpu, rows: &mut Rows, classes: &[Class]) -> f64 {
        let scores = self.scores(cpu, rows);
        classes.iter().enumerate().map(|(word, &class)| f64::from(scores.row(word)[usize::from(class)])).sum()
    }

    fn save(&self, file: &mut Writer) {
        file.halves("input", self.input.values.iter().copied());
        write_weights(&self.weights, file);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::classify::fit::{assert_gradient, nth_matrix};

    #[test]
    fn the_gradient_matches_finite_differences() {
        let sentence = Sentence { features: &[1, 4, 2, 4, 3, 5, 1, 5, 2, 4], classes: &[0, 2, 1, 1, 0] };
        let used: Vec<_> = (0..).zip(sentence.features).map(|(place, &feature)| [place / 2, feature]).collect();
        for cpu in Cpu::all() {
            let mut network = random_network(Shape { features: 6, classes: 3, width: 2 }, 16, &mut Rng::with_seed(1));
            fill(&mut network.input, 0.7, &mut Rng::with_seed(2));
            let (mut share, mut transposed) =
                (Learning::new(&network, cpu, Rng::with_seed(1), 0.0, usize::MAX), network.weights.clone());
            transposed.transpose_from(&network.weights);
            share.learn(&network, &transposed, &[&sentence]);
            let mut input = Matrix::zeros(6, 16);
            share.used.iter().for_each(|&[word, feature]| {
                cpu.add_scaled(input.row_mut(feature as usize), 1.0, share.to_input.row(word as usize))
            });
            assert_gradient(cpu, share.gradient.matrices().into_iter().chain([&input]), |index, change| {
                change(nth_matrix(&mut network.weights, &mut network.input, index));
                let (_, scores) = network.forward(cpu, 5, &used);
                -(0..5).map(|word| scores.row(word)[usize::from(sentence.classes[word])]).sum::<f32>()
            });
        }
    }
}
