//! Parses a stream of sentences, and writes their trees or figures.

use std::fmt::Write as _;
use std::io::Write;

use serde_json::json;

use super::parser::Parser;
use super::result::{Outcome, Parse};
use crate::base::error::{Error, Result};
use crate::base::settings::{COUNT, INPUT, JSON, KBEST, POSTERIORS, PROBABILITY, RECOGNISE};
use crate::format::conll::is_conll;
use crate::format::files::{Source, utf8};
use crate::format::json;
use crate::format::records::Record;
use crate::format::stream::{Answer, Notice, Stream};
use crate::syntax::sentence::Sentence;

/// The most trees that wait in memory to be written.
const BATCH_TREES: usize = 4096;

/// The block of a sentence that has no tree.
const NO_BLOCK: &str = "-inf\t(())\n\n";

#[derive(Clone, Copy, PartialEq)]
enum Output {
    Tree,
    /// The best trees, each after its score, and then a blank line.
    Block,
    Json,
    /// In place of trees: whether there are any, their number, their probability, or several of these.
    Figures([bool; 3]),
}

impl Parser {
    /// Writes an answer for each sentence of `source`, in order. A sentence that is refused does not
    /// stop the others.
    pub fn parse_stream(&mut self, source: Source, out: &mut dyn Write, notify: impl FnMut(Notice)) -> Result<()> {
        let kbest = self.options.chosen::<usize>(&KBEST);
        let figures = [RECOGNISE, COUNT, PROBABILITY].map(|setting| self.options.get(&setting));
        let output = match kbest {
            _ if self.options.get(&JSON) || self.options.get(&POSTERIORS) => Output::Json,
            Some(_) if figures.contains(&true) => {
                return Err(Error::usage("`kbest` with `recognise`, `count` or `probability` needs `json`"));
            }
            None if figures.contains(&true) => Output::Figures(figures),
            Some(_) => Output::Block,
            None => Output::Tree,
        };
        let stream = Stream { source, input: self.input, batch: (BATCH_TREES / kbest.unwrap_or(1)).max(16) };
        stream.answer(&self.options.clone(), out, notify, |batch, options| {
            let mut answers = self.map(batch, options, |parser, record| parser.answer_record(record, output))?;
            if let Some(notice) = self.mistaken_treebank(&batch[0])
                && !matches!(answers[0].1, Some(Notice::Refused(_)))
            {
                answers[0].1 = Some(notice);
            }
            Ok(answers)
        })
    }

    /// A first line that looks like a treebank's. It could be a sentence all the same, so it is still parsed.
    fn mistaken_treebank(&self, record: &Record) -> Option<Notice> {
        if record.line != 1 || self.options.text(&INPUT).is_some() {
            return None;
        }
        let starts = |starts: &[&str]| starts.iter().any(|start| record.bytes.starts_with(start.as_bytes()));
        let cause = if is_conll(&record.bytes) || starts(&["# sent_id", "# newdoc"]) {
            "this looks like CoNLL-U, but is read as a sentence a line; give `--input conllu`"
        } else if starts(&["(ROOT", "(TOP", "(S (", "( (S"]) {
            "this looks like a tree, but is read as a sentence; `convert --to tokens` gives a treebank's words"
        } else {
            return None;
        };
        Some(Notice::Marked(Error::input(cause).at_line(1)))
    }

    fn answer_record(&mut self, record: &Record, output: Output) -> Answer {
        let with_trees = !matches!(output, Output::Figures(_));
        let sentence = utf8(&record.bytes).and_then(|text| self.read(text));
        match sentence.and_then(|sentence| Ok((self.answer(&sentence, with_trees)?, sentence))) {
            Ok((parse, mut sentence)) => {
                sentence.shift_offsets(record.offset);
                let remark = remark(&parse).filter(|_| !sentence.tokens().is_empty());
                let notice = remark.map(|remark| Notice::Marked(Error::input(remark).at_line(record.line)));
                (written(&parse, &sentence, output).into(), notice)
            }
            Err(error) => {
                let error = record.blame(error);
                (refusal(&error, output).into(), Some(Notice::Refused(error)))
            }
        }
    }
}

/// What the user should know about a parse beside its trees.
fn remark(parse: &Parse) -> Option<&str> {
    match parse.outcome {
        Outcome::Parsed | Outcome::Partial => None,
        Outcome::Rejected => parse.reason.as_deref(),
        Outcome::Loosened => Some("this sentence is unusual for the model, so its tree is from a wider search"),
        Outcome::Fallback => Some("the grammar has no tree for this sentence; this one is the span classifier's"),
        Outcome::TimedOut => Some("`time-limit` was reached; this tree is the span classifier's"),
    }
}

/// What keeps the place of a sentence that is refused.
fn refusal(error: &Error, output: Output) -> String {
    match output {
        Output::Tree | Output::Figures(_) => "(())\n".to_owned(),
        Output::Block => NO_BLOCK.to_owned(),
        Output::Json => json::line(&json!({ "outcome": "refused", "error": error.cause, "tokens": [], "trees": [] })),
    }
}

fn written(parse: &Parse, sentence: &Sentence, output: Output) -> String {
    match output {
        Output::Json => json::line(&parse.to_json(sentence)),
        _ if sentence.tokens().is_empty() => "\n".to_owned(),
        Output::Tree => format!("{}\n", parse.tree()),
        Output::Figures(wanted) => {
            let figures = [
                Some((parse.outcome == Outcome::Parsed).to_string()),
                parse.count.as_ref().map(ToString::to_string),
                parse.log_probability.map(|log| format!("{log:.6}")),
            ];
            let shown: Vec<_> =
                figures.into_iter().zip(wanted).filter_map(|(figure, wanted)| figure.filter(|_| wanted)).collect();
            shown.join("\t") + "\n"
        }
        Output::Block if parse.outcome == Outcome::Rejected => NO_BLOCK.to_owned(),
        Output::Block => {
            let mut block = String::new();
            for candidate in &parse.candidates {
                // Writing to a string cannot fail.
                let _ = writeln!(block, "{:.6}\t{}", candidate.score, candidate.tree);
            }
            block + "\n"
        }
    }
}
