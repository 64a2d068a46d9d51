//! Saves and loads a [`Chunker`]. Its sections are read in the order that they were written.

use std::path::Path;

use super::finder::Finder;
use super::model::{Chunker, MOST_COLUMNS};
use super::tagging::{self, Tagging};
use super::{cascade, clauses, combination, grammatical, memory};
use crate::base::error::Result;
use crate::format::container::{Sections, Writer, impossible, require};
use crate::format::files::{Source, write_whole};
use crate::label::tagger::Tagger;
use crate::syntax::classes::WordClasses;
use crate::syntax::heads::HeadTable;
use crate::syntax::schemes::Scheme;

pub const KIND: &str = "chunker";
/// A cascade of combinations of memory-based chunkers has this many finders inside each other.
const DEEPEST: usize = 4;

/// Reads one finder, for sentences of `width` columns.
#[derive(Clone, Copy)]
pub struct Loader<'a> {
    pub file: &'a Sections<'a>,
    pub width: usize,
    /// Whether the finder may give chunks that nest.
    pub nested: bool,
    depth: usize,
}

impl Loader<'_> {
    /// Reads a part of this finder, whose chunks do not nest.
    pub fn flat(self, width: usize) -> Result<Box<dyn Finder>> {
        require(self.depth < DEEPEST, "finder")?;
        Self { width, nested: false, depth: self.depth + 1, ..self }.load()
    }

    /// Reads what [`save_heads`] wrote.
    pub fn heads(self) -> Result<HeadTable> {
        HeadTable::parse(&text(self.file, "heads")?).map_err(|_| impossible("heads"))
    }

    fn load(self) -> Result<Box<dyn Finder>> {
        match self.file.line("finder")? {
            tagging::KIND => Ok(Box::new(Tagging::load(self.file, self.width)?)),
            memory::KIND => memory::load(self),
            combination::KIND => combination::load(self),
            grammatical::KIND => grammatical::load(self),
            cascade::KIND if self.nested => cascade::load(self),
            clauses::KIND if self.nested => clauses::load(self),
            _ => Err(impossible("finder")),
        }
    }
}

pub fn save_heads(heads: &HeadTable, file: &mut Writer) {
    file.lines("heads", heads.to_string().lines());
}

fn text(file: &Sections, section: &str) -> Result<String> {
    Ok(file.lines(section)?.collect::<Vec<_>>().join("\n"))
}

impl Chunker {
    /// Writes the model file, whole or not at all.
    pub fn save(&self, path: &Path) -> Result<()> {
        write_whole(path, |out| Ok(out.write_all(&self.to_bytes())?))
    }

    /// The bytes of the model file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut file = Writer::new(KIND);
        file.pairs("options", &self.options);
        file.numbers("shape", &[self.width as u8, self.taggers.len() as u8, self.numbered.into(), self.nested.into()]);
        file.line("scheme", self.scheme.name());
        file.numbers("labels", &[self.labels as u32]);
        file.numbers("word classes", self.classes.as_ref().map_or(String::new(), ToString::to_string).as_bytes());
        self.taggers.iter().for_each(|tagger| tagger.save(&mut file));
        self.finder.save(&mut file);
        file.finish()
    }

    /// Reads and checks a model file.
    pub fn load(source: Source) -> Result<Self> {
        source.read_model().and_then(|bytes| Self::from_bytes(&bytes)).map_err(|error| source.blame(error))
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let file = &Sections::open(bytes, KIND)?.in_order();
        let options = file.pairs("options")?;
        let [width, taggers, numbered, nested] = file.array::<u8, 4>("shape")?.map(usize::from);
        require(taggers < width && width <= MOST_COLUMNS, "shape")?;
        let (numbered, nested) = (numbered == 1, nested == 1);
        let scheme = Scheme::named(file.line("scheme")?).filter(|scheme| scheme.check(nested).is_ok());
        let scheme = scheme.ok_or_else(|| impossible("scheme"))?;
        let [labels] = file.array::<u32, 1>("labels")?;
        let list = Some(text(file, "word classes")?).filter(|list| !list.is_empty());
        let classes = list.map(|list| WordClasses::parse(&list).map_err(|_| impossible("word classes"))).transpose()?;
        let taggers = (1..=taggers).map(|column| Tagger::load(file, column)).collect::<Result<_>>()?;
        let finder = Loader { file, width: if classes.is_some() { 2 } else { width }, nested, depth: 1 }.load()?;
        Ok(Self { width, numbered, taggers, classes, finder, scheme, nested, labels: labels as usize, options })
    }
}
