//! A row of weights for each feature, with a column for each class: floats while learning, and bytes afterwards.

use std::cmp::Reverse;

use fastrand::Rng;

use super::Shape;
use super::examples::{Examples, Kept, UNKNOWN};
use crate::base::error::Result;
use crate::format::container::{Sections, Writer, require};
use crate::numeric::simd::{Cpu, Floats, LINE, Lanes, padded, steps, vectorised};

/// What one unit of a stored weight is worth.
const UNIT: f32 = 1.0 / 32.0;
/// A row whose weights are all smaller is not stored.
const LEAST_WEIGHT: f32 = 0.12;
/// With more training words than this, a feature that occurs once gets no row.
const FEW_WORDS: usize = 20_000;

/// Learned by Adagrad with one rate for each row, and kept general by dropping features at random.
pub struct Weights {
    values: Floats,
    squares: Vec<f32>,
    pub columns: usize,
    /// The row of each feature of the examples, and the feature of each row. Rare features have none.
    rows: Vec<u32>,
    features: Vec<u32>,
}

impl Weights {
    pub fn new(examples: &Examples) -> Result<Self> {
        let least = if examples.len() < FEW_WORDS { 1 } else { 2 };
        let count = |feature: u32| examples.counts[feature as usize];
        let mut features: Vec<_> = (1..examples.keys.len() as u32).filter(|&own| count(own) >= least).collect();
        // Frequent rows lie together, and so stay in cache.
        features.sort_by_key(|&feature| Reverse(count(feature)));
        features.insert(0, UNKNOWN);
        let mut rows = vec![0; examples.keys.len()];
        (0..).zip(&features).for_each(|(row, &feature)| rows[feature as usize] = row);
        let (mut values, columns) = (Floats::default(), padded(examples.class_count));
        values.reserve(features.len() * columns)?;
        values.reset(features.len() * columns);
        Ok(Self { values, squares: vec![0.1; features.len()], columns, rows, features })
    }

    /// The rows of these features, with each dropped to the empty row by chance.
    pub fn choose(&self, features: &[u32], dropout: f32, random: &mut Rng, rows: &mut Vec<u32>) {
        let bar = (dropout * 256.0) as u8;
        rows.clear();
        rows.extend(features.iter().map(|&feature| self.rows[feature as usize]));
        for some in rows.chunks_mut(8) {
            let draws = random.u64(..).to_le_bytes();
            some.iter_mut().zip(draws).for_each(|(row, draw)| *row *= u32::from(draw >= bar));
        }
    }

    pub fn sum(&self, cpu: Cpu, rows: &[u32], scores: &mut [f32]) {
        let values = &*self.values;
        vectorised!(cpu, |simd| for at in steps(simd, self.columns) {
            let mut sum = Lanes::splat(simd, 0.0);
            for &row in rows {
                sum = sum + Lanes::load(simd, values, row as usize * self.columns + at);
            }
            sum.store(scores, at);
        })
    }

    /// Moves these rows against the gradient of their sum. A word that is already right is passed over.
    pub fn step(&mut self, cpu: Cpu, rows: &[u32], gradient: &[f32], rate: f32) {
        let (square, values) = (cpu.dot(gradient, gradient), &mut *self.values);
        if square < 1e-4 {
            return;
        }
        vectorised!(cpu, |simd| for &row in rows {
            if row != UNKNOWN {
                self.squares[row as usize] += square;
                let factor = Lanes::splat(simd, -rate / self.squares[row as usize].sqrt());
                for at in steps(simd, self.columns) {
                    (factor * Lanes::load(simd, gradient, at)).add_to(values, row as usize * self.columns + at);
                }
            }
        })
    }

    /// The rows that matter, times `scale`.
    pub fn finish(&self, scale: f32, kept: &mut Kept) -> Packed {
        let mut values = vec![0; self.columns];
        for (row, &feature) in self.values.chunks_exact(self.columns).zip(&self.features) {
            if row.iter().any(|weight| weight.abs() * scale >= LEAST_WEIGHT) {
                kept.number(feature);
                values.extend(row.iter().map(|weight| (weight * scale / UNIT).round() as i8));
            }
        }
        Packed { values, columns: self.columns }
    }
}

/// Weights in whole units, with a row for each feature of the model.
pub struct Packed {
    values: Vec<i8>,
    pub columns: usize,
}

impl Packed {
    pub fn sum(&self, cpu: Cpu, features: &[u32], scores: &mut [f32]) {
        let (lines, stride) = (self.values.as_chunks::<LINE>().0, self.columns / LINE);
        vectorised!(cpu, |_simd| for part in 0..stride {
            let mut sum = [0i16; LINE];
            for &feature in features {
                let line = &lines[feature as usize * stride + part];
                for lane in 0..LINE {
                    sum[lane] = sum[lane].wrapping_add(line[lane].into());
                }
            }
            let scores = &mut scores[part * LINE..][..LINE];
            for lane in 0..LINE {
                scores[lane] = f32::from(sum[lane]) * UNIT;
            }
        })
    }

    pub fn save(&self, file: &mut Writer) {
        file.numbers("weights", &self.values);
    }

    pub fn load(file: &Sections, shape: Shape) -> Result<Self> {
        let (values, columns) = (file.numbers("weights")?, padded(shape.classes));
        require(values.len() == shape.features * columns, "weights").map(|()| Self { values, columns })
    }
}
