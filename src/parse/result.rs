//! What parsing a sentence gives.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use serde_json::{Value, json};

use crate::cfg::count::TreeCount;
use crate::syntax::sentence::Sentence;
use crate::syntax::tree::Tree;

/// How a sentence came by its trees.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Outcome {
    /// The ordinary search found them.
    #[default]
    Parsed,
    /// It took a wider search, or setting aside a given tag that the grammar does not know.
    Loosened,
    /// The grammar had no tree, so this one is the span classifier's.
    Fallback,
    /// Time ran out, so this one is the span classifier's.
    TimedOut,
    /// The sentence is outside the language of a written grammar, so the tree is empty.
    Rejected,
    /// The same, but under the `partial` option, so the tree holds the phrases that were found.
    Partial,
}

impl Outcome {
    /// Its name in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Parsed => "parsed",
            Self::Loosened => "loosened",
            Self::Fallback => "fallback",
            Self::TimedOut => "timed-out",
            Self::Rejected => "rejected",
            Self::Partial => "partial",
        }
    }
}

/// One tree for a sentence.
#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    /// The tree, with the words exactly as given.
    pub tree: Tree,
    /// The decoder's score: the sum of the log posteriors of its rules or, with a written grammar, its log
    /// probability. Zero for a tree that the decoder did not make.
    pub score: f64,
    /// The natural log of P(tree, words) under the grammar, where it defines one. It is computed when
    /// the `kbest` option is set or the output is JSON.
    pub log_probability: Option<f64>,
}

/// The probability that the tree has a phrase.
#[derive(Clone, Debug, PartialEq)]
pub struct SpanPosterior {
    /// The positions of its words.
    pub span: Range<usize>,
    /// Its label.
    pub label: String,
    /// Its share of the weight of all the trees that survived pruning.
    pub probability: f64,
}

const LEAST_REPORTED_POSTERIOR: f64 = 1e-4;

/// Adds up the posteriors of phrases.
#[derive(Default)]
pub struct SpanSums(BTreeMap<(usize, Reverse<usize>, u32), f64>);

impl SpanSums {
    pub fn add(&mut self, span: Range<usize>, label: u32, posterior: f64) {
        *self.0.entry((span.start, Reverse(span.end), label)).or_default() += posterior;
    }

    pub fn list<'a>(self, name: impl Fn(u32) -> &'a str) -> Vec<SpanPosterior> {
        let posterior = |((start, Reverse(end), label), sum): (_, f64)| SpanPosterior {
            span: start..end,
            label: name(label).to_owned(),
            probability: sum.min(1.0),
        };
        self.0.into_iter().filter(|(_, sum)| *sum >= LEAST_REPORTED_POSTERIOR).map(posterior).collect()
    }
}

/// The answer for one sentence.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Parse {
    /// At least one tree, best first. A sentence with no words has a tree with none.
    pub candidates: Vec<Candidate>,
    /// How they were found.
    pub outcome: Outcome,
    /// Under the `posteriors` option, every phrase with a posterior of 0.0001 or more, by start and then widest first.
    pub posteriors: Vec<SpanPosterior>,
    /// Why a written grammar has no tree for the sentence.
    pub reason: Option<String>,
    /// The number of trees, under the `count` option.
    pub count: Option<TreeCount>,
    /// The natural log of the sentence's probability, under the `probability` option.
    pub log_probability: Option<f64>,
}

impl Parse {
    pub(super) fn unscored(tree: Tree, outcome: Outcome) -> Self {
        Self { candidates: vec![Candidate { tree, score: 0.0, log_probability: None }], outcome, ..Self::default() }
    }

    /// The best tree.
    pub fn tree(&self) -> &Tree {
        &self.candidates[0].tree
    }

    pub(crate) fn into_tree(mut self) -> Tree {
        self.candidates.swap_remove(0).tree
    }

    /// The object that `parse --json` writes for `sentence`.
    pub fn to_json(&self, sentence: &Sentence) -> Value {
        let tags =
            self.tree().tagged().map(|(tag, _)| Some(tag).filter(|tag| !tag.is_empty())).chain(std::iter::repeat(None));
        let tokens = sentence.tokens().iter().zip(tags).map(|(token, tag)| match &token.offsets {
            Some(offsets) => json!({ "text": token.text, "tag": tag, "start": offsets.start, "end": offsets.end }),
            None => json!({ "text": token.text, "tag": tag }),
        });
        let tree = |Candidate { tree, score, log_probability }: &Candidate| {
            let tree = tree.to_string();
            json!({ "tree": tree, "score": score, "log_probability": log_probability })
        };
        let trees: Value = self.candidates.iter().filter(|candidate| !candidate.tree.is_empty()).map(tree).collect();
        let mut object = json!({ "outcome": self.outcome.name(), "tokens": tokens.collect::<Value>(), "trees": trees });
        if !self.posteriors.is_empty() {
            let span = |SpanPosterior { span, label, probability }: &SpanPosterior| {
                let Range { start, end } = span;
                json!({ "start": start, "end": end, "label": label, "probability": probability })
            };
            object["posteriors"] = self.posteriors.iter().map(span).collect();
        }
        if let Some(reason) = &self.reason {
            object["reason"] = json!(reason);
        }
        // A count is a string, since JSON readers round large numbers.
        if let Some(count) = &self.count {
            object["count"] = json!(count.to_string());
        }
        if let Some(log_probability) = self.log_probability {
            object["log_probability"] = json!(log_probability);
        }
        object
    }
}
