//! The one error type: a kind, a cause and, where known, the file and line.

use std::fmt::Display;
use std::io;

/// The result of a call that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, for callers that react to errors rather than show them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// An argument or option is missing, unknown or out of range.
    Usage,
    /// A file could not be read or written.
    Io(io::ErrorKind),
    /// Text is not in the form it should have.
    Input,
    /// A model file is damaged, of another kind, or too new.
    Model,
    /// Input passes a stated limit, or memory ran out.
    Limit,
    /// The progress callback asked to stop.
    Cancelled,
    /// This build lacks the feature.
    Unsupported,
    /// A fault in the library.
    Internal,
}

/// An error that displays as `FILE:LINE: cause`.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}{cause}", self.place())]
pub struct Error {
    /// The class of failure.
    pub kind: ErrorKind,
    /// What happened and, where it is not obvious, what to do.
    pub cause: String,
    /// The file at fault.
    pub file: Option<String>,
    /// The line at fault, counted from 1.
    pub line: Option<usize>,
}

impl Error {
    /// An error with no place.
    pub fn new(kind: ErrorKind, cause: impl Into<String>) -> Self {
        Self { kind, cause: cause.into(), file: None, line: None }
    }

    /// A bad argument or option.
    pub fn usage(cause: impl Into<String>) -> Self {
        Self::new(ErrorKind::Usage, cause)
    }

    /// Malformed text.
    pub fn input(cause: impl Into<String>) -> Self {
        Self::new(ErrorKind::Input, cause)
    }

    /// Input past a limit.
    pub fn limit(cause: impl Into<String>) -> Self {
        Self::new(ErrorKind::Limit, cause)
    }

    pub(crate) fn too_many_words(words: usize, most: usize) -> Self {
        Self::limit(format!("the sentence has {words} words, more than {most} (the limit `max-words`)"))
    }

    /// A model whose content is impossible.
    pub(crate) fn damaged(what: impl Display) -> Self {
        Self::new(ErrorKind::Model, format!("the model is damaged: {what}"))
    }

    /// Names the line, unless one is known already.
    #[must_use]
    pub fn at_line(mut self, line: usize) -> Self {
        self.line.get_or_insert(line);
        self
    }

    /// Names the file, unless one is known already.
    #[must_use]
    pub fn in_file(mut self, file: impl Display) -> Self {
        self.file.get_or_insert_with(|| file.to_string());
        self
    }

    fn place(&self) -> String {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => format!("{file}:{line}: "),
            (Some(file), None) => format!("{file}: "),
            (None, Some(line)) => format!("line {line}: "),
            (None, None) => String::new(),
        }
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        // A reader can carry one of ours.
        error.downcast().unwrap_or_else(|error| match error.kind() {
            io::ErrorKind::OutOfMemory => Self::limit("out of memory"),
            kind => Self::new(ErrorKind::Io(kind), error.to_string()),
        })
    }
}

impl From<std::collections::TryReserveError> for Error {
    fn from(_: std::collections::TryReserveError) -> Self {
        Self::limit("out of memory")
    }
}

/// The start of a user's text, short enough to quote in a message.
pub(crate) fn excerpt(text: &str) -> String {
    let mut short: String = text.chars().take(40).map(|c| if c.is_control() { '?' } else { c }).collect();
    if text.chars().nth(40).is_some() {
        short.push('…');
    }
    short
}
