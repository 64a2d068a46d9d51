//! Saves and loads a [`DependencyParser`].

use std::path::Path;

use super::model::DependencyParser;
use super::network::{Network, Shape, Weights};
use crate::base::error::Result;
use crate::classify::file::{load_embeddings, load_weights, write_parameters};
use crate::format::container::{Sections, Writer, require};
use crate::format::files::{Source, write_whole};
use crate::numeric::simd::LINE;

pub const KIND: &str = "deps parser";

impl DependencyParser {
    /// Writes the model file, whole or not at all.
    pub fn save(&self, path: &Path) -> Result<()> {
        write_whole(path, |out| Ok(out.write_all(&self.to_bytes())?))
    }

    /// The bytes of the model file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let Network { shape, dictionary, embeddings, weights } = &self.network;
        let mut file = Writer::new(KIND);
        file.pairs("options", &self.options);
        file.lines("tags", self.tags.iter());
        file.lines("labels", self.labels.iter());
        file.numbers("labels.places", &self.places);
        file.numbers("projective", &[u8::from(self.projective)]);
        let sizes = [shape.embedding, shape.hidden[0], shape.hidden[1], shape.arc, shape.label];
        file.numbers("network.shape", &sizes.map(|size| size as u32));
        write_parameters(dictionary, embeddings, weights, &mut file);
        file.finish()
    }

    /// Reads and checks a model file.
    pub fn load(source: Source) -> Result<Self> {
        source.read_model().and_then(|bytes| Self::from_bytes(&bytes)).map_err(|error| source.blame(error))
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let file = Sections::open(bytes, KIND)?;
        let (tags, labels, places) = (file.symbols("tags")?, file.symbols("labels")?, file.numbers("labels.places")?);
        require(tags.len() > 0 && tags.iter().all(|pair| pair.split('\t').map(str::is_empty).eq([false; 2])), "tags")?;
        require(
            labels.len() > 0 && labels.len() == places.len() && labels.iter().all(|label| !label.contains('\t')),
            "labels",
        )?;
        let sizes: [u32; 5] = file.array("network.shape")?;
        let sizes @ [embedding, low, high, arc, label] = sizes.map(|size| size as usize);
        require(sizes.iter().all(|size| size.is_multiple_of(LINE) && (1..1 << 16).contains(size)), "network.shape")?;
        let shape = Shape { embedding, hidden: [low, high], arc, label, tags: tags.len(), labels: labels.len() };
        let (dictionary, embeddings) = load_embeddings(&file, embedding)?;
        let largest = [
            low * low.max(embedding).max(tags.len()),
            high * high.max(low).max(label),
            arc * arc,
            label * labels.len(),
        ];
        let weights = load_weights(&file, &largest, || Weights::zeros(shape))?;
        let network = Network { shape, dictionary, embeddings, weights };
        let projective = file.numbers::<u8>("projective")? == [1];
        Ok(Self { network, tags, labels, places, projective, options: file.pairs("options")? })
    }
}
