//! The input of a network for a batch of sentences: a row for every word, between two marker rows. Each row is
//! the sum of some embeddings.

use std::ops::Range;

use fastrand::Rng;

use super::features::{self, BEGIN, Dictionary, END};
use crate::base::symbols::Symbols;
use crate::numeric::matrix::Matrix;
use crate::numeric::simd::Cpu;

/// The embedding rows of one word of the training vocabulary.
pub struct Rows {
    own: Option<u32>,
    shared: Vec<u32>,
    /// The chance of leaving out its own row, so that the network learns to do without.
    forget: f32,
}

impl Rows {
    /// Those of each word, given how often each occurs.
    pub fn of(dictionary: &Dictionary, vocabulary: &Symbols, counts: &[u32]) -> Vec<Self> {
        let rows = |(word, &count): (&str, &u32)| {
            let mut rows = features::of_word(word).map(|feature| dictionary.row(feature));
            Self { own: rows.next().flatten(), shared: rows.flatten().collect(), forget: 1.0 / (1.0 + count as f32) }
        };
        vocabulary.iter().zip(counts).map(rows).collect()
    }

    /// Its rows for one occurrence in training.
    pub fn draw(&self, random: &mut Rng) -> impl Iterator<Item = u32> + use<'_> {
        self.own.filter(|_| random.f32() >= self.forget).into_iter().chain(self.shared.iter().copied())
    }
}

#[derive(Default)]
pub struct Input {
    /// The rows of each sentence, markers included.
    pub sentences: Vec<Range<usize>>,
    /// Each input row with each embedding row that goes into it.
    pub used: Vec<[u32; 2]>,
    pub rows: Matrix,
}

impl Input {
    pub fn clear(&mut self) {
        self.sentences.clear();
        self.used.clear();
    }

    /// Adds a sentence, given the embedding rows of each word.
    pub fn push(&mut self, words: impl Iterator<Item = impl Iterator<Item = u32>>) {
        let first = self.sentences.last().map_or(0, |last| last.end as u32);
        let mut row = first + 1;
        self.used.push([first, BEGIN]);
        for features in words {
            self.used.extend(features.map(|feature| [row, feature]));
            row += 1;
        }
        self.used.push([row, END]);
        self.sentences.push(first as usize..row as usize + 1);
    }

    /// Computes the rows.
    pub fn embed(&mut self, cpu: Cpu, embeddings: &Matrix) {
        self.rows.reset(self.sentences.last().map_or(0, |last| last.end), embeddings.columns());
        for &[row, feature] in &self.used {
            cpu.add_scaled(self.rows.row_mut(row as usize), 1.0, embeddings.row(feature as usize));
        }
    }
}

/// A long run of dropout factors, of which each use takes a random stretch.
pub struct Dropout(Vec<f32>);

impl Dropout {
    const STARTS: usize = 4096;

    pub fn new(rate: f32, longest_row: usize, random: &mut Rng) -> Self {
        let factor = |_| if random.f32() < rate { 0.0 } else { 1.0 / (1.0 - rate) };
        Self((0..Self::STARTS + longest_row).map(factor).collect())
    }

    /// Drops the same values whenever the seed is the same.
    pub fn apply(&self, cpu: Cpu, matrix: &mut Matrix, seed: u64) {
        let mut random = Rng::with_seed(seed);
        for row in 0..matrix.rows() {
            cpu.multiply(matrix.row_mut(row), &self.0[random.u32(..Self::STARTS as u32) as usize..]);
        }
    }
}
