//! One sentence of a dependency treebank. It keeps its lines as CoNLL-U, so whatever is not changed passes through.

use std::fmt::{self, Write};

use super::sentence::Sentence;
use super::spelling::is_space;
use crate::base::error::{Error, Result, excerpt};

/// A column of CoNLL-U.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Column {
    Id,
    Form,
    Lemma,
    Upos,
    Xpos,
    Feats,
    Head,
    Deprel,
    Deps,
    Misc,
}

/// What a column holds when it says nothing.
pub const BLANK: &str = "_";
const COLUMNS: usize = 10;

/// Words with their tags, heads and relations. It displays as CoNLL-U, with the blank line that ends it.
///
/// Words are indexed from 0, but a *head* is a number as in the file: 0 for the root, and 1 for the first word.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Dependencies {
    text: String,
    /// Where each column of each word starts, and one past where the last ends.
    words: Vec<[u32; COLUMNS + 1]>,
    heads: Vec<Option<u32>>,
    /// The line of its file at which it starts, counted from 1.
    pub line: usize,
}

/// New values for one word. `None` leaves a column as it is.
#[derive(Clone, Copy, Default)]
pub struct Change<'a> {
    pub tags: [Option<&'a str>; 2],
    /// A head and a relation, or the lack of both.
    pub arc: Option<Option<(u32, &'a str)>>,
}

impl Dependencies {
    /// Reads the lines of one sentence. Without `with_heads` it never looks at HEAD. An error's line counts from
    /// the start of `block`.
    pub(crate) fn read(block: &str, with_heads: bool) -> Result<Self> {
        let most = memchr::memchr_iter(b'\n', block.as_bytes()).count() + 1;
        let (mut this, mut lines) = (Self::with_capacity(most, block.len() + 1), Vec::with_capacity(most));
        for (number, line) in (1..).zip(block.lines()) {
            // Joining files leaves their byte order marks at the starts of lines.
            let line = line.strip_prefix('\u{feff}').unwrap_or(line);
            this.read_line(line.trim_ascii(), with_heads).map_err(|error| error.at_line(number))?;
            lines.resize(this.len(), number);
        }
        this.check().map_err(|(word, cause)| Error::input(cause).at_line(lines[word]))?;
        Ok(this)
    }

    /// The words of a sentence, each with its heaviest given tag in both tag columns.
    pub fn of(sentence: &Sentence) -> Self {
        let mut this = Self::with_capacity(sentence.tokens().len(), 40 * sentence.tokens().len());
        for (id, token) in (1..).zip(sentence.tokens()) {
            let (form, tag) = (
                token.text.replace(|c| c != ' ' && is_space(c), " "),
                token.heaviest_tag().unwrap_or(BLANK).replace(is_space, BLANK),
            );
            this.push([&id.to_string(), &form, BLANK, &tag, &tag, BLANK, BLANK, BLANK, BLANK, BLANK], None);
        }
        this
    }

    /// The number of words. Multiword ranges and empty nodes are not words.
    pub fn len(&self) -> usize {
        self.words.len()
    }

    /// Whether it has no words.
    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// One column of one word.
    pub fn get(&self, word: usize, column: Column) -> &str {
        self.field(word, column as usize).expect("the word is there")
    }

    /// The same by the column's number from 0, if both are there.
    pub fn field(&self, word: usize, column: usize) -> Option<&str> {
        let starts = self.words.get(word)?.get(column..)?;
        Some(&self.text[*starts.first()? as usize..*starts.get(1)? as usize - 1])
    }

    /// One column of every word.
    pub fn column(&self, column: Column) -> impl ExactSizeIterator<Item = &str> + Clone {
        (0..self.len()).map(move |word| self.get(word, column))
    }

    /// Each word's head, where it has one. They never form a cycle.
    pub fn heads(&self) -> &[Option<u32>] {
        &self.heads
    }

    /// A word's UPOS or, if that is blank, its XPOS.
    pub fn tag(&self, word: usize) -> &str {
        Some(self.get(word, Column::Upos)).filter(|&tag| tag != BLANK).unwrap_or_else(|| self.get(word, Column::Xpos))
    }

    /// A copy with changes, which must not make a cycle.
    pub(crate) fn changed<'a>(&self, change: impl Fn(usize) -> Change<'a>) -> Self {
        let (mut new, mut copied, mut digits) =
            (Self::with_capacity(self.len(), 2 * self.text.len()), 0, String::new());
        new.line = self.line;
        for (word, starts) in self.words.iter().enumerate() {
            new.text += &self.text[std::mem::replace(&mut copied, starts[COLUMNS] as usize)..starts[0] as usize];
            let (Change { tags, arc }, mut head) = (change(word), self.heads[word]);
            let mut fields = std::array::from_fn(|column| self.field(word, column).unwrap_or(BLANK));
            for (column, tag) in [Column::Upos, Column::Xpos].into_iter().zip(tags) {
                fields[column as usize] = tag.unwrap_or(fields[column as usize]);
            }
            if let Some(arc) = arc {
                head = arc.map(|(head, _)| head);
                digits.clear();
                // Writing to a string cannot fail.
                let _ = head.map(|head| write!(digits, "{head}"));
                [fields[Column::Head as usize], fields[Column::Deprel as usize]] =
                    arc.map_or([BLANK; 2], |(_, label)| [&digits, label]);
            }
            new.push(fields, head);
        }
        new.text += &self.text[copied..];
        new
    }

    fn with_capacity(words: usize, bytes: usize) -> Self {
        let (text, heads) = (String::with_capacity(bytes), Vec::with_capacity(words));
        Self { text, words: Vec::with_capacity(words), heads, line: 1 }
    }

    fn read_line(&mut self, line: &str, with_heads: bool) -> Result<()> {
        if line.is_empty() || line.starts_with('#') {
            self.text.extend([line, "\n"].into_iter().filter(|_| !line.is_empty()));
            return Ok(());
        }
        let Some(starts) = column_starts(line) else { return self.read_line(&tidied(line)?, with_heads) };
        let field = |column: Column| &line[starts[column as usize] as usize..starts[column as usize + 1] as usize - 1];
        let before = self.text.len() as u32;
        self.text.push_str(line);
        self.text.push('\n');
        let Ok(id) = field(Column::Id).parse::<u32>().map(|id| id as usize) else {
            // A multiword range, or an empty node.
            let is_numbered = field(Column::Id).split(['-', '.']).all(|part| part.parse::<u32>().is_ok());
            return if is_numbered { Ok(()) } else { Err(not_conll()) };
        };
        if id != self.len() + 1 {
            let hint = if id == 1 { "; is the blank line before a sentence missing?" } else { "" };
            return Err(Error::input(format!("word {id} stands where word {} should{hint}", self.len() + 1)));
        }
        let head = Some(field(Column::Head)).filter(|&head| with_heads && head != BLANK);
        let number = |head: &str| {
            head.parse().map_err(|_| Error::input(format!("the head `{}` is not a word number", excerpt(head))))
        };
        self.heads.push(head.map(number).transpose()?);
        self.words.push(starts.map(|start| before + start));
        Ok(())
    }

    fn push(&mut self, fields: [&str; COLUMNS], head: Option<u32>) {
        let mut starts = [0; COLUMNS + 1];
        for (column, field) in fields.into_iter().enumerate() {
            starts[column] = self.text.len() as u32;
            self.text += field;
            self.text.push(if column + 1 < COLUMNS { '\t' } else { '\n' });
        }
        starts[COLUMNS] = self.text.len() as u32;
        self.words.push(starts);
        self.heads.push(head);
    }

    /// The first word whose head is impossible, and why.
    fn check(&self) -> Result<(), (usize, String)> {
        let words = self.len();
        if let Some((word, head)) = self
            .heads
            .iter()
            .enumerate()
            .find_map(|(word, head)| Some((word, head.filter(|&head| head as usize > words)?)))
        {
            return Err((word, format!("head {head} in a sentence of {words} words")));
        }
        let Some(cycle) = cycle(words, |word| self.heads[word]?.checked_sub(1).map(|head| head as usize)) else {
            return Ok(());
        };
        let mut numbers: Vec<_> = cycle.iter().map(|word| (word + 1).to_string()).collect();
        let last = numbers.pop().unwrap_or_default();
        let listed = excerpt(&numbers.join(", "));
        Err((
            cycle[0],
            if numbers.is_empty() {
                format!("word {last} is its own head")
            } else {
                format!("the heads of words {listed} and {last} form a cycle")
            },
        ))
    }
}

/// Where each column starts, and one past where the last ends, if the line has all ten between tabs and none is empty.
fn column_starts(line: &str) -> Option<[u32; COLUMNS + 1]> {
    let (mut starts, mut next) = ([0; COLUMNS + 1], 1);
    // Columns are a few bytes long, so a branch on each tab would mostly be mispredicted.
    for (after, byte) in (1..).zip(line.bytes()) {
        starts[next.min(COLUMNS)] = after;
        next += usize::from(byte == b'\t');
    }
    starts[COLUMNS] = line.len() as u32 + 1;
    (next == COLUMNS && starts.windows(2).all(|pair| pair[1] > pair[0] + 1)).then_some(starts)
}

/// The ten columns of a line that has empty ones, spaces for tabs or, as CoNLL-X may, only eight.
fn tidied(line: &str) -> Result<String> {
    let mut fields: Vec<_> = match line.contains('\t') {
        true => line.split('\t').map(|field| if field.is_empty() { BLANK } else { field }).collect(),
        false => line.split_ascii_whitespace().collect(),
    };
    if ![8, COLUMNS].contains(&fields.len()) {
        return Err(not_conll());
    }
    fields.resize(COLUMNS, BLANK);
    Ok(fields.join("\t"))
}

fn not_conll() -> Error {
    Error::input("expected a CoNLL-U line: a word number and nine more columns")
}

/// The members of a cycle, in rising order, if following `next` can lead round one.
pub fn cycle(count: usize, next: impl Fn(usize) -> Option<usize>) -> Option<Vec<usize>> {
    let mut reached_from = vec![usize::MAX; count];
    for start in 0..count {
        let mut at = Some(start);
        while let Some(node) = at.filter(|&node| reached_from[node] == usize::MAX) {
            (reached_from[node], at) = (start, next(node));
        }
        if let Some(first) = at.filter(|&node| reached_from[node] == start) {
            let mut members: Vec<_> =
                std::iter::successors(Some(first), |&node| next(node).filter(|&node| node != first)).collect();
            members.sort_unstable();
            return Some(members);
        }
    }
    None
}

impl fmt::Display for Dependencies {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.text.is_empty() { Ok(()) } else { writeln!(out, "{}", self.text) }
    }
}
