//! Votes on one tag at a time, weighted by how each system did on held-out words (van Halteren, Zavrel and Daelemans
//! 2001).

use rustc_hash::FxHashMap;

use crate::base::error::{Error, Result};
use crate::base::symbols::Symbols;
use crate::format::container::{Sections, Writer, impossible, require};
use crate::numeric::vector::highest;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Weighting {
    Majority,
    TotalPrecision,
    TagPrecision,
    PrecisionRecall,
    TagPair,
}

const WEIGHTINGS: [(&str, Weighting); 5] = [
    ("majority", Weighting::Majority),
    ("total-precision", Weighting::TotalPrecision),
    ("tag-precision", Weighting::TagPrecision),
    ("precision-recall", Weighting::PrecisionRecall),
    ("tag-pair", Weighting::TagPair),
];

pub const MOST_SYSTEMS: usize = 64;

impl Weighting {
    pub fn named(name: &str) -> Option<Self> {
        WEIGHTINGS.iter().find(|(known, _)| *known == name).map(|&(_, weighting)| weighting)
    }
}

/// Two systems and what each said. One system alone is paired with itself.
type Said = [(usize, u32); 2];

/// A weight for each of a few tags, in the order that they came.
struct Tally<T>(Vec<(T, f64)>);

impl<T: Copy + PartialEq> Tally<T> {
    fn add(&mut self, tag: T, weight: f64) {
        match self.0.iter_mut().find(|(known, _)| *known == tag) {
            Some((_, sum)) => *sum += weight,
            None => self.0.push((tag, weight)),
        }
    }

    fn of(&self, tag: T) -> f64 {
        self.0.iter().find(|(known, _)| *known == tag).map_or(0.0, |&(_, weight)| weight)
    }

    fn total(&self) -> f64 {
        self.0.iter().map(|(_, weight)| weight).sum()
    }
}

pub struct Ballot {
    weighting: Weighting,
    systems: usize,
    tags: Symbols,
    /// Each distinct held-out case: how often it occurred, its true tag, and each system's.
    cases: Vec<u32>,
    /// How often each tag was true in all, and when systems said something.
    truths: FxHashMap<u32, f64>,
    outcomes: FxHashMap<Said, Tally<u32>>,
    accuracies: Vec<f64>,
}

impl Ballot {
    /// Each held-out case is a true tag, then that of each system.
    pub fn learn<'a>(
        weighting: Weighting,
        systems: usize,
        held_out: impl Iterator<Item = Vec<&'a str>>,
    ) -> Result<Self> {
        if systems > MOST_SYSTEMS {
            return Err(Error::limit(format!("at most {MOST_SYSTEMS} systems can be combined")));
        }
        let mut tags = Symbols::default();
        let mut all: Vec<Vec<_>> =
            held_out.map(|case| case.into_iter().map(|tag| tags.intern(tag)).collect()).collect();
        all.sort_unstable();
        let cases = all.chunk_by(|a, b| a == b).flat_map(|same| [&[same.len() as u32], &same[0][..]].concat());
        Ok(Self::new(weighting, systems, tags, cases.collect()))
    }

    fn new(weighting: Weighting, systems: usize, tags: Symbols, cases: Vec<u32>) -> Self {
        let (mut truths, mut outcomes) = (FxHashMap::default(), FxHashMap::default());
        let mut right = vec![0.0; systems];
        for case in cases.chunks_exact(systems + 2) {
            let (count, truth, said) = (f64::from(case[0]), case[1], &case[2..]);
            *truths.entry(truth).or_default() += count;
            for first in 0..systems {
                right[first] += if said[first] == truth { count } else { 0.0 };
                for second in first..if weighting == Weighting::TagPair { systems } else { first + 1 } {
                    let both = [(first, said[first]), (second, said[second])];
                    outcomes.entry(both).or_insert(Tally(Vec::new())).add(truth, count);
                }
            }
        }
        let total = truths.values().sum::<f64>().max(1.0);
        let accuracies = right.into_iter().map(|right| right / total).collect();
        Self { weighting, systems, tags, cases, truths, outcomes, accuracies }
    }

    /// The winning tag. Ties go to the earlier system.
    pub fn vote<'a>(&'a self, said: &[&'a str]) -> &'a str {
        if said.iter().all(|tag| *tag == said[0]) {
            return said[0];
        }
        let mut votes = Tally(said.iter().map(|&tag| (tag, 0.0)).collect());
        for (system, &tag) in said.iter().enumerate() {
            match self.weighting {
                Weighting::Majority => votes.add(tag, 1.0),
                Weighting::TotalPrecision => votes.add(tag, self.accuracies[system]),
                Weighting::TagPrecision => votes.add(tag, self.precision(system, tag)),
                Weighting::PrecisionRecall => {
                    votes.add(tag, self.precision(system, tag));
                    let is_new = |&other: &usize| said[other] != tag && !said[..other].contains(&said[other]);
                    for other in (0..self.systems).filter(is_new) {
                        votes.add(said[other], self.missed(system, said[other]));
                    }
                }
                Weighting::TagPair => {
                    (system + 1..self.systems).for_each(|other| self.vote_as_pair([system, other], said, &mut votes));
                }
            }
        }
        votes.0[highest(votes.0.iter().map(|&(_, weight)| weight)).1].0
    }

    /// The true tags where these systems said these tags, if they ever did.
    fn outcomes(&self, [(first, a), (second, b)]: [(usize, &str); 2]) -> Option<&Tally<u32>> {
        self.outcomes.get(&[(first, self.tags.get(a)?), (second, self.tags.get(b)?)])
    }

    /// How often a system said a tag rightly, and how often in all, if it ever did.
    fn record(&self, system: usize, tag: &str) -> Option<(f64, f64)> {
        let truths = self.outcomes([(system, tag); 2])?;
        Some((truths.of(self.tags.get(tag)?), truths.total()))
    }

    /// A tag that a system never gave on the held-out words is as good as its others.
    fn precision(&self, system: usize, tag: &str) -> f64 {
        self.record(system, tag).map_or(self.accuracies[system], |(right, all)| right / all)
    }

    /// One less a system's recall of a tag, or 0 if that was never true.
    fn missed(&self, system: usize, tag: &str) -> f64 {
        let right = self.record(system, tag).map_or(0.0, |(right, _)| right);
        self.tags.get(tag).and_then(|tag| self.truths.get(&tag)).map_or(0.0, |all| 1.0 - right / all)
    }

    /// Each of two systems votes for the tags that were true where both said what they say now. If they never did,
    /// each speaks for itself.
    fn vote_as_pair<'a>(&'a self, systems: [usize; 2], said: &[&'a str], votes: &mut Tally<&'a str>) {
        let both = systems.map(|system| (system, said[system]));
        let together = self.outcomes(both);
        for (system, tag) in both {
            match together.or_else(|| self.outcomes([(system, tag); 2])) {
                Some(truths) => {
                    let total = truths.total();
                    truths.0.iter().for_each(|&(truth, count)| votes.add(self.tags.name(truth), count / total));
                }
                None => votes.add(tag, self.accuracies[system]),
            }
        }
    }

    pub fn save(&self, file: &mut Writer) {
        file.line("weighting", WEIGHTINGS[self.weighting as usize].0);
        file.lines("tags", self.tags.iter());
        file.numbers("cases", &self.cases);
    }

    pub fn load(file: &Sections, systems: usize) -> Result<Self> {
        let weighting = Weighting::named(file.line("weighting")?).ok_or_else(|| impossible("weighting"))?;
        let (tags, cases) = (file.symbols("tags")?, file.numbers::<u32>("cases")?);
        let is_sound = |case: &[u32]| case[0] > 0 && case[1..].iter().all(|&tag| (tag as usize) < tags.len());
        require(cases.chunks_exact(systems + 2).all(is_sound), "cases")?;
        Ok(Self::new(weighting, systems, tags, cases))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_weighting_decides_as_worked_out_by_hand() {
        // The truth, then three systems. The first is always right; the others share their mistakes.
        let cases = [("a a a a", 2), ("a a b b", 5), ("b b b b", 1), ("c c b c", 1), ("c c c c", 1)];
        let held_out = || cases.iter().flat_map(|&(case, count)| vec![case.split(' ').collect(); count]);
        let winner = |weighting, said: &[&str]| Ballot::learn(weighting, 3, held_out()).unwrap().vote(said).to_owned();
        // Accuracies are 1, 0.4 and 0.5, and the precisions on `b` are 1, 1/7 and 1/6.
        assert_eq!(WEIGHTINGS.map(|(_, own)| winner(own, &["a", "b", "b"])), ["b", "a", "a", "a", "a"]);
        // The others are never wrong about `a`, which outweighs the first unless their poor recall of it counts.
        assert_eq!(WEIGHTINGS.map(|(_, own)| winner(own, &["b", "a", "a"])), ["a", "b", "a", "a", "a"]);
        assert_eq!(winner(Weighting::Majority, &["x", "y", "z"]), "x");
        assert_eq!(winner(Weighting::TagPair, &["x", "y", "y"]).len(), 1);
    }

    #[test]
    fn an_unseen_tag_in_a_pair_has_the_weight_of_its_own_system() {
        // Only the second system is ever right.
        let ballot = Ballot::learn(Weighting::TagPair, 2, [vec!["a", "b", "a"]].into_iter()).unwrap();
        assert_eq!(ballot.vote(&["x", "y"]), "y");
    }
}
