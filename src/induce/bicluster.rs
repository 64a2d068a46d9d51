//! Finds the rows A and columns B of a table that gain most as an AND-OR group. With f(x) = x ln x, counts
//! e(x, y, q) of the pair xy in context q, their sums r(x), c(y) and k(q), and their total s:
//!
//! gain = Σ f(r) + Σ f(c) + Σ f(k) − Σ f(e) − 2 f(s) + β s − γ (|A| + |B|)
//!
//! The first five terms are the log of the paper's two coherence factors; the last two are the prior.

use fastrand::Rng;

use super::table::{Table, f};

const LEAST_GAIN: f64 = 1e-6;
/// A round stops taking new seeds after reading the table so many times or, while it has found nothing, four
/// times as many. A small table counts as this large.
const PASSES: usize = 8;
const SMALL_TABLE: usize = 20_000;
/// How many results of a round are seeds of the next.
const KEPT: usize = 20;

/// The symbols of the rows and of the columns.
pub type Members = [Vec<u32>; 2];

fn with_sides(members: &Members) -> impl Iterator<Item = (usize, u32)> {
    (0..2).flat_map(|side| members[side].iter().map(move |&symbol| (side, symbol)))
}

#[derive(Clone, Copy)]
pub struct Prior {
    /// β.
    pub reduction_gain: f64,
    /// γ.
    pub member_cost: f64,
}

/// A bicluster and its sums. Side 0 is the rows, and side 1 the columns.
pub struct Bicluster<'a> {
    table: &'a Table,
    prior: Prior,
    members: Members,
    holds: [Vec<bool>; 2],
    sums: [Vec<i64>; 2],
    by_context: Vec<i64>,
    total: i64,
    gain: f64,
    /// One line's counts by context, and which contexts it has.
    line: Vec<i64>,
    touched: Vec<u32>,
    /// How many cells and entries of the table it has read.
    work: usize,
}

impl<'a> Bicluster<'a> {
    /// One with no members.
    pub fn new(table: &'a Table, prior: Prior) -> Self {
        let (symbols, by_context) = (table.lines[0].len(), vec![0; table.contexts.len()]);
        Self {
            table,
            prior,
            members: Members::default(),
            holds: [(); 2].map(|()| vec![false; symbols]),
            sums: [(); 2].map(|()| vec![0; symbols]),
            line: by_context.clone(),
            by_context,
            total: 0,
            gain: 0.0,
            touched: Vec::new(),
            work: 0,
        }
    }

    /// Stands for a group that exists already: its members with their counts, and the contexts of its instances.
    pub fn assume(
        &mut self,
        members: [impl Iterator<Item = (u32, i64)>; 2],
        contexts: impl Iterator<Item = ([u32; 2], i64)>,
    ) {
        for (side, members) in members.into_iter().enumerate() {
            self.members[side].drain(..).for_each(|old| self.holds[side][old as usize] = false);
            self.total = 0;
            for (symbol, count) in members {
                self.members[side].push(symbol);
                (self.holds[side][symbol as usize], self.sums[side][symbol as usize]) = (true, count);
                self.total += count;
            }
        }
        self.by_context.fill(0);
        for (context, count) in contexts {
            if let Some(&number) = self.table.contexts.get(&context) {
                self.by_context[number as usize] += count;
            }
        }
    }

    /// The change in gain from adding a row or column or, if it is a member, removing it.
    pub fn change(&mut self, side: usize, symbol: u32) -> f64 {
        let (table, sign) = (self.table, if self.holds[side][symbol as usize] { -1 } else { 1 });
        let (mut count, mut spread, mut change) = (0, 0.0, 0.0);
        self.work += table.line(side, symbol).len();
        for cell in table.line(side, symbol) {
            let across = cell.pair[1 - side] as usize;
            if !self.holds[1 - side][across] {
                continue;
            }
            count += cell.count;
            spread += cell.spread;
            change += f(self.sums[1 - side][across] + sign * cell.count) - f(self.sums[1 - side][across]);
            self.work += table.entries(cell).len();
            for &[context, count] in table.entries(cell) {
                if self.line[context as usize] == 0 {
                    self.touched.push(context);
                }
                self.line[context as usize] += i64::from(count);
            }
        }
        for context in self.touched.drain(..).map(|context| context as usize) {
            change += f(self.by_context[context] + sign * std::mem::take(&mut self.line[context]))
                - f(self.by_context[context]);
        }
        let own = f(count) - spread + self.prior.reduction_gain * count as f64 - self.prior.member_cost;
        change + sign as f64 * own - 2.0 * (f(self.total + sign * count) - f(self.total))
    }

    /// Adds or removes a row or column, for which [`change`](Self::change) gave `change`.
    fn toggle(&mut self, side: usize, symbol: u32, change: f64) {
        let (table, held) = (self.table, self.holds[side][symbol as usize]);
        let sign = if held { -1 } else { 1 };
        for cell in table.line(side, symbol) {
            if self.holds[1 - side][cell.pair[1 - side] as usize] {
                (0..2).for_each(|side| self.sums[side][cell.pair[side] as usize] += sign * cell.count);
                for &[context, count] in table.entries(cell) {
                    self.by_context[context as usize] += sign * i64::from(count);
                }
                self.total += sign * cell.count;
            }
        }
        if held {
            self.members[side].retain(|&member| member != symbol)
        } else {
            self.members[side].push(symbol)
        }
        self.holds[side][symbol as usize] = !held;
        self.gain += change;
    }

    /// Climbs from a seed until no single change pays. Each pass makes the changes that pay, best first, as
    /// long as each still pays at least half of what it promised.
    fn climb(&mut self, seed: &Members) -> (f64, Members) {
        for (side, symbol) in with_sides(&self.members.clone()) {
            self.toggle(side, symbol, 0.0);
        }
        self.gain = 0.0;
        for (side, symbol) in with_sides(seed) {
            let change = self.change(side, symbol);
            self.toggle(side, symbol, change);
        }
        loop {
            let mut moves: Vec<_> =
                self.neighbours().into_iter().map(|(side, symbol)| (self.change(side, symbol), side, symbol)).collect();
            moves.retain(|&(change, ..)| change > LEAST_GAIN);
            moves.sort_by(|a, b| b.0.total_cmp(&a.0));
            let before = self.gain;
            for (promised, side, symbol) in moves {
                let change = self.change(side, symbol);
                if change > promised / 2.0 && self.members[side] != [symbol] {
                    self.toggle(side, symbol, change);
                }
            }
            if self.gain == before {
                return (self.gain, self.members.clone());
            }
        }
    }

    /// The members, and the rows and columns that share a cell with one.
    fn neighbours(&self) -> Vec<(usize, u32)> {
        let mut neighbours = Vec::new();
        for (side, symbol) in with_sides(&self.members) {
            let cells = self.table.line(side, symbol);
            neighbours.extend(cells.map(|cell| (1 - side, cell.pair[1 - side])).chain([(side, symbol)]));
        }
        neighbours.sort_unstable();
        neighbours.dedup();
        neighbours
    }
}

/// One round of search: the local optima that gain something, best first. It climbs from the results of the last
/// round, and then from cells that no result covers, in a random order that favours the heavy ones.
pub fn search(table: &Table, prior: Prior, earlier: &[Members], random: &mut Rng) -> Vec<Members> {
    let (mut bicluster, mut found) = (Bicluster::new(table, prior), Vec::new());
    let mut cells: Vec<_> =
        table.cells.iter().enumerate().map(|(number, cell)| (random.f64() / cell.count as f64, number)).collect();
    cells.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let seeds =
        cells.into_iter().map(|(_, number)| (Some(number), table.cells[number].pair.map(|symbol| vec![symbol])));
    let (mut covered, allowance) = (vec![false; table.cells.len()], PASSES * table.size().max(SMALL_TABLE));
    for (cell, seed) in earlier.iter().map(|members| (None, members.clone())).chain(seeds) {
        if bicluster.work > allowance * if found.is_empty() { 4 } else { 1 } {
            break;
        }
        if cell.is_some_and(|cell| covered[cell]) {
            continue;
        }
        let (gain, mut members) = bicluster.climb(&seed);
        for &cell in members[0].iter().flat_map(|&row| &table.lines[0][row as usize]) {
            covered[cell as usize] |= bicluster.holds[1][table.cells[cell as usize].pair[1] as usize];
        }
        members.iter_mut().for_each(|side| side.sort_unstable());
        if gain > LEAST_GAIN && found.iter().all(|(_, known)| *known != members) {
            found.push((gain, members));
        }
    }
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    found.into_iter().take(KEPT).map(|(_, members)| members).collect()
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::super::table::Occurrence;
    use super::*;

    const PRIOR: Prior = Prior { reduction_gain: 1.0, member_cost: 0.5 };

    /// The formula itself, from the occurrences.
    fn gain(occurrences: &[Occurrence], members: &Members) -> f64 {
        let inside = |one: &&Occurrence| (0..2).all(|side| members[side].contains(&one.pair[side]));
        let sum = |key: fn(&Occurrence) -> [u32; 4]| {
            let mut counts = HashMap::<_, f64>::new();
            occurrences
                .iter()
                .filter(inside)
                .for_each(|one| *counts.entry(key(one)).or_default() += f64::from(one.count));
            counts.values().map(|count| count * count.ln()).sum::<f64>()
        };
        let total: u32 = occurrences.iter().filter(inside).map(|one| one.count).sum();
        sum(|one| [one.pair[0]; 4]) + sum(|one| [one.pair[1]; 4]) + sum(|one| [one.context[0], one.context[1], 0, 0])
            - sum(|one| [one.pair[0], one.pair[1], one.context[0], one.context[1]])
            - 2.0 * sum(|_| [0; 4])
            + f64::from(total)
            - 0.5 * (members[0].len() + members[1].len()) as f64
    }

    #[test]
    fn changes_add_up_to_the_gain_computed_afresh() {
        let mut random = Rng::with_seed(1);
        let mut two = |below| [random.u32(..below), random.u32(..below)];
        let occurrences: Vec<_> =
            (0..300).map(|index| Occurrence { pair: two(6), context: two(3), count: 1 + index % 4 * 200 }).collect();
        let table = Table::new(6, occurrences.iter().copied());
        let mut bicluster = Bicluster::new(&table, PRIOR);
        for _ in 0..200 {
            let (side, symbol) = (random.usize(..2), random.u32(..6));
            let change = bicluster.change(side, symbol);
            bicluster.toggle(side, symbol, change);
            assert!((bicluster.gain - gain(&occurrences, &bicluster.members)).abs() < 1e-6);
        }
    }

    #[test]
    fn a_coherent_bicluster_loses_no_likelihood_and_is_found() {
        let counts = [(0, 2, 24), (0, 3, 36), (0, 4, 60), (1, 2, 12), (1, 3, 18), (1, 4, 30)];
        let coherent = counts.map(|(row, column, count)| Occurrence { pair: [row, column], context: [7, 7], count });
        let other = Occurrence { pair: [5, 2], context: [6, 6], count: 9 };
        let table = Table::new(8, coherent.into_iter().chain([other]));
        let best = search(&table, PRIOR, &[], &mut Rng::with_seed(1)).remove(0);
        assert_eq!(best, [vec![0, 1], vec![2, 3, 4]]);
        assert!((Bicluster::new(&table, PRIOR).climb(&best).0 - (180.0 - 2.5)).abs() < 1e-9);
    }
}
