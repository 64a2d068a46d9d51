//! The paper's algorithm: learn an AND-OR group from the best bicluster, attach its AND to the ORs that
//! there are, and repeat. What is left of each sentence becomes a start rule.

use std::collections::BTreeMap;

use fastrand::Rng;

use super::bicluster::{Bicluster, Members, Prior, search};
use super::draft::{Draft, Rule};
use super::reduced::{Piece, Reduced};
use super::table::Table;
use crate::base::error::Result;
use crate::syntax::corpus::Distinct;

/// An AND of two ORs.
#[derive(Default)]
struct Group {
    /// How often each member of each OR has been used.
    members: [BTreeMap<u32, i64>; 2],
    instances: Vec<Piece>,
}

/// The symbol `words + n` is the AND of group n.
pub struct Groups {
    words: u32,
    corpus: Reduced,
    groups: Vec<Group>,
    /// On each side, the groups that have each symbol as a member, in order.
    memberships: [Vec<Vec<usize>>; 2],
}

impl Groups {
    /// `advance` hears the share of the most groups that each one is, and can cancel.
    pub fn learn(
        corpus: &[Distinct],
        words: u32,
        prior: Prior,
        most: usize,
        random: &mut Rng,
        advance: impl Fn(f64) -> Result<()>,
    ) -> Result<Self> {
        let memberships = [(); 2].map(|()| vec![Vec::new(); words as usize + most]);
        let mut this = Self { words, corpus: Reduced::new(corpus), groups: Vec::new(), memberships };
        let mut found = Vec::new();
        while this.groups.len() < most {
            found = search(&Table::new(this.symbols(), this.corpus.pairs(|_| true)), prior, &found, random);
            if found.is_empty() {
                break;
            }
            this.add(found.remove(0));
            while let Some((group, side)) = this.best_attachment(prior) {
                advance(0.0)?;
                this.join(group, side, this.symbols() as u32 - 1);
                this.reduce(group);
            }
            advance(1.0 / most as f64)?;
        }
        advance((most - this.groups.len()) as f64 / most.max(1) as f64).map(|()| this)
    }

    /// The share of the sentences that have become one symbol.
    pub fn fully_reduced(&self) -> f64 {
        let count = |most: usize| {
            let sentences = self.corpus.sentences.iter().filter(|pieces| pieces.len() <= most);
            sentences.map(|pieces| f64::from(pieces[0].count)).sum::<f64>()
        };
        count(1) / count(usize::MAX)
    }

    /// The grammar, with start rules of up to `longest` symbols.
    pub fn to_draft(&self, longest: usize) -> Draft {
        // After the words comes the start symbol, and then each group's AND and two ORs.
        let renumber =
            |symbol: u32| if symbol < self.words { symbol } else { self.words + 1 + 3 * (symbol - self.words) };
        let mut rules = Vec::new();
        for pieces in self.corpus.sentences.iter().filter(|pieces| pieces.len() <= longest) {
            let right = pieces.iter().map(|piece| renumber(piece.symbol));
            rules.push(([self.words].into_iter().chain(right).collect(), pieces[0].count.into()));
        }
        for (and, group) in (self.words..).map(renumber).zip(&self.groups) {
            rules.push((Rule::from_slice(&[and, and + 1, and + 2]), group.members[0].values().sum()));
            for (or, members) in (and + 1..).zip(&group.members) {
                for (&member, &count) in members {
                    rules.push((Rule::from_slice(&[or, renumber(member)]), count));
                }
            }
        }
        Draft::new(self.words, rules)
    }

    fn symbols(&self) -> usize {
        self.words as usize + self.groups.len()
    }

    fn add(&mut self, members: Members) {
        let group = self.groups.len();
        self.groups.push(Group::default());
        for (side, members) in members.into_iter().enumerate() {
            members.into_iter().for_each(|symbol| self.join(group, side, symbol));
        }
        self.reduce(group);
    }

    fn join(&mut self, group: usize, side: usize, symbol: u32) {
        self.groups[group].members[side].insert(symbol, 0);
        self.memberships[side][symbol as usize].push(group);
    }

    /// Reduces with one group, and then with all where that has changed something.
    fn reduce(&mut self, first: usize) {
        let Self { words, corpus, groups, memberships } = self;
        let rewrite = |pair: [u32; 2], again| {
            let [rows, columns] = [0, 1].map(|side| &memberships[side][pair[side] as usize]);
            let group = rows.iter().find(|&&group| (again || group == first) && columns.contains(&group))?;
            Some(*words + *group as u32)
        };
        corpus.reduce(rewrite, |pair, piece| {
            let group = &mut groups[(piece.symbol - *words) as usize];
            for (members, symbol) in group.members.iter_mut().zip(pair) {
                *members.entry(symbol).or_default() += i64::from(piece.count);
            }
            group.instances.push(piece);
        });
    }

    /// The group and side where the newest AND gains most as a further member, if it gains anywhere.
    fn best_attachment(&self, prior: Prior) -> Option<(usize, usize)> {
        let newest = self.symbols() as u32 - 1;
        let table = Table::new(self.symbols(), self.corpus.pairs(|pair| pair.contains(&newest)));
        let mut places = Vec::new();
        for side in 0..2 {
            let joined = &self.memberships[side][newest as usize];
            for cell in table.line(side, newest) {
                let across = &self.memberships[1 - side][cell.pair[1 - side] as usize];
                places.extend(across.iter().filter(|group| !joined.contains(group)).map(|&group| (group, side)));
            }
        }
        places.sort_unstable();
        places.dedup();
        let mut bicluster = Bicluster::new(&table, prior);
        let gain = |(group, side): (usize, usize)| {
            let Group { members, instances } = &self.groups[group];
            let contexts = instances.iter().map(|&piece| (self.corpus.context(piece, piece), piece.count.into()));
            let members = members.each_ref().map(|members| members.iter().map(|(&symbol, &count)| (symbol, count)));
            bicluster.assume(members, contexts);
            (bicluster.change(side, newest), (group, side))
        };
        let (gain, place) = places.into_iter().map(gain).min_by(|a, b| b.0.total_cmp(&a.0))?;
        (gain > 0.0).then_some(place)
    }
}
