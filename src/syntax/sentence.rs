//! What a parser is given: tokens and, if the caller knows more, tags and span constraints.

use std::ops::Range;

use crate::base::error::{Error, Result};

/// One word of a sentence to parse.
#[derive(Clone, Debug, PartialEq)]
pub struct Token {
    /// The word, exactly as given.
    pub text: String,
    /// Where it stood in the text it was cut from, in bytes.
    pub offsets: Option<Range<usize>>,
    /// The tags it may have, each with a positive weight. Empty leaves the choice to the parser.
    pub tags: Vec<(String, f32)>,
}

impl Token {
    /// The first of its given tags with the greatest weight.
    pub fn heaviest_tag(&self) -> Option<&str> {
        self.tags.iter().min_by(|a, b| b.1.total_cmp(&a.1)).map(|(tag, _)| tag.as_str())
    }
}

/// A phrase that the tree must, or must not, have.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Constraint {
    /// The positions of its words.
    pub span: Range<usize>,
    /// Its label; `None` stands for any.
    pub label: Option<String>,
    /// True if it is required, false if it is forbidden.
    pub required: bool,
}

/// A sentence to parse.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sentence {
    tokens: Vec<Token>,
    constraints: Vec<Constraint>,
}

impl Sentence {
    /// A sentence of these words.
    pub fn from_words<'a>(words: impl IntoIterator<Item = &'a str>) -> Result<Self> {
        let mut sentence = Self::default();
        for word in words {
            sentence.push(word, None)?;
        }
        Ok(sentence)
    }

    /// A sentence of these tags and words.
    pub fn from_tagged<'a>(tagged: impl IntoIterator<Item = (&'a str, &'a str)>) -> Result<Self> {
        let mut sentence = Self::default();
        for (position, (tag, word)) in tagged.into_iter().enumerate() {
            sentence.push(word, None)?;
            sentence.allow_tag(position, tag, 1.0)?;
        }
        Ok(sentence)
    }

    /// Adds a word at the end.
    pub fn push(&mut self, word: &str, offsets: Option<Range<usize>>) -> Result<()> {
        if word.is_empty() {
            return Err(Error::input("a word cannot be empty"));
        }
        self.tokens.push(Token { text: word.to_owned(), offsets, tags: Vec::new() });
        Ok(())
    }

    /// Lets the word at `position` have `tag`. A word with given tags takes no others.
    pub fn allow_tag(&mut self, position: usize, tag: &str, weight: f64) -> Result<()> {
        let words = self.tokens.len();
        let Some(token) = self.tokens.get_mut(position) else {
            return Err(Error::usage(format!("no word {position} in a sentence of {words} words")));
        };
        if tag.is_empty() || !(weight > 0.0 && weight.is_finite()) {
            return Err(Error::usage("a tag needs a name and a positive weight"));
        }
        token.tags.retain(|(known, _)| known != tag);
        token.tags.push((tag.to_owned(), (weight as f32).clamp(f32::MIN_POSITIVE, f32::MAX)));
        Ok(())
    }

    /// Adds a constraint, unless no tree could meet it together with the earlier ones.
    pub fn constrain(&mut self, new: Constraint) -> Result<()> {
        let Range { start, end } = new.span;
        if start >= end || end > self.tokens.len() {
            return Err(Error::usage(format!("no span {start}..{end} in a sentence of {} words", self.tokens.len())));
        }
        for old in &self.constraints {
            if old.required && new.required && crosses(&old.span, &new.span) {
                return Err(Error::usage(format!("the required spans {:?} and {:?} cross", old.span, new.span)));
            }
            let (required, forbidden) = if new.required { (&new, old) } else { (old, &new) };
            if old.span == new.span
                && old.required != new.required
                && (forbidden.label.is_none() || forbidden.label == required.label)
            {
                return Err(Error::usage(format!("the span {start}..{end} is both required and forbidden")));
            }
        }
        self.constraints.push(new);
        Ok(())
    }

    /// Counts offsets from a point this many bytes earlier.
    pub(crate) fn shift_offsets(&mut self, bytes: usize) {
        for offsets in self.tokens.iter_mut().filter_map(|token| token.offsets.as_mut()) {
            *offsets = offsets.start + bytes..offsets.end + bytes;
        }
    }

    /// The words.
    pub fn tokens(&self) -> &[Token] {
        &self.tokens
    }

    /// The required and forbidden phrases.
    pub fn constraints(&self) -> &[Constraint] {
        &self.constraints
    }
}

/// Whether two spans overlap without one holding the other.
#[inline]
pub fn crosses<T: Ord>(a: &Range<T>, b: &Range<T>) -> bool {
    // Without branches, so that loops over many spans vectorise.
    let overhangs = |a: &Range<T>, b: &Range<T>| (a.start < b.start) & (b.start < a.end) & (a.end < b.end);
    overhangs(a, b) | overhangs(b, a)
}
