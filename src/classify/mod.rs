//! Learners: a linear model, the parts and training of networks over the words of a sentence, and the span
//! classifier made of them.

mod backward;
pub mod committee;
pub mod dense;
pub mod features;
pub mod file;
pub mod fit;
pub mod input;
pub mod linear;
pub mod lstm;
pub mod network;
pub mod train;
