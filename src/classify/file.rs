//! A network's sections of a model file.

use super::features::Dictionary;
use super::fit::Matrices;
use super::network::{Network, Shape, Weights};
use crate::base::error::Result;
use crate::format::container::{Sections, Writer, impossible, require};
use crate::numeric::matrix::Matrix;
use crate::numeric::simd::LINE;

impl Network {
    pub fn write(&self, file: &mut Writer) {
        let Shape { embedding, hidden, span, tags, classes } = self.shape;
        file.numbers("network.shape", &[embedding, hidden, span, tags, classes].map(|size| size as u32));
        write_parameters(&self.dictionary, &self.embeddings, &self.weights, file);
    }

    pub fn load(file: &Sections) -> Result<Self> {
        let sizes: [u32; 5] = file.array("network.shape")?;
        let [embedding, hidden, span, tags, classes] = sizes.map(|size| size as usize);
        let whole_lines = [embedding, hidden, span].iter().all(|size| size.is_multiple_of(LINE));
        require(whole_lines && sizes.iter().all(|size| (1..1 << 16).contains(size)), "network.shape")?;
        let shape = Shape { embedding, hidden, span, tags, classes };
        let (dictionary, embeddings) = load_embeddings(file, embedding)?;
        let largest = [hidden * hidden, embedding * hidden, hidden * span, hidden * tags, span * classes];
        Ok(Self { shape, dictionary, embeddings, weights: load_weights(file, &largest, || Weights::zeros(shape))? })
    }
}

pub fn write_parameters(dictionary: &Dictionary, embeddings: &Matrix, weights: &impl Matrices, file: &mut Writer) {
    file.numbers("network.features", dictionary.hashes());
    file.halves("network.embeddings", embeddings.values.iter().copied());
    write_weights(weights, file);
}

pub fn write_weights(weights: &impl Matrices, file: &mut Writer) {
    file.halves("network.weights", weights.matrices().into_iter().flat_map(|matrix| matrix.values.iter().copied()));
}

pub fn load_embeddings(file: &Sections, size: usize) -> Result<(Dictionary, Matrix)> {
    let (dictionary, values) = (Dictionary::new(file.numbers("network.features")?), file.halves("network.embeddings")?);
    require(Some(values.len()) == dictionary.rows().checked_mul(size), "network.embeddings")?;
    let embeddings = Matrix::from_values(dictionary.rows(), size, &values);
    Ok((dictionary, embeddings))
}

/// Matrices of the `largest` sizes must fit in the section before `zeros` allocates any.
pub fn load_weights<W: Matrices>(file: &Sections, largest: &[usize], zeros: impl FnOnce() -> W) -> Result<W> {
    let values = file.halves("network.weights")?;
    require(largest.iter().all(|&size| size <= values.len()), "network.weights")?;
    let (mut weights, mut rest) = (zeros(), &values[..]);
    for matrix in weights.matrices_mut() {
        let own = rest.split_off(..matrix.values.len()).ok_or_else(|| impossible("network.weights"))?;
        matrix.values.copy_from_slice(own);
    }
    require(rest.is_empty(), "network.weights").map(|()| weights)
}
