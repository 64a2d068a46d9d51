//! SIMD kernels and the arithmetic that models share.

// Kernels loop over indices, since iterator adaptors are often not inlined into vectorised code.
#![allow(clippy::needless_range_loop)]

pub mod adam;
pub mod float_mode;
pub mod kbest;
pub mod kmeans;
pub mod matrix;
pub mod simd;
pub mod svd;
pub mod tensor;
pub mod vector;
