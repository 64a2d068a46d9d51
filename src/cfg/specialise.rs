//! Explanation-based specialisation (after Cancedda and Samuelsson 2000). A domain's trees explain which rules are
//! used where. Unfolding a child of a rule gives it a symbol of its own, with only the rules attested there. Rules
//! that are seldom used go, for as long as held-out sentences stay covered.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::chart::{Chart, Leaf};
use super::rules::{Cfg, Rules};
use crate::base::budget::Budget;
use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::base::settings::COVERAGE;
use crate::base::threads;
use crate::numeric::float_mode::pool_thread;
use crate::syntax::tree::{Node, Tree};
use crate::syntax::treebank::Treebank;

/// What an unfolding must gain in log likelihood, which is ambiguity lost: for each rule that it adds, and for each
/// seen there only once, which is how often it will lack one.
const SIZE_COST: f64 = 10.0;
const COVERAGE_COST: f64 = 20.0;
/// The least counts of a rule that are tried in turn.
const THRESHOLDS: [usize; 12] = [1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64];
const MOST_JUDGED: usize = 500;

/// A rule and one of its children.
type Slot = (usize, usize);

/// A tree in the grammar's terms: its terminals, and each rule with the slot that it fills, if it is not the first.
struct Explanation {
    terminals: Vec<u32>,
    rules: Vec<(Option<Slot>, usize)>,
}

impl Cfg {
    /// `None` if it lacks one of the tree's rules. Where it has no terminal for a word, the word's tag is one.
    fn explain(&self, tree: &Tree, numbers: &FxHashMap<(u32, &[u32]), usize>) -> Option<Explanation> {
        let top = tree
            .nodes()
            .take(2)
            .find(|node| self.label(node.label()) == Some(self.start) && node.span().len() == tree.len())?;
        let (mut slots, mut explanation) =
            (vec![None; tree.nodes().len()], Explanation { terminals: Vec::new(), rules: Vec::new() });
        let symbol = |node: Node| self.label(node.label()).or_else(|| self.word(node.label()));
        for node in tree.nodes().skip(top.index()) {
            let (left, right): (_, Vec<_>) = (symbol(node)?, node.children().map(symbol).collect::<Option<_>>()?);
            if let Some(word) = node.word() {
                let is_possible = |&word: &u32| word == left || numbers.contains_key(&(left, &[word][..]));
                explanation
                    .terminals
                    .push([word, node.label()].into_iter().filter_map(|own| self.word(own)).find(is_possible)?);
                continue;
            }
            let rule = *numbers.get(&(left, &right[..]))?;
            node.children().enumerate().for_each(|(place, child)| slots[child.index()] = Some((rule, place)));
            explanation.rules.push((slots[node.index()], rule));
        }
        Some(explanation)
    }

    /// The grammar of these explanations, without rules that are used fewer than `least` times.
    fn specialised(&self, explanations: &[Explanation], least: usize) -> Result<Self> {
        let (mut by_slot, mut counts) =
            (BTreeMap::<Option<Slot>, BTreeMap<usize, usize>>::new(), vec![0.0; self.productions.len()]);
        let mut totals = vec![0.0; self.names.len()];
        for &(slot, rule) in explanations.iter().flat_map(|own| &own.rules) {
            *by_slot.entry(slot).or_default().entry(rule).or_default() += 1;
            (counts[rule], totals[self.productions[rule].left as usize]) =
                (counts[rule] + 1.0, totals[self.productions[rule].left as usize] + 1.0);
        }
        let (mut rules, mut unfolded, mut uses) =
            (Rules::over(self.names.clone(), self.start), FxHashMap::default(), BTreeMap::new());
        for (slot, own) in by_slot {
            let total = own.values().sum::<usize>() as f64;
            let worth = |(&rule, &count): (&usize, &usize)| {
                let gain = count as f64
                    * (count as f64 / total * totals[self.productions[rule].left as usize] / counts[rule]).ln();
                gain - SIZE_COST - if count == 1 { COVERAGE_COST } else { 0.0 }
            };
            let mut left = own.keys().next().map_or(self.start, |&rule| self.productions[rule].left);
            if let Some(slot) =
                slot.filter(|_| own.iter().map(worth).sum::<f64>() > 0.0 && own.values().any(|&count| count >= least))
            {
                left = rules.names.fresh(&format!("{}^{}", self.names.name(left), unfolded.len() + 1));
                unfolded.insert(slot, left);
            }
            own.into_iter().for_each(|(rule, count)| *uses.entry((left, rule)).or_insert(0) += count);
        }
        for ((left, rule), count) in uses.into_iter().filter(|&(_, count)| count >= least) {
            let child = |(place, &symbol)| unfolded.get(&(rule, place)).copied().unwrap_or(symbol);
            rules.push(left, self.productions[rule].right.iter().enumerate().map(child).collect(), Some(count as f64));
        }
        // The words stay as they are.
        for rule in self.productions.iter().filter(|rule| matches!(rule.right[..], [only] if self.names.is_word(only)))
        {
            rules.push(rule.left, rule.right.clone(), Some(rule.probability));
        }
        rules.normalised()
    }

    /// A smaller and less ambiguous grammar for the domain of some trees, which falls back on this one. Also how many
    /// of the trees it could learn from, and the percentage of held-out sentences that it covered.
    pub fn specialise(self: &Arc<Self>, treebank: &Treebank, options: &Options) -> Result<(Self, usize, f64)> {
        treebank.check_phrases()?;
        let original = self.fallback.as_ref().unwrap_or(self);
        let numbers = original
            .productions
            .iter()
            .enumerate()
            .map(|(number, rule)| ((rule.left, &rule.right[..]), number))
            .collect();
        let all: Vec<_> = treebank.trees().filter_map(|tree| original.explain(tree, &numbers)).collect();
        if all.is_empty() {
            return Err(treebank.blame(Error::input("the grammar derives none of these trees")));
        }
        let (first, held_out) = all.split_at(all.len() - (all.len() / 10).clamp(1, MOST_JUDGED));
        threads::run(threads::count(options), options, pool_thread, |watch| {
            let (budget, mut chosen) = (Budget::for_chart(options), None);
            for least in THRESHOLDS {
                let Ok(cfg) = original.specialised(first, least) else { break };
                let is_covered = |chart: &mut Chart, Explanation { terminals, .. }: &Explanation| {
                    watch.advance(1.0 / (THRESHOLDS.len() * held_out.len()) as f64)?;
                    let leaves: Vec<_> = Leaf::of(terminals.iter().copied()).collect();
                    let is_filled = leaves.len() <= u16::MAX.into()
                        && chart.fill(&cfg.index, leaves.len(), &leaves, &budget).is_ok();
                    Ok(usize::from(is_filled && chart.derives(cfg.start, 0, leaves.len() as u32)))
                };
                let covered = held_out.par_iter().map_init(Chart::default, is_covered).sum::<Result<usize>>()?;
                let coverage = covered as f64 / held_out.len() as f64;
                if chosen.is_some() && coverage < options.get(&COVERAGE) {
                    break;
                }
                chosen = Some((least, 100.0 * coverage));
            }
            let (least, coverage) = chosen.unwrap_or((1, 0.0));
            let mut cfg = original.specialised(&all, least)?;
            cfg.fallback = Some(original.clone());
            Ok((cfg, all.len(), coverage))
        })
    }
}
