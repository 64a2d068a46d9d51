//! Penn-style bracketed trees. docs/formats.md lists the variations that are read.

use std::borrow::Cow;
use std::fmt;

use super::files::line_at;
use crate::base::error::{Error, Result, excerpt};
use crate::base::options::Options;
use crate::base::settings::{MAX_DEPTH, MAX_TOKEN_BYTES};
use crate::syntax::spelling::{escape, is_space};
use crate::syntax::tree::{Event, Tree, TreeBuilder, is_wrapper};

/// One line of brackets; `(())` for a failed parse.
impl fmt::Display for Tree {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.is_empty() {
            return out.write_str("(())");
        }
        let mut line = String::with_capacity(24 * self.len());
        for event in self.events() {
            let space = if line.is_empty() { "" } else { " " };
            match event {
                Event::Open(node) => line.extend([space, "(", &escape(node.label())]),
                Event::Leaf("", word) => line.extend([space, &escape(word)]),
                Event::Leaf(tag, word) => line.extend([space, "(", &escape(tag), " ", &escape(word), ")"]),
                Event::Close => line.push(')'),
            }
        }
        out.write_str(&line)
    }
}

/// Reads every tree as it stands, and keeps what `keep` makes of it and of the line where it opens.
pub fn read<T>(text: &str, options: &Options, mut keep: impl FnMut(Tree, usize) -> T) -> Result<Vec<T>> {
    let mut attempt = |backslash_escapes| {
        let mut reader = Reader {
            text,
            at: 0,
            backslash_escapes,
            max_depth: options.get(&MAX_DEPTH),
            max_token: options.get(&MAX_TOKEN_BYTES),
            builder: TreeBuilder::default(),
        };
        let (mut kept, mut line, mut counted) = (Vec::new(), 1, 0);
        while reader.find_tree()? {
            line += line_at(&text.as_bytes()[counted..], reader.at - counted) - 1;
            counted = reader.at;
            kept.push(keep(reader.tree()?, line));
        }
        Ok(kept)
    };
    // `\)` is a backslash and a bracket in some files and an escape in others. At most one reading balances.
    match attempt(false) {
        Err(plain) if text.contains("\\)") => {
            attempt(true).map_err(|escaped: Error| if escaped.line > plain.line { escaped } else { plain })
        }
        result => result,
    }
}

struct Reader<'a> {
    text: &'a str,
    at: usize,
    backslash_escapes: bool,
    max_depth: usize,
    max_token: usize,
    builder: TreeBuilder,
}

impl<'a> Reader<'a> {
    /// Moves past blanks and comments to the next tree, if there is one.
    fn find_tree(&mut self) -> Result<bool> {
        loop {
            self.skip_space();
            let rest = &self.text[self.at..];
            match self.peek(0) {
                None => return Ok(false),
                Some(b'(') => return Ok(true),
                Some(b')') => return Err(self.fault("closing bracket with nothing to close")),
                _ if rest.starts_with('#') || rest.starts_with("*x*") => {
                    self.at += rest.find(['\n', '\r']).unwrap_or(rest.len())
                }
                // Joining files leaves their byte order marks between the trees.
                _ if rest.starts_with('\u{feff}') => self.at += '\u{feff}'.len_utf8(),
                _ => {
                    let found = excerpt(rest.lines().next().unwrap_or_default());
                    return Err(self.fault(format!("expected a bracketed tree, found `{found}`")));
                }
            }
        }
    }

    fn tree(&mut self) -> Result<Tree> {
        let start = self.at;
        loop {
            match self.peek(0) {
                Some(b'(') if self.at == start || !self.at_new_tree() => self.bracket()?,
                Some(b')') => {
                    self.at += 1;
                    self.builder.close();
                }
                None | Some(b'(') => {
                    self.at = start;
                    return Err(self.fault("this tree is never closed"));
                }
                Some(_) => {
                    let word = excerpt(self.label());
                    return Err(
                        self.fault(format!("the word `{word}` has no tag of its own; write each word as (TAG word)"))
                    );
                }
            }
            if self.builder.depth() == 0 {
                return Ok(self.builder.finish());
            }
            self.skip_space();
        }
    }

    /// Whether a line starts here with a wrapper, which no tree has inside it.
    fn at_new_tree(&mut self) -> bool {
        let here = self.at;
        if self.text.as_bytes()[here - 1] != b'\n'
            || self.builder.depth() == 1 && self.text[..here].trim_end().ends_with('(')
        {
            return false;
        }
        self.at += 1;
        let label = self.label();
        self.at = here;
        label != "S1" && is_wrapper(label)
    }

    /// Reads an opening bracket with its label and, if it is a tag, its word and closing bracket.
    fn bracket(&mut self) -> Result<()> {
        self.at += 1;
        self.skip_space();
        let label = self.label();
        let spaced = self.skip_space();
        if self.builder.depth() > self.max_depth {
            return Err(
                self.place(Error::limit(format!("the tree is deeper than {} (the limit `max-depth`)", self.max_depth)))
            );
        }
        let word = match (self.peek(0), self.peek(1)) {
            (Some(b'(' | b')'), Some(b')')) if spaced && !is_wrapper(label) => {
                self.at += 1;
                Cow::from(&self.text[self.at - 1..self.at])
            }
            (Some(b')'), _) if !is_wrapper(label) => {
                return Err(self.fault(format!("`({})` needs a tag and a word", excerpt(label))));
            }
            (Some(b'(' | b')') | None, _) => {
                self.check_length(label)?;
                self.builder.open(label);
                return Ok(());
            }
            _ => self.word(),
        };
        self.check_length(label)?;
        self.check_length(&word)?;
        let word_end = self.at;
        self.skip_space();
        match self.peek(0) {
            Some(b')') => {
                self.at += 1;
                self.builder.leaf(label, &word);
            }
            None => self.builder.open(label),
            Some(_) => {
                self.at = word_end;
                let (label, word) = (excerpt(label), excerpt(&word));
                return Err(self.fault(format!("expected `)` after `({label} {word}`; write each word as (TAG word)")));
            }
        }
        Ok(())
    }

    fn label(&mut self) -> &'a str {
        let rest = &self.text[self.at..];
        let length =
            rest.bytes().position(|byte| matches!(byte, b'(' | b')') || is_space(byte.into())).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    /// A word may hold escaped brackets, and pairs of brackets as in `form(s)`.
    fn word(&mut self) -> Cow<'a, str> {
        let (start, mut open, mut escapes) = (self.at, 0, false);
        loop {
            let backslash = self.label().ends_with('\\');
            match self.peek(0) {
                Some(b'(') if backslash => escapes = true,
                Some(b')') if backslash && self.backslash_escapes => escapes = true,
                Some(b'(') => open += 1,
                Some(b')') if open > 0 => open -= 1,
                _ => break,
            }
            self.at += 1;
        }
        let word = &self.text[start..self.at];
        if escapes { word.replace("\\(", "(").replace("\\)", ")").into() } else { word.into() }
    }

    fn check_length(&self, token: &str) -> Result<()> {
        check_token(token, self.max_token).map_err(|error| self.place(error))
    }

    fn skip_space(&mut self) -> bool {
        let start = self.at;
        while self.peek(0).is_some_and(|byte| is_space(byte.into())) {
            self.at += 1;
        }
        self.at > start
    }

    fn peek(&self, ahead: usize) -> Option<u8> {
        self.text.as_bytes().get(self.at + ahead).copied()
    }

    fn fault(&self, cause: impl Into<String>) -> Error {
        self.place(Error::input(cause))
    }

    fn place(&self, error: Error) -> Error {
        error.at_line(line_at(self.text.as_bytes(), self.at))
    }
}

/// Refuses a token of more than `limit` bytes.
pub fn check_token(token: &str, limit: usize) -> Result<()> {
    if token.len() <= limit {
        return Ok(());
    }
    Err(Error::limit(format!("a token has {} bytes, more than {limit} (the limit `max-token-bytes`)", token.len())))
}
