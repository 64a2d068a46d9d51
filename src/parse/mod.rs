//! Parsing, coarse to fine: the classifier prunes spans, the plain grammar prunes the forest over those
//! spans, and the latent grammar gives the posteriors from which trees are decoded.

mod batch;
mod build;
mod decode;
mod fallback;
mod forest;
mod limits;
pub mod parser;
mod posterior;
pub mod prepared;
mod request;
pub mod result;
mod spans;
pub mod stream;
