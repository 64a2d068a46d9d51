//! Penn-style bracketed trees. docs/formats.md lists the variations that are read.

use std::borrow::Cow;
use std::fmt;

use super::files::line_at;
use crate::base::error::{Error, Result, excerpt};
use crate::base::options::Options;
use crate::base::settings::{MAX_DEPTH, MAX_TOKEN_BYTES};
use crate::syntax::outline::{Leaf, Outline, Phrase};
use crate::syntax::spelling::{escape, is_space};
use crate::syntax::tree::{Event, Tree, is_wrapper};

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

/// Whether a text has `\)`, which is a backslash and a bracket in some files and an escape in others.
pub fn may_escape(text: &str) -> bool {
    memchr::memmem::find(text.as_bytes(), b"\\)").is_some()
}

/// Reads one tree after another, as they stand.
#[derive(Clone)]
pub struct Reader<'a> {
    text: &'a str,
    at: usize,
    line: usize,
    backslash_escapes: bool,
    max_depth: usize,
    max_token: usize,
    /// The places in the outline of the phrases that are open.
    open: Vec<usize>,
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str, options: &Options) -> Self {
        let (max_depth, max_token) = (options.get(&MAX_DEPTH), options.get(&MAX_TOKEN_BYTES));
        let plain = Self { text, at: 0, line: 1, backslash_escapes: false, max_depth, max_token, open: Vec::new() };
        // At most one reading balances.
        let backslash_escapes = may_escape(text)
            && plain.clone().first_fault().is_some_and(|first| {
                Self { backslash_escapes: true, ..plain.clone() }
                    .first_fault()
                    .is_none_or(|other| other.line > first.line)
            });
        Self { backslash_escapes, ..plain }
    }

    /// Shows `visit` each tree in turn.
    pub fn for_each(mut self, mut visit: impl FnMut(&mut Outline<'a>)) -> Result<()> {
        let mut tree = Outline::default();
        while self.next_line()?.is_some() {
            tree.clear();
            self.add_tree(&mut tree)?;
            visit(&mut tree);
        }
        Ok(())
    }

    /// The line on which the next tree opens, if there is one.
    pub fn next_line(&mut self) -> Result<Option<usize>> {
        Ok(self.find_tree()?.then_some(self.line))
    }

    fn first_fault(self) -> Option<Error> {
        self.for_each(|_| ()).err()
    }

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

    /// Reads the tree that [`next_line`](Self::next_line) found, onto the end of `tree`.
    pub fn add_tree(&mut self, tree: &mut Outline<'a>) -> Result<()> {
        let start = self.at;
        loop {
            match self.peek(0) {
                Some(b'(') if self.at == start || !self.at_new_tree() => self.bracket(tree)?,
                Some(b')') => {
                    self.at += 1;
                    self.close(tree);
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
            if self.open.is_empty() {
                return Ok(());
            }
            self.skip_space();
        }
    }

    /// Whether a line starts here with a wrapper, which no tree has inside it.
    fn at_new_tree(&mut self) -> bool {
        let here = self.at;
        if self.text.as_bytes()[here - 1] != b'\n'
            || self.open.len() == 1 && self.text[..here].trim_end().ends_with('(')
        {
            return false;
        }
        self.at += 1;
        let label = self.label();
        self.at = here;
        label != "S1" && is_wrapper(label)
    }

    /// Reads an opening bracket with its label and, if it is a tag, its word and closing bracket.
    fn bracket(&mut self, tree: &mut Outline<'a>) -> Result<()> {
        self.at += 1;
        self.skip_space();
        let label = self.label();
        let spaced = self.skip_space();
        if self.open.len() > self.max_depth {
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
                self.open(label, tree);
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
                tree.leaves.push(Leaf { tag: label, word });
            }
            None => self.open(label, tree),
            Some(_) => {
                self.at = word_end;
                let (label, word) = (excerpt(label), excerpt(&word));
                return Err(self.fault(format!("expected `)` after `({label} {word}`; write each word as (TAG word)")));
            }
        }
        Ok(())
    }

    fn open(&mut self, label: &'a str, tree: &mut Outline<'a>) {
        let start = tree.leaves.len() as u32;
        self.open.push(tree.phrases.len());
        tree.phrases.push(Phrase { label, start, end: start });
    }

    /// A phrase over no words is left out.
    fn close(&mut self, tree: &mut Outline) {
        let Some(index) = self.open.pop() else { return };
        tree.phrases[index].end = tree.leaves.len() as u32;
        if tree.phrases[index].start == tree.phrases[index].end {
            tree.phrases.truncate(index);
        }
    }

    #[inline(always)]
    fn label(&mut self) -> &'a str {
        let start = self.at;
        self.at = token_end(self.text.as_bytes(), start);
        &self.text[start..self.at]
    }

    /// A word may hold escaped brackets, and pairs of brackets as in `form(s)`.
    #[inline(always)]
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

    #[inline(always)]
    fn check_length(&self, token: &str) -> Result<()> {
        check_token(token, self.max_token).map_err(|error| self.place(error))
    }

    #[inline(always)]
    fn skip_space(&mut self) -> bool {
        let start = self.at;
        while let Some(byte) = self.peek(0).filter(|&byte| is_space(byte.into())) {
            self.line += usize::from(byte == b'\n');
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

    #[cold]
    fn place(&self, error: Error) -> Error {
        error.at_line(line_at(self.text.as_bytes(), self.at))
    }
}

/// The first bracket or space from `at` on, or the end. It looks at eight bytes at once, since a branch on each would
/// be mispredicted at the end of most tokens.
#[inline(always)]
fn token_end(text: &[u8], mut at: usize) -> usize {
    const EACH: u64 = u64::from_le_bytes([1; 8]);
    loop {
        if let Some(&eight) = text[at..].first_chunk() {
            // No byte above `)` ends a token. The lowest mark is on the first byte that might.
            let eight = u64::from_le_bytes(eight);
            let marks = eight.wrapping_sub(EACH * u64::from(b')' + 1)) & !eight & (EACH << 7);
            at += marks.trailing_zeros() as usize / 8;
        }
        match text.get(at) {
            Some(&byte) if !(matches!(byte, b'(' | b')') || is_space(byte.into())) => at += 1,
            _ => return at,
        }
    }
}

/// Refuses a token of more than `limit` bytes.
#[inline(always)]
pub fn check_token(token: &str, limit: usize) -> Result<()> {
    if token.len() <= limit {
        return Ok(());
    }
    Err(Error::limit(format!("a token has {} bytes, more than {limit} (the limit `max-token-bytes`)", token.len())))
}
