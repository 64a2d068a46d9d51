//! The forms in which sentences reach the parser.

use std::ops::Range;

use serde_json::Value;

use super::brackets::check_token;
use super::tokenise::tokenise;
use crate::base::error::{Error, Result, excerpt};
use crate::base::options::Options;
use crate::base::settings::{MAX_TOKEN_BYTES, MAX_WORDS};
use crate::syntax::dependencies::{Column, Dependencies};
use crate::syntax::sentence::{Constraint, Sentence};
use crate::syntax::spelling::is_space;

/// A value of the `input` option.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    Tokens,
    Text,
    /// Text, which a stream cuts into sentences.
    Paragraphs,
    Tagged,
    Conllu,
    Json,
}

impl Input {
    pub fn named(name: Option<&str>) -> Self {
        match name {
            Some("text") => Self::Text,
            Some("paragraphs") => Self::Paragraphs,
            Some("tagged") => Self::Tagged,
            Some("conllu") => Self::Conllu,
            Some("json") => Self::Json,
            _ => Self::Tokens,
        }
    }

    /// Reads one sentence. An error's line, if it has one, counts from the start of `text`.
    pub fn read(self, text: &str) -> Result<Sentence> {
        let mut sentence = Sentence::default();
        let mut push = |range: Range<usize>| sentence.push(&text[range.clone()], Some(range));
        match self {
            Self::Tokens => between_spaces(text).try_for_each(push)?,
            Self::Text | Self::Paragraphs => tokenise(text).into_iter().try_for_each(&mut push)?,
            Self::Tagged => between_spaces(text).try_for_each(|range| push_tagged(&mut sentence, text, range))?,
            Self::Conllu => return Sentence::from_words(Dependencies::read(text, false)?.column(Column::Form)),
            Self::Json if text.trim_ascii().is_empty() => {}
            Self::Json => read_json(&mut sentence, text)?,
        }
        Ok(sentence)
    }
}

/// The limits on one sentence.
pub struct Limits {
    words: usize,
    token_bytes: usize,
}

impl Limits {
    pub fn new(options: &Options) -> Self {
        Self { words: options.get(&MAX_WORDS), token_bytes: options.get(&MAX_TOKEN_BYTES) }
    }

    pub fn check(&self, sentence: &Sentence) -> Result<()> {
        self.check_words(sentence.tokens().iter().map(|token| token.text.as_str()))
    }

    pub fn check_words<'a>(&self, mut words: impl ExactSizeIterator<Item = &'a str>) -> Result<()> {
        if words.len() > self.words {
            return Err(Error::too_many_words(words.len(), self.words));
        }
        words.try_for_each(|word| check_token(word, self.token_bytes))
    }
}

fn between_spaces(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut next = 0;
    let ranges = text.split(is_space).map(move |piece| {
        let start = next;
        next += piece.len() + 1;
        start..start + piece.len()
    });
    ranges.filter(|range| !range.is_empty())
}

fn push_tagged(sentence: &mut Sentence, text: &str, range: Range<usize>) -> Result<()> {
    let token = &text[range.clone()];
    let Some((word, tag)) = token.rsplit_once('/').filter(|(word, tag)| !word.is_empty() && !tag.is_empty()) else {
        return Err(Error::input(format!("`{}` is not of the form word/TAG", excerpt(token))));
    };
    sentence.push(word, Some(range.start..range.start + word.len()))?;
    sentence.allow_tag(sentence.tokens().len() - 1, tag, 1.0)
}

fn read_json(sentence: &mut Sentence, text: &str) -> Result<()> {
    let object: serde_json::Map<String, Value> =
        serde_json::from_str(text).map_err(|error| Error::input(format!("not a JSON object: {error}")))?;
    if let Some(key) = object.keys().find(|key| !["tokens", "tags", "required", "forbidden"].contains(&key.as_str())) {
        return Err(Error::input(format!(
            "unknown key `{}`; the keys are tokens, tags, required and forbidden",
            excerpt(key)
        )));
    }
    let malformed = |key: &str, form: &str| Error::input(format!("`{key}` must be a list of {form}"));
    let list = |key: &str| object.get(key).map_or(Some(&[][..]), |value| value.as_array().map(Vec::as_slice));

    let fault = || malformed("tokens", "strings");
    for token in object.get("tokens").and_then(Value::as_array).ok_or_else(fault)? {
        sentence.push(token.as_str().ok_or_else(fault)?, None)?;
    }
    let fault = || malformed("tags", "one item for each token: a tag, null, or an object of tags and weights");
    let words = sentence.tokens().len();
    for (position, tags) in
        list("tags").filter(|tags| [0, words].contains(&tags.len())).ok_or_else(fault)?.iter().enumerate()
    {
        match tags {
            Value::Null => {}
            Value::String(tag) => sentence.allow_tag(position, tag, 1.0)?,
            Value::Object(tags) => tags
                .iter()
                .try_for_each(|(tag, weight)| sentence.allow_tag(position, tag, weight.as_f64().ok_or_else(fault)?))?,
            _ => return Err(fault()),
        }
    }
    for key in ["required", "forbidden"] {
        let fault = || malformed(key, "[start, end] or [start, end, label]");
        for item in list(key).ok_or_else(fault)? {
            let (start, end, label) = match item.as_array().map(Vec::as_slice) {
                Some([start, end] | [start, end, Value::Null]) => (start, end, None),
                Some([start, end, Value::String(label)]) => (start, end, Some(label.clone())),
                _ => return Err(fault()),
            };
            let position =
                |value: &Value| value.as_u64().and_then(|number| usize::try_from(number).ok()).ok_or_else(fault);
            sentence.constrain(Constraint {
                span: position(start)?..position(end)?,
                label,
                required: key == "required",
            })?;
        }
    }
    Ok(())
}
