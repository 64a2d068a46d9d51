//! IB1-IG, as TiMBL defines it (Daelemans and van den Bosch 2005). The distance between two rows is the sum of the
//! gain ratios of the templates where they differ, and every stored row at the k nearest distances votes.

use super::examples::{Class, Examples, Kept, Rows, majority};
use super::gain::gain_ratios;
use super::igtree::IGTREE;
use super::mvdm::Mvdm;
use super::overlap::Overlap;
use super::{Job, Labeller, Learner, Shape};
use crate::base::error::Result;
use crate::base::settings::{METRIC, NEIGHBOURS};
use crate::format::container::{Sections, Writer, require};
use crate::numeric::simd::Cpu;

pub const IB1: Learner = Learner { name: "ib1", train, load, ..IGTREE };

/// What all the weights add up to. Whole numbers make equal distances exactly equal.
const FURTHEST: u32 = 1 << 30;

/// The training words.
pub(super) struct Memory {
    /// The templates in the order of the columns here, and the weight of each.
    pub order: Vec<u32>,
    pub weights: Vec<u32>,
    /// Row after row.
    pub features: Vec<u32>,
    pub classes: Vec<Class>,
    pub shape: Shape,
}

impl Memory {
    /// Rows are sorted by `group` and then by their features, so that those which are alike lie together.
    pub fn new(examples: &Examples, kept: &mut Kept, group: impl Fn(usize) -> u32, job: Job) -> Result<Self> {
        let (ratios, mut values) = (gain_ratios(examples, job)?, vec![0; examples.width]);
        (1..examples.keys.len() as u32).for_each(|feature| values[examples.place(feature)] += 1);
        // A template with many values would scatter rows that are alike in the rest.
        let rank = |template: u32| ratios[template as usize] * if values[template as usize] > 300 { 0.1 } else { 1.0 };
        let mut order: Vec<_> = (0..examples.width as u32).collect();
        order.sort_by(|&a, &b| rank(b).total_cmp(&rank(a)));
        let total = ratios.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        let weights = order.iter().map(|&own| (ratios[own as usize] / total * f64::from(FURTHEST)) as u32).collect();
        let reordered = |word| order.iter().map(move |&template| examples.row(word)[template as usize]);
        let all: Vec<_> = (0..examples.len()).flat_map(reordered).map(|feature| kept.number(feature)).collect();
        let mut rows: Vec<_> =
            all.chunks_exact(examples.width).zip(0..).map(|(row, word)| (group(word), row, word)).collect();
        // In parts, so that it can be cancelled.
        rows.sort_unstable_by_key(|&(group, row, _)| (group, row[0]));
        for part in rows.chunk_by_mut(|a, b| (a.0, a.1[0]) == (b.0, b.1[0])) {
            job.check()?;
            part.sort_unstable();
        }
        let features = rows.iter().flat_map(|&(_, row, _)| row).copied().collect();
        let classes = rows.iter().map(|&(.., word)| examples.classes[word]).collect();
        Ok(Self { order, weights, features, classes, shape: examples.shape(kept) })
    }

    pub fn row(&self, row: usize) -> &[u32] {
        &self.features[row * self.order.len()..][..self.order.len()]
    }

    /// Classifies each word, where `search` offers the stored rows that may be near a query.
    pub fn label(&self, k: usize, rows: &mut Rows, mut search: impl FnMut(&[u32], &mut Nearest)) -> Vec<Class> {
        let (mut query, mut nearest) = (Vec::new(), Nearest::default());
        rows.greedily(|row| {
            query.clear();
            query.extend(self.order.iter().map(|&template| row[template as usize]));
            let mut votes = |k| {
                nearest.reset(k);
                search(&query, &mut nearest);
                let mut votes = vec![0; self.shape.classes];
                nearest.rows().for_each(|row| votes[usize::from(self.classes[row])] += 1u32);
                let winner = majority(&votes);
                (winner, votes.iter().filter(|&&own| own == votes[usize::from(winner)]).count() == 1)
            };
            // A tie goes to the winner with one more distance or, if there is none, to the more frequent class.
            match votes(k) {
                (winner, true) => winner,
                (tied, false) => Some(votes(k + 1)).filter(|&(_, alone)| alone).map_or(tied, |(winner, _)| winner),
            }
        })
    }

    pub fn save(&self, file: &mut Writer) {
        file.numbers("memory.order", &self.order);
        file.numbers("memory.weights", &self.weights);
        file.numbers("memory.features", &self.features);
        file.numbers("memory.classes", &self.classes);
    }

    pub fn load(file: &Sections, shape: Shape) -> Result<Self> {
        let (order, weights) = (file.indices("memory.order", shape.width)?, file.numbers::<u32>("memory.weights")?);
        let (features, classes) =
            (file.indices("memory.features", shape.features)?, file.indices("memory.classes", shape.classes)?);
        let total: u64 = weights.iter().copied().map(u64::from).sum();
        require(
            order.len() == shape.width && weights.len() == shape.width && total <= FURTHEST.into(),
            "memory.weights",
        )?;
        require(!classes.is_empty() && features.len() == classes.len() * shape.width, "memory.features")?;
        Ok(Self { order, weights, features, classes, shape })
    }
}

/// The k least distances so far, and the rows at them.
#[derive(Default)]
pub(super) struct Nearest {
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

enum Index {
    Overlap(Overlap),
    Mvdm(Mvdm),
}

struct Ib1 {
    memory: Memory,
    index: Index,
    k: usize,
}

fn indexed(memory: Memory, k: usize, is_mvdm: bool) -> Box<dyn Labeller> {
    let index = if is_mvdm { Index::Mvdm(Mvdm::new(&memory)) } else { Index::Overlap(Overlap::new(&memory)) };
    Box::new(Ib1 { memory, index, k })
}

fn train(examples: &Examples, kept: &mut Kept, job: Job) -> Result<Box<dyn Labeller>> {
    let (k, is_mvdm) = (job.options.chosen(&NEIGHBOURS).unwrap_or(3), job.options.text(&METRIC) == Some("mvdm"));
    let labeller = indexed(Memory::new(examples, kept, |_| 0, job)?, k, is_mvdm);
    job.done().map(|()| labeller)
}

fn load(file: &Sections, shape: Shape) -> Result<Box<dyn Labeller>> {
    let [k, is_mvdm] = file.array::<u32, 2>("search")?;
    require(k > 0, "search")?;
    Ok(indexed(Memory::load(file, shape)?, k as usize, is_mvdm == 1))
}

impl Labeller for Ib1 {
    fn label(&self, cpu: Cpu, rows: &mut Rows) -> Vec<Class> {
        match &self.index {
            Index::Overlap(index) => {
                let mut bounds = Vec::new();
                self.memory.label(self.k, rows, |query, nearest| index.search(cpu, query, &mut bounds, nearest))
            }
            Index::Mvdm(index) => {
                self.memory.label(self.k, rows, |query, nearest| index.search(&self.memory, query, nearest))
            }
        }
    }

    fn save(&self, file: &mut Writer) {
        file.numbers("search", &[self.k as u32, matches!(self.index, Index::Mvdm(_)).into()]);
        self.memory.save(file);
    }
}
