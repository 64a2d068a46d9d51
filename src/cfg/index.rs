//! Rules as the chart needs them. Right sides share their prefixes in a trie, so that every step joins a prefix
//! and one symbol. Symbols and prefixes are both *states*; the symbols come first.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use rustc_hash::FxHashMap;

use super::rules::Production;

/// Every rule costs at least this, so that going round a cycle always makes a tree worse.
const LEAST_COST: f64 = 1e-9;

#[derive(Clone, Debug, Default)]
pub struct Prefix {
    /// The prefix that is one symbol shorter, and that symbol.
    pub shorter: u32,
    pub last: u32,
    /// Each symbol that can come next, with the longer prefix.
    pub longer: Vec<[u32; 2]>,
    /// The rules whose whole right side this is.
    pub completes: Vec<u32>,
}

/// A rule without its right side, which the trie holds.
#[derive(Clone, Copy, Debug)]
pub struct Weighed {
    pub left: u32,
    pub probability: f64,
    /// The log probability by which trees are ranked.
    pub score: f64,
}

#[derive(Clone, Debug)]
pub struct Index {
    /// The empty prefix, which is also the number of symbols.
    pub root: u32,
    prefixes: Vec<Prefix>,
    pub rules: Vec<Weighed>,
    /// For each symbol, the prefixes that end in it and can be empty before it.
    pub openings: Vec<Vec<u32>>,
    /// Over one span, a state is made only from states of lower rank or of its own cycle.
    pub ranks: Vec<u32>,
    pub by_rank: Vec<u32>,
    /// The same number for the states of one cycle, and one of its own for every other state.
    pub cycles: Vec<u32>,
}

impl Index {
    /// Rules whose probability is zero are left out.
    pub fn new(symbols: usize, productions: &[Production]) -> Self {
        let (root, mut prefixes, mut known) = (symbols as u32, vec![Prefix::default()], FxHashMap::default());
        for (number, rule) in (0..).zip(productions).filter(|(_, rule)| rule.probability > 0.0) {
            let whole = rule.right.iter().fold(root, |shorter, &last| {
                *known.entry([shorter, last]).or_insert_with(|| {
                    let state = root + prefixes.len() as u32;
                    prefixes[(shorter - root) as usize].longer.push([last, state]);
                    prefixes.push(Prefix { shorter, last, ..Prefix::default() });
                    state
                })
            });
            prefixes[(whole - root) as usize].completes.push(number);
        }
        let weigh = |&Production { left, probability, .. }| Weighed {
            left,
            probability,
            score: probability.ln().min(-LEAST_COST),
        };
        let rules = productions.iter().map(weigh).collect();
        let mut index = Self {
            root,
            prefixes,
            rules,
            openings: vec![Vec::new(); symbols],
            ranks: Vec::new(),
            by_rank: Vec::new(),
            cycles: Vec::new(),
        };
        index.rank();
        index
    }

    pub fn states(&self) -> usize {
        self.root as usize + self.prefixes.len()
    }

    #[inline]
    pub fn prefix(&self, state: u32) -> &Prefix {
        &self.prefixes[(state - self.root) as usize]
    }

    /// The rule with these sides.
    pub fn find(&self, left: u32, right: &[u32]) -> Option<&Weighed> {
        let step = |state, &symbol| {
            self.prefix(state).longer.iter().find(|[next, _]| *next == symbol).map(|[_, longer]| *longer)
        };
        let rules = &self.prefix(right.iter().try_fold(self.root, step)?).completes;
        rules.iter().map(|&rule| &self.rules[rule as usize]).find(|rule| rule.left == left)
    }

    /// Which states derive some string of the symbols `given`. With none given, those that can be empty.
    pub fn deriving(&self, given: impl Iterator<Item = u32>) -> Vec<bool> {
        let (mut found, mut waiting) = (vec![false; self.states()], vec![Vec::new(); self.root as usize]);
        let mut pending: Vec<_> = given.chain([self.root]).collect();
        while let Some(state) = pending.pop() {
            if std::mem::replace(&mut found[state as usize], true) {
                continue;
            }
            if state < self.root {
                pending.append(&mut waiting[state as usize]);
                continue;
            }
            pending.extend(self.prefix(state).completes.iter().map(|&rule| self.rules[rule as usize].left));
            for &[symbol, longer] in &self.prefix(state).longer {
                if found[symbol as usize] { &mut pending } else { &mut waiting[symbol as usize] }.push(longer);
            }
        }
        found
    }

    /// Finds the openings, and orders the states by what each needs over one and the same span.
    fn rank(&mut self) {
        let empty = self.deriving(std::iter::empty());
        let mut needs = DiGraph::<(), ()>::default();
        for _ in 0..self.states() {
            needs.add_node(());
        }
        for (state, prefix) in (self.root..).zip(&self.prefixes) {
            needs.extend_with_edges(prefix.completes.iter().map(|&rule| (self.rules[rule as usize].left, state)));
            if state > self.root && empty[prefix.shorter as usize] {
                needs.extend_with_edges([(state, prefix.last)]);
                self.openings[prefix.last as usize].push(state);
            }
            if state > self.root && empty[prefix.last as usize] {
                needs.extend_with_edges([(state, prefix.shorter)]);
            }
        }
        (self.ranks, self.cycles) = (vec![0; self.states()], vec![0; self.states()]);
        for (number, cycle) in (0..).zip(kosaraju_scc(&needs)) {
            for state in cycle.iter().map(|state| state.index()) {
                (self.ranks[state], self.cycles[state]) = (self.by_rank.len() as u32, number);
                self.by_rank.push(state as u32);
            }
        }
    }
}
