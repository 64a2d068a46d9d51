//! What parsing a sentence gives.

use std::ops::Range;

use serde_json::{Value, json};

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
}

impl Outcome {
    /// Its name in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Parsed => "parsed",
            Self::Loosened => "loosened",
            Self::Fallback => "fallback",
            Self::TimedOut => "timed-out",
        }
    }
}

/// One tree for a sentence.
#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    /// The tree, with the words exactly as given.
    pub tree: Tree,
    /// The decoder's score: the sum of the log posteriors of its rules. Zero for the classifier's tree.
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

/// The answer for one sentence.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Parse {
    /// At least one tree, best first. A sentence with no words has a tree with none.
    pub candidates: Vec<Candidate>,
    /// How they were found.
    pub outcome: Outcome,
    /// Under the `posteriors` option, every phrase with a posterior of 0.0001 or more, by start and then widest first.
    pub posteriors: Vec<SpanPosterior>,
}

impl Parse {
    /// The best tree.
    pub fn tree(&self) -> &Tree {
        &self.candidates[0].tree
    }

    /// The object that `parse --json` writes for `sentence`.
    pub fn to_json(&self, sentence: &Sentence) -> Value {
        let tokens = sentence.tokens().iter().zip(self.tree().tagged()).map(|(token, (tag, _))| match &token.offsets {
            Some(offsets) => json!({ "text": token.text, "tag": tag, "start": offsets.start, "end": offsets.end }),
            None => json!({ "text": token.text, "tag": tag }),
        });
        let tree = |Candidate { tree, score, log_probability }: &Candidate| json!({ "tree": tree.to_string(), "score": score, "log_probability": log_probability });
        let trees: Value = self.candidates.iter().filter(|candidate| !candidate.tree.is_empty()).map(tree).collect();
        let mut object = json!({ "outcome": self.outcome.name(), "tokens": tokens.collect::<Value>(), "trees": trees });
        if !self.posteriors.is_empty() {
            let span = |SpanPosterior { span, label, probability }: &SpanPosterior| json!({ "start": span.start, "end": span.end, "label": label, "probability": probability });
            object["posteriors"] = self.posteriors.iter().map(span).collect();
        }
        object
    }
}
