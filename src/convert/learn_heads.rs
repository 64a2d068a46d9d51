//! Learns a head table from sentences that have both phrases and dependencies.

use std::collections::BTreeMap;

use crate::base::error::{Error, Result};
use crate::syntax::dependencies::{BLANK, Column, Dependencies, cycle};
use crate::syntax::heads::{HeadTable, Phrase, Search, phrases};
use crate::syntax::spelling::{is_space, paired};
use crate::syntax::tree::Tree;
use crate::syntax::treebank::Treebank;

/// How often each value was seen under each key.
struct Votes<K, V>(BTreeMap<K, BTreeMap<V, usize>>);

impl<K: Ord, V: Ord> Votes<K, V> {
    fn new() -> Self {
        Self(BTreeMap::new())
    }

    fn add(&mut self, key: K, value: V) {
        *self.0.entry(key).or_default().entry(value).or_default() += 1;
    }

    fn winners(self) -> impl Iterator<Item = (K, V)> {
        self.0
            .into_iter()
            .filter_map(|(key, values)| Some((key, values.into_iter().max_by_key(|(_, count)| *count)?.0)))
    }
}

impl Treebank {
    /// The text of a head table that takes these trees to the dependencies of the same sentences.
    pub fn learn_heads(&self, dependencies: &Treebank) -> Result<String> {
        self.check_phrases().and(dependencies.check_heads())?;
        let (trees, sentences): (Vec<_>, Vec<_>) =
            (self.trees().filter(|tree| !tree.is_empty()).collect(), dependencies.dependencies().collect());
        for (number, (tree, sentence)) in (1..).zip(trees.iter().zip(&sentences)) {
            if let Some(word) = (0..tree.len().max(sentence.len()))
                .find(|&word| tree.word(word).map(paired) != sentence.field(word, Column::Form as usize).map(paired))
            {
                let cause = format!(
                    "sentence {number} differs from tree {number} at word {}; the files must have the same tokens",
                    word + 1
                );
                return Err(dependencies.blame(Error::input(cause).at_line(sentence.line)));
            }
        }
        if trees.len() != sentences.len() {
            let first = trees.len().min(sentences.len()) + 1;
            return Err(dependencies.blame(Error::input(format!(
                "sentence {first} has no partner: there are {} trees and {} sentences",
                trees.len(),
                sentences.len()
            ))));
        }
        Ok(learn(trees.into_iter().zip(sentences)).to_string())
    }
}

/// Searches come first. A whole rule is then memorised where its commonest attachments are not what they give.
pub fn learn<'a>(pairs: impl Iterator<Item = (&'a Tree, &'a Dependencies)>) -> HeadTable {
    let (mut rules, mut relations, mut upos) = (Votes::new(), Votes::new(), Votes::new());
    for (tree, sentence) in pairs {
        tree.tagged()
            .zip(sentence.column(Column::Upos))
            .filter(|(_, own)| *own != BLANK)
            .for_each(|((tag, _), own)| upos.add(tag, own));
        for phrase in phrases(tree) {
            let Some(arcs) = attachments(&phrase, sentence) else { continue };
            for (child, &(word, governor)) in arcs.iter().enumerate().filter(|(_, arc)| arc.1 > 0) {
                let keys = phrase
                    .relation_keys(child, governor - 1)
                    .into_iter()
                    .filter(|_| sentence.get(word, Column::Deprel) != BLANK);
                keys.for_each(|key| relations.add(key, sentence.get(word, Column::Deprel)));
            }
            rules.add(
                (phrase.node.label(), phrase.labels),
                arcs.into_iter().map(|(_, governor)| governor).collect::<Vec<_>>(),
            );
        }
    }
    let mut cases = BTreeMap::<_, Vec<_>>::new();
    for ((parent, labels), seen) in &rules.0 {
        let heads = seen
            .iter()
            .filter_map(|(governors, &count)| Some((&labels[..], governors.iter().position(|&own| own == 0)?, count)));
        cases.entry(*parent).or_default().extend(heads);
    }
    let mut table = HeadTable {
        searches: cases.into_iter().map(|(parent, cases)| (parent.to_owned(), searches(cases))).collect(),
        relations: relations.winners().map(|(key, relation)| (key, relation.replace(is_space, BLANK))).collect(),
        upos: upos.winners().map(|(tag, upos)| (tag.to_owned(), upos.replace(is_space, BLANK))).collect(),
        ..HeadTable::default()
    };
    for ((parent, labels), governors) in rules.winners() {
        let head = table.head_child(parent, &labels) + 1;
        if (1..).zip(&governors).any(|(child, &governor)| governor != if child == head { 0 } else { head }) {
            table.rules.insert(format!("{parent} {}", labels.join(" ")), governors);
        }
    }
    table
}

/// For each child, its first word whose head lies outside it, and the sibling that holds that head, counted from 1
/// or 0 for none. `None` unless that makes a tree over the children.
fn attachments(phrase: &Phrase, sentence: &Dependencies) -> Option<Vec<(usize, usize)>> {
    let holder = |word: usize| {
        Some(phrase.children.partition_point(|child| child.span().end <= word))
            .filter(|_| phrase.node.span().contains(&word))
    };
    let arc = |child: usize| {
        let governor = |word: usize| {
            Some((
                word,
                (sentence.heads()[word]? as usize).checked_sub(1).and_then(holder).map_or(0, |sibling| sibling + 1),
            ))
        };
        phrase.children[child].span().filter_map(governor).find(|&(_, governor)| governor != child + 1)
    };
    let arcs: Vec<_> = (0..phrase.children.len()).map(arc).collect::<Option<_>>()?;
    (arcs.iter().filter(|arc| arc.1 == 0).count() == 1
        && cycle(arcs.len(), |child| arcs[child].1.checked_sub(1)).is_none())
    .then_some(arcs)
}

/// A decision list from children, the head among them, and a count. Each step takes the label and side that are most
/// often right where they apply, and sets those cases aside.
fn searches(mut cases: Vec<(&[&str], usize, usize)>) -> Vec<Search> {
    let mut list = Vec::<Search>::new();
    while !cases.is_empty() {
        let mut tallies = BTreeMap::<_, [usize; 2]>::new();
        for &(labels, head, count) in &cases {
            for (child, label) in labels.iter().enumerate() {
                for (from_right, earlier) in [(false, &labels[..child]), (true, &labels[child + 1..])] {
                    let tally = tallies.entry((*label, from_right)).or_default();
                    if !earlier.contains(label) {
                        *tally = [tally[0] + count * usize::from(child == head), tally[1] + count];
                    }
                }
            }
        }
        let best = tallies.into_iter().max_by(|(_, a), (_, b)| (a[0] * (b[1] + 1)).cmp(&(b[0] * (a[1] + 1))));
        let ((label, from_right), _) = best.expect("a phrase has children");
        cases.retain(|(labels, ..)| !labels.contains(&label));
        match list.last_mut() {
            Some(last) if last.from_right == from_right => last.labels.push(label.to_owned()),
            _ => list.push(Search { from_right, at_once: false, labels: vec![label.to_owned()] }),
        }
    }
    list
}
