//! The classifiers of a product, asked as one: each score is the mean of their log scores.

use super::network::{Activations, Network};
use crate::numeric::matrix::Matrix;
use crate::numeric::simd::Cpu;

/// What each network made of one sentence. The first one's tags and classes become the means.
#[derive(Default)]
pub struct Committee {
    members: Vec<Activations>,
    odds: Vec<f32>,
}

impl Committee {
    /// Reads one sentence of canonically spelled words.
    pub fn read(&mut self, cpu: Cpu, networks: &[Network], words: &[impl AsRef<str>]) {
        self.members.resize_with(networks.len(), Activations::default);
        networks.iter().zip(&mut self.members).for_each(|(network, activations)| network.read(cpu, words, activations));
        self.average(cpu, |activations| &mut activations.tags);
    }

    /// The log odds of the spans from gap `start` to each following gap.
    pub fn span_odds(&mut self, cpu: Cpu, networks: &[Network], start: usize, odds: &mut [f32]) {
        networks[0].span_odds(cpu, &self.members[0], start, odds);
        self.odds.resize(odds.len(), 0.0);
        for (seen, (network, activations)) in networks.iter().zip(&self.members).enumerate().skip(1) {
            network.span_odds(cpu, activations, start, &mut self.odds);
            odds.iter_mut().zip(&self.odds).for_each(|(mean, own)| *mean += (own - *mean) / (seen + 1) as f32);
        }
    }

    /// Classifies spans, given as gaps.
    pub fn classify(&mut self, cpu: Cpu, networks: &[Network], spans: &[[u32; 2]]) {
        for (network, activations) in networks.iter().zip(&mut self.members) {
            network.classify(cpu, activations, spans, spans.len());
        }
        self.average(cpu, |activations| &mut activations.classes);
    }

    /// The log probability of each tag for a word.
    pub fn tags(&self, position: usize) -> &[f32] {
        self.members[0].tags(position)
    }

    /// The log probability of each class for one of the spans that were last classified.
    pub fn classes(&self, index: usize) -> &[f32] {
        self.members[0].classes(index)
    }

    pub fn classes_mut(&mut self, index: usize) -> &mut [f32] {
        self.members[0].classes.row_mut(index)
    }

    fn average(&mut self, cpu: Cpu, part: fn(&mut Activations) -> &mut Matrix) {
        let share = 1.0 / self.members.len() as f32;
        if let [first, others @ ..] = &mut self.members[..]
            && !others.is_empty()
        {
            others.iter_mut().for_each(|other| cpu.add_scaled(&mut part(first).values, 1.0, &part(other).values));
            part(first).values.iter_mut().for_each(|sum| *sum *= share);
        }
    }
}
