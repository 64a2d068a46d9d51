//! Explanation-based specialisation (after Cancedda and Samuelsson 2000). A domain's trees explain which rules are
//! used where. Unfolding a child of a rule gives it a symbol of its own, with only the rules attested there. Rules
//! that are seldom used go, for as long as held-out sentences stay covered.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::chart::Chart;
use super::rules::{Cfg, Rules};
use crate::base::budget::Budget;
use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::base::settings::COVERAGE;
use crate::base::threads::{self, Watch};
use crate::numeric::float_mode::pool_thread;
use crate::syntax::tree::{Node, Tree};
use crate::syntax::treebank::Treebank;

/// What an unfolding must gain in log likelihood, which is ambiguity lost: for each rule that it adds, and for each
/// seen there only once, which is how often it will lack one.
const SIZE_COST: f64 = 10.0;
const COVERAGE_COST: f64 = 20.0;
/// The least counts of a rule that are tried in turn.
const THRESHOLDS: [usize; 12] = [1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64];
/// The most sentences that are held out.
const MOST_JUDGED: usize = 500;

/// One child of a rule.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Slot {
    rule: usize,
    child: usize,
}

/// A tree in the grammar's terms: its terminals, and each rule with the slot that it fills, if it is not the first.
#[derive(Default)]
struct Explanation {
    terminals: Vec<u32>,
    rules: Vec<(Option<Slot>, usize)>,
}

/// How often some explanations use each rule: in each slot, in all, and together with the others of its left side.
struct Usage {
    by_slot: BTreeMap<Option<Slot>, BTreeMap<usize, usize>>,
    by_rule: Vec<f64>,
    by_left: Vec<f64>,
}

impl Usage {
    fn new(cfg: &Cfg, explanations: &[Explanation]) -> Self {
        let (by_rule, by_left) = (vec![0.0; cfg.productions.len()], vec![0.0; cfg.names.len()]);
        let mut usage = Self { by_slot: BTreeMap::new(), by_rule, by_left };
        for &(slot, rule) in explanations.iter().flat_map(|explanation| &explanation.rules) {
            *usage.by_slot.entry(slot).or_default().entry(rule).or_default() += 1;
            usage.by_rule[rule] += 1.0;
            usage.by_left[cfg.productions[rule].left as usize] += 1.0;
        }
        usage
    }

    /// What unfolding a slot with these counts of rules gains, less its costs.
    fn worth(&self, cfg: &Cfg, counts: &BTreeMap<usize, usize>) -> f64 {
        let total = counts.values().sum::<usize>() as f64;
        let of_rule = |(&rule, &count): (&usize, &usize)| {
            let ratio = count as f64 / total * self.by_left[cfg.productions[rule].left as usize] / self.by_rule[rule];
            count as f64 * ratio.ln() - SIZE_COST - if count == 1 { COVERAGE_COST } else { 0.0 }
        };
        counts.iter().map(of_rule).sum()
    }
}

pub struct Specialised {
    pub cfg: Cfg,
    /// How many of the trees it could learn from.
    pub trees: usize,
    /// The percentage of held-out sentences that it covered.
    pub covered: f64,
}

impl Cfg {
    /// `None` if it lacks one of the tree's rules. Where it has no terminal for a word, the word's tag is one.
    fn explain(&self, tree: &Tree, numbers: &FxHashMap<(u32, &[u32]), usize>) -> Option<Explanation> {
        let is_top = |node: &Node| self.label(node.label()) == Some(self.start) && node.span().len() == tree.len();
        let top = tree.nodes().take(2).find(is_top)?;
        let symbol = |node: Node| self.label(node.label()).or_else(|| self.word(node.label()));
        let (mut slots, mut explanation) = (vec![None; tree.nodes().len()], Explanation::default());
        for node in tree.nodes().skip(top.index()) {
            let left = symbol(node)?;
            if let Some(word) = node.word() {
                let is_possible = |&word: &u32| word == left || numbers.contains_key(&(left, &[word][..]));
                let mut terminals = [word, node.label()].into_iter().filter_map(|name| self.word(name));
                explanation.terminals.push(terminals.find(is_possible)?);
                continue;
            }
            let right: Vec<_> = node.children().map(symbol).collect::<Option<_>>()?;
            let rule = *numbers.get(&(left, &right[..]))?;
            for (child, below) in node.children().enumerate() {
                slots[below.index()] = Some(Slot { rule, child });
            }
            explanation.rules.push((slots[node.index()], rule));
        }
        Some(explanation)
    }

    /// The grammar with the slots unfolded that are worth it, and without rules that are used fewer than `least` times.
    fn specialised(&self, usage: &Usage, least: usize) -> Result<Self> {
        let mut rules = Rules::over(self.names.clone(), self.start);
        let (mut unfolded, mut uses) = (FxHashMap::default(), BTreeMap::new());
        for (&slot, counts) in &usage.by_slot {
            let mut left = counts.keys().next().map_or(self.start, |&rule| self.productions[rule].left);
            if let Some(slot) = slot
                && usage.worth(self, counts) > 0.0
                && counts.values().any(|&count| count >= least)
            {
                left = rules.names.fresh(&format!("{}^{}", self.names.name(left), unfolded.len() + 1));
                unfolded.insert(slot, left);
            }
            for (&rule, &count) in counts {
                *uses.entry((left, rule)).or_insert(0) += count;
            }
        }
        for ((left, rule), count) in uses.into_iter().filter(|&(_, count)| count >= least) {
            let child = |(child, &symbol)| unfolded.get(&Slot { rule, child }).copied().unwrap_or(symbol);
            rules.push(left, self.productions[rule].right.iter().enumerate().map(child).collect(), Some(count as f64));
        }
        // The words stay as they are.
        for rule in &self.productions {
            if matches!(rule.right[..], [only] if self.names.is_word(only)) {
                rules.push(rule.left, rule.right.clone(), Some(rule.probability));
            }
        }
        rules.normalised()
    }

    /// The share of these sentences that it generates within the budget.
    fn coverage(&self, held_out: &[Explanation], budget: &Budget, watch: &Watch) -> Result<f64> {
        let is_covered = |chart: &mut Chart, Explanation { terminals, .. }: &Explanation| {
            watch.advance(1.0 / (THRESHOLDS.len() * held_out.len()) as f64)?;
            let fits = terminals.len() <= u16::MAX.into();
            Ok(usize::from(fits && chart.recognise(&self.index, self.start, terminals, budget) == Ok(true)))
        };
        let covered = held_out.par_iter().map_init(Chart::default, is_covered).sum::<Result<usize>>()?;
        Ok(covered as f64 / held_out.len() as f64)
    }

    /// A smaller and less ambiguous grammar for the domain of some trees, which falls back on this one.
    pub fn specialise(self: &Arc<Self>, treebank: &Treebank, options: &Options) -> Result<Specialised> {
        treebank.check_phrases()?;
        let original = self.fallback.as_ref().unwrap_or(self);
        let numbers = original.productions.iter().map(|rule| (rule.left, &rule.right[..])).zip(0..).collect();
        let all: Vec<_> = treebank.trees().filter_map(|tree| original.explain(tree, &numbers)).collect();
        if all.is_empty() {
            return Err(treebank.blame(Error::input("the grammar derives none of these trees")));
        }
        let (kept, held_out) = all.split_at(all.len() - (all.len() / 10).clamp(1, MOST_JUDGED));
        threads::run(threads::count(options), options, pool_thread, |watch| {
            let (usage, budget) = (Usage::new(original, kept), Budget::for_chart(options));
            let mut chosen = None;
            for least in THRESHOLDS {
                let Ok(cfg) = original.specialised(&usage, least) else { break };
                let coverage = cfg.coverage(held_out, &budget, watch)?;
                if chosen.is_some() && coverage < options.get(&COVERAGE) {
                    break;
                }
                chosen = Some((least, 100.0 * coverage));
            }
            let (least, covered) = chosen.unwrap_or((1, 0.0));
            let mut cfg = original.specialised(&Usage::new(original, &all), least)?;
            cfg.fallback = Some(original.clone());
            Ok(Specialised { cfg, trees: all.len(), covered })
        })
    }
}
