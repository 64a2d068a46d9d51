//! Cuts a stream into the bytes of one sentence after another, without waiting for more than it must.

use std::io::{BufRead, BufReader};

use super::files::{Reader, line_at};
use super::sentences::Input;
use super::split::split_sentences;
use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::base::settings::MAX_LINE_BYTES;

/// Large, because a batch is the lines that a single read brings.
const BUFFER: usize = 1 << 20;

/// The bytes of one sentence, and where they start.
#[derive(Default)]
pub struct Record {
    pub bytes: Vec<u8>,
    pub line: usize,
    /// What to add to the offsets of its tokens: nothing, where those count within a line.
    pub offset: usize,
}

impl Record {
    /// Makes an error's line count from the start of the stream.
    pub fn blame(&self, error: Error) -> Error {
        Error { line: Some(self.line + error.line.unwrap_or(1) - 1), ..error }
    }
}

pub struct Records<'a> {
    reader: BufReader<Reader<'a>>,
    input: Input,
    unfinished: Record,
    lines: usize,
    /// The most bytes in a record.
    limit: usize,
    /// How much has been read.
    pub bytes: usize,
}

impl<'a> Records<'a> {
    pub fn new(reader: Reader<'a>, input: Input, options: &Options) -> Self {
        let reader = BufReader::with_capacity(BUFFER, reader);
        Self { reader, input, unfinished: Record::default(), lines: 0, limit: options.get(&MAX_LINE_BYTES), bytes: 0 }
    }

    /// Waits for one record, then adds those that need no waiting, up to about `most`. Empty at the end.
    pub fn batch(&mut self, most: usize) -> Result<Vec<Record>> {
        let mut batch = Vec::new();
        while batch.is_empty() || batch.len() < most && self.reader.buffer().contains(&b'\n') {
            self.lines += 1;
            let earlier = self.unfinished.bytes.len();
            if earlier == 0 {
                self.unfinished.line = self.lines;
            }
            let length = self
                .reader
                .read_until(b'\n', &mut self.unfinished.bytes)
                .map_err(|error| Error::from(error).at_line(self.lines))?;
            self.bytes += length;
            if earlier > self.limit {
                let cause =
                    format!("more than {} bytes come without a blank line (the limit `max-line-bytes`)", self.limit);
                return Err(Error::limit(cause).at_line(self.unfinished.line));
            }
            let blank = self.unfinished.bytes[earlier..].trim_ascii().is_empty();
            match self.input {
                Input::Conllu | Input::Paragraphs if !blank => {}
                Input::Conllu => batch.extend(Some(std::mem::take(&mut self.unfinished)).filter(|_| earlier > 0)),
                Input::Paragraphs => push_sentences(std::mem::take(&mut self.unfinished), self.bytes, &mut batch),
                _ => batch.extend(Some(std::mem::take(&mut self.unfinished)).filter(|_| length > 0)),
            }
            if length == 0 {
                break;
            }
        }
        Ok(batch)
    }
}

/// Adds the sentences of a paragraph that ends at byte `end` of the stream.
fn push_sentences(paragraph: Record, end: usize, batch: &mut Vec<Record>) {
    // Each invalid byte stands as one letter here, so that only the sentence that holds it is refused.
    let pieces = paragraph.bytes.utf8_chunks().flat_map(|chunk| [chunk.valid(), &"xxx"[..chunk.invalid().len()]]);
    let (start, mut line, mut counted) = (end - paragraph.bytes.len(), paragraph.line, 0);
    for range in split_sentences(&pieces.collect::<String>()) {
        line += line_at(&paragraph.bytes[counted..], range.start - counted) - 1;
        counted = range.start;
        batch.push(Record { line, offset: start + range.start, bytes: paragraph.bytes[range].to_vec() });
    }
}
