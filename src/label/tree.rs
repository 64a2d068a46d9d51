//! A decision tree in the manner of C4.5 and C5.0 (Quinlan 1993): splits by gain ratio, pruning by an upper bound on
//! the error, and rule sets made from its paths.

use super::examples::{Examples, Kept, majority};
use super::gain::entropy;
use super::rules::{Postings, Rule, Rules, confidence};
use super::{Job, Labeller, Learner};
use crate::base::error::Result;
use crate::base::settings::RULE_SET;
use crate::syntax::schemes::Scheme;

pub const TREE: Learner = Learner {
    name: "tree",
    features: "tag[-2..2] class[-1]",
    second_pass: "",
    scheme: Scheme::Iob2,
    train,
    load: Rules::load,
};

const LEAST_CASES: usize = 2;
const CONFIDENCE: f64 = 0.25;
/// The normal deviate that leaves `CONFIDENCE` above it.
const DEVIATE: f64 = 0.6745;

/// The upper end of the binomial interval for a rule's error rate: exact without errors, and otherwise Wilson's.
fn error_rate(Rule { right, covered, .. }: &Rule) -> f64 {
    let (cases, errors) = (f64::from(*covered), f64::from(covered - right) + 0.5);
    if right == covered {
        return 1.0 - CONFIDENCE.powf(1.0 / cases);
    }
    let square = DEVIATE * DEVIATE;
    (errors + square / 2.0 + DEVIATE * (errors * (1.0 - errors / cases).max(0.0) + square / 4.0).sqrt())
        / (cases + square)
}

struct Grower<'a> {
    examples: &'a Examples,
    /// The path to each node, and whether it is a leaf. A node comes after those below it.
    paths: Vec<(Rule, bool)>,
    job: Job<'a>,
}

impl Grower<'_> {
    /// The template with the best gain ratio, among those of at least average gain.
    fn best_test(&self, words: &[u32]) -> Option<usize> {
        let (examples, before) = (self.examples, entropy(self.examples.tally(words.iter().copied())));
        let judge = |template: usize| {
            let pair = |&word: &u32| (examples.row(word as usize)[template], examples.classes[word as usize]);
            let mut pairs: Vec<_> = words.iter().map(pair).collect();
            pairs.sort_unstable();
            let branches = || pairs.chunk_by(|a, b| a.0 == b.0).map(<[_]>::len);
            let split = entropy(branches().map(|size| size as u32));
            let gain = before + split - entropy(pairs.chunk_by(|a, b| a == b).map(|same| same.len() as u32));
            (gain > 1e-9 && branches().filter(|&size| size >= LEAST_CASES).count() > 1).then_some((
                template,
                gain,
                gain / split,
            ))
        };
        let tests: Vec<_> = (0..examples.width).filter_map(judge).collect();
        let average = tests.iter().map(|test| test.1).sum::<f64>() / tests.len() as f64;
        tests.into_iter().filter(|test| test.1 >= average - 1e-9).max_by(|a, b| a.2.total_cmp(&b.2)).map(|test| test.0)
    }

    /// Grows and prunes the tree over some words, and gives the bound on its errors. No template is tested twice on a
    /// path, which limits the depth.
    fn grow(&mut self, conditions: Vec<u32>, words: &mut [u32]) -> Result<f64> {
        self.job.check()?;
        let (examples, before) = (self.examples, self.paths.len());
        let rule = Rule::over(examples, conditions, words);
        let mut errors = error_rate(&rule) * words.len() as f64;
        if let Some(template) = self.best_test(words) {
            let (feature, mut below) = (|word: u32| examples.row(word as usize)[template], 0.0);
            words.sort_unstable_by_key(|&word| feature(word));
            for same in words.chunk_by_mut(|&a, &b| feature(a) == feature(b)) {
                below += self.grow([&rule.conditions[..], &[feature(same[0])]].concat(), same)?;
                // A leaf that repeats its parent says nothing, but a rule set needs it.
                let is_idle = |(own, is_leaf): &mut (Rule, bool)| *is_leaf && own.class == rule.class;
                self.paths.pop_if(|last| is_idle(last) && !self.job.options.get::<bool>(&RULE_SET));
            }
            if below < errors { errors = below } else { self.paths.truncate(before) }
        }
        self.paths.push((rule, self.paths.len() == before));
        Ok(errors)
    }
}

/// A path without the conditions that do not lower the bound on its error rate.
fn simplified(examples: &Examples, postings: &Postings, mut rule: Rule) -> Rule {
    while rule.conditions.len() > 1 {
        let without = |dropped: usize| {
            let conditions = [&rule.conditions[..dropped], &rule.conditions[dropped + 1..]].concat();
            let counts = examples.tally(postings.meeting(examples, &conditions));
            Rule { conditions, right: counts[usize::from(rule.class)], covered: counts.iter().sum(), ..rule }
        };
        let best = (0..rule.conditions.len()).map(without).min_by(|a, b| error_rate(a).total_cmp(&error_rate(b)));
        let Some(shorter) = best.filter(|shorter| error_rate(shorter) <= error_rate(&rule)) else { break };
        rule = shorter;
    }
    rule.conditions.sort_unstable();
    rule
}

/// Drops each rule without which the others vote as well on the examples, the least reliable first.
fn sift(examples: &Examples, postings: &Postings, rules: &mut Vec<Rule>, job: Job) -> Result<()> {
    let (classes, mut votes) = (examples.class_count, vec![0i64; examples.len() * examples.class_count]);
    // Adds or takes away a rule's votes, and gives how many more words are then right.
    let mut cast = |rule: &Rule, sign: i64| {
        let change = |word: u32| {
            let (own, gold) = (&mut votes[word as usize * classes..][..classes], examples.classes[word as usize]);
            let was_right = majority(own) == gold;
            own[usize::from(rule.class)] += sign * (confidence(rule.right, rule.covered) * 1e6) as i64;
            i64::from(majority(own) == gold) - i64::from(was_right)
        };
        job.check().map(|()| postings.meeting(examples, &rule.conditions).map(change).sum::<i64>())
    };
    rules.sort_by(|a, b| error_rate(b).total_cmp(&error_rate(a)));
    rules.iter().try_for_each(|rule| cast(rule, 1).map(drop))?;
    for _ in 0..2 {
        for rule in std::mem::take(rules) {
            if cast(&rule, -1)? < 0 {
                cast(&rule, 1)?;
                rules.push(rule);
            }
        }
    }
    rules.reverse();
    Ok(())
}

fn train(examples: &Examples, kept: &mut Kept, job: Job) -> Result<Box<dyn Labeller>> {
    let (mut grower, is_set) = (Grower { examples, paths: Vec::new(), job }, job.options.get::<bool>(&RULE_SET));
    grower.grow(Vec::new(), &mut (0..examples.len() as u32).collect::<Vec<_>>())?;
    // The root's class is the most frequent, which needs no rule.
    grower.paths.pop();
    let mut rules: Vec<_> =
        grower.paths.into_iter().filter(|(_, is_leaf)| *is_leaf || !is_set).map(|(rule, _)| rule).collect();
    if is_set {
        let postings = Postings::new(examples);
        rules = rules
            .into_iter()
            .map(|rule| job.check().map(|()| simplified(examples, &postings, rule)))
            .collect::<Result<_>>()?;
        rules.sort_unstable();
        rules.dedup();
        sift(examples, &postings, &mut rules, job)?;
    }
    job.done().map(|()| Rules::finish(rules, is_set, examples, kept))
}
