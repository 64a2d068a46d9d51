//! The M-step: from expected counts to smoothed probabilities.

use super::corpus::Corpus;
use super::reshape::Counts;
use crate::grammar::latent::{Latent, Layout};
use crate::numeric::simd::{Cpu, Floats};

/// Keeps a substate that nothing uses from dividing by zero.
const TINY: f32 = 1e-12;

/// How far estimates are pulled towards those of related substates and words.
#[derive(Clone, Copy)]
pub struct Smoothing {
    /// The share of each rule probability that comes from the mean over the parent's substates.
    pub rules: f32,
    /// A rule seen n times adds `rare_rules / (rare_rules + n)` to that share.
    pub rare_rules: f32,
    /// The share of each word's probability that comes from its tag as a whole.
    pub emissions: f32,
    /// The tokens' worth of weight that an emission gives to its signature.
    pub backoff: f32,
}

impl Smoothing {
    pub const USUAL: Self = Self { rules: 0.01, rare_rules: 1.0, emissions: 0.15, backoff: 3.0 };
    pub const NONE: Self = Self { rules: 0.0, rare_rules: 0.0, emissions: 0.0, backoff: 0.0 };
}

/// The expected count of each substate of each symbol.
pub fn frequencies(cpu: Cpu, corpus: &Corpus, counts: &Latent) -> Vec<Vec<f32>> {
    let mut totals: Vec<_> =
        corpus.skeleton.alphabet.symbols().map(|symbol| vec![TINY; counts.layout.states(symbol)]).collect();
    for (id, rule) in corpus.skeleton.numbered_rules() {
        let rows = counts.values[counts.layout.rule(id)].chunks_exact(counts.layout.width(id));
        for (total, row) in totals[rule.parent.index()].iter_mut().zip(rows) {
            *total += cpu.sum(row);
        }
    }
    for (emission, tag) in (0..).zip(&corpus.lexicon.emission_tags) {
        totals[tag.index()].iter_mut().zip(counts.emission(emission)).for_each(|(total, count)| *total += count);
    }
    totals
}

/// The smoothed probabilities of these counts, as a new grammar.
pub fn probabilities(cpu: Cpu, corpus: &Corpus, counts: &Counts, smoothing: Smoothing) -> Latent {
    let mut latent = Latent::zeros(counts.latent.layout.clone());
    maximise(cpu, corpus, counts, smoothing, &mut latent.values);
    latent
}

/// Fills `values`, which has the layout of the counts.
pub fn maximise(cpu: Cpu, corpus: &Corpus, counts: &Counts, smoothing: Smoothing, values: &mut [f32]) {
    let totals = frequencies(cpu, corpus, &counts.latent);
    let (rules, emissions) = values.split_at_mut(counts.latent.layout.all_emissions().start);
    rayon::join(
        || estimate_rules(cpu, corpus, counts, &totals, smoothing, rules),
        || estimate_emissions(corpus, counts, &totals, smoothing, emissions),
    );
}

fn estimate_rules(
    cpu: Cpu,
    corpus: &Corpus,
    counts: &Counts,
    totals: &[Vec<f32>],
    smoothing: Smoothing,
    values: &mut [f32],
) {
    let mut mean = Floats::default();
    for ((id, rule), &seen) in corpus.skeleton.numbered_rules().zip(&corpus.skeleton.counts) {
        let (range, width) = (counts.latent.layout.rule(id), counts.latent.layout.width(id));
        let totals = &totals[rule.parent.index()];
        let rows = counts.latent.values[range.clone()].chunks_exact(width).zip(totals);
        let share = smoothing.rules + (1.0 - smoothing.rules) * smoothing.rare_rules / (smoothing.rare_rules + seen);
        mean.reset(width);
        for (row, total) in rows.clone() {
            cpu.add_scaled(&mut mean, 1.0 / (total * totals.len() as f32), row);
        }
        for ((row, total), out) in rows.zip(values[range].chunks_exact_mut(width)) {
            cpu.scale_into(out, (1.0 - share) / total, row);
            cpu.add_scaled(out, share, &mean);
        }
    }
}

fn estimate_emissions(corpus: &Corpus, counts: &Counts, totals: &[Vec<f32>], smoothing: Smoothing, values: &mut [f32]) {
    let layout = &counts.latent.layout;
    let mut values = &mut values[..layout.all_emissions().len()];
    values.copy_from_slice(&counts.latent.values[layout.all_emissions()]);
    // P(substate | tag) for each tag, and then P(substate | tag, word) for each emission.
    let normalised = |counts: &Vec<f32>| {
        let total: f32 = counts.iter().sum();
        counts.iter().map(|count| count / total).collect::<Vec<_>>()
    };
    let priors: Vec<_> = totals[..corpus.lexicon.tag_counts.len()].iter().map(normalised).collect();
    back_off(corpus, layout, &priors, smoothing.backoff, |counts| counts.iter().sum(), values);
    for prior in corpus.lexicon.emission_tags.iter().map(|tag| &priors[tag.index()]) {
        for (own, prior) in values.split_off_mut(..prior.len()).into_iter().flatten().zip(prior) {
            *own = (1.0 - smoothing.emissions) * *own / prior + smoothing.emissions;
        }
    }
}

/// Turns the sums of all the emissions into means, each pulled towards its parent's with the weight of
/// `backoff` tokens, and a tag's most general one towards its prior. `tokens` says how many make a sum.
pub fn back_off(
    corpus: &Corpus,
    layout: &Layout,
    priors: &[Vec<f32>],
    backoff: f32,
    tokens: impl Fn(&[f32]) -> f32,
    values: &mut [f32],
) {
    let start = layout.all_emissions().start;
    let place = |emission: usize| {
        let range = layout.emission(emission as u32);
        range.start - start..range.end - start
    };
    for (emission, link) in corpus.backoffs.iter().enumerate().rev().filter(|(_, link)| link.pooled) {
        if let Some(parent) = link.parent {
            let (earlier, own) = values.split_at_mut(place(emission).start);
            earlier[place(parent as usize)].iter_mut().zip(own).for_each(|(sum, count)| *sum += *count);
        }
    }
    let weight = backoff + TINY;
    for (emission, (link, tag)) in corpus.backoffs.iter().zip(&corpus.lexicon.emission_tags).enumerate() {
        let (earlier, own) = values[..place(emission).end].split_at_mut(place(emission).start);
        let general = link.parent.map_or(&priors[tag.index()][..], |parent| &earlier[place(parent as usize)]);
        let scale = 1.0 / (tokens(own) + weight);
        own.iter_mut().zip(general).for_each(|(own, general)| *own = (*own + weight * general) * scale);
    }
}
