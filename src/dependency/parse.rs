//! Parses one sentence, a treebank or a stream.

use std::io::Write;

use serde_json::json;

use super::model::{DependencyParse, DependencyParser, Worker};
use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::base::settings::{INPUT, JSON, POSTERIORS};
use crate::base::threads;
use crate::format::files::{Source, utf8};
use crate::format::json;
use crate::format::records::Record;
use crate::format::sentences::{Input, Limits};
use crate::format::stream::{Answer, Notice, Stream};
use crate::numeric::float_mode::pool_thread;
use crate::syntax::dependencies::{Column, Dependencies};
use crate::syntax::treebank::Treebank;

const BATCH: usize = 2048;

fn input(options: &Options) -> Input {
    Input::named(options.text(&INPUT).or(Some("conllu")))
}

fn read(text: &str, options: &Options) -> Result<Dependencies> {
    let sentence = match input(options) {
        Input::Conllu => Dependencies::read(text, false).map_err(|mut error| {
            if error.cause.contains("CoNLL-U") {
                error.cause += "; for other input, use `--input tokens` or `--input text`";
            }
            error
        })?,
        other => Dependencies::of(&other.read(text)?),
    };
    Limits::new(options).check_words(sentence.column(Column::Form)).map(|()| sentence)
}

/// What is written in place of a sentence that was refused.
fn refusal(record: &Record, error: &Error, input: Input, as_json: bool) -> Vec<u8> {
    match input {
        _ if as_json => json::line(&json!({ "error": error.cause, "words": [] })).into(),
        Input::Conllu => [record.bytes.trim_ascii_end(), b"\n\n"].concat(),
        _ => {
            let text = String::from_utf8_lossy(record.bytes.trim_ascii()).replace(['\r', '\n'], " ");
            format!("# text = {text}\n\n").into()
        }
    }
}

impl DependencyParser {
    /// Parses one sentence in the form that the `input` option names, by default CoNLL-U.
    pub fn parse(&self, text: &str, options: &Options) -> Result<DependencyParse> {
        Ok(Worker::new(self, options).parse(&read(text, options)?))
    }

    /// A copy of a treebank of dependencies with every sentence parsed, on the threads that the options give.
    pub fn parse_treebank(&self, treebank: &Treebank, options: &Options) -> Result<Treebank> {
        treebank.weighted(options)?;
        let sentences = treebank.entries.iter().map(|entry| entry.to_dependencies()).collect::<Result<Vec<_>>>()?;
        Ok(self.map(&sentences, options, |worker, sentence| worker.parse(sentence).tree)?.into_iter().collect())
    }

    /// Writes CoNLL-U, or JSON, for each sentence of `source`. One that is refused is written as it came, and does
    /// not stop the others.
    pub fn parse_stream(
        &self,
        source: Source,
        out: &mut dyn Write,
        options: &Options,
        notify: impl FnMut(Notice),
    ) -> Result<()> {
        let stream = Stream { source, input: input(options), batch: BATCH };
        let as_json = options.get(&JSON) || options.get(&POSTERIORS);
        let answer = |worker: &mut Worker, record: &Record| -> Answer {
            match utf8(&record.bytes).and_then(|text| read(text, options)).map(|sentence| worker.parse(&sentence)) {
                Ok(parse) if as_json => (json::line(&parse.to_json()).into(), None),
                Ok(parse) => (parse.tree.to_string().into(), None),
                Err(error) => {
                    let text = refusal(record, &error, stream.input, as_json);
                    (text, Some(Notice::Refused(record.blame(error))))
                }
            }
        };
        stream.answer(options, out, notify, |batch, options| self.map(batch, options, answer))
    }

    fn map<I: Sync, O: Send>(
        &self,
        items: &[I],
        options: &Options,
        work: impl Fn(&mut Worker, &I) -> O + Sync,
    ) -> Result<Vec<O>> {
        threads::map(items, options, pool_thread, || Worker::new(self, options), work)
    }
}
