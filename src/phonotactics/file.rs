//! Saves and loads a [`Phonotactics`]. Its sections are read in the order that they were written.

use std::path::Path;

use super::Phonotactics;
use super::model::{Chance, Model};
use crate::base::error::Result;
use crate::format::container::{Sections, Writer, require};
use crate::format::files::{Source, write_whole};
use crate::label::machine::Machine;
use crate::label::tagger::Tagger;

pub const KIND: &str = "phonotactics";

impl Phonotactics {
    /// Writes the model file, whole or not at all.
    pub fn save(&self, path: &Path) -> Result<()> {
        write_whole(path, |out| Ok(out.write_all(&self.to_bytes())?))
    }

    /// The bytes of the model file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut file = Writer::new(KIND);
        file.line("method", &self.method);
        file.lines("symbols", self.symbols.iter());
        file.numbers("chances", &self.chance.symbols);
        file.numbers("chances", &self.chance.lengths);
        file.numbers("threshold", &[self.threshold]);
        match &self.model {
            Model::Machine(machine) => machine.save(&mut file),
            Model::Network(tagger) | Model::Clauses(tagger) => tagger.save(&mut file),
        }
        file.finish()
    }

    /// Reads and checks a model file.
    pub fn load(source: Source) -> Result<Self> {
        source.read_model().and_then(|bytes| Self::from_bytes(&bytes)).map_err(|error| source.blame(error))
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let file = &Sections::open(bytes, KIND)?.in_order();
        let (method, symbols) = (file.line("method")?.to_owned(), file.symbols("symbols")?);
        let chance = Chance { symbols: file.floats("chances")?, lengths: file.floats("chances")? };
        let [threshold] = file.array("threshold")?;
        require(symbols.len() > 0 && chance.symbols.len() >= symbols.len() && !chance.lengths.is_empty(), "chances")?;
        let model = match method.as_str() {
            "srn" => Model::Network(Tagger::load(file, 1)?),
            "ilp" => Model::Clauses(Tagger::load(file, 1)?),
            _ => Model::Machine(Machine::load(file)?),
        };
        Ok(Self { symbols, chance, model, threshold, method })
    }
}
