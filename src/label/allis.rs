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
        let examples = self.examples;
        let features = |word: u32| set.iter().map(move |&template| examples.feature(word, template));
        let key = |word: u32| features(word).map(u64::from).fold(1, mix);
        // For each combination of features, how many of the errors have it, and which words.
        let mut groups = FxHashMap::<u64, (u32, Vec<u32>)>::default();
        errors.iter().for_each(|&word| groups.entry(key(word)).or_default().0 += 1);
        groups.retain(|_, (errors, _)| *errors >= LEAST_SUPPORT);
        for &word in words {
            // A group with more right words than errors is of no use, however it goes on.
            if let Some((errors, own)) = groups.get_mut(&key(word))
                && own.len() <= 2 * *errors as usize
            {
                own.push(word);
            }
        }
        let revision = |(_, own): (u32, Vec<u32>)| {
            let conditions = rule.conditions.iter().copied().chain(features(own[0])).collect();
            (Rule::over(examples, conditions, &own), own)
        };
        groups
            .into_values()
            .map(revision)
            .filter(|(own, _)| own.class != rule.class && is_accurate(own, THRESHOLD))
            // Two words agree in many conditions by chance.
            .filter(|(own, _)| own.right > LEAST_SUPPORT || set.len() <= 2)
            .collect()
    }

    /// Adds the exceptions to a rule over these words, the best first, and then the rule.
    fn refine(&mut self, rule: Rule, words: &[u32], depth: usize) -> Result<()> {
        let examples = self.examples;
        let errors: Vec<_> = words.iter().copied().filter(|&word| examples.class(word) != rule.class).collect();
        let is_free = |&template: &usize| rule.conditions.iter().all(|&feature| examples.template(feature) != template);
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

/// The sets of templates but the first, in order of size, as far as there are not too many.
fn template_sets(width: usize) -> Vec<Vec<usize>> {
    let mut sets: Vec<_> = (1..width).map(|template| vec![template]).collect();
    for size in 1..MOST_ADDED {
        let mut longer = Vec::new();
        for set in sets.iter().filter(|set| set.len() == size) {
            longer.extend((set[size - 1] + 1..width).map(|template| [&set[..], &[template]].concat()));
        }
        if sets.len() + longer.len() <= MOST_SETS {
            sets.append(&mut longer);
        }
    }
    sets
}

fn train(examples: &Examples, kept: &mut Kept, job: Job) -> Result<Box<dyn Labeller>> {
    let mut refiner = Refiner { examples, sets: template_sets(examples.width), rules: Vec::new(), job };
    let mut words: Vec<_> = examples.words().collect();
    for (feature, same) in examples.branches(&mut words, 0) {
        refiner.refine(Rule::over(examples, vec![feature], same), same, 0)?;
        job.part(same.len() as f64 / examples.len() as f64).done()?;
    }
    Ok(Rules::finish(refiner.rules, false, examples, kept))
}
