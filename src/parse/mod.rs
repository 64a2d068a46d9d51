//! Parsing. With a written grammar it is exact. With a trained model it is coarse to fine: the classifier prunes
//! spans, the plain grammar prunes the forest over those spans, and the latent grammar gives the posteriors
//! from which trees are decoded.

mod batch;
mod beams;
mod build;
mod decode;
mod exact;
mod fallback;
pub mod features;
mod forest;
pub mod parser;
mod posterior;
pub mod prepared;
pub mod pruned;
pub mod request;
pub mod rerank;
pub mod result;
mod spans;
mod stream;
