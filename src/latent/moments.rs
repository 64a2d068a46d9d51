//! What the spectral, clustering and anchor estimators share. Each gives every node two vectors over its
//! symbol's substates, one from its inside tree and one from its outside tree. A rule's numbers then come
//! from the sum of outside(parent) ⊗ inside(left) ⊗ inside(right) over its occurrences.

use std::sync::Arc;

use fastrand::Rng;
use rayon::prelude::*;

use super::blocks::{Block, Dense, assemble, sizes};
use super::corpus::Corpus;
use super::maximise::{Smoothing, probabilities};
use super::nodes::{Group, Nodes};
use super::projection::Projection;
use super::reshape::Counts;
use super::{anchor, clustering, spectral};
use crate::base::error::Result;
use crate::grammar::latent::{Latent, NO_CHILD};
use crate::grammar::symbol::Symbol;
use crate::numeric::matrix::Matrix;
use crate::numeric::simd::{Cpu, Floats};
use crate::numeric::tensor::Contractor;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Spectral,
    Clustering,
    Anchor,
}

/// The two vectors of each node of one symbol.
pub struct Vectors {
    pub states: usize,
    pub inside: Matrix,
    pub outside: Matrix,
}

/// A corpus with its projections, from which grammars with any numbers of substates can be estimated.
pub struct Estimator<'a> {
    pub cpu: Cpu,
    pub corpus: &'a Corpus,
    pub nodes: &'a Nodes,
    pub kind: Kind,
    /// Off only in tests.
    pub smooth: bool,
    /// Iterations of the anchor estimator's EM for each rule.
    pub rule_iterations: usize,
    seed: u64,
    projections: Vec<Projection>,
}

/// The parts of one grammar. A copy shares those that it does not change.
#[derive(Clone)]
pub struct Estimate {
    vectors: Vec<Arc<Vectors>>,
    blocks: Vec<Arc<Block>>,
    /// For each tag, the sums of its emissions in their order.
    emissions: Vec<Arc<Vec<f32>>>,
}

impl Estimate {
    pub fn states(&self) -> Vec<u16> {
        self.vectors.iter().map(|vectors| vectors.states as u16).collect()
    }
}

impl<'a> Estimator<'a> {
    /// Projects each symbol's nodes for up to `most[symbol]` substates. `check` can cancel.
    pub fn new(
        cpu: Cpu,
        (corpus, nodes): (&'a Corpus, &'a Nodes),
        kind: Kind,
        most: &[u16],
        (noise, seed): (f32, u64),
        check: &(impl Fn() -> Result<()> + Sync),
    ) -> Result<Self> {
        let project = |(symbol, group): (usize, &Group)| {
            check().map(|()| Projection::new(cpu, group, most[symbol].into(), noise, &mut random(seed, symbol)))
        };
        let projections = nodes.groups.par_iter().enumerate().with_max_len(1).map(project).collect::<Result<_>>()?;
        Ok(Self { cpu, corpus, nodes, kind, smooth: true, rule_iterations: anchor::RULE_ITERATIONS, seed, projections })
    }

    /// The most substates that a symbol's data allow.
    pub fn most_states(&self, symbol: Symbol) -> usize {
        self.projections[symbol.index()].values.len()
    }

    pub fn estimate(&self, states: &[u16], check: &(impl Fn() -> Result<()> + Sync)) -> Result<Estimate> {
        let vectors =
            |(symbol, &states): (usize, &u16)| check().map(|()| self.vectors(Symbol(symbol as u32), states.into()));
        let vectors: Vec<_> = states.par_iter().enumerate().with_max_len(1).map(vectors).collect::<Result<_>>()?;
        let rules = (0..self.nodes.rules.len()).into_par_iter().with_max_len(1);
        let blocks = rules.map(|rule| check().map(|()| self.block(rule, &vectors))).collect::<Result<_>>()?;
        let emissions = (0..self.corpus.lexicon.tag_counts.len())
            .into_par_iter()
            .map(|tag| self.emissions(Symbol(tag as u32), &vectors[tag]))
            .collect();
        Ok(Estimate { vectors, blocks, emissions })
    }

    /// The estimate with another number of substates for one symbol. Only its own rules are done again.
    pub fn changed(&self, estimate: &Estimate, symbol: Symbol, states: usize) -> Estimate {
        let Estimate { mut vectors, mut blocks, mut emissions } = estimate.clone();
        vectors[symbol.index()] = self.vectors(symbol, states);
        let touched = |&(index, _): &(usize, &mut Arc<Block>)| {
            let rule = &self.corpus.skeleton.rules[index];
            [Some(rule.parent), Some(rule.left), rule.right].contains(&Some(symbol))
        };
        blocks.par_iter_mut().enumerate().filter(touched).for_each(|(rule, block)| *block = self.block(rule, &vectors));
        if let Some(own) = emissions.get_mut(symbol.index()) {
            *own = self.emissions(symbol, &vectors[symbol.index()]);
        }
        Estimate { vectors, blocks, emissions }
    }

    /// The numbers before normalising: for clustering and anchors, expected counts.
    pub fn counts(&self, estimate: &Estimate) -> Counts {
        let mut latent = assemble(self.corpus, estimate.states(), estimate.blocks.iter().map(|block| &**block));
        let mut sums: Vec<_> = estimate.emissions.iter().map(|sums| sums.iter()).collect();
        for (emission, tag) in (0..).zip(&self.corpus.lexicon.emission_tags) {
            latent.values[latent.layout.emission(emission)]
                .iter_mut()
                .zip(&mut sums[tag.index()])
                .for_each(|(value, sum)| *value = *sum);
        }
        Counts { latent }
    }

    pub fn latent(&self, estimate: &Estimate) -> Latent {
        let counts = self.counts(estimate);
        if self.kind == Kind::Spectral {
            return spectral::finish(self.corpus, counts.latent, self.smooth);
        }
        probabilities(self.cpu, self.corpus, &counts, if self.smooth { Smoothing::USUAL } else { Smoothing::NONE })
    }

    fn vectors(&self, symbol: Symbol, states: usize) -> Arc<Vectors> {
        let (group, projection) = (&self.nodes.groups[symbol.index()], &self.projections[symbol.index()]);
        let states = states.min(projection.values.len());
        Arc::new(match self.kind {
            Kind::Clustering if states > 1 => {
                clustering::vectors(self.cpu, group, projection, states, &mut random(!self.seed, symbol.index()))
            }
            Kind::Anchor if states > 1 => anchor::vectors(self.cpu, group, projection, states),
            // With one substate, every vector is 1 under any estimator.
            _ => spectral::vectors(projection, states),
        })
    }

    fn block(&self, index: usize, vectors: &[Arc<Vectors>]) -> Arc<Block> {
        let (rule, total) = (&self.corpus.skeleton.rules[index], self.corpus.skeleton.counts[index]);
        let (parents, weights) =
            (&vectors[rule.parent.index()].outside, &self.nodes.groups[rule.parent.index()].weights);
        let occurrences = self.nodes.rules[index].iter().map(|&[parent, left, right]| {
            let right = rule.right.map_or(NO_CHILD, |symbol| vectors[symbol.index()].inside.row(right as usize));
            (
                weights[parent as usize],
                parents.row(parent as usize),
                [vectors[rule.left.index()].inside.row(left as usize), right],
            )
        });
        let mut sizes = sizes(rule, |symbol| vectors[symbol.index()].states);
        if self.kind == Kind::Spectral {
            let full = sizes;
            if self.smooth {
                sizes = sizes.map(|size| size.min(spectral::useful_states(total)));
            }
            return Arc::new(spectral::block(self.sum(sizes, occurrences), full[0], total, self.smooth));
        }
        Arc::new(self.sum(sizes, occurrences).counts(total))
    }

    fn emissions(&self, tag: Symbol, vectors: &Vectors) -> Arc<Vec<f32>> {
        let weights = &self.nodes.groups[tag.index()].weights;
        let own = self.corpus.lexicon.emission_tags.iter().zip(&self.nodes.emissions).filter(|(own, _)| **own == tag);
        let sums = own.flat_map(|(_, nodes)| {
            let occurrences =
                nodes.iter().map(|&node| (weights[node as usize], vectors.outside.row(node as usize), [NO_CHILD; 2]));
            self.sum([vectors.states, 1, 1], occurrences).tensor().rows().map(|row| row[0]).collect::<Vec<_>>()
        });
        Arc::new(sums.collect())
    }

    /// The weighted sum of outer products. The anchor estimator's vectors are likelihoods, so for it
    /// this is instead the expected count under the joint distribution that makes them likeliest,
    /// found by EM on a concave objective.
    fn sum<'v>(
        &self,
        sizes: [usize; 3],
        occurrences: impl Iterator<Item = (f32, &'v [f32], [&'v [f32]; 2])> + Clone,
    ) -> Dense {
        let mut joint = Dense::zeros(sizes);
        let (mut contractor, mut scaled) = (Contractor::new(self.cpu), Floats::zeros(sizes[0]));
        contractor.fit(joint.tensor().columns);
        joint.cells().for_each(|cell| joint[cell] = 1.0);
        for _ in 0..if self.kind == Kind::Anchor { self.rule_iterations } else { 1 } {
            let mut sums = Floats::zeros(joint.values.len());
            for (mut weight, parent, [left, right]) in occurrences.clone() {
                if self.kind == Kind::Anchor {
                    contractor.inside(joint.tensor(), left, right, &mut scaled);
                    weight /= self.cpu.dot(&scaled, parent).max(1e-20);
                }
                self.cpu.scale_into(&mut scaled, weight, parent);
                contractor.accumulate(joint.tensor(), &scaled, [left, right], &mut sums);
            }
            self.cpu.multiply(&mut joint.values, &sums);
        }
        joint
    }
}

/// Each symbol has a stream of its own, so that the order of work does not matter.
fn random(seed: u64, symbol: usize) -> Rng {
    Rng::with_seed(Rng::with_seed(seed).u64(..) ^ symbol as u64).fork()
}
