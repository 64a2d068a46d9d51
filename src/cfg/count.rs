//! The number of trees in a forest, however large.

use std::fmt;

use num_bigint::BigUint;

use super::forest::Forest;
use super::wide::Wide;
use crate::base::budget::{Budget, Stop};

/// How many trees a sentence has. It displays as a whole number, or as `inf`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TreeCount(Option<BigUint>);

impl TreeCount {
    pub(crate) const NONE: Self = Self(Some(BigUint::ZERO));
}

impl fmt::Display for TreeCount {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match &self.0 {
            Some(count) => count.fmt(out),
            None => out.write_str("inf"),
        }
    }
}

/// Past this a number is too slow to multiply. Only nested empty rules come near it.
const MOST_BITS: f64 = (1 << 20) as f64;

/// Counts first in floating point, which is exact for small counts and gives the size of large ones.
pub fn count(forest: &Forest, root: u32, budget: &Budget) -> Result<TreeCount, Stop> {
    if forest.groups().any(|group| group.len() > 1) {
        return Ok(TreeCount(None));
    }
    let add = |sum: &mut Wide, a: &Wide, b: &Wide| sum.add(Wide::product(1.0, *a, *b));
    let rough = total(forest, root, [Wide::ZERO, Wide::ONE], add, Wide::settled, budget)?;
    let bits = rough.ln() / std::f64::consts::LN_2;
    if bits < 52.0 {
        return Ok(TreeCount(Some((rough.over(Wide::ONE) as u64).into())));
    }
    if bits > MOST_BITS {
        return Err(Stop::Memory);
    }
    // The average cell has well under half the bits of the root.
    budget.check_bytes(forest.len() * (64 + bits as usize / 16))?;
    let exact =
        total(forest, root, [BigUint::ZERO, BigUint::from(1_u8)], |sum, a, b| *sum += a * b, |sum| sum, budget)?;
    Ok(TreeCount(Some(exact)))
}

/// The number of trees of `root`, in any arithmetic.
fn total<T: Clone>(
    forest: &Forest,
    root: u32,
    [zero, one]: [T; 2],
    add_product: impl Fn(&mut T, &T, &T),
    finish: impl Fn(T) -> T,
    budget: &Budget,
) -> Result<T, Stop> {
    let sum = |cell, counts: &[T]| {
        let mut sum = zero.clone();
        forest.edges(cell, |edge| {
            add_product(&mut sum, &counts[edge.children[0] as usize], &counts[edge.children[1] as usize])
        });
        finish(sum)
    };
    let mut counts = Vec::new();
    forest.evaluate(&mut counts, [zero.clone(), one], sum, |_, _| true, budget)?;
    Ok(counts.swap_remove(root as usize))
}
