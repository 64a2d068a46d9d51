//! What a score counts.

use std::collections::BTreeMap;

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
    pub(super) fn add(&mut self, other: &Self) {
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
