//! The lines of a text, and a watch on them as it is read.

use std::io::{self, Read};

use super::files::line_at;
use crate::base::error::Error;
use crate::base::options::Options;
use crate::base::settings::MAX_LINE_BYTES;

/// The lines of a text, each with its line feed. Unlike `str::lines`, it searches with SIMD.
pub fn split(mut text: &str) -> impl Iterator<Item = &str> + Clone {
    std::iter::from_fn(move || {
        let line;
        (line, text) = text.split_at(memchr::memchr(b'\n', text.as_bytes()).map_or(text.len(), |end| end + 1));
        Some(line).filter(|line| !line.is_empty())
    })
}

/// No limit is less than this, so only a line that spans two reads can pass one.
const MOST_READ: usize = 1 << 20;

/// Fails at a line that passes the limit, before anything has had to hold it. In a text whose lines end in a carriage
/// return alone, it turns those into line feeds.
pub struct Lines<R> {
    reader: R,
    limit: usize,
    /// The number of the unfinished line, and its length so far.
    line: usize,
    length: usize,
    /// Whether carriage returns end its lines, once the first read has shown that.
    by_returns: Option<bool>,
}

impl<R> Lines<R> {
    pub fn new(reader: R, options: &Options) -> Self {
        Self { reader, limit: options.get(&MAX_LINE_BYTES), line: 1, length: 0, by_returns: None }
    }

    /// For bytes of any encoding, which it leaves as they are.
    pub fn undecoded(reader: R, options: &Options) -> Self {
        Self { by_returns: Some(false), ..Self::new(reader, options) }
    }
}

impl<R: Read> Read for Lines<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let most = buffer.len().min(MOST_READ);
        let count = self.reader.read(&mut buffer[..most])?;
        let (bytes, is_end) = (&mut buffer[..count], |&byte: &u8| byte == b'\n');
        if *self.by_returns.get_or_insert_with(|| !bytes.contains(&b'\n') && bytes.trim_ascii_end().contains(&b'\r')) {
            bytes.iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
        }
        if self.length + bytes.iter().position(is_end).unwrap_or(count) > self.limit {
            let cause = format!("a line has more than {} bytes (the limit `max-line-bytes`)", self.limit);
            return Err(io::Error::other(Error::limit(cause).at_line(self.line)));
        }
        self.length = bytes.iter().rposition(is_end).map_or(self.length + count, |end| count - end - 1);
        self.line += line_at(bytes, count) - 1;
        Ok(count)
    }
}
