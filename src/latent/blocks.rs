//! One rule's tensor on its own: dense while it is estimated, and then without its empty columns.

use std::ops::{Index, IndexMut};

use super::corpus::Corpus;
use crate::grammar::latent::{Latent, Layout};
use crate::numeric::simd::{Floats, padded};
use crate::numeric::tensor::Tensor;

/// A pair of child substates is dropped when its rule is expected to have it less often than this.
const LEAST_COLUMN: f32 = 0.01;

/// A value for every substate of the parent, left child and right child.
pub struct Dense {
    pub sizes: [usize; 3],
    pub values: Floats,
    /// For each padded column, the substate of the left child, and that of the right.
    children: [Vec<u8>; 2],
}

/// The pairs of child substates that are kept, and a padded row for each substate of the parent.
pub struct Block {
    pairs: Vec<[u8; 2]>,
    rows: Vec<f32>,
}

impl Index<[usize; 3]> for Dense {
    type Output = f32;
    #[inline]
    fn index(&self, cell: [usize; 3]) -> &f32 {
        &self.values[self.at(cell)]
    }
}

impl IndexMut<[usize; 3]> for Dense {
    #[inline]
    fn index_mut(&mut self, cell: [usize; 3]) -> &mut f32 {
        let at = self.at(cell);
        &mut self.values[at]
    }
}

impl Dense {
    pub fn zeros(sizes @ [xs, ys, zs]: [usize; 3]) -> Self {
        let columns = || 0..padded(ys * zs);
        let children = [
            columns().map(|column| (column / zs % ys) as u8).collect(),
            columns().map(|column| (column % zs) as u8).collect(),
        ];
        Self { sizes, values: Floats::zeros(xs * padded(ys * zs)), children }
    }

    #[inline]
    fn at(&self, [x, y, z]: [usize; 3]) -> usize {
        x * self.children[0].len() + y * self.sizes[2] + z
    }

    /// Every x, y and z.
    pub fn cells(&self) -> impl Iterator<Item = [usize; 3]> + use<> {
        let [xs, ys, zs] = self.sizes;
        (0..xs).flat_map(move |x| (0..ys).flat_map(move |y| (0..zs).map(move |z| [x, y, z])))
    }

    pub fn tensor(&self) -> Tensor<'_> {
        let [xs, ys, zs] = self.sizes;
        Tensor {
            left: &self.children[0],
            right: &self.children[1],
            columns: ys * zs,
            states: xs,
            weights: &self.values,
        }
    }

    /// As counts of a rule that was seen `total` times, without the columns that hardly occur.
    pub fn counts(&self, total: f32) -> Block {
        self.keeping(LEAST_COLUMN * total.min(1.0))
    }

    /// Keeps the columns whose magnitudes add up to `least`, and at least one.
    pub fn keeping(&self, least: f32) -> Block {
        let ([_, ys, zs], mut sums) = (self.sizes, vec![0.0; self.tensor().columns]);
        for row in self.tensor().rows() {
            sums.iter_mut().zip(row).for_each(|(sum, value)| *sum += value.abs());
        }
        let least = least.max(f32::MIN_POSITIVE).min(sums.iter().copied().fold(0.0, f32::max));
        // Along diagonals, so that neighbouring columns add to different substates and need not wait for each other.
        let diagonals = (0..zs).flat_map(|shift| (0..ys).map(move |y| (y, (y + shift) % zs)));
        let kept: Vec<_> = diagonals.filter(|&(y, z)| sums[y * zs + z] >= least).collect();
        let mut rows = Vec::new();
        for row in self.tensor().rows() {
            rows.extend(kept.iter().map(|&(y, z)| row[y * zs + z]));
            rows.resize(padded(rows.len()), 0.0);
        }
        Block { pairs: kept.into_iter().map(|(y, z)| [y as u8, z as u8]).collect(), rows }
    }
}

/// Lays out one block for each rule. The emissions are zero.
pub fn assemble<'a>(corpus: &Corpus, states: Vec<u16>, blocks: impl Iterator<Item = &'a Block> + Clone) -> Latent {
    let mut layout = Layout::new(states);
    for (rule, block) in corpus.skeleton.rules.iter().zip(blocks.clone()) {
        layout.push_rule(rule.parent, block.pairs.iter().copied());
    }
    layout.push_emissions(&corpus.lexicon.emission_tags);
    let (mut latent, mut at) = (Latent::zeros(layout), 0);
    for block in blocks {
        latent.values[at..at + block.rows.len()].copy_from_slice(&block.rows);
        at += block.rows.len();
    }
    latent
}
