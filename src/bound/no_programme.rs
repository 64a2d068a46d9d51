//! Stands in for the integer programme in a build without HiGHS.

use super::graph::Graph;
use super::independent::Stop;
use crate::base::error::{Error, ErrorKind, Result};

pub fn check_available() -> Result<()> {
    Err(Error::new(ErrorKind::Unsupported, "this build cannot compute bounds; they need the `highs` feature"))
}

pub fn solve(_: &Graph, _: &[Vec<u32>], start: &[bool], _: Stop) -> Result<(Vec<bool>, Option<i64>)> {
    check_available().map(|()| (start.to_vec(), None))
}
