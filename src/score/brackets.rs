//! Compares one gold tree with one test tree and adds the counts to a score.

use std::collections::BTreeMap;
use std::ops::Range;

use super::rules::Rules;
use crate::base::error::{Error, Result, excerpt};
use crate::syntax::sentence::crosses;
use crate::syntax::spelling::{canonical, paired};
use crate::syntax::tree::Tree;

/// Words in each band of [`Score::by_length`].
pub const BAND: usize = 10;

/// Brackets on each side, and how many agree.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// Brackets of the gold trees.
    pub gold: usize,
    /// Brackets of the test trees.
    pub test: usize,
    /// Brackets of both.
    pub matched: usize,
}

impl Counts {
    /// The percentage of test brackets that are right.
    pub fn precision(&self) -> f64 {
        percent(self.matched, self.test)
    }

    /// The percentage of gold brackets that were found.
    pub fn recall(&self) -> f64 {
        percent(self.matched, self.gold)
    }

    /// The harmonic mean of precision and recall.
    pub fn f1(&self) -> f64 {
        percent(2 * self.matched, self.gold + self.test)
    }

    pub(super) fn add_under(self, label: &str, by_label: &mut BTreeMap<String, Self>) {
        match by_label.get_mut(label) {
            Some(known) => known.add(self),
            None => drop(by_label.insert(label.to_owned(), self)),
        }
    }

    pub(crate) fn add(&mut self, other: Self) {
        self.gold += other.gold;
        self.test += other.test;
        self.matched += other.matched;
    }
}

pub(super) fn percent(part: usize, whole: usize) -> f64 {
    if whole == 0 { 0.0 } else { 100.0 * part as f64 / whole as f64 }
}

/// The counts over a set of sentences.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// All sentences, with those left out.
    pub sentences: usize,
    /// Sentences whose test tree has no words.
    pub failed: usize,
    /// Sentences that EVALB's rules leave out because the test tree has no words.
    pub skipped: usize,
    /// Sentences that EVALB's rules leave out because their words differ.
    pub errors: usize,
    /// Brackets that must agree in span and label.
    pub labelled: Counts,
    /// Brackets that must agree in span.
    pub unlabelled: Counts,
    /// Sentences with every bracket right.
    pub exact: usize,
    /// Test brackets that cross a gold one.
    pub crossing: usize,
    /// Sentences with no crossing bracket.
    pub no_crossing: usize,
    /// Sentences with at most two.
    pub two_or_less_crossing: usize,
    /// Words, without punctuation.
    pub words: usize,
    /// Words with the right tag.
    pub right_tags: usize,
}

impl Tally {
    fn add(&mut self, other: &Self) {
        self.sentences += other.sentences;
        self.failed += other.failed;
        self.skipped += other.skipped;
        self.errors += other.errors;
        self.labelled.add(other.labelled);
        self.unlabelled.add(other.unlabelled);
        self.exact += other.exact;
        self.crossing += other.crossing;
        self.no_crossing += other.no_crossing;
        self.two_or_less_crossing += other.two_or_less_crossing;
        self.words += other.words;
        self.right_tags += other.right_tags;
    }
}

/// How well test trees match gold trees.
#[derive(Clone, Debug, Default)]
pub struct Score {
    /// All sentences.
    pub all: Tally,
    /// Sentences of at most `cutoff` words.
    pub short: Tally,
    /// The length that `short` goes up to.
    pub cutoff: usize,
    /// Sentences of 1 to 10 words under key 0, 11 to 20 under key 1, and so on.
    pub by_length: BTreeMap<usize, Tally>,
    /// Brackets by label. A match between labels that count as equal goes to the gold one.
    pub by_label: BTreeMap<String, Counts>,
    /// The labelled brackets of each sentence.
    pub by_sentence: Vec<Counts>,
}

/// A tree's tagged words, and which of them count.
struct Side<'a> {
    tree: &'a Tree,
    tagged: Vec<(&'a str, &'a str)>,
    kept: Vec<bool>,
}

impl<'a> Side<'a> {
    fn new(tree: &'a Tree, rules: &Rules) -> Self {
        let mut tagged = Vec::with_capacity(tree.len());
        tagged.extend(tree.tagged());
        Self { tree, kept: tagged.iter().map(|(tag, _)| !rules.deletes_tag(tag)).collect(), tagged }
    }

    fn words(&self) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.tagged.iter().zip(&self.kept).filter(|(_, kept)| **kept).map(|(pair, _)| *pair)
    }

    /// For each position, how many words that count lie before it.
    fn positions(&self) -> Vec<usize> {
        let mut positions = Vec::with_capacity(self.kept.len() + 1);
        positions.push(0);
        for (index, &kept) in self.kept.iter().enumerate() {
            positions.push(positions[index] + usize::from(kept));
        }
        positions
    }

    /// The brackets that count, ordered by span and then from the top down.
    fn brackets(&self, rules: &Rules) -> Vec<(Range<usize>, &'a str)> {
        let positions = self.positions();
        let mut brackets = Vec::with_capacity(self.tree.nodes().len() - self.tree.len());
        for node in self.tree.nodes().filter(|node| !node.is_tag()) {
            let span = positions[node.span().start]..positions[node.span().end];
            let label =
                if rules.evalb { node.label().split(['-', '=']).next().unwrap_or_default() } else { node.label() };
            if !span.is_empty() && !rules.deletes_phrase(label) {
                brackets.push((span, label));
            }
        }
        brackets.sort_by_key(|(span, _)| (span.start, span.end));
        brackets
    }
}

impl Score {
    pub(super) fn add(&mut self, gold: &Tree, test: &Tree, rules: &Rules) -> Result<()> {
        let (mut gold, mut test) = (Side::new(gold, rules), Side::new(test, rules));
        let mut tally = Tally { sentences: 1, ..Tally::default() };
        tally.failed = usize::from(test.tree.is_empty() && !gold.tree.is_empty());
        if rules.evalb {
            if gold.words().count() != test.words().count() {
                restore_quotes(&mut gold, &mut test, rules);
            }
            if test.words().next().is_none() {
                tally.skipped = 1;
            } else if gold.words().count() != test.words().count()
                || gold.words().zip(test.words()).any(|(a, b)| !same_word(a.1, b.1, rules))
            {
                tally.errors = 1;
            }
        } else if !test.tree.is_empty() {
            check_words(gold.tree, test.tree, rules)?;
            test.kept.clone_from(&gold.kept);
        }
        if tally.skipped + tally.errors == 0 {
            self.compare(&gold, &test, rules, &mut tally);
        }
        let length = gold.tagged.iter().filter(|(tag, _)| rules.adds_to_length(tag)).count();
        self.all.add(&tally);
        self.by_sentence.push(tally.labelled);
        self.by_length.entry(length.saturating_sub(1) / BAND).or_default().add(&tally);
        if length <= self.cutoff {
            self.short.add(&tally);
        }
        Ok(())
    }

    fn compare(&mut self, gold: &Side, test: &Side, rules: &Rules, tally: &mut Tally) {
        tally.words = gold.words().count();
        tally.right_tags = gold.words().zip(test.words()).filter(|(a, b)| rules.same_label(a.0, b.0)).count();
        let (gold, test) = (gold.brackets(rules), test.brackets(rules));
        tally.labelled = Counts { gold: gold.len(), test: test.len(), matched: 0 };
        tally.unlabelled = tally.labelled;
        let (mut taken, mut first) = (vec![false; test.len()], 0);
        for group in gold.chunk_by(|a, b| a.0 == b.0) {
            let span = &group[0].0;
            first +=
                test[first..].iter().take_while(|(other, _)| (other.start, other.end) < (span.start, span.end)).count();
            let rivals = first..first + test[first..].iter().take_while(|(other, _)| other == span).count();
            tally.unlabelled.matched += group.len().min(rivals.len());
            for (_, label) in group {
                let found =
                    rivals.clone().find(|&i| !taken[i] && (!rules.labelled || rules.same_label(label, test[i].1)));
                let matched = usize::from(found.is_some());
                found.into_iter().for_each(|i| taken[i] = true);
                tally.labelled.matched += matched;
                Counts { gold: 1, test: matched, matched }.add_under(label, &mut self.by_label);
            }
        }
        for ((span, label), _) in test.iter().zip(&taken).filter(|(_, taken)| !**taken) {
            Counts { test: 1, ..Counts::default() }.add_under(label, &mut self.by_label);
            tally.crossing += usize::from(gold.iter().any(|(other, _)| crosses(span, other)));
        }
        if tally.failed == 0 {
            tally.exact = usize::from(tally.labelled.matched == gold.len().max(test.len()));
            tally.no_crossing = usize::from(tally.crossing == 0);
            tally.two_or_less_crossing = usize::from(tally.crossing <= 2);
        }
    }
}

fn same_word(a: &str, b: &str, rules: &Rules) -> bool {
    rules.same_word(a, b) || if rules.evalb { canonical(a) == canonical(b) } else { paired(a) == paired(b) }
}

fn check_words(gold: &Tree, test: &Tree, rules: &Rules) -> Result<()> {
    if let Some((index, (a, b))) =
        gold.words().zip(test.words()).enumerate().find(|(_, (a, b))| !same_word(a, b, rules))
    {
        return Err(Error::input(format!(
            "word {} is `{}`, but `{}` in the gold tree",
            index + 1,
            excerpt(b),
            excerpt(a)
        )));
    }
    if gold.len() != test.len() {
        return Err(Error::input(format!("it has {} words, but the gold tree has {}", test.len(), gold.len())));
    }
    Ok(())
}

/// Where both sides have a quote mark at one position and only one deletes it, keeps it on both.
fn restore_quotes(gold: &mut Side, test: &mut Side, rules: &Rules) {
    let quotes = |side: &Side| {
        (0..side.kept.len()).filter(|&i| rules.is_quote(side.tagged[i].0, side.tagged[i].1)).collect::<Vec<_>>()
    };
    let gold_quotes = quotes(gold);
    for t in quotes(test) {
        for &g in &gold_quotes {
            if gold.kept[g] != test.kept[t] && gold.positions()[g] == test.positions()[t] {
                (gold.kept[g], test.kept[t]) = (true, true);
            }
        }
    }
}
