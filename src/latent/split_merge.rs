//! Split-merge training (Petrov, Barrett, Thibaux and Klein 2006): split every substate, fit, undo the
//! half of the splits that gain least, and fit again.

use fastrand::Rng;
use rayon::prelude::*;

use super::corpus::{Corpus, Sample};
use super::em::Em;
use super::maximise::{Smoothing, frequencies};
use super::reshape::Counts;
use crate::base::error::Result;
use crate::grammar::inside::TreeScores;
use crate::grammar::latent::Latent;
use crate::grammar::symbol::Symbol;
use crate::numeric::simd::Cpu;

/// The most rounds that are tried unless more are asked for.
const MOST_ROUNDS: usize = 6;
/// Another round is tried while the last one raised the held-out log likelihood by this much a word.
/// Gains roughly halve each round while the cost doubles.
const PROMISING_GAIN: f64 = 0.12;
/// A symbol seen less often keeps one substate.
const LEAST_TO_SPLIT: f32 = 10.0;
const BATCH_WORDS: usize = 16_000;

/// Just after a split, when twins must be free to part.
const LIGHT_SMOOTHING: Smoothing = Smoothing { rules: 0.001, rare_rules: 0.1, emissions: 0.015, ..Smoothing::USUAL };

/// Some passes of EM, with the memory that [`Em::step`] takes.
struct Phase {
    passes: usize,
    memory: f32,
}

const AFTER_SPLIT: Phase = Phase { passes: 5, memory: 200.0 };
const AFTER_MERGE: Phase = Phase { passes: 2, memory: 2000.0 };
/// Over all the trees, held-out ones included.
const FINISH: Phase = Phase { passes: 2, memory: f32::INFINITY };

/// How many rounds to run.
pub enum Rounds {
    Exactly(usize),
    /// As many as pay on these trees.
    ByDev(Vec<Sample>),
    /// As many as pay on a slice of the training trees.
    ByHeldOut,
}

struct Trainer<'a, F> {
    cpu: Cpu,
    corpus: &'a Corpus,
    samples: Vec<&'a Sample>,
    random: Rng,
    advance: F,
}

/// Trains a grammar and says how many rounds it has. `advance` hears each further share of the work.
pub fn train(
    cpu: Cpu,
    corpus: &Corpus,
    rounds: &Rounds,
    seed: u64,
    advance: impl Fn(f64) -> Result<()> + Sync,
) -> Result<(Latent, usize)> {
    let mut trainer =
        Trainer { cpu, corpus, samples: corpus.samples.iter().collect(), random: Rng::with_seed(seed), advance };
    trainer.random.shuffle(&mut trainer.samples);
    let (most, judges) = match rounds {
        Rounds::Exactly(rounds) => (*rounds, Vec::new()),
        Rounds::ByDev(dev) => (MOST_ROUNDS, dev.iter().collect()),
        Rounds::ByHeldOut => {
            (MOST_ROUNDS, trainer.samples.split_off(trainer.samples.len() - (trainer.samples.len() / 16).min(1000)))
        }
    };
    let judged = !matches!(rounds, Rounds::Exactly(_));
    let (mut best, mut done) = (Em::new(cpu, corpus, Counts::observed(corpus), Smoothing::NONE), 0);
    let mut likelihoods = best.log_likelihoods(&judges);
    while done < most {
        // Each round costs twice as much as the one before.
        let next = trainer.round(&best.counts, 0.8 * f64::from(1 << done) / f64::from((1 << most) - 1))?;
        let before = std::mem::replace(&mut likelihoods, next.log_likelihoods(&judges));
        let gain = gain_per_word(&judges, &before, &likelihoods);
        if judged && gain <= 0.0 {
            break;
        }
        (best, done) = (next, done + 1);
        if judged && gain < PROMISING_GAIN {
            break;
        }
    }
    if done == 0 {
        return Ok((best.latent, 0));
    }
    trainer.samples = corpus.samples.iter().collect();
    let mut em = Em::new(cpu, corpus, best.counts, Smoothing::USUAL);
    trainer.fit(&mut em, FINISH, 0.2)?;
    Ok((Em::new(cpu, corpus, em.counts.prune(corpus), Smoothing::USUAL).latent, done))
}

/// ln(1 + x), by its series where x is small, as it mostly is.
fn ln_1p(x: f32) -> f32 {
    if x.abs() < 0.01 { x - 0.5 * x * x } else { x.ln_1p() }
}

/// The rise in log likelihood for each word, over the trees that both grammars allow.
fn gain_per_word(judges: &[&Sample], before: &[Option<f64>], after: &[Option<f64>]) -> f64 {
    let (mut rise, mut words) = (0.0, 0);
    for ((sample, before), after) in judges.iter().zip(before).zip(after) {
        if let (Some(before), Some(after)) = (before, after) {
            rise += after - before;
            words += sample.emissions.len();
        }
    }
    rise / words.max(1) as f64
}

impl<'a, F: Fn(f64) -> Result<()> + Sync> Trainer<'a, F> {
    fn round(&mut self, counts: &Counts, share: f64) -> Result<Em<'a>> {
        let (cpu, corpus) = (self.cpu, self.corpus);
        let totals = frequencies(cpu, corpus, &counts.latent);
        let parts = |symbol: Symbol| {
            let is_common = totals[symbol.index()].iter().sum::<f32>() >= LEAST_TO_SPLIT;
            if is_common && symbol != corpus.skeleton.alphabet.root() { 2 } else { 1 }
        };
        let mut em = Em::new(cpu, corpus, counts.split(corpus, parts, &mut self.random), LIGHT_SMOOTHING);
        self.fit(&mut em, AFTER_SPLIT, 0.7 * share)?;
        let undone = self.cheapest_splits(&em)?;
        let mut em = Em::new(cpu, corpus, em.counts.merge(corpus, &undone), Smoothing::USUAL);
        self.fit(&mut em, AFTER_MERGE, 0.3 * share)?;
        Ok(em)
    }

    fn fit(&mut self, em: &mut Em, Phase { passes, memory }: Phase, share: f64) -> Result<()> {
        let batches = (self.samples.iter().map(|sample| sample.emissions.len()).sum::<usize>() / BATCH_WORDS).max(1);
        for _ in 0..passes {
            self.random.shuffle(&mut self.samples);
            for batch in self.samples.chunks(self.samples.len().div_ceil(batches)) {
                em.step(batch, memory);
                (self.advance)(share / (passes * batches) as f64)?;
            }
        }
        Ok(())
    }

    /// For each symbol and pair of twins, whether it is in the half whose merging loses least likelihood.
    fn cheapest_splits(&self, em: &Em) -> Result<Vec<Vec<bool>>> {
        let totals = frequencies(self.cpu, self.corpus, &em.counts.latent);
        let losses_in = |samples| (self.advance)(0.0).map(|()| merging_losses(self.cpu, &em.latent, &totals, samples));
        let parts: Vec<_> = self.samples.par_chunks(512).map(losses_in).collect::<Result<_>>()?;
        let mut undone: Vec<_> = totals.iter().map(|states| vec![false; states.len() / 2]).collect();
        let mut ranked = Vec::new();
        for (symbol, pairs) in undone.iter_mut().enumerate() {
            for (pair, is_undone) in pairs.iter_mut().enumerate() {
                ranked.push((parts.iter().map(|losses| losses[symbol][pair]).sum::<f32>(), is_undone));
            }
        }
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        ranked.truncate(ranked.len() / 2);
        ranked.into_iter().for_each(|(_, is_undone)| *is_undone = true);
        Ok(undone)
    }
}

/// For each symbol and pair of twins, the log likelihood lost by merging them at each of their nodes alone. `totals`
/// has the expected count of each substate.
fn merging_losses(cpu: Cpu, latent: &Latent, totals: &[Vec<f32>], samples: &[&Sample]) -> Vec<Vec<f32>> {
    let mut losses: Vec<_> = totals.iter().map(|states| vec![0.0; states.len() / 2]).collect();
    let mut scores = TreeScores::new(cpu);
    for Sample { steps, emissions, weight } in samples {
        if scores.inside(latent, steps, emissions).is_none() {
            continue;
        }
        scores.outside(latent, steps, emissions, 1.0, None);
        for (index, step) in steps.iter().enumerate() {
            let (inside, outside) = scores.vectors(index);
            let twins =
                totals[step.symbol.index()].chunks_exact(2).zip(inside.chunks_exact(2).zip(outside.chunks_exact(2)));
            for (loss, (count, (i, o))) in losses[step.symbol.index()].iter_mut().zip(twins) {
                let merged = (count[0] * i[0] + count[1] * i[1]) / (count[0] + count[1]) * (o[0] + o[1]);
                let change = merged - i[0] * o[0] - i[1] * o[1];
                *loss -= weight * ln_1p(change.max(-0.999_999));
            }
        }
    }
    losses
}
