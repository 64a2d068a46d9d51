//! Compares gold trees with test trees, a pair at a time, and counts their brackets.

use std::cmp::Reverse;

use super::counts::{BAND, Counts, Score, Tally};
use super::labels::{Label, Labels};
use super::pairing::same_words;
use super::rules::Rules;
use crate::base::error::{Error, Result};
use crate::syntax::outline::{Outline, fill_positions};
use crate::syntax::sentence::crosses;
use crate::syntax::spelling::canonical;

/// A numbered label over some of the words that count.
#[derive(Clone, Copy)]
struct Bracket {
    start: u32,
    end: u32,
    label: u32,
    is_matched: bool,
}

impl Bracket {
    /// Preorder sorts brackets by this, and then from the top down.
    fn order(self) -> (u32, Reverse<u32>) {
        (self.start, Reverse(self.end))
    }

    fn crosses(self, other: Self) -> bool {
        crosses(&(self.start..self.end), &(other.start..other.end))
    }
}

/// What is known of the gold tree, or of the test tree.
#[derive(Default)]
struct Side {
    tags: Vec<Label>,
    /// For each position, how many words that count lie before it.
    positions: Vec<u32>,
    /// The positions of those words.
    kept: Vec<usize>,
    brackets: Vec<Bracket>,
}

impl Side {
    fn read_tags(&mut self, tree: &Outline, labels: &mut Labels) {
        self.tags.clear();
        self.tags.extend(tree.leaves.iter().map(|leaf| labels.get(leaf.tag)));
    }

    /// Numbers the words that their tags keep.
    fn place_words(&mut self) {
        fill_positions(&mut self.positions, self.tags.iter().map(|tag| tag.keeps_word));
        // Each deleted word is overwritten by the next one that counts.
        self.kept.resize(self.tags.len() + 1, 0);
        self.positions.iter().enumerate().for_each(|(position, &before)| self.kept[before as usize] = position);
        self.kept.truncate(self.positions[self.tags.len()] as usize);
    }

    fn read_brackets(&mut self, tree: &Outline, labels: &mut Labels) {
        self.brackets.clear();
        for phrase in &tree.phrases {
            let (start, end) = (self.positions[phrase.start as usize], self.positions[phrase.end as usize]);
            let label = labels.get(phrase.label);
            if start < end && label.is_bracket {
                self.brackets.push(Bracket { start, end, label: label.phrase, is_matched: false });
            }
        }
    }
}

pub struct Scorer<'a> {
    pub rules: &'a Rules,
    labels: Labels<'a>,
    gold: Side,
    test: Side,
    by_label: Vec<Counts>,
    score: Score,
}

impl<'a> Scorer<'a> {
    pub fn new(rules: &'a Rules) -> Self {
        let (labels, score) = (Labels::new(rules), Score { cutoff: rules.cutoff, ..Score::default() });
        Self { rules, labels, gold: Side::default(), test: Side::default(), by_label: Vec::new(), score }
    }

    pub fn add(&mut self, gold: &Outline, test: &Outline) -> Result<()> {
        let failed = usize::from(test.leaves.is_empty() && !gold.leaves.is_empty());
        let mut tally = Tally { sentences: 1, failed, ..Tally::default() };
        self.gold.read_tags(gold, &mut self.labels);
        self.test.read_tags(test, &mut self.labels);
        if !self.rules.evalb && !test.leaves.is_empty() {
            check_words(gold, test)?;
            self.test.tags.iter_mut().zip(&self.gold.tags).for_each(|(test, gold)| test.keeps_word = gold.keeps_word);
        }
        self.gold.place_words();
        self.test.place_words();
        if self.rules.evalb {
            self.leave_out_as_evalb(gold, test, &mut tally);
        }
        if tally.skipped + tally.errors == 0 {
            self.gold.read_brackets(gold, &mut self.labels);
            self.test.read_brackets(test, &mut self.labels);
            self.match_brackets(&mut tally);
            self.count(&mut tally);
        }
        let (score, length) = (&mut self.score, self.gold.tags.iter().filter(|tag| tag.adds_to_length).count());
        score.all.add(&tally);
        score.by_sentence.push(tally.labelled);
        score.by_length.entry(length.saturating_sub(1) / BAND).or_default().add(&tally);
        if length <= score.cutoff {
            score.short.add(&tally);
        }
        Ok(())
    }

    pub fn finish(self) -> Score {
        let named = self.labels.names.iter().map(str::to_owned).zip(self.by_label);
        Score { by_label: named.filter(|(_, counts)| counts.gold + counts.test > 0).collect(), ..self.score }
    }

    /// EVALB skips a test tree with no words that count, and calls it an error if those are not the gold tree's.
    fn leave_out_as_evalb(&mut self, gold: &Outline, test: &Outline, tally: &mut Tally) {
        if self.gold.kept.len() != self.test.kept.len() {
            self.restore_quotes(gold, test);
        }
        let differ = |(&g, &t): (&usize, &usize)| {
            let (a, b) = (&*gold.leaves[g].word, &*test.leaves[t].word);
            !self.rules.same_word(a, b) && canonical(a) != canonical(b)
        };
        let (wanted, found) = (&self.gold.kept, &self.test.kept);
        if found.is_empty() {
            tally.skipped = 1;
        } else if wanted.len() != found.len() || wanted.iter().zip(found).any(differ) {
            tally.errors = 1;
        }
    }

    /// Where both sides have a quote mark at one position and only one deletes it, keeps it on both.
    fn restore_quotes(&mut self, gold: &Outline, test: &Outline) {
        let [gold_quotes, test_quotes] = [gold, test].map(|tree| {
            let is_quote = |&at: &usize| self.rules.is_quote(tree.leaves[at].tag, &tree.leaves[at].word);
            (0..tree.leaves.len()).filter(is_quote).collect::<Vec<_>>()
        });
        let (gold, test) = (&mut self.gold, &mut self.test);
        for t in test_quotes {
            for &g in &gold_quotes {
                if gold.tags[g].keeps_word != test.tags[t].keeps_word && gold.positions[g] == test.positions[t] {
                    (gold.tags[g].keeps_word, test.tags[t].keeps_word) = (true, true);
                    gold.place_words();
                    test.place_words();
                }
            }
        }
    }

    /// Gives each gold bracket the first free test bracket with its span and label.
    fn match_brackets(&mut self, tally: &mut Tally) {
        let mut rest = &mut self.test.brackets[..];
        for group in self.gold.brackets.chunk_by_mut(|a, b| a.order() == b.order()) {
            let order = group[0].order();
            let first = rest.iter().take_while(|other| other.order() < order).count();
            let count = rest[first..].iter().take_while(|other| other.order() == order).count();
            let rivals;
            (rivals, rest) = rest[first..].split_at_mut(count);
            tally.unlabelled.matched += group.len().min(count);
            for wanted in group {
                let fits = |other: &Bracket| !self.rules.labelled || self.labels.are_same(wanted.label, other.label);
                if let Some(found) = rivals.iter_mut().find(|other| !other.is_matched && fits(other)) {
                    (wanted.is_matched, found.is_matched) = (true, true);
                }
            }
        }
    }

    fn count(&mut self, tally: &mut Tally) {
        let (gold, test) = (&self.gold, &self.test);
        let is_right = |&(&g, &t): &(&usize, &usize)| self.labels.are_same(gold.tags[g].tag, test.tags[t].tag);
        tally.words = gold.kept.len();
        tally.right_tags = gold.kept.iter().zip(&test.kept).filter(is_right).count();
        let (gold, test) = (&gold.brackets, &test.brackets);
        tally.labelled = Counts { gold: gold.len(), test: test.len(), matched: 0 };
        tally.unlabelled = Counts { matched: tally.unlabelled.matched, ..tally.labelled };
        self.by_label.resize(self.labels.names.len(), Counts::default());
        for bracket in gold {
            let matched = usize::from(bracket.is_matched);
            tally.labelled.matched += matched;
            self.by_label[bracket.label as usize].add(Counts { gold: 1, test: matched, matched });
        }
        for bracket in test.iter().filter(|bracket| !bracket.is_matched) {
            self.by_label[bracket.label as usize].test += 1;
            tally.crossing += usize::from(gold.iter().filter(|&&other| bracket.crosses(other)).count() > 0);
        }
        if tally.failed == 0 {
            tally.exact = usize::from(tally.labelled.matched == gold.len().max(test.len()));
            tally.no_crossing = usize::from(tally.crossing == 0);
            tally.two_or_less_crossing = usize::from(tally.crossing <= 2);
        }
    }
}

fn check_words(gold: &Outline, test: &Outline) -> Result<()> {
    let [gold, test] = [gold, test].map(|tree| tree.leaves.iter().map(|leaf| &*leaf.word));
    same_words(gold, test).map_err(Error::input)
}
