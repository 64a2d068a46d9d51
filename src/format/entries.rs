//! The sentences of one treebank file, of whichever kind it is.

use super::files::{Source, utf8};
use super::kinds::{kind_of, mistaken};
use super::treebank::cleaner_for;
use super::{brackets, columns, conll};
use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::base::settings::{KIND, SKIP_INVALID, WEIGHT};
use crate::syntax::treebank::{Entry, Treebank};

struct Reader<'a> {
    file: Source<'a>,
    kind: &'a str,
    /// That of a column file.
    width: usize,
    options: &'a Options,
}

impl Reader<'_> {
    fn read(&self, bytes: &[u8]) -> Result<Vec<Entry>> {
        let (text, options) = (utf8(bytes)?, self.options);
        Ok(match self.kind {
            "sentences" => conll::read_lines(text, options)?.into_iter().map(Entry::from).collect(),
            "dependencies" => conll::read(text, options)?.into_iter().map(Entry::from).collect(),
            "chunks" => columns::read(text, self.width, options)?,
            _ => self.read_trees(text)?,
        })
    }

    fn read_trees(&self, text: &str) -> Result<Vec<Entry>> {
        let (mut entries, mut cleaner) = (Vec::new(), cleaner_for(self.file, self.options));
        brackets::Reader::new(text, self.options).for_each(|tree| {
            cleaner.clean_outline(tree);
            entries.push(Entry { marked_clauses: cleaner.marked_clauses[..].into(), ..tree.to_tree().into() });
        })?;
        Ok(entries)
    }

    /// Reads each record by itself, and counts those that fail. A tree starts with a bracket at the start of a line.
    fn salvage(&self, bytes: &[u8]) -> (Vec<Entry>, usize) {
        let lines: Vec<_> = bytes.split_inclusive(|&byte| byte == b'\n').collect();
        let goes_on = |line: &&[u8], next: &&[u8]| match self.kind {
            "sentences" => false,
            "dependencies" | "chunks" => !line.trim_ascii().is_empty(),
            _ => !next.starts_with(b"("),
        };
        let (mut entries, mut skipped, mut before) = (Vec::new(), 0, 0);
        for record in lines.chunk_by(goes_on) {
            for mut entry in self.read(&record.concat()).inspect_err(|_| skipped += 1).unwrap_or_default() {
                entry.dependencies.iter_mut().for_each(|own| own.line += before);
                entry.chunks.iter_mut().for_each(|own| own.layout.line += before);
                entries.push(entry);
            }
            before += record.len();
        }
        (entries, skipped)
    }
}

impl Treebank {
    /// Reads the `content` of one `file`.
    pub(crate) fn read(content: Source, file: Source, options: &Options) -> Result<Self> {
        let bytes = content.read_decoded(options)?;
        let kind = options.text(&KIND).or(kind_of(&bytes)).filter(|&kind| kind != "grammar").unwrap_or("trees");
        let width = if kind == "chunks" { columns::width_of_bytes(&bytes).unwrap_or(2) } else { 0 };
        let reader = Reader { file, kind, width, options };
        let failed = |error: Error| match options.get::<bool>(&SKIP_INVALID).then(|| reader.salvage(&bytes)) {
            Some((entries, skipped)) if !entries.is_empty() => Ok((entries, skipped)),
            _ if kind == "sentences" => Err(error),
            _ if options.text(&KIND).or(kind_of(&bytes)).is_none() && error.cause.starts_with("expected") => {
                let others = "; nor is this CoNLL-U, or columns that end in chunk tags such as B-NP";
                Err(Error { cause: error.cause + others, ..error })
            }
            _ => Err(mistaken(error, &bytes, kind)),
        };
        let (mut entries, skipped) = reader.read(&bytes).map(|entries| (entries, 0)).or_else(failed)?;
        let weight = options.get(&WEIGHT);
        entries.iter_mut().for_each(|entry| entry.weight = weight);
        Ok(Self { entries, file: file.name(), skipped })
    }
}
