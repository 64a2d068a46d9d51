//! Deterministic probabilistic automata in which each state backs off to a simpler one, by Witten and Bell's weights.
//! An n-gram model is one, and state merging gives another.

use std::collections::BTreeMap;

use bytemuck::{Pod, Zeroable};
use rustc_hash::FxHashMap;

use super::Job;
use crate::base::error::Result;
use crate::format::container::{Sections, Writer, require};

/// The symbol that ends every sequence.
pub const END: u32 = 0;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Arc {
    pub symbol: u32,
    pub count: u32,
    pub next: u32,
}

/// State 0 is the simplest. Every other backs off to an earlier one.
#[derive(Default)]
pub struct Machine {
    pub start: u32,
    /// For each state, the one that it backs off to, and where its arcs end. They are in order of symbol.
    states: Vec<[u32; 2]>,
    arcs: Vec<Arc>,
    /// What each state's counts add up to.
    totals: Vec<f32>,
}

impl Machine {
    pub fn starting_at(start: u32) -> Self {
        Self { start, ..Self::default() }
    }

    pub fn add_state(&mut self, simpler: u32, arcs: impl IntoIterator<Item = Arc>) {
        let first = self.arcs.len();
        self.arcs.extend(arcs);
        self.arcs[first..].sort_unstable_by_key(|arc| arc.symbol);
        self.states.push([simpler, self.arcs.len() as u32]);
        self.totals.push(self.arcs[first..].iter().map(|arc| arc.count as f32).sum());
    }

    /// A state for each context of fewer than `order` symbols, the shortest first. Each sequence ends with [`END`].
    pub fn of_ngrams(sequences: &[Vec<u32>], order: usize, job: Job) -> Result<Self> {
        let padded: Vec<_> = sequences.iter().map(|sequence| [&[END], &sequence[..]].concat()).collect();
        // For each length and context, how often each symbol follows.
        let mut counts = BTreeMap::<(usize, &[u32]), FxHashMap<u32, u32>>::new();
        for symbols in &padded {
            job.check()?;
            for place in 1..symbols.len() {
                for length in 0..order.min(place + 1) {
                    let following = counts.entry((length, &symbols[place - length..place])).or_default();
                    *following.entry(symbols[place]).or_default() += 1;
                }
            }
        }
        let numbers: FxHashMap<_, _> = counts.keys().map(|&(_, context)| context).zip(0..).collect();
        let longest =
            |context: &[u32]| (0..=context.len()).find_map(|cut| numbers.get(&context[cut..]).copied()).unwrap_or(0);
        let mut machine = Self::starting_at(longest(&[END]));
        for ((_, context), counts) in counts {
            job.check()?;
            let arc = |(symbol, count)| Arc { symbol, count, next: longest(&[context, &[symbol]].concat()) };
            machine.add_state(longest(context.get(1..).unwrap_or_default()), counts.into_iter().map(arc));
        }
        Ok(machine)
    }

    pub fn states(&self) -> u32 {
        self.states.len() as u32
    }

    pub fn arcs(&self, state: u32) -> &[Arc] {
        let first = state.checked_sub(1).map_or(0, |before| self.states[before as usize][1]);
        &self.arcs[first as usize..self.states[state as usize][1] as usize]
    }

    /// The probability of a symbol, and the state after it.
    pub fn step(&self, mut state: u32, symbol: u32) -> (f32, u32) {
        let (mut probability, mut weight, mut next) = (0.0, 1.0, None);
        loop {
            let arcs = self.arcs(state);
            let total = self.totals[state as usize] + arcs.len() as f32;
            if let Ok(arc) = arcs.binary_search_by_key(&symbol, |arc| arc.symbol) {
                probability += weight * arcs[arc].count as f32 / total;
                next = next.or(Some(arcs[arc].next));
            }
            weight *= arcs.len() as f32 / total;
            if state == 0 {
                return (probability + weight / (arcs.len() + 1) as f32, next.unwrap_or(0));
            }
            state = self.states[state as usize][0];
        }
    }

    pub fn log_probability(&self, sequence: &[u32]) -> f64 {
        let step = |(sum, state): (f64, u32), &symbol| {
            let (probability, next) = self.step(state, symbol);
            (sum + f64::from(probability).ln(), next)
        };
        sequence.iter().fold((0.0, self.start), step).0
    }

    pub fn save(&self, file: &mut Writer) {
        file.numbers("start", &[self.start]);
        file.records("states", &self.states);
        file.records("arcs", &self.arcs);
    }

    pub fn load(file: &Sections) -> Result<Self> {
        let ([start], states) = (file.array::<u32, 1>("start")?, file.records::<[u32; 2]>("states")?);
        let (arcs, mut machine) = (file.records::<Arc>("arcs")?, Self::starting_at(start));
        let is_state = |state: u32| (state as usize) < states.len();
        require(is_state(start) && arcs.iter().all(|arc| arc.count > 0 && is_state(arc.next)), "arcs")?;
        for [simpler, end] in states {
            let own = arcs.get(machine.arcs.len()..end as usize).unwrap_or_default();
            require(!own.is_empty() && simpler < machine.states().max(1), "states")?;
            machine.add_state(simpler, own.iter().copied());
        }
        Ok(machine)
    }
}
