//! Estimating latent-variable grammars from treebanks.

mod corpus;
mod em;
mod maximise;
mod reshape;
mod split_merge;
mod train;
