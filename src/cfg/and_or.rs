//! The AND-OR form of a grammar (Tu and Honavar 2008).

use super::rules::{Cfg, Rules};
use crate::base::error::Result;

impl Cfg {
    /// The same sentences with the same probabilities, where each nonterminal is an AND, with one rule for
    /// a sequence, or an OR, whose every rule is a single symbol.
    pub fn and_or(&self) -> Result<Self> {
        let mut rules = Rules::over(self.names.clone(), self.start);
        let weight = |probability| self.weighted.then_some(probability);
        for own in self.rules_by_left() {
            let mut sequences = Vec::new();
            for rule in own.iter().map(|&rule| &self.productions[rule]) {
                let mut right = rule.right.clone();
                if own.len() > 1 && right.len() != 1 {
                    let and = rules.names.fresh(&format!("{}_AND{}", self.names.name(rule.left), sequences.len() + 1));
                    sequences.push((and, std::mem::replace(&mut right, vec![and])));
                }
                rules.push(rule.left, right, weight(rule.probability));
            }
            sequences.into_iter().for_each(|(and, right)| rules.push(and, right, weight(1.0)));
        }
        rules.checked(!self.weighted)
    }
}
