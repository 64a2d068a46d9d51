//! From drafts to a written grammar.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::draft::Draft;
use crate::base::error::Result;
use crate::base::symbols::Symbols;
use crate::cfg::rules::{Cfg, Part, Rules};

/// One grammar or, of several, a mixture. Nonterminals are named in the order in which they are reached from the
/// start. A word beside other symbols gets a nonterminal of its own, so that every word of a tree has a tag.
pub fn to_cfg(drafts: &[&Draft], vocabulary: &Symbols) -> Result<Cfg> {
    let mut export = Export { vocabulary, rules: Rules::default(), named: 0, tags: FxHashMap::default() };
    let start = export.rules.names.fresh("S");
    export.rules.set_start("S");
    for draft in drafts {
        let top = if drafts.len() == 1 { start } else { export.nonterminal() };
        if top != start && draft.uses(draft.words) > 0 {
            export.rules.push(start, vec![top], Some((drafts[0].cost - draft.cost).exp()));
        }
        export.add(draft, top);
    }
    let Export { mut rules, tags, .. } = export;
    let mut tags: Vec<_> = tags.into_iter().map(|(word, tag)| (tag, word)).collect();
    tags.sort_unstable();
    tags.into_iter().for_each(|(tag, word)| rules.push(tag, vec![word], Some(1.0)));
    rules.normalised()
}

struct Export<'a> {
    vocabulary: &'a Symbols,
    rules: Rules,
    /// How many nonterminals there are, beside the start symbol and the tags.
    named: usize,
    /// The tag of each terminal that has one.
    tags: FxHashMap<u32, u32>,
}

impl Export<'_> {
    /// Adds the rules that a draft's start symbol reaches, which becomes `top`.
    fn add(&mut self, draft: &Draft, top: u32) {
        let (mut symbols, mut queue) = (FxHashMap::from_iter([(draft.words, top)]), VecDeque::from([draft.words]));
        while let Some(left) = queue.pop_front() {
            let mut own: Vec<_> = draft.rules_of(left).collect();
            own.sort_by_key(|(_, count)| -count);
            for (rule, count) in own {
                let renumber = |&symbol: &u32| {
                    if symbol < draft.words {
                        return self.word(symbol, rule.len() == 2);
                    }
                    *symbols.entry(symbol).or_insert_with(|| {
                        queue.push_back(symbol);
                        self.nonterminal()
                    })
                };
                let right = rule[1..].iter().map(renumber).collect();
                self.rules.push(symbols[&left], right, Some(*count as f64));
            }
        }
    }

    fn nonterminal(&mut self) -> u32 {
        self.named += 1;
        self.rules.names.fresh(&format!("N{}", self.named))
    }

    /// A word's terminal if it stands alone, and otherwise its tag.
    fn word(&mut self, word: u32, is_alone: bool) -> u32 {
        let terminal = self.rules.names.intern(Part::Word(self.vocabulary.name(word)));
        if is_alone {
            return terminal;
        }
        let next = self.tags.len() + 1;
        *self.tags.entry(terminal).or_insert_with(|| self.rules.names.fresh(&format!("W{next}")))
    }
}
