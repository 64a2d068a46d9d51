//! Judges one sequence or a stream.

use std::io::Write;

use serde_json::json;

use super::Phonotactics;
use crate::base::error::Result;
use crate::base::options::Options;
use crate::base::settings::{INPUT, JSON};
use crate::base::threads;
use crate::format::files::{Source, utf8};
use crate::format::json;
use crate::format::records::Record;
use crate::format::sentences::{Input, Limits};
use crate::format::stream::{Answer, Notice, Stream};
use crate::label::machine::END;
use crate::numeric::float_mode::flushing;
use crate::numeric::simd::Cpu;
use crate::syntax::spelling::canonical;

const BATCH: usize = 1024;

/// The answer for one sequence.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Verdict {
    /// Whether it is a possible word.
    pub accepted: bool,
    /// Higher for likelier words, and minus infinity with a symbol that no training word had.
    pub score: f64,
}

impl Phonotactics {
    /// Judges one sequence: symbols with spaces between, or the form that the `input` option names.
    pub fn judge(&self, text: &str, options: &Options) -> Result<Verdict> {
        let sequence = Input::named(options.text(&INPUT)).read(text)?;
        Limits::new(options).check(&sequence)?;
        let symbols = sequence.tokens().iter().map(|token| self.symbols.get(&canonical(&token.text)));
        let word = symbols.chain([Some(END)]).collect::<Option<Vec<_>>>().filter(|word| word.len() > 1);
        let score = word.map_or(f32::NEG_INFINITY, |word| {
            flushing(|| self.model.score(Cpu::new(options), &self.symbols, &self.chance, &word))
        });
        Ok(Verdict { accepted: score >= self.threshold, score: score.into() })
    }

    /// Writes a line for each line of `source`: true or false, and the score.
    pub fn judge_stream(
        &self,
        source: Source,
        out: &mut dyn Write,
        options: &Options,
        notify: impl FnMut(Notice),
    ) -> Result<()> {
        let as_json = options.get(&JSON);
        let answer = |record: &Record| -> Answer {
            let judged =
                utf8(&record.bytes).and_then(|text| self.judge(text, options)).map_err(|error| record.blame(error));
            let Verdict { accepted, score } =
                judged.clone().unwrap_or(Verdict { accepted: false, score: f64::NEG_INFINITY });
            let line = match as_json {
                true => json::line(&json!({ "accepted": accepted, "score": score })),
                false if record.bytes.trim_ascii().is_empty() => "\n".into(),
                false => format!("{accepted}\t{score:.3}\n"),
            };
            (line.into(), judged.err().map(Notice::Refused))
        };
        let stream = Stream { source, input: Input::named(options.text(&INPUT)), batch: BATCH };
        stream.answer(options, out, notify, |batch, options| {
            threads::report(options, 0.0).map(|()| batch.iter().map(answer).collect())
        })
    }
}
