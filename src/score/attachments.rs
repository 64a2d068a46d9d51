//! Attachment scores, as the CoNLL 2018 scorer gives them on the same words: every word counts, punctuation too,
//! and relations are compared without their subtypes.

use std::collections::BTreeMap;
use std::fmt;

use serde_json::{Value, json};

use super::counts::{Counts, percent};
use super::pairing::same_words;
use crate::base::error::{Error, Result};
use crate::format::draw::printable;
use crate::syntax::dependencies::{Column, Dependencies};

/// How well test dependencies match gold ones. It displays as the command line's tables.
#[derive(Clone, Debug, Default)]
pub struct Attachments {
    sentences: usize,
    /// Words, those of them with a gold head, and those with the right head.
    words: usize,
    headed: usize,
    attached: usize,
    exact: usize,
    right_tags: [usize; 2],
    by_label: BTreeMap<String, Counts>,
    /// Each sentence's words with gold heads, and those with the right head and relation.
    pub(super) by_sentence: Vec<Counts>,
}

impl Attachments {
    /// A word without a gold head does not count, and one without a test head is wrong.
    pub fn of(gold: &[&Dependencies], test: &[&Dependencies]) -> Result<Self> {
        let mut this = Self::default();
        for (number, (gold, test)) in (1..).zip(gold.iter().zip(test)) {
            let fault = |cause| Error::input(format!("sentence {number}: {cause}")).at_line(test.line);
            this.add(gold, test).map_err(fault)?;
        }
        if gold.len() != test.len() {
            return Err(Error::input(format!(
                "there are {} test sentences for {} gold sentences",
                test.len(),
                gold.len()
            )));
        }
        Ok(this)
    }

    /// The percentage of words with the right head.
    pub fn uas(&self) -> f64 {
        percent(self.attached, self.headed)
    }

    /// The percentage with the right head and relation.
    pub fn las(&self) -> f64 {
        percent(self.by_label.values().map(|counts| counts.matched).sum(), self.headed)
    }

    /// Every figure.
    pub fn to_json(&self) -> Value {
        let label = |counts: &Counts| json!({ "gold": counts.gold, "precision": counts.precision(), "recall": counts.recall(), "f1": counts.f1() });
        json!({
            "uas": self.uas(),
            "las": self.las(),
            "upos": percent(self.right_tags[0], self.words),
            "xpos": percent(self.right_tags[1], self.words),
            "exact_match": percent(self.exact, self.sentences),
            "sentences": self.sentences,
            "words": self.words,
            "by_label": self.by_label.iter().map(|(name, counts)| (name, label(counts))).collect::<Value>(),
        })
    }

    fn add(&mut self, gold: &Dependencies, test: &Dependencies) -> Result<(), String> {
        same_words(gold.column(Column::Form), test.column(Column::Form))?;
        let mut own = Counts::default();
        for word in 0..gold.len() {
            for (right, column) in self.right_tags.iter_mut().zip([Column::Upos, Column::Xpos]) {
                *right += usize::from(gold.get(word, column) == test.get(word, column));
            }
            if gold.heads()[word].is_some() {
                let [wanted, found] =
                    [gold, test].map(|side| side.get(word, Column::Deprel).split(':').next().unwrap_or_default());
                let attached = gold.heads()[word] == test.heads()[word];
                let matched = usize::from(attached && wanted == found);
                (self.headed, self.attached) = (self.headed + 1, self.attached + usize::from(attached));
                own.add(Counts { gold: 1, test: 1, matched });
                Counts { gold: 1, test: matched, matched }.add_under(wanted, &mut self.by_label);
                if matched == 0 {
                    Counts { test: 1, ..Counts::default() }.add_under(found, &mut self.by_label);
                }
            }
        }
        (self.sentences, self.words, self.exact) =
            (self.sentences + 1, self.words + gold.len(), self.exact + usize::from(own.matched == own.gold));
        self.by_sentence.push(own);
        Ok(())
    }
}

impl fmt::Display for Attachments {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "{:<16}{:>10}\n{:<16}{:>10}", "Sentences", self.sentences, "Words", self.words)?;
        let figures = self.to_json();
        for (name, key) in
            [("UAS", "uas"), ("LAS", "las"), ("UPOS", "upos"), ("XPOS", "xpos"), ("Exact match", "exact_match")]
        {
            writeln!(out, "{name:<16}{:>10.2}", figures[key].as_f64().unwrap_or(f64::NAN))?;
        }
        writeln!(out, "\n{:<16}{:>10}{:>11}{:>8}{:>8}", "Relation", "Gold", "Precision", "Recall", "F1")?;
        self.by_label.iter().try_for_each(|(name, counts)| {
            writeln!(
                out,
                "{:<16}{:>10}{:>11.2}{:>8.2}{:>8.2}",
                printable(name),
                counts.gold,
                counts.precision(),
                counts.recall(),
                counts.f1()
            )
        })
    }
}
