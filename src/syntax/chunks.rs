//! A sentence as a table with a row for each word: the word, usually its part of speech, and last its chunk tag.

use std::fmt;
use std::ops::Range;

use super::outline::{Leaf, Outline, Phrase};
use super::schemes::{self, Chunk, Scheme};
use super::spelling::is_space;
use super::tree::Tree;
use crate::base::error::{Error, Result};

/// The tag of a word that came with none.
const UNTAGGED: &str = "X";

/// Borrowed rows of equal width.
#[derive(Clone, Debug, Default)]
pub struct Table<'a> {
    pub width: usize,
    pub fields: Vec<&'a str>,
}

impl<'a> Table<'a> {
    /// The words and tags of these pairs of a tag and a word.
    pub fn of_tagged(tagged: impl Iterator<Item = (&'a str, &'a str)>) -> Self {
        Self { width: 2, fields: tagged.flat_map(|(tag, word)| [word, tag]).collect() }
    }

    pub fn len(&self) -> usize {
        self.fields.len() / self.width.max(1)
    }

    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[&'a str]> + Clone {
        self.fields.chunks_exact(self.width.max(1))
    }

    pub fn get(&self, row: usize, column: usize) -> &'a str {
        self.fields[row * self.width + column]
    }

    pub fn column(&self, column: usize) -> impl ExactSizeIterator<Item = &'a str> + Clone {
        self.rows().map(move |row| row[column])
    }

    /// A word's part of speech or, where there is no such column, the word.
    pub fn tag(&self, row: usize) -> &'a str {
        self.get(row, usize::from(self.width > 1))
    }

    pub fn columns(&self, columns: Range<usize>) -> Self {
        let mut fields = Vec::with_capacity(self.len() * columns.len());
        self.rows().for_each(|row| fields.extend_from_slice(&row[columns.clone()]));
        Self { width: columns.len(), fields }
    }

    /// A copy with one more column.
    pub fn with(&self, column: impl IntoIterator<Item = &'a str>) -> Self {
        let mut fields = Vec::with_capacity(self.fields.len() + self.len());
        for (row, field) in self.rows().zip(column) {
            fields.extend_from_slice(row);
            fields.push(field);
        }
        Self { width: self.width + 1, fields }
    }

    /// Whether its first column only counts the words, from 0 or 1.
    pub fn is_numbered(&self) -> bool {
        let counts_from = |first: usize| (first..).zip(self.column(0)).all(|(number, own)| own.parse() == Ok(number));
        self.width > 1 && (counts_from(1) || counts_from(0))
    }
}

/// How a sentence stood in its file.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    /// The comments and document marks before it, each line with its line feed.
    pub before: String,
    pub has_tabs: bool,
    /// That of its first word.
    pub line: usize,
}

impl Layout {
    /// Writes the rows and the blank line that ends them. A document mark is widened to match them.
    pub fn write(&self, table: &Table, out: &mut String) {
        let separator = if self.has_tabs { '\t' } else { ' ' };
        for line in self.before.lines() {
            out.push_str(line);
            if is_mark(line) {
                (line.split_ascii_whitespace().count()..table.width).for_each(|_| out.extend([separator, 'O']));
            }
            out.push('\n');
        }
        for row in table.rows() {
            for field in row {
                // Between tabs a space can stay, as it came.
                match field.bytes().any(|byte| byte <= b' ') {
                    true => out.push_str(&field.replace(|c| is_space(c) && !(self.has_tabs && c == ' '), "_")),
                    false => out.push_str(field),
                }
                out.push(separator);
            }
            out.pop();
            out.push('\n');
        }
        if table.len() > 0 || !self.before.ends_with("\n\n") {
            out.push('\n');
        }
    }
}

/// Whether a line marks the start of a document, or the end of a sentence, and is no word.
pub fn is_mark(line: &str) -> bool {
    line.starts_with('-') && matches!(line.split_ascii_whitespace().next(), Some("-DOCSTART-" | "-X-"))
}

/// One sentence of a column file, whose last column holds valid chunk tags. It displays as its lines.
#[derive(Clone, Debug)]
pub struct Chunks {
    /// The fields, each followed by a NUL so that C can borrow them.
    text: String,
    ends: Vec<u32>,
    width: usize,
    pub(crate) layout: Layout,
}

impl Chunks {
    /// Checks the last column, and gives the tree too.
    pub(crate) fn with_tree(table: &Table, layout: Layout) -> Result<(Self, Tree)> {
        let placed = |error: Error| Error { line: error.line.map(|word| layout.line + word - 1), ..error };
        let chunks = schemes::read(table.column(table.width.max(1) - 1)).map_err(placed)?;
        Ok((Self::unchecked(table, layout), tree(table, table.width.max(1) - 1, &chunks)))
    }

    /// The rows of `table`, with a further column for the chunks.
    pub(crate) fn marking(table: &Table, chunks: &[Chunk], scheme: Scheme, layout: Layout) -> Self {
        Self::unchecked(&table.with(scheme.tags(chunks, table.len()).iter()), layout)
    }

    /// For a last column that is known to be valid.
    pub(crate) fn unchecked(table: &Table, layout: Layout) -> Self {
        let mut text = String::with_capacity(table.fields.iter().map(|field| field.len() + 1).sum());
        let store = |field: &&str| {
            text.push_str(field);
            text.push('\0');
            text.len() as u32
        };
        Self { ends: table.fields.iter().map(store).collect(), text, width: table.width.max(1), layout }
    }

    /// The number of words.
    pub fn len(&self) -> usize {
        self.ends.len() / self.width
    }

    /// Whether it has no words.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.width
    }

    /// One column of a word, both counted from 0.
    pub fn field(&self, word: usize, column: usize) -> Option<&str> {
        (word < self.len() && column < self.width).then(|| self.at(word * self.width + column))
    }

    /// The chunk tags.
    pub fn tags(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        (1..self.len() + 1).map(|word| self.at(word * self.width - 1))
    }

    /// The chunks from left to right, each before any inside it.
    pub fn chunks(&self) -> Vec<Chunk<'_>> {
        schemes::read(self.tags()).expect("the tags were checked")
    }

    /// The same sentence with its chunks written another way.
    pub(crate) fn in_scheme(&self, scheme: Scheme) -> Result<Self> {
        let chunks = self.chunks();
        scheme.check(schemes::nest(&chunks))?;
        Ok(Self::marking(&self.input(), &chunks, scheme, self.layout.clone()))
    }

    /// Every column but the chunk tags.
    pub(crate) fn input(&self) -> Table<'_> {
        let mut fields = Vec::with_capacity(self.ends.len() - self.len());
        for first in (0..self.ends.len()).step_by(self.width) {
            fields.extend((first..first + self.width - 1).map(|place| self.at(place)));
        }
        Table { width: self.width - 1, fields }
    }

    /// The same, without a first column that only counts the words.
    pub(crate) fn words(&self) -> Table<'_> {
        let input = self.input();
        if has_counter(&input, input.width) { input.columns(1..input.width) } else { input }
    }

    /// The sentence without its last column, so that the one before holds the chunk tags.
    pub(crate) fn without_guess(&self) -> Result<(Self, Tree)> {
        match self.width {
            ..3 => Err(Error::input("expected words, then gold tags and guessed tags").at_line(self.layout.line)),
            _ => Self::with_tree(&self.input(), self.layout.clone()),
        }
    }

    /// Its chunks as the phrases of a tree.
    pub fn to_tree(&self) -> Tree {
        tree(&self.input(), self.width - 1, &self.chunks())
    }

    #[inline(always)]
    fn at(&self, place: usize) -> &str {
        &self.text[place.checked_sub(1).map_or(0, |before| self.ends[before] as usize)..self.ends[place] as usize - 1]
    }
}

/// Whether the first of a table's `inputs` columns, those before any chunk tags, only counts the words.
fn has_counter(table: &Table, inputs: usize) -> bool {
    table.len() > 1 && inputs > 1 && table.is_numbered()
}

fn tree<'a>(table: &Table<'a>, inputs: usize, chunks: &[Chunk<'a>]) -> Tree {
    let word = usize::from(has_counter(table, inputs));
    let leaf = |row: &[&'a str]| Leaf {
        tag: row[..inputs].get(word + 1).copied().unwrap_or(UNTAGGED),
        word: row[word].into(),
    };
    let phrase = |&Chunk { start, end, label }: &Chunk<'a>| Phrase {
        label: if label.is_empty() { UNTAGGED } else { label },
        start: start as u32,
        end: end as u32,
    };
    Outline { leaves: table.rows().map(leaf).collect(), phrases: chunks.iter().map(phrase).collect() }.to_tree()
}

impl fmt::Display for Chunks {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut text = String::with_capacity(self.text.len() + 1);
        self.layout.write(&self.input().with(self.tags()), &mut text);
        out.write_str(&text)
    }
}
