//! Answers a stream of sentences in constant memory. A batch is whatever has arrived, so a file is worked on by
//! all threads while a single sentence from a pipe is answered at once.

use std::io::Write;

use super::files::Source;
use super::records::{Record, Records};
use super::sentences::Input;
use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::base::threads::covering;

/// Something about one sentence of a stream that its user should hear.
#[derive(Clone, Debug)]
pub enum Notice {
    /// It could not be read, or passed a limit, so its output has no tree.
    Refused(Error),
    /// It has no tree in a written grammar, or one that is not from the ordinary search. The error holds the place
    /// and the reason.
    Marked(Error),
}

/// What to write for a sentence, and what to say about it.
pub type Answer = (Vec<u8>, Option<Notice>);

pub struct Stream<'a> {
    pub source: Source<'a>,
    pub input: Input,
    /// The most sentences that wait in memory.
    pub batch: usize,
}

impl Stream<'_> {
    /// Writes the answers in order. `answer` gets options whose progress covers its batch.
    pub fn answer(
        &self,
        options: &Options,
        out: &mut dyn Write,
        mut notify: impl FnMut(Notice),
        mut answer: impl FnMut(&[Record], &Options) -> Result<Vec<Answer>>,
    ) -> Result<()> {
        let source = self.source;
        let mut records =
            Records::new(source.open_text(options).map_err(|error| source.blame(error))?, self.input, options);
        let size = source.size().map_or(f64::INFINITY, |size| size.max(1) as f64);
        loop {
            let before = records.bytes as f64 / size;
            let batch = records.batch(self.batch).map_err(|error| source.blame(error))?;
            if batch.is_empty() {
                return Ok(());
            }
            let mut text = Vec::new();
            for (bytes, notice) in answer(&batch, &covering(options, before, records.bytes as f64 / size))? {
                text.extend(bytes);
                match notice {
                    Some(Notice::Refused(error)) => notify(Notice::Refused(source.blame(error))),
                    Some(Notice::Marked(error)) => notify(Notice::Marked(source.blame(error))),
                    None => {}
                }
            }
            out.write_all(&text)?;
            out.flush()?;
        }
    }
}
