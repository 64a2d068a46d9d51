//! A decision tree in the manner of C4.5 and C5.0 (Quinlan 1993): splits by gain ratio, pruning by an upper bound on
//! the error, and rule sets made from its paths.

use super::examples::{Examples, Kept, majority};
use super::gain::{Split, splits};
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

/// A test needs two branches with so many words.
const LEAST_CASES: u32 = 2;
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

/// The template with the best gain ratio, among those of at least average gain.
fn best_test(examples: &Examples, words: &[u32]) -> Option<usize> {
    let branches = |split: &Split| split.sizes.iter().filter(|&&size| size >= LEAST_CASES).count();
    let mut tests: Vec<_> = splits(examples, words).filter(|split| split.gain > 1e-9 && branches(split) > 1).collect();
    let average = tests.iter().map(|test| test.gain).sum::<f64>() / tests.len() as f64;
    tests.retain(|test| test.gain >= average - 1e-9);
    tests.iter().max_by(|a, b| a.ratio.total_cmp(&b.ratio)).map(|test| test.template)
}

struct Node {
    /// The tests on the way to it, and its class.
    path: Rule,
    is_leaf: bool,
}

struct Grower<'a> {
    examples: &'a Examples,
    /// A node comes after those below it.
    nodes: Vec<Node>,
    /// Whether the tree is to become a rule set.
    is_set: bool,
    job: Job<'a>,
}

impl Grower<'_> {
    /// Grows and prunes the tree over some words, and gives the bound on its errors. No template is tested twice on a
    /// path, which limits the depth.
    fn grow(&mut self, conditions: Vec<u32>, words: &mut [u32]) -> Result<f64> {
        self.job.check()?;
        let (examples, before) = (self.examples, self.nodes.len());
        let rule = Rule::over(examples, conditions, words);
        let mut errors = error_rate(&rule) * words.len() as f64;
        if let Some(template) = best_test(examples, words) {
            let mut below = 0.0;
            for (feature, same) in examples.branches(words, template) {
                below += self.grow([&rule.conditions[..], &[feature]].concat(), same)?;
                // A leaf that repeats its parent says nothing, but a rule set needs it.
                self.nodes.pop_if(|last| last.is_leaf && last.path.class == rule.class && !self.is_set);
            }
            if below < errors { errors = below } else { self.nodes.truncate(before) }
        }
        self.nodes.push(Node { path: rule, is_leaf: self.nodes.len() == before });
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
            let (own, gold) = (&mut votes[word as usize * classes..][..classes], examples.class(word));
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
    let is_set = job.options.get(&RULE_SET);
    let mut grower = Grower { examples, nodes: Vec::new(), is_set, job };
    grower.grow(Vec::new(), &mut Vec::from_iter(examples.words()))?;
    // The root's class is the most frequent, which needs no rule.
    grower.nodes.pop();
    let mut rules: Vec<_> =
        grower.nodes.into_iter().filter(|node| node.is_leaf || !is_set).map(|node| node.path).collect();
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
