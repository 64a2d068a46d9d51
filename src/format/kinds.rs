//! What kind of text a file holds, judged from its start.

use std::io::BufRead;

use super::columns::is_columns;
use super::conll::is_conll;
use super::files::Source;
use super::treebank::first_file;
use crate::base::error::Error;
use crate::base::options::Options;

fn first_line(bytes: &[u8]) -> &[u8] {
    let mut lines = bytes.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
    lines.find(|line| !line.is_empty() && !line.starts_with(b"#")).unwrap_or_default()
}

/// Whether the first line with anything but a comment looks like part of a grammar.
pub fn is_grammar(bytes: &[u8]) -> bool {
    let line = first_line(bytes);
    line.starts_with(b"%start") || !line.starts_with(b"(") && line.windows(2).any(|pair| pair == b"->")
}

/// A value of the `kind` option, if any fits.
pub fn kind_of(bytes: &[u8]) -> Option<&'static str> {
    match bytes {
        _ if is_conll(bytes) => Some("dependencies"),
        _ if is_grammar(bytes) => Some("grammar"),
        _ if is_columns(bytes) => Some("chunks"),
        _ => first_line(bytes).starts_with(b"(").then_some("trees"),
    }
}

/// The kind of a file, or of a folder's first. `None` for a pipe too, which can be read only once.
pub fn peek(source: Source, options: &Options) -> Option<&'static str> {
    let inside = first_file(source);
    let file = inside.as_deref().map_or(source, Source::Path);
    file.size()?;
    kind_of(file.open_text(options).ok()?.fill_buf().ok()?)
}

/// Says what a text is, where reading it as something else has failed.
pub fn mistaken(error: Error, bytes: &[u8], expected: &str) -> Error {
    let name = |kind| match kind {
        "dependencies" => "CoNLL-U",
        "grammar" => "a grammar",
        "chunks" => "columns with chunk tags",
        _ => "bracketed trees",
    };
    match kind_of(bytes).filter(|&kind| kind != expected) {
        Some(kind) if expected == "grammar" => {
            Error { cause: format!("this is not a treewright model, nor a grammar; it holds {}", name(kind)), ..error }
        }
        Some(kind) => Error { cause: format!("this file holds {}, not {}", name(kind), name(expected)), ..error },
        None => error,
    }
}
