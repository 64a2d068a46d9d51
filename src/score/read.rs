//! Gives the scorer one tree after another, so that no file's trees are ever held together.

use std::io::BufRead;

use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::format::brackets::{Reader, may_escape};
use crate::format::files::Source;
use crate::format::kinds::mistaken;
use crate::format::lines;
use crate::format::treebank::{cleaner_for, for_each_file};
use crate::syntax::clean::Cleaner;
use crate::syntax::outline::Outline;
use crate::syntax::tree::Tree;

/// Few enough to stay in cache.
const PIECE_LINES: usize = 128;

/// A sequence of trees. A copy goes through them again.
pub trait Trees<'a>: Clone {
    /// Fills `tree` with the next, if there is one, and gives the line where it opens.
    fn next_into(&mut self, tree: &mut Outline<'a>) -> Result<Option<usize>>;

    /// The lines of the trees that are wanted.
    fn lines(&self, is_wanted: impl Fn(&Outline) -> bool) -> Result<Vec<usize>> {
        let (mut rest, mut tree, mut lines) = (self.clone(), Outline::default(), Vec::new());
        while let Some(line) = rest.next_into(&mut tree)? {
            lines.extend(is_wanted(&tree).then_some(line));
        }
        Ok(lines)
    }

    fn count_if(&self, is_wanted: impl Fn(&Outline) -> bool) -> Result<usize> {
        self.lines(is_wanted).map(|lines| lines.len())
    }
}

/// Trees in memory stand on no line.
impl<'a> Trees<'a> for std::vec::IntoIter<&'a Tree> {
    fn next_into(&mut self, tree: &mut Outline<'a>) -> Result<Option<usize>> {
        Ok(self.next().map(|next| tree.fill(next)).and(Some(0)))
    }
}

pub struct File {
    name: Option<String>,
    text: String,
    cleaner: Cleaner,
}

impl File {
    /// The file, or those of a folder.
    pub fn all(source: Source, options: &Options) -> Result<Vec<Self>> {
        let mut files = Vec::new();
        for_each_file(source, |file| {
            files.push(Self { name: file.name(), text: file.read_text(options)?, cleaner: cleaner_for(file, options) });
            Ok(())
        })?;
        Ok(files)
    }

    /// A piece of a file, which [`refill`](Self::refill) moves along.
    pub fn piece(source: Source, options: &Options) -> Self {
        Self { name: source.name(), text: String::new(), cleaner: cleaner_for(source, options) }
    }

    /// Takes the next lines, and says whether there were any. `None` if they cannot be read by themselves.
    pub fn refill(&mut self, reader: &mut impl BufRead) -> Option<bool> {
        self.text.clear();
        let (mut bytes, mut wanted) = (std::mem::take(&mut self.text).into_bytes(), PIECE_LINES);
        while wanted > 0 {
            let buffer = reader.fill_buf().ok()?;
            let ends = memchr::memchr_iter(b'\n', buffer).take(wanted);
            let (found, last) = ends.fold((0, 0), |(found, _), end| (found + 1, end));
            let length = if found == wanted { last + 1 } else { buffer.len() };
            bytes.extend_from_slice(&buffer[..length]);
            reader.consume(length);
            wanted = if length == 0 { 0 } else { wanted - found };
        }
        self.text = String::from_utf8(bytes).ok()?;
        (!may_escape(&self.text)).then_some(!self.text.is_empty())
    }

    fn blame(&self, error: Error) -> Error {
        Error { file: self.name.clone(), ..mistaken(error, self.text.as_bytes(), "trees") }
    }
}

#[derive(Clone)]
pub struct FileTrees<'a> {
    /// The unfinished files, the last first.
    files: Vec<(&'a File, Reader<'a>, Cleaner)>,
    /// EVALB cleans nothing, and takes all the trees on one line as one sentence.
    as_evalb: bool,
    /// How many lines each stand for a tree, even if blank, and how many trees have been given.
    by_lines: usize,
    given: usize,
}

impl<'a> FileTrees<'a> {
    pub fn new(files: &'a [File], as_evalb: bool, options: &Options) -> Self {
        let files = files.iter().rev().map(|file| (file, Reader::new(&file.text, options), file.cleaner.clone()));
        Self { files: files.collect(), as_evalb, by_lines: 0, given: 0 }
    }

    /// In a one-tree-a-line file with a line for each gold tree, a blank line is a failed parse.
    pub fn take_blank_lines_as_failures(&mut self, file: &File, gold: &Self) -> Result<()> {
        let blank = lines::split(&file.text).filter(|line| line.trim_ascii().is_empty()).count();
        if blank > 0 {
            let (expected, starts, all) =
                (gold.count_if(|_| true)?, self.lines(|_| true)?, lines::split(&file.text).count());
            let is_one_a_line = blank + starts.len() == all && starts.is_sorted_by(|a, b| a < b);
            if is_one_a_line && all >= expected && starts.last().is_none_or(|&line| line <= expected) {
                self.by_lines = expected;
            }
        }
        Ok(())
    }

    fn next_line(&mut self) -> Result<Option<usize>> {
        while let Some((file, reader, _)) = self.files.last_mut() {
            match reader.next_line().map_err(|error| file.blame(error))? {
                None => drop(self.files.pop()),
                line => return Ok(line),
            }
        }
        Ok(None)
    }
}

impl<'a> Trees<'a> for FileTrees<'a> {
    fn next_into(&mut self, tree: &mut Outline<'a>) -> Result<Option<usize>> {
        let line = self.next_line()?;
        tree.clear();
        self.given += 1;
        if self.given <= self.by_lines && line != Some(self.given) {
            return Ok(Some(self.given));
        }
        let Some((file, reader, cleaner)) = self.files.last_mut() else { return Ok(None) };
        let mut read = || {
            reader.add_tree(tree)?;
            while self.as_evalb && reader.next_line()? == line {
                reader.add_tree(tree)?;
            }
            Ok(())
        };
        read().map_err(|error| file.blame(error))?;
        if !self.as_evalb {
            cleaner.clean_outline(tree);
        }
        Ok(line)
    }
}
