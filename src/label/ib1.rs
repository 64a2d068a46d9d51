//! IB1-IG, as TiMBL defines it (Daelemans and van den Bosch 2005). The distance between two rows is the sum of the
//! gain ratios of the templates where they differ, and every stored row at the k nearest distances votes.

use super::examples::{Class, Examples, Kept, Rows};
use super::igtree::IGTREE;
use super::memory::Memory;
use super::mvdm::Mvdm;
use super::overlap::Overlap;
use super::{Job, Labeller, Learner, Shape};
use crate::base::error::Result;
use crate::base::settings::{METRIC, NEIGHBOURS};
use crate::format::container::{Sections, Writer, require};
use crate::numeric::simd::Cpu;

pub const IB1: Learner = Learner { name: "ib1", train, load, ..IGTREE };

const USUAL_NEIGHBOURS: usize = 3;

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
    let k = job.options.chosen(&NEIGHBOURS).unwrap_or(USUAL_NEIGHBOURS);
    let is_mvdm = job.options.text(&METRIC) == Some("mvdm");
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
        let (memory, mut bounds) = (&self.memory, Vec::new());
        memory.label(self.k, rows, |query, nearest| match &self.index {
            Index::Overlap(index) => index.search(cpu, memory, query, &mut bounds, nearest),
            Index::Mvdm(index) => index.search(memory, query, nearest),
        })
    }

    fn save(&self, file: &mut Writer) {
        file.numbers("search", &[self.k as u32, matches!(self.index, Index::Mvdm(_)).into()]);
        self.memory.save(file);
    }
}
