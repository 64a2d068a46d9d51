//! How much a split of some words says about their classes.

use super::Job;
use super::examples::Examples;
use crate::base::error::Result;

/// The entropy of these counts in nats, times their total.
pub fn entropy(counts: impl IntoIterator<Item = u32>) -> f64 {
    let weighed = |count: f64| if count > 1.0 { count * count.ln() } else { 0.0 };
    let (total, parts) = counts
        .into_iter()
        .fold((0.0, 0.0), |(total, parts), count| (total + f64::from(count), parts + weighed(count.into())));
    weighed(total) - parts
}

/// Each template's gain ratio: (H(class) − H(class | value)) / H(value), or 0 if it has one value.
pub fn gain_ratios(examples: &Examples, job: Job) -> Result<Vec<f64>> {
    let before = entropy(examples.tally(0..examples.len() as u32));
    let ratio = |template: usize| {
        let pair = |word| u64::from(examples.row(word)[template]) << 16 | u64::from(examples.classes[word]);
        let mut pairs: Vec<_> = (0..examples.len()).map(pair).collect();
        pairs.sort_unstable();
        let split = entropy(pairs.chunk_by(|a, b| a >> 16 == b >> 16).map(|same| same.len() as u32));
        let joint = entropy(pairs.chunk_by(|a, b| a == b).map(|same| same.len() as u32));
        if split > 1e-9 { ((before + split - joint) / split).max(0.0) } else { 0.0 }
    };
    (0..examples.width).map(|template| job.check().map(|()| ratio(template))).collect()
}
