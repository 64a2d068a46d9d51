//! Expected counts, and the changes of their shape: splitting substates, merging them, and dropping
//! pairs of child substates that have next to no count.

use std::ops::Range;

use fastrand::Rng;

use super::blocks::{Dense, assemble};
use super::corpus::Corpus;
use crate::grammar::latent::{Latent, Layout};
use crate::grammar::symbol::Symbol;

/// Splitting moves each count by up to this share. So much noise spares EM its long, flat start.
const NOISE: f32 = 0.5;

/// The expected count of every rule and emission with each choice of substates.
#[derive(Clone)]
pub struct Counts {
    pub latent: Latent,
}

/// For each symbol and old substate, the new substates that it goes to.
type Mapping = Vec<Vec<Range<usize>>>;

impl Counts {
    /// The treebank's own counts, with one substate for each symbol.
    pub fn observed(corpus: &Corpus) -> Self {
        let symbols = corpus.skeleton.alphabet.len();
        let mut layout = Layout::new(vec![1; symbols]);
        corpus.skeleton.rules.iter().for_each(|rule| layout.push_rule(rule.parent, [[0, 0]].into_iter()));
        layout.push_emissions(&corpus.lexicon.emission_tags);
        let mut latent = Latent::zeros(layout);
        for ((rule, _), &count) in corpus.skeleton.numbered_rules().zip(&corpus.skeleton.counts) {
            latent.values[latent.layout.rule(rule).start] = count;
        }
        latent.values[latent.layout.all_emissions()].copy_from_slice(&corpus.emission_counts);
        Self { latent }
    }

    /// Splits every substate of each symbol into `parts`. Noise lets EM tell them apart.
    pub fn split(&self, corpus: &Corpus, parts: impl Fn(Symbol) -> usize, random: &mut Rng) -> Self {
        let mapping = self.map(corpus, |symbol, state| state * parts(symbol)..(state + 1) * parts(symbol));
        self.remap(corpus, &mapping, false, || 1.0 + NOISE * (2.0 * random.f32() - 1.0))
    }

    /// Merges substates 2p and 2p + 1 wherever `undone[symbol][p]`.
    pub fn merge(&self, corpus: &Corpus, undone: &[Vec<bool>]) -> Self {
        let mapping = self.map(corpus, |symbol, state| {
            let merged = undone[symbol.index()].iter().take(state.div_ceil(2)).filter(|&&undone| undone).count();
            state - merged..state - merged + 1
        });
        self.remap(corpus, &mapping, true, || 1.0)
    }

    /// Drops the pairs of child substates that hardly occur.
    pub fn prune(&self, corpus: &Corpus) -> Self {
        self.remap(corpus, &self.map(corpus, |_, state| state..state + 1), true, || 1.0)
    }

    fn map(&self, corpus: &Corpus, to: impl Fn(Symbol, usize) -> Range<usize>) -> Mapping {
        let of_symbol = |symbol| (0..self.latent.layout.states(symbol)).map(|state| to(symbol, state)).collect();
        corpus.skeleton.alphabet.symbols().map(of_symbol).collect()
    }

    /// Shares each count among the substates it maps to, and may drop the columns that hardly occur.
    fn remap(&self, corpus: &Corpus, mapping: &Mapping, prune: bool, mut noise: impl FnMut() -> f32) -> Self {
        let states: Vec<_> = mapping.iter().map(|targets| targets[targets.len() - 1].end as u16).collect();
        let mut blocks = Vec::new();
        for ((id, rule), &total) in corpus.skeleton.numbered_rules().zip(&corpus.skeleton.counts) {
            let (to_x, to_y) = (&mapping[rule.parent.index()], &mapping[rule.left.index()]);
            let to_z = rule.right.map_or(std::slice::from_ref(&(0..1)), |right| &mapping[right.index()]);
            let old = self.latent.tensor(id);
            let mut new = Dense::zeros(rule.sizes(|symbol| states[symbol.index()].into()));
            for (row, xs) in old.rows().zip(to_x) {
                for (&count, [y, z]) in row.iter().zip(old.pairs()) {
                    let (ys, zs) = (&to_y[y as usize], &to_z[z as usize]);
                    let share = count / (xs.len() * ys.len() * zs.len()) as f32;
                    for x in xs.clone() {
                        ys.clone().for_each(|y| zs.clone().for_each(|z| new[[x, y, z]] += share * noise()));
                    }
                }
            }
            blocks.push(if prune { new.counts(total) } else { new.keeping(0.0) });
        }
        let mut latent = assemble(corpus, states, blocks.iter());
        for (emission, tag) in (0..).zip(&corpus.lexicon.emission_tags) {
            let new = &mut latent.values[latent.layout.emission(emission)];
            for (&count, xs) in self.latent.emission(emission).iter().zip(&mapping[tag.index()]) {
                xs.clone().for_each(|x| new[x] += count / xs.len() as f32 * noise());
            }
        }
        Self { latent }
    }
}
