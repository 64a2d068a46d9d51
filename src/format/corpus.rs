//! Loads plain sentences.

use super::files::{Source, utf8};
use super::records::Records;
use super::sentences::{Input, Limits};
use super::treebank::word_classes;
use crate::base::error::{Error, Result, excerpt};
use crate::base::options::Options;
use crate::base::settings::{INPUT, SKIP_INVALID, TERMINALS};
use crate::syntax::corpus::Corpus;
use crate::syntax::sentence::Token;

impl Corpus {
    /// Reads sentences in the form that the `input` option names, and skips blank lines. Under the
    /// `terminals` option it keeps their tags in place of their words, and under `word-classes` their classes.
    pub fn load(source: Source, options: &Options) -> Result<Self> {
        read(source, options).map_err(|error| source.blame(error))
    }
}

fn read(source: Source, options: &Options) -> Result<Corpus> {
    let (input, over_tags) = (Input::named(options.text(&INPUT)), options.text(&TERMINALS) == Some("tags"));
    let (mut records, mut corpus) = (Records::new(source.open_text(options)?, input, options), Corpus::default());
    let (limits, classes) = (Limits::new(options), word_classes(options)?);
    corpus.file = source.name();
    loop {
        let batch = records.batch(1024)?;
        if batch.is_empty() {
            return Ok(corpus);
        }
        for record in batch {
            let mut add = || {
                let sentence = input.read(utf8(&record.bytes)?)?;
                limits.check(&sentence)?;
                let terminals = sentence.tokens().iter().map(|token| match &classes {
                    Some(classes) => Ok(classes.of(&token.text)),
                    None if over_tags => tag(token),
                    None => Ok(token.text.as_str()),
                });
                corpus.push(terminals.collect::<Result<Vec<_>>>()?, record.line);
                Ok(())
            };
            match add() {
                Err(_) if options.get(&SKIP_INVALID) => corpus.skipped += 1,
                added => added.map_err(|error| record.blame(error))?,
            }
        }
    }
}

fn tag(token: &Token) -> Result<&str> {
    let missing =
        || Error::input(format!("`{}` has no tag; `--terminals tags` needs `--input tagged`", excerpt(&token.text)));
    token.heaviest_tag().ok_or_else(missing)
}
