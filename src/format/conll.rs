//! CoNLL-U and CoNLL-X files.

use super::brackets::check_token;
use super::lines;
use super::sentences::Input;
use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::base::settings::{INPUT, MAX_TOKEN_BYTES};
use crate::syntax::dependencies::{Column, Dependencies};

/// Whether the first line that is no comment starts with a word number and has the columns of CoNLL.
pub fn is_conll(bytes: &[u8]) -> bool {
    let mut lines = bytes.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
    lines.find(|line| !line.is_empty() && !line.starts_with(b"#")).is_some_and(|line| {
        let mut fields = line.split(u8::is_ascii_whitespace).filter(|field| !field.is_empty());
        fields.next().is_some_and(|id| [&b"1"[..], b"0.1"].contains(&id) || id.starts_with(b"1-"))
            && fields.count() >= 7
    })
}

/// Every sentence. Comments that stand alone join the sentence after them or, at the end, make one with no words.
pub fn read(text: &str, options: &Options) -> Result<Vec<Dependencies>> {
    let (mut sentences, limit) = (Vec::new(), options.get(&MAX_TOKEN_BYTES));
    // Where the block starts, and whether it has more than comments yet.
    let (mut start, mut first_line, mut has_words, mut at) = (0, 1, false, 0);
    for (number, line) in (1..).zip(lines::split(text).chain([""])) {
        at += line.len();
        if let Some(first) = line.trim_ascii_start().bytes().next() {
            has_words |= first != b'#';
            continue;
        }
        if has_words || line.is_empty() && !text[start..].trim_ascii().is_empty() {
            let placed = |error: Error| Error { line: Some(first_line + error.line.unwrap_or(1) - 1), ..error };
            let mut sentence = Dependencies::read(&text[start..at], true).map_err(placed)?;
            sentence.column(Column::Form).try_for_each(|form| check_token(form, limit)).map_err(placed)?;
            sentence.line = first_line;
            sentences.push(sentence);
        } else if !text[start..at].trim_ascii_start().is_empty() {
            continue;
        }
        (start, first_line, has_words) = (at, number + 1, false);
    }
    Ok(sentences)
}

/// A sentence without heads for each line, in the form that the `input` option names.
pub fn read_lines(text: &str, options: &Options) -> Result<Vec<Dependencies>> {
    let sentence = |(number, line)| {
        let read =
            Input::named(options.text(&INPUT)).read(line).map_err(|error| Error { line: Some(number), ..error })?;
        let mut sentence = Dependencies::of(&read);
        sentence.line = number;
        Ok(sentence)
    };
    (1..).zip(text.lines()).map(sentence).collect()
}
