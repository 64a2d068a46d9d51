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
        let winner = |values: BTreeMap<V, usize>| values.into_iter().max_by_key(|(_, count)| *count);
        self.0.into_iter().filter_map(move |(key, values)| Some((key, winner(values)?.0)))
    }
}

impl Treebank {
    /// The text of a head table that takes these trees to the dependencies of the same sentences.
    pub fn learn_heads(&self, dependencies: &Treebank) -> Result<String> {
        self.check_phrases().and(dependencies.check_heads())?;
        let trees: Vec<_> = self.trees().filter(|tree| !tree.is_empty()).collect();
        let sentences: Vec<_> = dependencies.dependencies().collect();
        check_paired(&trees, &sentences).map_err(|error| dependencies.blame(error))?;
        Ok(learn(trees.into_iter().zip(sentences)).to_string())
    }
}

/// Fails unless each tree has the words of its sentence.
fn check_paired(trees: &[&Tree], sentences: &[&Dependencies]) -> Result<()> {
    for (number, (tree, sentence)) in (1..).zip(trees.iter().zip(sentences)) {
        let form = |word| sentence.field(word, Column::Form as usize);
        let differs = |&word: &usize| tree.word(word).map(paired) != form(word).map(paired);
        if let Some(word) = (0..tree.len().max(sentence.len())).find(differs) {
            let fault = format!("sentence {number} differs from tree {number} at word {}", word + 1);
            return Err(Error::input(format!("{fault}; the files must have the same tokens")).at_line(sentence.line));
        }
    }
    let (trees, sentences) = (trees.len(), sentences.len());
    if trees != sentences {
        let first = trees.min(sentences) + 1;
        let cause = format!("sentence {first} has no partner: there are {trees} trees and {sentences} sentences");
        return Err(Error::input(cause));
    }
    Ok(())
}

/// Searches come first. A whole rule is then memorised where its commonest attachments are not what they give.
pub fn learn<'a>(pairs: impl Iterator<Item = (&'a Tree, &'a Dependencies)>) -> HeadTable {
    let (mut rules, mut relations, mut upos) = (Votes::new(), Votes::new(), Votes::new());
    for (tree, sentence) in pairs {
        for ((tag, _), universal) in tree.tagged().zip(sentence.column(Column::Upos)) {
            if universal != BLANK {
                upos.add(tag, universal);
            }
        }
        for phrase in phrases(tree) {
            let Some(attachments) = attachments(&phrase, sentence) else { continue };
            for (child, &Attachment { word, governor }) in attachments.iter().enumerate() {
                let relation = sentence.get(word, Column::Deprel);
                if governor > 0 && relation != BLANK {
                    phrase.relation_keys(child, governor - 1).into_iter().for_each(|key| relations.add(key, relation));
                }
            }
            let governors: Vec<_> = attachments.iter().map(|attachment| attachment.governor).collect();
            rules.add((phrase.node.label(), phrase.labels), governors);
        }
    }
    let mut cases = BTreeMap::<_, Vec<_>>::new();
    for ((parent, labels), seen) in &rules.0 {
        for (governors, &count) in seen {
            let head = governors.iter().position(|&governor| governor == 0).expect("the children form a tree");
            cases.entry(*parent).or_default().push(Case { labels, head, count });
        }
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

/// How one child of a phrase hangs from the rest of the sentence.
struct Attachment {
    /// Its first word whose head lies outside it.
    word: usize,
    /// The sibling that holds that head, counted from 1, or 0 for none.
    governor: usize,
}

/// That of each child. `None` unless they make a tree over the children.
fn attachments(phrase: &Phrase, sentence: &Dependencies) -> Option<Vec<Attachment>> {
    let of_word = |word: usize| {
        let head = (sentence.heads()[word]? as usize).checked_sub(1).filter(|head| phrase.node.span().contains(head));
        let governor = head.map_or(0, |head| 1 + phrase.children.partition_point(|child| child.span().end <= head));
        Some(Attachment { word, governor })
    };
    let of_child = |child: usize| phrase.children[child].span().filter_map(of_word).find(|it| it.governor != child + 1);
    let all: Vec<_> = (0..phrase.children.len()).map(of_child).collect::<Option<_>>()?;
    let has_one_head = all.iter().filter(|attachment| attachment.governor == 0).count() == 1;
    (has_one_head && cycle(all.len(), |child| all[child].governor.checked_sub(1)).is_none()).then_some(all)
}

/// The children of some phrases, which of them is the head, and how often that was seen.
struct Case<'a> {
    labels: &'a [&'a str],
    head: usize,
    count: usize,
}

/// How often a search finds a child, and how often that is the head.
#[derive(Default)]
struct Tally {
    applied: usize,
    right: usize,
}

/// A decision list. Each step takes the label and side that are most often right where they apply, and sets those
/// cases aside.
fn searches(mut cases: Vec<Case>) -> Vec<Search> {
    let mut list = Vec::<Search>::new();
    while !cases.is_empty() {
        let mut tallies = BTreeMap::<_, Tally>::new();
        for &Case { labels, head, count } in &cases {
            for (child, label) in labels.iter().enumerate() {
                for (from_right, earlier) in [(false, &labels[..child]), (true, &labels[child + 1..])] {
                    let tally = tallies.entry((*label, from_right)).or_default();
                    if !earlier.contains(label) {
                        tally.applied += count;
                        tally.right += count * usize::from(child == head);
                    }
                }
            }
        }
        // By right / (applied + 1), so that of two that never fail the commoner wins.
        let by_accuracy = |a: &Tally, b: &Tally| (a.right * (b.applied + 1)).cmp(&(b.right * (a.applied + 1)));
        let best = tallies.into_iter().max_by(|(_, a), (_, b)| by_accuracy(a, b));
        let ((label, from_right), _) = best.expect("a phrase has children");
        cases.retain(|case| !case.labels.contains(&label));
        match list.last_mut() {
            Some(last) if last.from_right == from_right => last.labels.push(label.to_owned()),
            _ => list.push(Search { from_right, at_once: false, labels: vec![label.to_owned()] }),
        }
    }
    list
}
