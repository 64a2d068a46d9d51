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
}

fn prefix_tree(sequences: &[Vec<u32>]) -> Vec<State> {
    let mut states = vec![State::default()];
    for sequence in sequences {
        sequence.iter().fold(0, |state, &symbol| {
            let next = if symbol == END { 0 } else { states.len() as u32 };
            let own: &mut State = &mut states[state];
            let arc = own.find(symbol).unwrap_or_else(|place| {
                own.arcs.insert(place, Arc { symbol, count: 0, next });
                place
            });
            (own.arcs[arc].count, own.total) = (own.arcs[arc].count + 1, own.total + 1);
            let next = own.arcs[arc].next as usize;
            states.resize_with(states.len().max(next + 1), State::default);
            next
        });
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
            own.total += arc.count;
            let place = own.find(arc.symbol).inspect(|&place| {
                own.arcs[place].count += arc.count;
                pending.extend(Some([own.arcs[place].next, arc.next]).filter(|_| arc.symbol != END));
            });
            let place = place.unwrap_or_else(|place| {
                own.arcs.insert(place, arc);
                place
            });
            if own.is_kept {
                changed(kept, own.arcs[place]);
            }
        }
    }
}

/// Each sequence ends with [`END`]. The states before the start are a bigram model to back off to.
pub fn learn(sequences: &[Vec<u32>], threshold: f64, job: Job) -> Result<Machine> {
    let (mut states, (bigrams, contexts)) = (prefix_tree(sequences), Machine::of_ngrams(sequences, 2, job)?);
    // The kept states with the symbol that leads to each, and the arcs to the rest, the most frequent first.
    let (mut kept, mut by_symbol) =
        (vec![(0, END)], vec![Vec::new(); bigrams.arcs(0).last().map_or(0, |arc| arc.symbol) as usize + 1]);
    let entry = |state: u32, arc: Arc| (arc.count, Reverse((state, arc.symbol)));
    let (mut fringe, mut pending) =
        (states[0].arcs.iter().map(|&arc| entry(0, arc)).collect::<BinaryHeap<_>>(), Vec::new());
    states[0].is_kept = true;
    while let Some((_, Reverse((parent, symbol)))) = fringe.pop() {
        job.check()?;
        let place = states[parent as usize].find(symbol).expect("arcs are never removed");
        let new = states[parent as usize].arcs[place].next;
        if states[new as usize].is_kept {
            continue;
        }
        let costs = by_symbol[symbol as usize].iter().map(|&own| (cost(&states, own, new, &mut pending), own));
        let is_full = by_symbol[symbol as usize].len() >= MOST_COMPARED;
        match costs.min_by(|a, b| a.0.total_cmp(&b.0)).filter(|&(cost, _)| cost < threshold || is_full) {
            Some((_, own)) => {
                states[parent as usize].arcs[place].next = own;
                fold(&mut states, own, new, |state, arc| fringe.push(entry(state, arc)));
            }
            None => {
                states[new as usize].is_kept = true;
                fringe.extend(states[new as usize].arcs.iter().map(|&arc| entry(new, arc)));
                by_symbol[symbol as usize].push(new);
                kept.push((new, symbol));
            }
        }
    }
    let (first, mut numbers) = (bigrams.states(), vec![0; states.len()]);
    (first..).zip(&kept).for_each(|(number, &(state, _))| numbers[state as usize] = number);
    let mut machine = Machine::default();
    machine.start = first;
    // After backing off, it goes on from the first state that the symbol leads to.
    let onward = |arc: &Arc| Arc {
        next: by_symbol[arc.symbol as usize].first().map_or(first, |&own| numbers[own as usize]),
        ..*arc
    };
    (0..first).for_each(|state| machine.add_state(0, bigrams.arcs(state).iter().map(onward)));
    for (state, symbol) in kept {
        let arcs = states[state as usize].arcs.iter().map(|arc| Arc { next: numbers[arc.next as usize], ..*arc });
        machine.add_state(contexts[&vec![symbol]], arcs);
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
