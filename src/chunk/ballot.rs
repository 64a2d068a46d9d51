//! Votes on one tag at a time, weighted by how each system did on held-out words (van Halteren, Zavrel and Daelemans
//! 2001).

use rustc_hash::FxHashMap;

use crate::base::error::{Error, Result};
use crate::base::symbols::Symbols;
use crate::format::container::{Sections, Writer, impossible, require};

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

pub struct Ballot {
    weighting: Weighting,
    systems: usize,
    tags: Symbols,
    /// Each distinct held-out case: how often it occurred, its true tag, and each system's.
    cases: Vec<u32>,
    /// How often each tag was true in all, and when systems said something.
    truths: FxHashMap<u32, f64>,
    outcomes: FxHashMap<Said, Vec<(u32, f64)>>,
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
        let (mut truths, mut outcomes) = (FxHashMap::default(), FxHashMap::<Said, Vec<(u32, f64)>>::default());
        let mut right = vec![0.0; systems];
        for case in cases.chunks_exact(systems + 2) {
            let (count, truth, said) = (f64::from(case[0]), case[1], &case[2..]);
            *truths.entry(truth).or_default() += count;
            for first in 0..systems {
                right[first] += if said[first] == truth { count } else { 0.0 };
                for second in first..if weighting == Weighting::TagPair { systems } else { first + 1 } {
                    let counts = outcomes.entry([(first, said[first]), (second, said[second])]).or_default();
                    match counts.iter_mut().find(|(known, _)| *known == truth) {
                        Some((_, sum)) => *sum += count,
                        None => counts.push((truth, count)),
                    }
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
        let number = |system: usize| self.tags.get(said[system]).unwrap_or(u32::MAX);
        let outcomes = |first, second| self.outcomes.get(&[(first, number(first)), (second, number(second))]);
        let total = |counts: &[(u32, f64)]| counts.iter().map(|(_, count)| count).sum::<f64>();
        // How often a system said `tag` rightly, and how often in all.
        let record = |system: usize, tag: u32| {
            let counts = self.outcomes.get(&[(system, tag); 2])?;
            Some((counts.iter().find(|(truth, _)| *truth == tag).map_or(0.0, |&(_, count)| count), total(counts)))
        };
        let mut votes: Vec<(&str, f64)> = said.iter().map(|&tag| (tag, 0.0)).collect();
        let mut add = |tag: &'a str, weight: f64| match votes.iter_mut().find(|(known, _)| *known == tag) {
            Some((_, sum)) => *sum += weight,
            None => votes.push((tag, weight)),
        };
        for system in 0..self.systems {
            // A tag that a system never gave on the held-out words is as good as its others.
            let precision = record(system, number(system)).map_or(self.accuracies[system], |(right, all)| right / all);
            match self.weighting {
                Weighting::Majority => add(said[system], 1.0),
                Weighting::TotalPrecision => add(said[system], self.accuracies[system]),
                Weighting::TagPrecision => add(said[system], precision),
                Weighting::PrecisionRecall => {
                    add(said[system], precision);
                    let is_new = |&other: &usize| said[other] != said[system] && !said[..other].contains(&said[other]);
                    for other in (0..self.systems).filter(is_new) {
                        let right = record(system, number(other)).map_or(0.0, |(right, _)| right);
                        add(said[other], self.truths.get(&number(other)).map_or(0.0, |all| 1.0 - right / all));
                    }
                }
                Weighting::TagPair => {
                    for other in system + 1..self.systems {
                        // Where a pair never said this, each speaks for itself.
                        for own in [system, other] {
                            match outcomes(system, other).or(outcomes(own, own)) {
                                Some(counts) => counts
                                    .iter()
                                    .for_each(|&(tag, count)| add(self.tags.name(tag), count / total(counts))),
                                None => add(said[own], precision),
                            }
                        }
                    }
                }
            }
        }
        votes.into_iter().reduce(|best, own| if own.1 > best.1 { own } else { best }).map_or(said[0], |(tag, _)| tag)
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
}
