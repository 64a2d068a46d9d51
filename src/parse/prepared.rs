//! A sentence's pruned forest, kept so that it can be decoded under one latent grammar after another.

use super::decode::decode;
use super::forest::Forest;
pub use super::posterior::Posteriors;
use super::pruned::Pruned;
use super::result::Outcome;
use crate::base::budget::Budget;
use crate::grammar::derivation::to_tree;
use crate::grammar::latent::Latent;
use crate::grammar::skeleton::Skeleton;
use crate::grammar::symbol::Symbol;
use crate::syntax::tree::Tree;

/// Longer sentences are too slow to decode again and again.
const MOST_WORDS: usize = 1000;

pub struct Prepared<'a> {
    forest: Forest,
    pub gold: &'a Tree,
}

impl<'a> Prepared<'a> {
    /// The forest over the words of a gold tree, if the grammar has one.
    pub fn new(parser: &mut Pruned, gold: &'a Tree) -> Option<Self> {
        if !(1..=MOST_WORDS).contains(&gold.len()) {
            return None;
        }
        let has_forest = matches!(parser.reparse(gold)?.outcome, Outcome::Parsed | Outcome::Loosened);
        has_forest.then(|| Self { forest: parser.forest.clone(), gold })
    }

    pub fn holds(&self, symbol: Symbol) -> bool {
        self.forest.nodes.iter().any(|node| node.symbol == symbol)
    }

    /// The best tree under `latent`; one with no words if it has none.
    pub fn decode(&self, skeleton: &Skeleton, latent: &Latent, posteriors: &mut Posteriors) -> Tree {
        let unlimited = Budget { deadline: None, bytes: usize::MAX };
        let leaf = |tag, position| (skeleton.alphabet.name(tag), self.gold.word(position).unwrap_or_default());
        let mut tree = Tree::default();
        if posteriors.compute(std::slice::from_ref(latent), &self.forest, &unlimited).is_ok() {
            decode(&self.forest, &posteriors.scores, 1, |steps, _| {
                tree = to_tree(steps, &skeleton.alphabet, &skeleton.rules, leaf);
                true
            });
        }
        tree
    }
}
