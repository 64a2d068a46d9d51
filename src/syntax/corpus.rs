//! Plain sentences, with their words numbered.

use rustc_hash::FxHashMap;

use crate::base::error::{Error, Result};
use crate::base::symbols::Symbols;

/// Plain sentences to learn from or to test on.
#[derive(Clone, Debug, Default)]
pub struct Corpus {
    pub(crate) vocabulary: Symbols,
    tokens: Vec<u32>,
    /// Where each sentence ends among the tokens, and its line.
    ends: Vec<(usize, usize)>,
    pub(crate) file: Option<String>,
    pub(crate) skipped: usize,
}

/// A sentence, how often it occurs, and the line where it first does.
#[derive(Clone, Copy)]
pub struct Distinct<'a> {
    pub words: &'a [u32],
    pub count: usize,
    pub line: usize,
}

impl Corpus {
    /// Adds a sentence, unless it has no words. `line` is for messages about it.
    pub fn push<'a>(&mut self, words: impl IntoIterator<Item = &'a str>, line: usize) {
        let before = self.tokens.len();
        self.tokens.extend(words.into_iter().map(|word| self.vocabulary.intern(word)));
        if self.tokens.len() > before {
            self.ends.push((self.tokens.len(), line));
        }
    }

    /// The number of sentences.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// How many invalid sentences were passed over under the `skip-invalid` option.
    pub fn skipped(&self) -> usize {
        self.skipped
    }

    /// Whether it has no sentences.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// Every sentence once, in order. It is an error if there is none.
    pub(crate) fn distinct(&self) -> Result<Vec<Distinct<'_>>> {
        if self.is_empty() {
            return Err(self.blame(Error::input("there are no sentences")));
        }
        Ok(self.distinct_of(0..self.len()))
    }

    /// The same for the sentences with these numbers.
    pub(crate) fn distinct_of(&self, numbers: impl Iterator<Item = usize>) -> Vec<Distinct<'_>> {
        let (mut distinct, mut places) = (Vec::new(), FxHashMap::default());
        for number in numbers {
            let (start, (end, line)) =
                (number.checked_sub(1).map_or(0, |before| self.ends[before].0), self.ends[number]);
            let words = &self.tokens[start..end];
            let place = *places.entry(words).or_insert_with(|| {
                distinct.push(Distinct { words, count: 0, line });
                distinct.len() - 1
            });
            distinct[place].count += 1;
        }
        distinct
    }

    /// Adds the name of its file to an error.
    pub(crate) fn blame(&self, error: Error) -> Error {
        Error { file: error.file.or_else(|| self.file.clone()), ..error }
    }
}
