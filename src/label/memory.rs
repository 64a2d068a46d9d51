//! What memory-based learners keep: every training word, the weight of each template, and the vote of the words that
//! are nearest to a query.

use std::ops::Range;

use super::examples::{Class, Examples, Kept, Rows, majority};
use super::gain::gain_ratios;
use super::{Job, Shape};
use crate::base::error::Result;
use crate::format::container::{Sections, Writer, require};
use crate::numeric::simd::{Cpu, vectorised};

/// So many rows lie side by side, and are compared with a query at once.
pub const BLOCK: usize = 32;
/// What all the weights add up to. Whole numbers make equal distances exactly equal.
const FURTHEST: u32 = 1 << 30;
/// A template with more values than this would scatter rows that are alike in the rest, and so is sorted by late.
const MANY_VALUES: usize = 300;

/// The training words, as rows with a column for each template.
pub struct Memory {
    /// The templates in the order of the columns here, and the weight of each.
    order: Vec<u32>,
    pub weights: Vec<u32>,
    /// For each block of rows, a line for each column.
    lines: Vec<[u32; BLOCK]>,
    pub classes: Vec<Class>,
    pub shape: Shape,
}

/// The templates from the most telling down, and the weight of each.
fn columns(examples: &Examples, job: Job) -> Result<(Vec<u32>, Vec<u32>)> {
    let (ratios, mut values) = (gain_ratios(examples, job)?, vec![0; examples.width]);
    (1..examples.keys.len() as u32).for_each(|feature| values[examples.template(feature)] += 1);
    let rank = |template: usize| ratios[template] * if values[template] > MANY_VALUES { 0.1 } else { 1.0 };
    let mut order: Vec<_> = (0..examples.width as u32).collect();
    order.sort_by(|&a, &b| rank(b as usize).total_cmp(&rank(a as usize)));
    let total = ratios.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    let weights = order.iter().map(|&own| (ratios[own as usize] / total * f64::from(FURTHEST)) as u32).collect();
    Ok((order, weights))
}

/// Lays rows side by side in blocks. The last block is filled up with what equals no feature.
fn into_lines<'a>(rows: impl ExactSizeIterator<Item = &'a [u32]>, width: usize) -> Vec<[u32; BLOCK]> {
    let mut lines = vec![[u32::MAX; BLOCK]; rows.len().div_ceil(BLOCK) * width];
    for (row, features) in rows.enumerate() {
        for (line, &feature) in lines[row / BLOCK * width..].iter_mut().zip(features) {
            line[row % BLOCK] = feature;
        }
    }
    lines
}

impl Memory {
    /// Rows are sorted by `group` and then by their features, so that those which are alike lie together.
    pub fn new(examples: &Examples, kept: &mut Kept, group: impl Fn(u32) -> u32, job: Job) -> Result<Self> {
        let (order, weights) = columns(examples, job)?;
        let mut features = Vec::with_capacity(examples.features.len());
        for word in examples.words() {
            features.extend(order.iter().map(|&template| kept.number(examples.feature(word, template as usize))));
        }
        let mut rows: Vec<_> =
            features.chunks_exact(examples.width).zip(0..).map(|(row, word)| (group(word), row, word)).collect();
        // In parts, so that it can be cancelled.
        let start = |&(group, row, _): &(u32, &[u32], u32)| (group, row[0]);
        rows.sort_unstable_by_key(start);
        for part in rows.chunk_by_mut(|a, b| start(a) == start(b)) {
            job.check()?;
            part.sort_unstable();
        }
        let lines = into_lines(rows.iter().map(|&(_, row, _)| row), examples.width);
        let classes = rows.iter().map(|&(.., word)| examples.class(word)).collect();
        Ok(Self { order, weights, lines, classes, shape: examples.shape(kept) })
    }

    /// The number of rows.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.classes.len()
    }

    /// The feature in each column of a row.
    #[inline]
    pub fn row(&self, row: usize) -> impl Iterator<Item = u32> {
        self.block(row / BLOCK).iter().map(move |line| line[row % BLOCK])
    }

    #[inline(always)]
    fn block(&self, block: usize) -> &[[u32; BLOCK]] {
        &self.lines[block * self.shape.width..][..self.shape.width]
    }

    /// The distance between rows that have nothing in common.
    pub fn total_weight(&self) -> u32 {
        self.weights.iter().sum()
    }

    /// Offers these rows, each at the total weight of the columns where it differs from the query.
    pub fn scan(&self, cpu: Cpu, rows: Range<usize>, query: &[u32], nearest: &mut Nearest) {
        let total = self.total_weight();
        vectorised!(cpu, |_simd| for block in rows.start / BLOCK..rows.end.div_ceil(BLOCK) {
            self.scan_block(block, &rows, query, total, nearest);
        })
    }

    /// The same for those of the rows that are in one block. `total` is the total weight.
    #[inline(always)]
    pub fn scan_block(&self, block: usize, rows: &Range<usize>, query: &[u32], total: u32, nearest: &mut Nearest) {
        let (lines, mut distances) = (self.block(block), [total; BLOCK]);
        for column in 0..lines.len() {
            let (feature, weight) = (query[column], self.weights[column]);
            for lane in 0..BLOCK {
                distances[lane] = distances[lane].wrapping_sub(if lines[column][lane] == feature { weight } else { 0 });
            }
        }
        let (bound, mut near) = (nearest.bound(), 0u32);
        for lane in 0..BLOCK {
            near |= u32::from(distances[lane] <= bound) << lane;
        }
        while near != 0 {
            let lane = near.trailing_zeros() as usize;
            if rows.contains(&(block * BLOCK + lane)) {
                nearest.offer(distances[lane], block * BLOCK + lane);
            }
            near &= near - 1;
        }
    }

    /// Classifies each word, where `search` offers the stored rows that may be near a query.
    pub fn label(&self, k: usize, rows: &mut Rows, mut search: impl FnMut(&[u32], &mut Nearest)) -> Vec<Class> {
        let (mut query, mut nearest, mut votes) = (Vec::new(), Nearest::default(), vec![0u32; self.shape.classes]);
        rows.greedily(|row| {
            query.clear();
            query.extend(self.order.iter().map(|&template| row[template as usize]));
            // The winner at the k nearest distances, and whether no other class has as many votes.
            let mut elect = |k| {
                nearest.reset(k);
                search(&query, &mut nearest);
                votes.fill(0);
                nearest.rows().for_each(|row| votes[usize::from(self.classes[row])] += 1);
                let winner = majority(&votes);
                (winner, votes.iter().filter(|&&own| own == votes[usize::from(winner)]).count() == 1)
            };
            // A tie goes to the winner with one more distance or, if there is none, to the more frequent class.
            match elect(k) {
                (winner, true) => winner,
                (tied, false) => match elect(k + 1) {
                    (winner, true) => winner,
                    (_, false) => tied,
                },
            }
        })
    }

    pub fn save(&self, file: &mut Writer) {
        let mut features = Vec::with_capacity(self.len() * self.shape.width);
        (0..self.len()).for_each(|row| features.extend(self.row(row)));
        file.numbers("memory.order", &self.order);
        file.numbers("memory.weights", &self.weights);
        file.numbers("memory.features", &features);
        file.numbers("memory.classes", &self.classes);
    }

    pub fn load(file: &Sections, shape: Shape) -> Result<Self> {
        let order = file.indices("memory.order", shape.width)?;
        let weights = file.numbers::<u32>("memory.weights")?;
        let features = file.indices("memory.features", shape.features)?;
        let classes = file.indices("memory.classes", shape.classes)?;
        let total: u64 = weights.iter().copied().map(u64::from).sum();
        require([order.len(), weights.len()] == [shape.width; 2] && total <= FURTHEST.into(), "memory.weights")?;
        require(!classes.is_empty() && features.len() == classes.len() * shape.width, "memory.features")?;
        Ok(Self { order, weights, lines: into_lines(features.chunks_exact(shape.width), shape.width), classes, shape })
    }
}

/// The k least distances so far, and the rows at them.
#[derive(Default)]
pub struct Nearest {
    k: usize,
    distances: Vec<u32>,
    offered: Vec<(u32, usize)>,
}

impl Nearest {
    pub fn reset(&mut self, k: usize) {
        self.k = k;
        self.distances.clear();
        self.offered.clear();
    }

    /// No row that is further than this can vote.
    #[inline]
    pub fn bound(&self) -> u32 {
        self.distances.get(self.k - 1).copied().unwrap_or(FURTHEST)
    }

    #[inline]
    pub fn offer(&mut self, distance: u32, row: usize) {
        if distance <= self.bound() {
            self.offered.push((distance, row));
            if let Err(place) = self.distances.binary_search(&distance) {
                self.distances.insert(place, distance);
                self.distances.truncate(self.k);
            }
        }
    }

    pub fn rows(&self) -> impl Iterator<Item = usize> {
        self.offered.iter().filter(|(distance, _)| *distance <= self.bound()).map(|&(_, row)| row)
    }
}
