//! A graph-based dependency parser, and its adaptation to another annotation style or projection to another
//! language by quasi-synchronous features (Smith and Eisner 2009).

mod adapt;
mod align;
mod arcs;
mod backward;
mod decode;
pub mod file;
mod marginals;
pub mod model;
mod network;
mod parse;
mod project;
mod quasi;
mod relabel;
mod templates;
mod train;
mod transfer;
mod unsupervised;
