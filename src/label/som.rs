//! A self-organising map that narrows a memory-based search (Hammerton and Tjong Kim Sang 2001). Each training word
//! is filed under the unit nearest to it, and a query is compared only with the words of its own nearest units.

use fastrand::Rng;

use super::examples::{Class, Examples, Kept, Rows};
use super::gain::gain_ratios;
use super::memory::Memory;
use super::{Job, Labeller, Learner, Names, Shape};
use crate::base::error::Result;
use crate::base::settings::{NEIGHBOURS, SEED};
use crate::format::container::{Sections, Writer, require};
use crate::numeric::matrix::Matrix;
use crate::numeric::simd::{Cpu, Lanes, steps, vectorised};
use crate::syntax::schemes::Scheme;

pub const SOM: Learner =
    Learner { name: "som", features: "tag[-2..1] class[-1]", second_pass: "", scheme: Scheme::Iob2, train, load };

const SIDE: usize = 20;
const UNITS: usize = SIDE * SIDE;
/// Only the most frequent features are dimensions of the map.
const MOST_DIMENSIONS: usize = 512;
const STEPS: usize = 40_000;
/// After the nearest unit, further ones are searched while that keeps under this share of the memory.
const SHARE: f64 = 0.02;

/// A word is a vector with the root of its template's weight at each of its features, so that squared distances are
/// those of IB1-IG.
struct Map {
    /// A row for each dimension, and a column for each unit. Dimension 0 is for the other features, and stays zero.
    units: Matrix,
    /// The entry of each dimension in a word's vector.
    sizes: Vec<f32>,
    /// Minus half of each unit's squared length.
    offsets: Vec<f32>,
}

impl Map {
    /// Random units near zero, over these features of the examples.
    fn new(examples: &Examples, dimensions: &[u32], random: &mut Rng, job: Job) -> Result<Self> {
        let ratios = gain_ratios(examples, job)?;
        let size = |&feature: &u32| ratios[examples.template(feature)].sqrt() as f32;
        let sizes: Vec<_> = [0.0].into_iter().chain(dimensions.iter().map(size)).collect();
        let mut units = Matrix::zeros(sizes.len(), UNITS);
        units.values[UNITS..].iter_mut().for_each(|value| *value = 0.01 * random.f32());
        Ok(Self { units, sizes, offsets: vec![0.0; UNITS] })
    }

    /// Brings `offsets` up to date.
    fn measure(&mut self, cpu: Cpu) {
        let (units, offsets) = (&self.units, &mut self.offsets);
        vectorised!(cpu, |simd| for at in steps(simd, UNITS) {
            let mut sum = Lanes::splat(simd, 0.0);
            for row in 0..units.rows() {
                let own = Lanes::load(simd, units.row(row), at);
                sum = own.mul_add(own, sum);
            }
            (sum * sum.all(-0.5)).store(offsets, at);
        })
    }

    /// Higher for nearer units.
    fn nearness(&self, cpu: Cpu, dimensions: impl Iterator<Item = u32>) -> [f32; UNITS] {
        let mut nearness = std::array::from_fn(|unit| self.offsets[unit]);
        for dimension in dimensions.map(|own| own as usize).filter(|&own| own < self.sizes.len()) {
            cpu.add_scaled(&mut nearness, self.sizes[dimension], self.units.row(dimension));
        }
        nearness
    }

    /// Pulls the winner and its neighbours on the grid towards a word.
    fn learn(&mut self, cpu: Cpu, dimensions: &[u32], done: f32) {
        let winner = nearest(&self.nearness(cpu, dimensions.iter().copied()));
        let (rate, reach) = (0.1 * 0.1f32.powf(done), 10.0 * 0.05f32.powf(done));
        let falling: [f32; SIDE] = std::array::from_fn(|gap| (-((gap * gap) as f32) / (2.0 * reach * reach)).exp());
        let pull: [f32; UNITS] = std::array::from_fn(|unit| {
            rate * falling[(unit / SIDE).abs_diff(winner / SIDE)] * falling[(unit % SIDE).abs_diff(winner % SIDE)]
        });
        let stay = pull.map(|pull| 1.0 - pull);
        (1..self.sizes.len()).for_each(|dimension| cpu.multiply(self.units.row_mut(dimension), &stay));
        for dimension in dimensions.iter().map(|&own| own as usize).filter(|&own| own < self.sizes.len()) {
            cpu.add_scaled(self.units.row_mut(dimension), self.sizes[dimension], &pull);
        }
        self.measure(cpu);
    }
}

fn nearest(nearness: &[f32; UNITS]) -> usize {
    let top = nearness.iter().fold(f32::MIN, |top, &own| if own > top { own } else { top });
    nearness.iter().position(|&own| own == top).unwrap_or(0)
}

struct Som {
    map: Map,
    memory: Memory,
    /// Where each unit's words start in the memory, and where the last ends.
    starts: Vec<u32>,
    k: usize,
}

fn train(examples: &Examples, kept: &mut Kept, job: Job) -> Result<Box<dyn Labeller>> {
    // Numbered by frequency, the first features are the dimensions.
    let mut features: Vec<_> = (1..examples.keys.len() as u32).collect();
    features.sort_by_key(|&feature| std::cmp::Reverse(examples.counts[feature as usize]));
    features.iter().for_each(|&feature| _ = kept.number(feature));
    let mut random = Rng::with_seed(job.options.get(&SEED));
    let mut map = Map::new(examples, &features[..features.len().min(MOST_DIMENSIONS)], &mut random, job)?;
    let rows: Vec<_> = examples.features.iter().map(|&feature| kept.number(feature)).collect();
    let row = |word: usize| &rows[word * examples.width..][..examples.width];
    let steps = STEPS.min(20 * examples.len());
    for step in 0..steps {
        map.learn(job.cpu, row(random.usize(..examples.len())), step as f32 / steps as f32);
        job.each_of(steps).done()?;
    }
    let unit = |word| job.check().map(|()| nearest(&map.nearness(job.cpu, row(word).iter().copied())) as u32);
    let units = (0..examples.len()).map(unit).collect::<Result<Vec<_>>>()?;
    let mut starts = vec![0; UNITS + 1];
    units.iter().for_each(|&unit| starts[unit as usize + 1] += 1);
    (0..UNITS).for_each(|unit| starts[unit + 1] += starts[unit]);
    let memory = Memory::new(examples, kept, |word| units[word as usize], job)?;
    Ok(Box::new(Som { map, memory, starts, k: job.options.chosen(&NEIGHBOURS).unwrap_or(1) }))
}

fn load(file: &Sections, shape: Shape) -> Result<Box<dyn Labeller>> {
    let (memory, [k]) = (Memory::load(file, shape)?, file.array::<u32, 1>("search")?);
    let (starts, sizes) = (file.indices("starts", memory.len() + 1)?, file.floats("sizes")?);
    require(k > 0 && starts.len() == UNITS + 1 && starts.is_sorted(), "starts")?;
    let (values, offsets) = (file.floats("units")?, file.floats("offsets")?);
    require(values.len() == sizes.len() * UNITS && offsets.len() == UNITS, "units")?;
    let map = Map { units: Matrix::from_values(sizes.len(), UNITS, &values), sizes, offsets };
    Ok(Box::new(Som { map, memory, starts, k: k as usize }))
}

impl Labeller for Som {
    fn label(&self, cpu: Cpu, rows: &mut Rows) -> Vec<Class> {
        let budget = (SHARE * self.memory.len() as f64) as usize;
        self.memory.label(self.k, rows, |query, found| {
            let (mut nearness, mut searched) = (self.map.nearness(cpu, query.iter().copied()), 0);
            for _ in 0..UNITS {
                let unit = nearest(&nearness);
                let words = self.starts[unit] as usize..self.starts[unit + 1] as usize;
                if searched > 0 && (searched + words.len() > budget || found.bound() == 0) {
                    break;
                }
                (nearness[unit], searched) = (f32::MIN, searched + words.len());
                self.memory.scan(cpu, words, query, found);
            }
        })
    }

    fn save(&self, file: &mut Writer) {
        self.memory.save(file);
        file.numbers("search", &[self.k as u32]);
        file.numbers("starts", &self.starts);
        file.numbers("sizes", &self.map.sizes);
        file.numbers("units", &self.map.units.values);
        file.numbers("offsets", &self.map.offsets);
    }

    fn rules(&self, _: &Names) -> String {
        let largest = self.starts.windows(2).map(|pair| pair[1] - pair[0]).max().unwrap_or(0);
        let share = 100.0 * SHARE.max(f64::from(largest) / self.memory.len() as f64);
        format!("# A map of {SIDE} by {SIDE} units. No search sees more than {share:.1}% of the memory.\n")
    }
}
