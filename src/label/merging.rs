//! Learns an automaton by merging the states of a prefix tree (MDI: Thollard, Dupont and de la Higuera 2000). A merge
//! is made if the log likelihood that it loses is small for each state that it removes. As in Thollard and Clark's
//! typed automata, only states that the same symbol leads to can merge.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Job;
use super::machine::{Arc, END, Machine};
use crate::base::error::Result;

/// The most kept states that a new one is compared with.
const MOST_COMPARED: usize = 200;

#[derive(Default)]
struct State {
    arcs: Vec<Arc>,
    total: u32,
    is_kept: bool,
}

impl State {
    fn find(&self, symbol: u32) -> Result<usize, usize> {
        self.arcs.binary_search_by_key(&symbol, |arc| arc.symbol)
    }

    /// Adds an arc's count to the arc with its symbol, which is made if there is none, and gives that one.
    fn add(&mut self, arc: Arc) -> Arc {
        let place = self.find(arc.symbol).unwrap_or_else(|place| {
            self.arcs.insert(place, Arc { count: 0, ..arc });
            place
        });
        self.arcs[place].count += arc.count;
        self.total += arc.count;
        self.arcs[place]
    }
}

/// A state for each prefix of the sequences. [`END`] leads back to the root.
fn prefix_tree(sequences: &[Vec<u32>]) -> Vec<State> {
    let mut states = vec![State::default()];
    for sequence in sequences {
        let mut state = 0;
        for &symbol in sequence {
            let next = if symbol == END { 0 } else { states.len() as u32 };
            state = states[state].add(Arc { symbol, count: 1, next }).next as usize;
            if state == states.len() {
                states.push(State::default());
            }
        }
    }
    states
}

/// What the likelihood gains when two counts become one.
fn joined(a: u32, b: u32) -> f64 {
    let (a, b) = (f64::from(a), f64::from(b));
    a * (b / a).ln_1p() + b * (a / b).ln_1p()
}

/// The loss for each state removed if the tree at `new` were folded into `kept`. Each pair is judged as it stands now.
fn cost(states: &[State], kept: u32, new: u32, pending: &mut Vec<[u32; 2]>) -> f64 {
    let (mut loss, mut removed) = (0.0, 0.0);
    pending.push([kept, new]);
    while let Some([kept, new]) = pending.pop().map(|pair| pair.map(|state| &states[state as usize])) {
        (loss, removed) = (loss + joined(kept.total, new.total), removed + 1.0);
        for arc in &new.arcs {
            if let Ok(same) = kept.find(arc.symbol).map(|place| kept.arcs[place]) {
                loss -= joined(same.count, arc.count);
                pending.extend(Some([same.next, arc.next]).filter(|_| arc.symbol != END));
            }
        }
    }
    loss / removed
}

/// Adds the tree at `new` to `kept`. `changed` hears each arc of a kept state that it adds to.
fn fold(states: &mut [State], kept: u32, new: u32, mut changed: impl FnMut(u32, Arc)) {
    let mut pending = vec![[kept, new]];
    while let Some([kept, new]) = pending.pop() {
        for arc in std::mem::take(&mut states[new as usize].arcs) {
            let own = &mut states[kept as usize];
            let sum = own.add(arc);
            // Where both had an arc with this symbol, what they lead to is folded in turn.
            if sum.next != arc.next {
                pending.push([sum.next, arc.next]);
            }
            if own.is_kept {
                changed(kept, sum);
            }
        }
    }
}

/// The states of a prefix tree after merging.
struct Merged {
    states: Vec<State>,
    /// The states that were kept, the root first, each with the symbol that leads to it.
    kept: Vec<(u32, u32)>,
    /// The same but for the root, by that symbol.
    by_symbol: Vec<Vec<u32>>,
}

/// Keeps or folds each state that a kept one leads to, that of the most frequent arc first.
fn merge(mut states: Vec<State>, symbols: usize, threshold: f64, job: Job) -> Result<Merged> {
    let (mut kept, mut by_symbol, mut pending) = (vec![(0, END)], vec![Vec::new(); symbols], Vec::new());
    let entry = |state: u32, arc: Arc| (arc.count, Reverse((state, arc.symbol)));
    let mut fringe: BinaryHeap<_> = states[0].arcs.iter().map(|&arc| entry(0, arc)).collect();
    states[0].is_kept = true;
    while let Some((_, Reverse((parent, symbol)))) = fringe.pop() {
        job.check()?;
        let place = states[parent as usize].find(symbol).expect("arcs are never removed");
        let new = states[parent as usize].arcs[place].next;
        if states[new as usize].is_kept {
            continue;
        }
        let rivals = &mut by_symbol[symbol as usize];
        let costs = rivals.iter().map(|&rival| (cost(&states, rival, new, &mut pending), rival));
        match costs.min_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((cost, rival)) if cost < threshold || rivals.len() >= MOST_COMPARED => {
                states[parent as usize].arcs[place].next = rival;
                fold(&mut states, rival, new, |state, arc| fringe.push(entry(state, arc)));
            }
            _ => {
                states[new as usize].is_kept = true;
                fringe.extend(states[new as usize].arcs.iter().map(|&arc| entry(new, arc)));
                rivals.push(new);
                kept.push((new, symbol));
            }
        }
    }
    Ok(Merged { states, kept, by_symbol })
}

/// Each sequence ends with [`END`]. The states before the start are a bigram model to back off to.
pub fn learn(sequences: &[Vec<u32>], threshold: f64, job: Job) -> Result<Machine> {
    let bigrams = Machine::of_ngrams(sequences, 2, job)?;
    let symbols = bigrams.arcs(0).last().map_or(0, |arc| arc.symbol) as usize + 1;
    let Merged { states, kept, by_symbol } = merge(prefix_tree(sequences), symbols, threshold, job)?;
    let (first, mut numbers) = (bigrams.states(), vec![0; states.len()]);
    (first..).zip(&kept).for_each(|(number, &(state, _))| numbers[state as usize] = number);
    let mut machine = Machine::starting_at(first);
    // After backing off, it goes on from the first state that the symbol leads to.
    let onward = |arc: &Arc| Arc {
        next: by_symbol[arc.symbol as usize].first().map_or(first, |&own| numbers[own as usize]),
        ..*arc
    };
    (0..first).for_each(|state| machine.add_state(0, bigrams.arcs(state).iter().map(onward)));
    for (state, symbol) in kept {
        let (_, after_symbol) = bigrams.step(0, symbol);
        let arcs = states[state as usize].arcs.iter().map(|arc| Arc { next: numbers[arc.next as usize], ..*arc });
        machine.add_state(after_symbol, arcs);
    }
    job.done().map(|()| machine)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::options::Options;
    use crate::base::threads::Watch;

    /// The language of strings over 1 and 2 with an even number of 1s, which no n-gram model has.
    #[test]
    fn a_regular_language_is_recovered() {
        let (mut random, is_even) =
            (fastrand::Rng::with_seed(1), |own: &[u32]| own.iter().filter(|&&symbol| symbol == 1).count() % 2 == 0);
        let mut draw = || {
            let mut own = Vec::new();
            while !is_even(&own) || random.f64() > 0.4 {
                own.push(random.u32(1..3));
            }
            [own, vec![END]].concat()
        };
        let sequences: Vec<_> = (0..3000).map(|_| draw()).collect();
        let machine = learn(&sequences, 1.5, Job::new(&Options::new(), &Watch::default())).unwrap();
        assert!(machine.states() - machine.start <= 8, "{}", machine.states() - machine.start);
        for (length, bits) in (0..11).flat_map(|length| (0..1 << length).map(move |bits| (length, bits))) {
            let string: Vec<u32> = (0..length).map(|place| 1 + (bits >> place & 1)).chain([END]).collect();
            let follow =
                |state, &symbol| machine.arcs(state).iter().find(|arc| arc.symbol == symbol).map(|arc| arc.next);
            assert_eq!(string.iter().try_fold(machine.start, follow).is_some(), is_even(&string), "{string:?}");
        }
    }
}
