//! Expected counts, and the changes of their shape: splitting substates, merging them, and dropping
//! pairs of child substates that have next to no count.

use fastrand::Rng;

use super::corpus::Corpus;
use crate::grammar::derivation::RuleId;
use crate::grammar::latent::{Latent, Layout};
use crate::grammar::symbol::Symbol;
use crate::numeric::simd::padded;

/// Splitting moves each count by up to this share. So much noise spares EM its long, flat start.
const NOISE: f32 = 0.5;
/// A pair of child substates is dropped when its rule is expected to have it less often than this.
const LEAST_COLUMN: f32 = 0.01;

/// The expected count of every rule and emission with each choice of substates.
#[derive(Clone)]
pub struct Counts {
    pub latent: Latent,
}

/// For each symbol and old substate, the first new substate that it goes to, and to how many.
type Mapping = Vec<Vec<(usize, usize)>>;

impl Counts {
    /// The treebank's own counts, with one substate for each symbol.
    pub fn observed(corpus: &Corpus) -> Self {
        let symbols = corpus.skeleton.alphabet.len();
        let mut layout = Layout::new(vec![1; symbols]);
        corpus.skeleton.rules.iter().for_each(|rule| layout.push_rule(rule.parent, [[0, 0]].into_iter()));
        layout.push_emissions(&corpus.lexicon.emission_tags);
        let mut latent = Latent::zeros(layout);
        for (rule, &count) in (0..).map(RuleId).zip(&corpus.skeleton.counts) {
            latent.values[latent.layout.rule(rule).0.start] = count;
        }
        latent.values[latent.layout.all_emissions()].copy_from_slice(&corpus.emission_counts);
        Self { latent }
    }

    /// Splits every substate of the chosen symbols in two. Noise lets EM tell the twins apart.
    pub fn split(&self, corpus: &Corpus, chosen: impl Fn(Symbol) -> bool, random: &mut Rng) -> Self {
        let parts = |symbol| 1 + usize::from(chosen(symbol));
        let mapping = self.map(corpus, |symbol, state| (state * parts(symbol), parts(symbol)));
        self.remap(corpus, &mapping, 0.0, || 1.0 + NOISE * (2.0 * random.f32() - 1.0))
    }

    /// Merges substates 2p and 2p + 1 wherever `undone[symbol][p]`.
    pub fn merge(&self, corpus: &Corpus, undone: &[Vec<bool>]) -> Self {
        let merged_up_to = |symbol: Symbol, state: usize| {
            undone[symbol.index()].iter().take(state.div_ceil(2)).filter(|&&undone| undone).count()
        };
        self.remap(
            corpus,
            &self.map(corpus, |symbol, state| (state - merged_up_to(symbol, state), 1)),
            LEAST_COLUMN,
            || 1.0,
        )
    }

    /// Drops the pairs of child substates that hardly occur.
    pub fn prune(&self, corpus: &Corpus) -> Self {
        self.remap(corpus, &self.map(corpus, |_, state| (state, 1)), LEAST_COLUMN, || 1.0)
    }

    fn map(&self, corpus: &Corpus, to: impl Fn(Symbol, usize) -> (usize, usize)) -> Mapping {
        corpus
            .skeleton
            .alphabet
            .symbols()
            .map(|symbol| (0..self.latent.layout.states(symbol)).map(|state| to(symbol, state)).collect())
            .collect()
    }

    /// Shares each count among the substates it maps to, and keeps the columns that reach `least`.
    fn remap(&self, corpus: &Corpus, mapping: &Mapping, least: f32, mut noise: impl FnMut() -> f32) -> Self {
        let end = |(first, count): (usize, usize)| first + count;
        let targets = |(first, count): (usize, usize)| first..first + count;
        let mut layout = Layout::new(mapping.iter().map(|states| end(states[states.len() - 1]) as u16).collect());
        let (mut values, mut dense) = (Vec::<f32>::new(), Vec::new());
        for ((id, rule), &total) in (0..).map(RuleId).zip(&corpus.skeleton.rules).zip(&corpus.skeleton.counts) {
            let (to_x, to_y) = (&mapping[rule.parent.index()], &mapping[rule.left.index()]);
            let to_z = rule.right.map_or(&[(0, 1)][..], |right| &mapping[right.index()]);
            let (xs, ys, zs) = (layout.states(rule.parent), layout.states(rule.left), end(to_z[to_z.len() - 1]));
            let (old, mut sums) = (self.latent.tensor(id), vec![0.0; ys * zs]);
            dense.clear();
            dense.resize(xs * ys * zs, 0.0);
            for (row, &x) in old.rows().zip(to_x) {
                for (&count, [y, z]) in row.iter().zip(old.pairs()) {
                    let (y, z) = (to_y[y as usize], to_z[z as usize]);
                    let share = count / (x.1 * y.1 * z.1) as f32;
                    for x in targets(x) {
                        for pair in targets(y).flat_map(|y| targets(z).map(move |z| y * zs + z)) {
                            dense[x * ys * zs + pair] += share * noise();
                            sums[pair] += share;
                        }
                    }
                }
            }
            let least = (least * total.min(1.0)).max(f32::MIN_POSITIVE).min(sums.iter().copied().fold(0.0, f32::max));
            // Along diagonals, so that neighbouring columns add to different substates and need not wait for each other.
            let diagonals = (0..zs).flat_map(|shift| (0..ys).map(move |y| (y, (y + shift) % zs)));
            let kept: Vec<_> = diagonals.filter(|&(y, z)| sums[y * zs + z] >= least).collect();
            layout.push_rule(rule.parent, kept.iter().map(|&(y, z)| [y as u8, z as u8]));
            for row in dense.chunks_exact(ys * zs) {
                values.extend(kept.iter().map(|&(y, z)| row[y * zs + z]));
                values.resize(padded(values.len()), 0.0);
            }
        }
        layout.push_emissions(&corpus.lexicon.emission_tags);
        let mut latent = Latent::zeros(layout);
        latent.values[..values.len()].copy_from_slice(&values);
        for (emission, tag) in (0..).zip(&corpus.lexicon.emission_tags) {
            let new = &mut latent.values[latent.layout.emission(emission)];
            for (&count, &x) in self.latent.emission(emission).iter().zip(&mapping[tag.index()]) {
                targets(x).for_each(|state| new[state] += count / x.1 as f32 * noise());
            }
        }
        Self { latent }
    }
}
