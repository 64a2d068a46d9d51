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
    let mut rules = Rules::default();
    let (start, mut named, mut tags) = (rules.names.fresh("S"), 0, FxHashMap::default());
    rules.set_start("S");
    for draft in drafts {
        let mut name = |rules: &mut Rules| {
            named += 1;
            rules.names.fresh(&format!("N{named}"))
        };
        let top = if drafts.len() == 1 { start } else { name(&mut rules) };
        if top != start && draft.uses(draft.words) > 0 {
            rules.push(start, vec![top], Some((drafts[0].cost - draft.cost).exp()));
        }
        let (mut symbols, mut queue) = (FxHashMap::from_iter([(draft.words, top)]), VecDeque::from([draft.words]));
        while let Some(left) = queue.pop_front() {
            let mut own: Vec<_> = draft.rules_of(left).collect();
            own.sort_by_key(|(_, count)| -count);
            for (rule, count) in own {
                let mut number = |&symbol: &u32| {
                    if symbol >= draft.words {
                        return *symbols.entry(symbol).or_insert_with(|| {
                            queue.push_back(symbol);
                            name(&mut rules)
                        });
                    }
                    let (word, next) = (rules.names.intern(Part::Word(vocabulary.name(symbol))), tags.len() + 1);
                    if rule.len() == 2 {
                        word
                    } else {
                        *tags.entry(word).or_insert_with(|| rules.names.fresh(&format!("W{next}")))
                    }
                };
                let right = rule[1..].iter().map(&mut number).collect();
                rules.push(symbols[&left], right, Some(*count as f64));
            }
        }
    }
    let mut tags: Vec<_> = tags.into_iter().map(|(word, tag)| (tag, word)).collect();
    tags.sort_unstable();
    tags.into_iter().for_each(|(tag, word)| rules.push(tag, vec![word], Some(1.0)));
    rules.normalised()
}
