//! A sentence's pruned forest, kept so that it can be decoded under one latent grammar after another.

use super::decode::Decoder;
use super::forest::Forest;
use super::limits::Budget;
use super::parser::Parser;
pub use super::posterior::Posteriors;
use super::result::Outcome;
use crate::grammar::derivation::to_tree;
use crate::grammar::latent::Latent;
use crate::grammar::skeleton::Skeleton;
use crate::grammar::symbol::Symbol;
use crate::syntax::sentence::Sentence;
use crate::syntax::tree::Tree;

pub struct Prepared<'a> {
    forest: Forest,
    pub gold: &'a Tree,
}

impl<'a> Prepared<'a> {
    /// The forest over the words of a gold tree, if the grammar has one.
    pub fn new(parser: &mut Parser, gold: &'a Tree) -> Option<Self> {
        let parse = parser.parse(&Sentence::from_words(gold.words()).ok()?).ok()?;
        (!gold.is_empty() && matches!(parse.outcome, Outcome::Parsed | Outcome::Loosened))
            .then(|| Self { forest: parser.forest.clone(), gold })
    }

    pub fn holds(&self, symbol: Symbol) -> bool {
        self.forest.nodes.iter().any(|node| node.symbol == symbol)
    }

    /// The best tree under `latent`; one with no words if it has none.
    pub fn decode(&self, skeleton: &Skeleton, latent: &Latent, posteriors: &mut Posteriors) -> Tree {
        let weighed = posteriors.compute(
            std::slice::from_ref(latent),
            &self.forest,
            &Budget { deadline: None, bytes: usize::MAX },
        );
        let leaf = |tag, position| (skeleton.alphabet.name(tag), self.gold.word(position).unwrap_or_default());
        let best = weighed.ok().and_then(|()| Decoder::new(&self.forest, &posteriors.scores).nth(0));
        best.map(|(steps, _)| to_tree(&steps, &skeleton.alphabet, &skeleton.rules, leaf)).unwrap_or_default()
    }
}
