//! Theory refinement, after ALLiS (Déjean 2000). The first theory gives each value of the first template its most
//! frequent class. A rule's errors are its revision points. An exception adds conditions on the context or the words
//! until it is accurate enough, and then has its own errors refined in turn. The examples are never rewritten.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::examples::{Examples, Kept};
use super::rules::{Rule, Rules, confidence};
use super::{Job, Labeller, Learner};
use crate::base::error::Result;
use crate::classify::linear::mix;
use crate::syntax::schemes::Scheme;

pub const ALLIS: Learner = Learner {
    name: "allis",
    features: "tag[0] class[-1] tag[-2..2] lower[-1..1] class[-2] more[0]",
    second_pass: "",
    scheme: Scheme::Iob2,
    train,
    load: Rules::load,
};

/// The most conditions that one exception adds, and the most sets of templates that are tried for it.
const MOST_ADDED: usize = 4;
const MOST_SETS: usize = 2000;
const DEEPEST: usize = 6;
/// The accuracy that an exception needs on its words, and on those that better ones leave it.
const THRESHOLD: f64 = 0.7;
const LATER_THRESHOLD: f64 = 0.6;
const LEAST_SUPPORT: u32 = 2;

fn is_accurate(rule: &Rule, threshold: f64) -> bool {
    rule.right >= LEAST_SUPPORT && f64::from(rule.right) >= threshold * f64::from(rule.covered)
}

/// A rule's accuracy, less one standard error and a little for each condition.
fn worth(rule: &Rule) -> i64 {
    let accuracy = confidence(rule.right, rule.covered);
    let error = (accuracy * (1.0 - accuracy) / f64::from(rule.covered)).sqrt();
    ((accuracy - error - 0.03 * rule.conditions.len() as f64) * 1e9) as i64
}

struct Refiner<'a> {
    examples: &'a Examples,
    /// The sets of templates that an exception may add.
    sets: Vec<Vec<usize>>,
    /// Each exception comes before the rule that it refines.
    rules: Vec<Rule>,
    job: Job<'a>,
}

impl Refiner<'_> {
    /// The accurate exceptions that one set of templates gives, each with its words.
    fn revisions(&self, rule: &Rule, words: &[u32], errors: &[u32], set: &[usize]) -> Vec<(Rule, Vec<u32>)> {
        let key =
            |word: u32| set.iter().fold(1, |key, &place| mix(key, self.examples.row(word as usize)[place].into()));
        let mut groups = FxHashMap::<u64, (u32, Vec<u32>)>::default();
        errors.iter().for_each(|&word| groups.entry(key(word)).or_default().0 += 1);
        groups.retain(|_, (errors, _)| *errors >= LEAST_SUPPORT);
        for &word in words {
            // A group with more right words than errors is of no use, however it goes on.
            if let Some((errors, own)) = groups.get_mut(&key(word)) {
                own.extend(Some(word).filter(|_| own.len() <= 2 * *errors as usize));
            }
        }
        let revision = |(_, own): (u32, Vec<u32>)| {
            let added = set.iter().map(|&place| self.examples.row(own[0] as usize)[place]);
            (Rule::over(self.examples, rule.conditions.iter().copied().chain(added).collect(), &own), own)
        };
        groups
            .into_values()
            .map(revision)
            .filter(|(own, _)| own.class != rule.class && is_accurate(own, THRESHOLD))
            // Two words agree in many conditions by chance.
            .filter(|(own, _)| own.right > LEAST_SUPPORT || set.len() <= 2)
            .collect()
    }

    fn refine(&mut self, rule: Rule, words: &[u32], depth: usize) -> Result<()> {
        let examples = self.examples;
        let errors: Vec<_> =
            words.iter().copied().filter(|&word| examples.classes[word as usize] != rule.class).collect();
        let is_free = |&place: &usize| rule.conditions.iter().all(|&feature| examples.place(feature) != place);
        let mut found = Vec::new();
        for set in self.sets.iter().filter(|set| depth < DEEPEST && errors.len() > 1 && set.iter().all(is_free)) {
            self.job.check()?;
            found.append(&mut self.revisions(&rule, words, &errors, set));
        }
        found.sort_by_cached_key(|(own, _)| (Reverse(worth(own)), own.clone()));
        let mut taken = FxHashSet::default();
        for (revision, mut own) in found {
            own.retain(|word| !taken.contains(word));
            let left = Rule::over(examples, revision.conditions, &own);
            if left.class == revision.class && is_accurate(&left, LATER_THRESHOLD) {
                taken.extend(own.iter().copied());
                self.refine(left, &own, depth + 1)?;
            }
        }
        self.rules.push(rule);
        Ok(())
    }
}

fn train(examples: &Examples, kept: &mut Kept, job: Job) -> Result<Box<dyn Labeller>> {
    let mut sets: Vec<_> = (1..examples.width).map(|place| vec![place]).collect();
    for size in 1..MOST_ADDED {
        let longer = |set: &Vec<usize>| {
            (set[size - 1] + 1..examples.width).map(|place| [&set[..], &[place]].concat()).collect::<Vec<_>>()
        };
        let more: Vec<_> = sets.iter().filter(|set| set.len() == size).flat_map(longer).collect();
        if sets.len() + more.len() <= MOST_SETS {
            sets.extend(more);
        }
    }
    let (mut refiner, first) =
        (Refiner { examples, sets, rules: Vec::new(), job }, |word: u32| examples.row(word as usize)[0]);
    let mut words: Vec<_> = (0..examples.len() as u32).collect();
    words.sort_by_key(|&word| first(word));
    for same in words.chunk_by(|&a, &b| first(a) == first(b)) {
        refiner.refine(Rule::over(examples, vec![first(same[0])], same), same, 0)?;
        job.part(same.len() as f64 / words.len() as f64).done()?;
    }
    Ok(Rules::finish(refiner.rules, false, examples, kept))
}
