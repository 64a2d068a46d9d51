//! Chunk scores, as conlleval gives them: a chunk is right if its words and its label are.

use std::borrow::Borrow;
use std::collections::BTreeMap;
use std::fmt;

use serde_json::{Value, json};

use super::counts::{Counts, percent};
use super::pairing::same_words;
use crate::base::error::{Error, Result};
use crate::format::draw::printable;
use crate::syntax::chunks::Chunks;
use crate::syntax::schemes::{self, Chunk, Scheme};
use crate::syntax::sentence::crosses;

/// How well test chunks match gold ones. It displays as conlleval's report.
#[derive(Default)]
pub struct ChunkScore {
    words: usize,
    right_tags: usize,
    crossing: usize,
    total: Counts,
    by_label: BTreeMap<String, Counts>,
    pub(super) by_sentence: Vec<Counts>,
}

/// Visits each gold and test chunk once, or once for both where they match.
fn pair<'a>(gold: &[Chunk<'a>], test: &[Chunk<'a>], mut visit: impl FnMut(&str, Counts)) {
    let sides = gold.iter().map(|&chunk| (chunk, true)).chain(test.iter().map(|&chunk| (chunk, false)));
    let mut all: Vec<_> = sides.collect();
    all.sort();
    for same in all.chunk_by(|a, b| a.0 == b.0) {
        let gold = same.iter().filter(|(_, is_gold)| *is_gold).count();
        visit(same[0].0.label, Counts { gold, test: same.len() - gold, matched: gold.min(same.len() - gold) });
    }
}

/// The counts over pairs of gold and test sentences.
pub fn chunk_counts<'a>(sentences: impl Iterator<Item = (&'a [Chunk<'a>], &'a [Chunk<'a>])>) -> Counts {
    let mut total = Counts::default();
    sentences.for_each(|(gold, test)| pair(gold, test, |_, counts| total.add(counts)));
    total
}

/// Fails unless both have the same sentences.
pub fn check_same_sentences(gold: &[impl Borrow<Chunks>], test: &[impl Borrow<Chunks>]) -> Result<()> {
    for (number, (gold, test)) in (1..).zip(gold.iter().zip(test)) {
        let (gold, test) = (gold.borrow(), test.borrow());
        let fault = |cause| Error::input(format!("sentence {number}: {cause}"));
        let placed = |cause| Error { line: Some(test.layout.line).filter(|&line| line > 0), ..fault(cause) };
        same_words(gold.words().column(0), test.words().column(0)).map_err(placed)?;
    }
    match (gold.len(), test.len()) {
        (gold, test) if gold == test => Ok(()),
        (gold, test) => Err(Error::input(format!("there are {test} test sentences for {gold} gold sentences"))),
    }
}

impl ChunkScore {
    /// Tags of another scheme than the gold ones are rewritten before they are compared.
    pub fn of(gold: &[impl Borrow<Chunks>], test: &[impl Borrow<Chunks>]) -> Result<Self> {
        check_same_sentences(gold, test)?;
        let scheme = Scheme::of(gold.iter().map(|own| own.borrow().tags().collect()));
        let is_alike = scheme == Scheme::of(test.iter().map(|own| own.borrow().tags().collect()));
        let mut this = Self::default();
        for (gold, test) in gold.iter().map(Borrow::borrow).zip(test.iter().map(Borrow::borrow)) {
            let (wanted, found, mut own) = (gold.chunks(), test.chunks(), Counts::default());
            pair(&wanted, &found, |label, counts| {
                own.add(counts);
                counts.add_under(label, &mut this.by_label);
            });
            this.words += gold.len();
            let tags = |chunks| scheme.tags(chunks, gold.len());
            let (wanted_tags, found_tags) = match scheme {
                Scheme::Brackets => (tags(&wanted), tags(&found)),
                _ if is_alike || schemes::nest(&found) => (gold.tags().collect(), test.tags().collect()),
                _ => (gold.tags().collect(), tags(&found)),
            };
            this.right_tags += wanted_tags.iter().zip(found_tags.iter()).filter(|(gold, test)| gold == test).count();
            this.crossing += crossing(&wanted, &found, gold.len());
            this.total.add(own);
            this.by_sentence.push(own);
        }
        Ok(this)
    }

    pub fn to_json(&self) -> Value {
        let figures = |counts: &Counts| {
            json!({
                "precision": counts.precision(),
                "recall": counts.recall(),
                "f1": counts.f1(),
                "gold": counts.gold,
                "test": counts.test,
                "matched": counts.matched,
            })
        };
        let mut all = figures(&self.total);
        all["accuracy"] = percent(self.right_tags, self.words).into();
        all["crossing"] = (percent(self.crossing, self.by_sentence.len()) / 100.0).into();
        all["sentences"] = self.by_sentence.len().into();
        all["words"] = self.words.into();
        all["by_label"] = self.by_label.iter().map(|(label, counts)| (label, figures(counts))).collect();
        all
    }
}

/// How many test chunks cross a gold one.
fn crossing(gold: &[Chunk], test: &[Chunk], words: usize) -> usize {
    // If any gold chunk crosses at a gap between words, the innermost one over that gap does.
    let mut innermost = vec![0..0; words + 1];
    gold.iter().for_each(|chunk| innermost[chunk.start + 1..chunk.end].fill(chunk.start..chunk.end));
    test.iter()
        .filter(|own| [own.start, own.end].iter().any(|&gap| crosses(&innermost[gap], &(own.start..own.end))))
        .count()
}

impl fmt::Display for ChunkScore {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let figures = |counts: &Counts| {
            format!(
                "precision: {:6.2}%; recall: {:6.2}%; FB1: {:6.2}",
                counts.precision(),
                counts.recall(),
                counts.f1()
            )
        };
        let Counts { gold, test, matched } = self.total;
        writeln!(
            out,
            "processed {} tokens with {gold} phrases; found: {test} phrases; correct: {matched}.",
            self.words
        )?;
        writeln!(out, "accuracy: {:6.2}%; {}", percent(self.right_tags, self.words), figures(&self.total))?;
        let line = |(label, counts): (&String, &Counts)| {
            writeln!(out, "{:>17}: {}  {}", printable(label), figures(counts), counts.test)
        };
        self.by_label.iter().try_for_each(line)
    }
}
