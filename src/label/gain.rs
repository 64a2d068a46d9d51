//! How much a split of some words says about their classes.

use super::Job;
use super::examples::Examples;
use crate::base::error::Result;

/// n ln n for a whole number n, of which entropies and code lengths are sums.
pub fn n_ln_n(count: f64) -> f64 {
    if count > 1.0 { count * count.ln() } else { 0.0 }
}

/// The entropy of these counts in nats, times their total.
fn entropy(counts: impl IntoIterator<Item = u32>) -> f64 {
    let (mut total, mut parts) = (0.0, 0.0);
    for count in counts.into_iter().map(f64::from) {
        total += count;
        parts += n_ln_n(count);
    }
    n_ln_n(total) - parts
}

/// Some words, split by their values under one template. Entropies are times the number of words.
pub struct Split {
    pub template: usize,
    /// How many words have each value.
    pub sizes: Vec<u32>,
    /// H(class) − H(class | value).
    pub gain: f64,
    /// The gain over H(value), or 0 if there is one value.
    pub ratio: f64,
}

/// The split of these words by each template.
pub fn splits(examples: &Examples, words: &[u32]) -> impl Iterator<Item = Split> {
    let of_classes = entropy(examples.tally(words.iter().copied()));
    (0..examples.width).map(move |template| {
        let pair = |&word: &u32| u64::from(examples.feature(word, template)) << 16 | u64::from(examples.class(word));
        let mut pairs: Vec<_> = words.iter().map(pair).collect();
        pairs.sort_unstable();
        let sizes: Vec<_> = pairs.chunk_by(|a, b| a >> 16 == b >> 16).map(|same| same.len() as u32).collect();
        let of_values = entropy(sizes.iter().copied());
        let gain = of_classes + of_values - entropy(pairs.chunk_by(|a, b| a == b).map(|same| same.len() as u32));
        let ratio = if of_values > 1e-9 { (gain / of_values).max(0.0) } else { 0.0 };
        Split { template, sizes, gain, ratio }
    })
}

/// Each template's gain ratio over all the words.
pub fn gain_ratios(examples: &Examples, job: Job) -> Result<Vec<f64>> {
    let words: Vec<_> = examples.words().collect();
    splits(examples, &words).map(|split| job.check().map(|()| split.ratio)).collect()
}
