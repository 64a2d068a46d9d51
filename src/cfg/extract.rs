//! The grammar that a treebank's own rules make, with their relative frequencies.

use super::rules::{Cfg, Part, Rules};
use crate::base::error::Result;
use crate::base::options::Options;
use crate::base::settings::TERMINALS;
use crate::syntax::treebank::Treebank;

impl Cfg {
    /// Under the `terminals` option each tag rewrites as itself, and not as its words.
    pub fn extract(treebank: &Treebank, options: &Options) -> Result<Self> {
        treebank.check_phrases()?;
        let (mut rules, over_tags) = (Rules::default(), options.text(&TERMINALS) == Some("tags"));
        for entry in treebank.entries() {
            for node in entry.tree.nodes() {
                let word = node.word().map(|word| Part::Word(if over_tags { node.label() } else { word }));
                let right: Vec<_> = node.children().map(|child| Part::Label(child.label())).chain(word).collect();
                rules.add(node.label(), &right, Some(entry.weight.into()))?;
            }
        }
        rules.normalised()
    }
}
