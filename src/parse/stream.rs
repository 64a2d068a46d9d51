//! Parses a stream of text in constant memory. A batch is whatever has arrived, so a file is parsed on
//! all threads while a single line from a pipe is answered at once.

use std::fmt::Write as _;
use std::io::Write;
use std::sync::Arc;

use serde_json::json;

use super::parser::Parser;
use super::result::{Outcome, Parse};
use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::base::settings::{COUNT, JSON, KBEST, POSTERIORS, PROBABILITY, RECOGNISE};
use crate::format::files::{Source, utf8};
use crate::format::records::{Record, Records};
use crate::syntax::sentence::Sentence;

/// The most trees that wait in memory to be written.
const BATCH_TREES: usize = 4096;

const NO_BLOCK: &str = "-inf\t(())\n\n";

/// Something about one sentence of a stream that its user should hear.
#[derive(Clone, Debug)]
pub enum Notice {
    /// It could not be read, or passed a limit. Its output is `(())`.
    Refused(Error),
    /// It has no tree in a written grammar, or one that is not from the ordinary search. The error holds the place and the reason.
    Marked(Error),
}

#[derive(Clone, Copy, PartialEq)]
enum Output {
    Tree,
    Block,
    Json,
    /// In place of trees: whether there are any, their number, their probability, or several of these.
    Figures([bool; 3]),
}

impl Parser {
    /// Writes an answer for each sentence of `source`, in order. A sentence that is refused does not
    /// stop the others.
    pub fn parse_stream(&mut self, source: Source, out: &mut dyn Write, mut notify: impl FnMut(Notice)) -> Result<()> {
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
        let reader = source.open_text(&self.options).map_err(|error| source.blame(error))?;
        let mut records = Records::new(reader, self.input);
        let size = source.size().map_or(f64::INFINITY, |size| size.max(1) as f64);
        loop {
            let before = records.bytes as f64 / size;
            let batch =
                records.batch((BATCH_TREES / kbest.unwrap_or(1)).max(16)).map_err(|error| source.blame(error))?;
            if batch.is_empty() {
                return Ok(());
            }
            let options = covering(&self.options, before, records.bytes as f64 / size);
            let mut text = String::new();
            for (answer, notice) in self.map(&batch, &options, |parser, record| parser.answer_record(record, output))? {
                text += &answer;
                match notice {
                    Some(Notice::Refused(error)) => notify(Notice::Refused(source.blame(error))),
                    Some(Notice::Marked(error)) => notify(Notice::Marked(source.blame(error))),
                    None => {}
                }
            }
            out.write_all(text.as_bytes())?;
            out.flush()?;
        }
    }

    fn answer_record(&mut self, record: &Record, output: Output) -> (String, Option<Notice>) {
        let parsed = utf8(&record.bytes)
            .and_then(|text| self.read(text))
            .and_then(|sentence| Ok((self.answer(&sentence, !matches!(output, Output::Figures(_)))?, sentence)));
        match parsed {
            Ok((parse, mut sentence)) => {
                sentence.shift_offsets(record.offset);
                let reason = match parse.outcome {
                    _ if sentence.tokens().is_empty() => None,
                    Outcome::Parsed | Outcome::Partial => None,
                    Outcome::Rejected => parse.reason.as_deref(),
                    Outcome::Loosened => Some("parsed only after loosening the search"),
                    Outcome::Fallback => {
                        Some("the grammar has no tree for this sentence; this one is the span classifier's")
                    }
                    Outcome::TimedOut => Some("`time-limit` was reached; this tree is the span classifier's"),
                };
                (
                    written(&parse, &sentence, output),
                    reason.map(|reason| Notice::Marked(Error::input(reason).at_line(record.line))),
                )
            }
            Err(error) => {
                let error = record.blame(error);
                let text = match output {
                    Output::Tree | Output::Figures(_) => "(())\n".to_owned(),
                    Output::Block => NO_BLOCK.to_owned(),
                    Output::Json => format!(
                        "{}\n",
                        json!({ "outcome": "refused", "error": error.cause, "tokens": [], "trees": [] })
                    ),
                };
                (text, Some(Notice::Refused(error)))
            }
        }
    }
}

fn written(parse: &Parse, sentence: &Sentence, output: Output) -> String {
    match output {
        Output::Json => format!("{}\n", parse.to_json(sentence)),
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

/// Options whose progress runs over one batch's part of the whole. A compressed file reaches the end early.
fn covering(options: &Options, from: f64, to: f64) -> Options {
    let mut options = options.clone();
    if let Some(whole) = options.progress.take() {
        options.progress = Some(Arc::new(move |done| whole((from + done * (to - from)).min(1.0))));
    }
    options
}
