//! A linear-chain conditional random field (Lafferty, McCallum and Pereira 2001), learned a sentence at a time.

use fastrand::Rng;
use smallvec::{SmallVec, smallvec};

use super::examples::{Class, Examples, Kept, Rows};
use super::weights::{Packed, Weights};
use super::{Job, Labeller, Learner, Shape};
use crate::base::error::Result;
use crate::base::settings::{EPOCHS, SEED};
use crate::format::container::{Sections, Writer, require};
use crate::numeric::matrix::Matrix;
use crate::numeric::simd::{Cpu, Lanes, padded, steps, vectorised};
use crate::syntax::schemes::Scheme;

pub const CRF: Learner = Learner {
    name: "crf",
    features: "lower[-2..2] lower[-1..0]&lower[0..1] tag[-2..2] tag[-2..1]&tag[-1..2] tag[-2..0]&tag[-1..1]&tag[0..2] \
               lower[0]&tag[-1..1] lower[-1]&tag[-1..0] lower[1]&tag[0..1] shape[-1..1] \
               suffix2[0] suffix3[-1..1] prefix3[0] more[-1..1] more[-1..0]&tag[0] more[0..1]&tag[-1..0]",
    second_pass: "",
    scheme: Scheme::Bioes,
    train,
    load,
};

/// The same learner for a column such as parts of speech, from the words alone.
pub const WORD_FEATURES: &str =
    "word[0] lower[-2..2] shape[0..1] prefix1[0] prefix2[0] suffix1[0] suffix2[0] suffix3[-1..1] suffix4[0]";

const USUAL_EPOCHS: usize = 10;
const DROPOUT: f32 = 0.25;
const RATE: f32 = 0.25;
const TRANSITION_RATE: f32 = 0.1;
/// So low that it never wins.
const NEVER: f32 = -1e9;

/// The weight of each class after each other, with a row for the earlier one. The row after the classes is for the
/// first word of a sentence.
fn transitions(classes: usize) -> Matrix {
    Matrix::zeros(classes + 1, padded(classes))
}

/// The sums over all sequences of classes, as probabilities that are scaled at each word.
#[derive(Default)]
struct Lattice {
    /// A row for each word: first its scores, and afterwards the gradient of the loss by those.
    scores: Matrix,
    /// The gradient by the transitions, which adds up until it is cleared.
    gradient: Matrix,
    /// The exponential of each transition's weight.
    factors: Matrix,
    forward: Matrix,
    backward: Matrix,
    /// What each word's forward row was divided by.
    totals: Vec<f32>,
    /// One row of scratch.
    reaching: Vec<f32>,
}

/// Most classes are all but impossible at any one word, and are left out of the sums.
fn likely(probabilities: &[f32]) -> SmallVec<[usize; 32]> {
    (0..probabilities.len()).filter(|&class| probabilities[class] > 1e-7).collect()
}

impl Lattice {
    fn set_transitions(&mut self, transitions: &Matrix) {
        self.factors.clone_from(transitions);
        self.factors.values.iter_mut().for_each(|weight| *weight = weight.exp());
        self.gradient.reset(transitions.rows(), transitions.columns());
    }

    /// Finds the gradient of minus the log probability of the gold classes.
    fn differentiate(&mut self, cpu: Cpu, gold: &[Class]) {
        self.sum_forwards(cpu);
        self.sum_backwards(cpu, gold);
    }

    /// Fills `forward`, and leaves each word's scores as probabilities.
    fn sum_forwards(&mut self, cpu: Cpu) {
        let Self { scores, factors, forward, totals, reaching, .. } = self;
        let (words, classes) = (scores.rows(), factors.rows() - 1);
        forward.reset(words, factors.columns());
        totals.clear();
        factors.row(classes).clone_into(reaching);
        for word in 0..words {
            let own = scores.row_mut(word);
            cpu.log_softmax(own, classes);
            cpu.scaled_exp(own, 1.0);
            cpu.multiply(reaching, own);
            totals.push(cpu.sum(reaching).max(f32::MIN_POSITIVE));
            cpu.scale_into(forward.row_mut(word), 1.0 / totals[word], reaching);
            reaching.fill(0.0);
            let here = &forward.row(word)[..classes];
            likely(here).into_iter().for_each(|class| cpu.add_scaled(reaching, here[class], factors.row(class)));
        }
    }

    /// Fills `backward`, and with it the gradients: the expected counts less the gold ones.
    fn sum_backwards(&mut self, cpu: Cpu, gold: &[Class]) {
        let Self { scores, gradient, factors, forward, backward, totals, reaching } = self;
        let (words, classes) = (gold.len(), factors.rows() - 1);
        backward.reset(words, factors.columns());
        backward.row_mut(words - 1).fill(1.0);
        for word in (0..words).rev() {
            // What follows a transition into this word.
            cpu.scale_into(reaching, 1.0 / totals[word], scores.row(word));
            cpu.multiply(reaching, backward.row(word));
            let sources = if word == 0 { smallvec![classes] } else { likely(&forward.row(word - 1)[..classes]) };
            for class in sources {
                let chance = if word == 0 { 1.0 } else { forward.row(word - 1)[class] };
                let onward = add_pairs(cpu, gradient.row_mut(class), chance, factors.row(class), reaching);
                if word > 0 {
                    backward.row_mut(word - 1)[class] = onward;
                }
            }
            let (own, right) = (scores.row_mut(word), usize::from(gold[word]));
            own.copy_from_slice(forward.row(word));
            cpu.multiply(own, backward.row(word));
            own[right] -= 1.0;
            gradient.row_mut(word.checked_sub(1).map_or(classes, |before| gold[before].into()))[right] -= 1.0;
        }
    }
}

/// `sum += chance * factors * onward`, and gives the total of `factors * onward`.
fn add_pairs(cpu: Cpu, sum: &mut [f32], chance: f32, factors: &[f32], onward: &[f32]) -> f32 {
    vectorised!(cpu, |simd| {
        let mut total = Lanes::splat(simd, 0.0);
        for at in steps(simd, sum.len()) {
            let product = Lanes::load(simd, factors, at) * Lanes::load(simd, onward, at);
            (product * product.all(chance)).add_to(sum, at);
            total = total + product;
        }
        total.sum()
    })
}

/// The best sequence of classes. `scores` has a row for each of one or more words, and is overwritten.
fn viterbi(cpu: Cpu, scores: &mut Matrix, transitions: &Matrix) -> Vec<Class> {
    let (words, classes, columns) = (scores.rows(), transitions.rows() - 1, transitions.columns());
    let (best, weights) = (&mut *scores.values, &*transitions.values);
    vectorised!(cpu, |simd| for word in 0..words {
        let (before, own) = best.split_at_mut(word * columns);
        own[classes..columns].fill(NEVER);
        let before = &before[word.saturating_sub(1) * columns..];
        for at in steps(simd, columns) {
            // Two chains of maxima, so that neither waits for the other.
            let start =
                if word == 0 { Lanes::load(simd, weights, classes * columns + at) } else { Lanes::splat(simd, NEVER) };
            let mut top = [start; 2];
            for class in 0..before.len().min(classes) {
                let reached = Lanes::splat(simd, before[class]) + Lanes::load(simd, weights, class * columns + at);
                top = [top[1], top[0].max(reached)];
            }
            top[0].max(top[1]).add_to(own, at);
        }
    });
    let mut path = vec![0; words];
    for word in (0..words).rev() {
        let (next, mut top) = (path.get(word + 1).map(|&next| usize::from(next)), f32::MIN);
        for (class, score) in best[word * columns..][..classes].iter().enumerate() {
            let total = score + next.map_or(0.0, |next| weights[class * columns + next]);
            if total > top {
                (top, path[word]) = (total, class as Class);
            }
        }
    }
    path
}

struct Crf {
    weights: Packed,
    transitions: Matrix,
}

/// Moves each weight against its gradient, the less the more it has moved before.
fn adagrad(weights: &mut [f32], squares: &mut [f32], gradients: &[f32], rate: f32) {
    for ((weight, square), gradient) in weights.iter_mut().zip(squares).zip(gradients) {
        *square += gradient * gradient;
        *weight -= rate * gradient / square.sqrt();
    }
}

fn train(examples: &Examples, kept: &mut Kept, job: Job) -> Result<Box<dyn Labeller>> {
    examples.refuse_history("crf")?;
    let epochs = job.options.chosen(&EPOCHS).unwrap_or(USUAL_EPOCHS);
    let (mut weights, mut transitions) = (Weights::new(examples)?, transitions(examples.class_count));
    let (mut lattice, mut squares) = (Lattice::default(), vec![0.1; transitions.values.len()]);
    let (mut random, mut order) = (Rng::with_seed(job.options.get(&SEED)), examples.sentences.clone());
    let (batch, mut rows) = ((order.len() / 200).clamp(1, 16), Vec::new());
    let (batches, width) = (order.len().div_ceil(batch), examples.width);
    for epoch in 0..epochs {
        random.shuffle(&mut order);
        for (number, sentences) in order.chunks(batch).enumerate() {
            let left = 1.0 - (epoch * batches + number) as f32 / (epochs * batches) as f32;
            lattice.set_transitions(&transitions);
            for words in sentences {
                let features = &examples.features[words.start * width..words.end * width];
                weights.choose(features, DROPOUT, &mut random, &mut rows);
                lattice.scores.reset(words.len(), weights.columns);
                let each = || rows.chunks_exact(width).enumerate();
                each().for_each(|(word, rows)| weights.sum(job.cpu, rows, lattice.scores.row_mut(word)));
                lattice.differentiate(job.cpu, &examples.classes[words.clone()]);
                each().for_each(|(word, rows)| weights.step(job.cpu, rows, lattice.scores.row(word), RATE * left));
            }
            adagrad(&mut transitions.values, &mut squares, &lattice.gradient.values, TRANSITION_RATE * left);
            job.each_of(epochs * batches).done()?;
        }
    }
    Ok(Box::new(Crf { weights: weights.finish(1.0 - DROPOUT, kept), transitions }))
}

fn load(file: &Sections, shape: Shape) -> Result<Box<dyn Labeller>> {
    let (weights, values) = (Packed::load(file, shape)?, file.floats("transitions")?);
    let mut transitions = transitions(shape.classes);
    require(values.len() == transitions.values.len(), "transitions")?;
    transitions.values.copy_from_slice(&values);
    Ok(Box::new(Crf { weights, transitions }))
}

impl Labeller for Crf {
    fn label(&self, cpu: Cpu, rows: &mut Rows) -> Vec<Class> {
        let mut scores = Matrix::zeros(rows.len(), self.weights.columns);
        rows.all().enumerate().for_each(|(word, row)| self.weights.sum(cpu, row, scores.row_mut(word)));
        viterbi(cpu, &mut scores, &self.transitions)
    }

    fn save(&self, file: &mut Writer) {
        self.weights.save(file);
        file.numbers("transitions", &self.transitions.values);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numeric::simd::random_floats;

    const CLASSES: usize = 3;
    const WORDS: usize = 5;

    fn random(mut matrix: Matrix, seed: u64) -> Matrix {
        let values = random_floats(matrix.values.len(), seed);
        matrix.values.iter_mut().zip(values).for_each(|(own, value)| *own = 2.0 * value);
        matrix
    }

    fn score(path: &[Class], scores: &Matrix, transitions: &Matrix) -> f64 {
        let before = |word: usize| word.checked_sub(1).map_or(CLASSES, |before| path[before].into());
        let own =
            |word: usize| scores.row(word)[path[word] as usize] + transitions.row(before(word))[path[word] as usize];
        (0..WORDS).map(|word| f64::from(own(word))).sum()
    }

    fn paths() -> impl Iterator<Item = Vec<Class>> {
        let digit = |number: usize, place| (number / CLASSES.pow(place) % CLASSES) as Class;
        (0..CLASSES.pow(WORDS as u32)).map(move |number| (0..WORDS as u32).map(|place| digit(number, place)).collect())
    }

    #[test]
    fn viterbi_finds_the_best_of_all_sequences() {
        for (cpu, seed) in Cpu::all().into_iter().cycle().zip(0..60) {
            let (scores, transitions) =
                (random(Matrix::zeros(WORDS, 16), seed), random(transitions(CLASSES), 99 + seed));
            let best =
                paths().max_by(|a, b| score(a, &scores, &transitions).total_cmp(&score(b, &scores, &transitions)));
            assert_eq!(Some(viterbi(cpu, &mut scores.clone(), &transitions)), best);
        }
    }

    #[test]
    fn gradients_match_finite_differences() {
        let (gold, start) = ([2, 0, 0, 1, 2], [random(Matrix::zeros(WORDS, 16), 1), random(transitions(CLASSES), 2)]);
        let loss = |[scores, transitions]: &[Matrix; 2]| {
            paths().map(|path| score(&path, scores, transitions).exp()).sum::<f64>().ln()
                - score(&gold, scores, transitions)
        };
        for cpu in Cpu::all() {
            let mut lattice = Lattice { scores: start[0].clone(), ..Lattice::default() };
            lattice.set_transitions(&start[1]);
            lattice.differentiate(cpu, &gold);
            for (part, found) in [&lattice.scores, &lattice.gradient].into_iter().enumerate() {
                for (row, class) in (0..found.rows()).flat_map(|row| (0..CLASSES).map(move |class| (row, class))) {
                    let [higher, lower] = [0.01, -0.01].map(|change| {
                        let mut moved = start.clone();
                        moved[part].row_mut(row)[class] += change;
                        loss(&moved)
                    });
                    assert!((f64::from(found.row(row)[class]) - (higher - lower) / 0.02).abs() < 1e-3);
                }
            }
        }
    }
}
