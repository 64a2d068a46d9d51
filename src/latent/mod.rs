//! Estimating latent-variable grammars from treebanks.

mod anchor;
mod blocks;
mod clustering;
mod corpus;
mod em;
mod maximise;
mod moments;
mod nodes;
mod projection;
mod recipe;
mod reshape;
mod search;
mod spectral;
mod split_merge;
mod states;
mod templates;
mod train;

#[cfg(test)]
mod tests;
