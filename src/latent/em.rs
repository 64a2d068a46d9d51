//! EM over the substates of fixed trees.
//!
//! Passes are stepwise (Liang and Klein 2009): after each batch, the counts of each rule and emission
//! move towards the batch's, at a rate of their own that follows how many occurrences the batch had.
//! Frequent rules thus take many steps in one pass, while rare ones keep what they have seen.

use std::mem::take;

use rayon::prelude::*;

use super::corpus::{Corpus, Sample};
use super::maximise::{Smoothing, maximise, probabilities};
use super::reshape::Counts;
use crate::base::error::Result;
use crate::grammar::inside::TreeScores;
use crate::grammar::latent::Latent;
use crate::numeric::simd::{Cpu, Floats};

/// Each batch is cut into this many shares whatever the number of threads, so that sums never change order.
const SHARES: usize = 2;
/// Old counts fade within this share of a pass.
const LONGEST_MEMORY: f32 = 2.0 / 3.0;

/// A grammar being fitted, at one shape.
pub struct Em<'a> {
    cpu: Cpu,
    corpus: &'a Corpus,
    smoothing: Smoothing,
    pub counts: Counts,
    pub latent: Latent,
    shares: Vec<Share>,
}

struct Share {
    scores: TreeScores,
    gradient: Floats,
    /// The weight with which each [expansion](Sample::expansion) occurred.
    seen: Vec<f32>,
}

impl<'a> Em<'a> {
    pub fn new(cpu: Cpu, corpus: &'a Corpus, counts: Counts, smoothing: Smoothing) -> Self {
        let latent = probabilities(cpu, corpus, &counts, smoothing);
        let seen = vec![0.0; corpus.skeleton.rules.len() + corpus.backoffs.len()];
        let share = |_| Share {
            scores: TreeScores::new(cpu),
            gradient: Floats::zeros(latent.layout.len()),
            seen: seen.clone(),
        };
        Self { cpu, corpus, smoothing, counts, shares: (0..SHARES).map(share).collect(), latent }
    }

    /// One E-step over `batch`, and one M-step. Old counts fade over about `memory` occurrences, or
    /// within a pass if that is fewer. With no memory and one batch, this is ordinary EM.
    pub fn step(&mut self, batch: &[&Sample], memory: f32) {
        self.expect(batch);
        self.update(memory);
    }

    fn expect(&mut self, batch: &[&Sample]) {
        let (latent, rules) = (&self.latent, self.corpus.skeleton.rules.len());
        self.shares.par_iter_mut().zip(batch.par_chunks(batch.len().div_ceil(SHARES))).for_each(|(share, samples)| {
            samples.iter().for_each(|sample| share.expect(latent, sample, rules));
        });
    }

    /// Moves the counts of each rule and emission that has occurred towards the shares', which start afresh.
    fn update(&mut self, memory: f32) {
        let (latent, Corpus { skeleton, emission_counts, .. }) = (&self.latent, self.corpus);
        let rules = skeleton.numbered_rules().map(|(rule, _)| latent.layout.rule(rule));
        let ranges = rules.chain((0..).map(|emission| latent.layout.emission(emission)));
        let (first, others) = self.shares.split_first_mut().expect("there is a share");
        for (index, (&total, range)) in skeleton.counts.iter().chain(emission_counts).zip(ranges).enumerate() {
            let mut seen = take(&mut first.seen[index]);
            let gradient = &mut first.gradient[range.clone()];
            for other in others.iter_mut().filter(|other| other.seen[index] > 0.0) {
                seen += take(&mut other.seen[index]);
                gradient.iter_mut().zip(&mut other.gradient[range.clone()]).for_each(|(sum, part)| *sum += take(part));
            }
            if seen == 0.0 {
                continue;
            }
            let keep = (-seen / memory.min(LONGEST_MEMORY * total)).exp();
            let gain = (1.0 - keep) * total / seen;
            // A number times the gradient of the log likelihood by it is its expected count.
            let counts = &mut self.counts.latent.values[range.clone()];
            for ((count, value), gradient) in counts.iter_mut().zip(&latent.values[range]).zip(gradient) {
                *count = keep * *count + gain * value * take(gradient);
            }
        }
        maximise(self.cpu, self.corpus, &self.counts, self.smoothing, &mut self.latent.values);
    }

    /// For each sample, its log likelihood less that of its words given their tags; `None` if it is impossible.
    pub fn log_likelihoods(&self, samples: &[&Sample]) -> Vec<Option<f64>> {
        let of = |scores: &mut TreeScores, sample: &&Sample| {
            Some(scores.inside(&self.latent, &sample.steps, &sample.emissions)?.0)
        };
        samples.par_iter().map_init(|| TreeScores::new(self.cpu), of).collect()
    }
}

/// Iterations of ordinary, smoothed EM from `counts`. `advance` hears each further share of the work.
pub fn iterate(
    cpu: Cpu,
    corpus: &Corpus,
    counts: Counts,
    iterations: usize,
    advance: impl Fn(f64) -> Result<()> + Sync,
) -> Result<Latent> {
    let mut em = Em::new(cpu, corpus, counts, Smoothing::USUAL);
    let samples: Vec<_> = corpus.samples.iter().collect();
    for iteration in 1..=iterations {
        for batch in samples.chunks(1000) {
            em.expect(batch);
            advance(batch.len() as f64 / (iterations * samples.len()) as f64)?;
        }
        em.update(0.0);
        // Not sooner, since from a random start no pair of substates has shown its worth yet.
        if iteration % 10 == 0 && iteration >= 20 || iteration == iterations {
            em = Em::new(cpu, corpus, em.counts.prune(corpus), Smoothing::USUAL);
        }
    }
    Ok(em.latent)
}

impl Share {
    fn expect(&mut self, latent: &Latent, sample: &Sample, rules: usize) {
        let Sample { steps, emissions, weight } = sample;
        if self.scores.inside(latent, steps, emissions).is_none() {
            return;
        }
        self.scores.outside(latent, steps, emissions, *weight, Some(&mut self.gradient));
        for step in steps {
            self.seen[sample.expansion(step, rules)] += weight;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Options, Source, Treebank};

    #[test]
    fn ordinary_em_never_lowers_the_likelihood_at_any_width() {
        let treebank =
            Treebank::load(Source::Memory(include_bytes!("../../examples/village-dev.mrg")), &Options::new()).unwrap();
        let corpus = Corpus::new(&treebank, 1).unwrap();
        let (samples, mut random) = (corpus.samples.iter().collect::<Vec<_>>(), fastrand::Rng::with_seed(1));
        let splits = |symbol| 1 + usize::from(symbol != corpus.skeleton.alphabet.root());
        let counts = Counts::observed(&corpus).split(&corpus, splits, &mut random).split(&corpus, splits, &mut random);
        for cpu in Cpu::all() {
            let mut em = Em::new(cpu, &corpus, counts.clone(), Smoothing::NONE);
            let iteration = |_| {
                em.step(&samples, 0.0);
                em.log_likelihoods(&samples).into_iter().sum::<Option<f64>>().unwrap()
            };
            let curve: Vec<_> = (0..30).map(iteration).collect();
            assert!(curve.windows(2).all(|pair| pair[1] > pair[0] - 1e-3) && curve[29] > curve[0] + 100.0, "{curve:?}");
        }
    }
}
