//! What the spectral, clustering and anchor estimators share. Each gives every node two vectors over its
//! symbol's substates, one from its inside tree and one from its outside tree. A rule's numbers then come
//! from the sum of outside(parent) ⊗ inside(left) ⊗ inside(right) over its occurrences.

use std::sync::Arc;

use fastrand::Rng;
use rayon::prelude::*;

use super::blocks::{Block, Dense, assemble};
use super::corpus::Corpus;
use super::maximise::{Smoothing, probabilities};
use super::nodes::{Group, Nodes};
use super::projection::Projection;
use super::reshape::Counts;
use super::spectral::{self, Shrinkage};
use super::{anchor, clustering};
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

pub struct Plan {
    pub kind: Kind,
    /// The probability with which each occurrence of a feature is dropped.
    pub noise: f32,
    pub seed: u64,
}

/// The two vectors of each node of one symbol.
pub struct Vectors {
    pub states: usize,
    pub inside: Matrix,
    pub outside: Matrix,
}

/// One use of a rule: the outside vector of its parent, and the inside vectors of its children.
struct Occurrence<'a> {
    weight: f32,
    parent: &'a [f32],
    children: [&'a [f32]; 2],
}

/// A corpus with its projections, from which grammars with any numbers of substates can be estimated.
pub struct Estimator<'a> {
    pub cpu: Cpu,
    pub corpus: &'a Corpus,
    pub nodes: &'a Nodes,
    pub kind: Kind,
    /// For the counts of clustering and anchors.
    pub smoothing: Smoothing,
    /// For the spectral estimator's moments.
    pub shrinkage: Shrinkage,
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
        corpus: &'a Corpus,
        nodes: &'a Nodes,
        Plan { kind, noise, seed }: Plan,
        most: &[u16],
        check: &(impl Fn() -> Result<()> + Sync),
    ) -> Result<Self> {
        let project = |(symbol, group): (usize, &Group)| {
            check().map(|()| Projection::new(cpu, group, most[symbol].into(), noise, &mut random(seed, symbol)))
        };
        let projections = nodes.groups.par_iter().enumerate().with_max_len(1).map(project).collect::<Result<_>>()?;
        Ok(Self {
            cpu,
            corpus,
            nodes,
            kind,
            smoothing: Smoothing::USUAL,
            shrinkage: Shrinkage::USUAL,
            rule_iterations: anchor::RULE_ITERATIONS,
            seed,
            projections,
        })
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
            for (value, sum) in latent.values[latent.layout.emission(emission)].iter_mut().zip(&mut sums[tag.index()]) {
                *value = *sum;
            }
        }
        Counts { latent }
    }

    pub fn latent(&self, estimate: &Estimate) -> Latent {
        let counts = self.counts(estimate);
        if self.kind == Kind::Spectral {
            return spectral::finish(self.corpus, counts.latent, self.shrinkage);
        }
        probabilities(self.cpu, self.corpus, &counts, self.smoothing)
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
        let weights = &self.nodes.groups[rule.parent.index()].weights;
        let inside = |symbol: Symbol, node: u32| vectors[symbol.index()].inside.row(node as usize);
        let occurrences = self.nodes.rules[index].iter().map(|&[parent, left, right]| Occurrence {
            weight: weights[parent as usize],
            parent: vectors[rule.parent.index()].outside.row(parent as usize),
            children: [inside(rule.left, left), rule.right.map_or(NO_CHILD, |symbol| inside(symbol, right))],
        });
        let sizes = rule.sizes(|symbol| vectors[symbol.index()].states);
        if self.kind == Kind::Spectral {
            let useful = sizes.map(|size| size.min(self.shrinkage.useful_states(total)));
            return Arc::new(spectral::block(self.sum(useful, occurrences), sizes[0], total, self.shrinkage));
        }
        Arc::new(self.sum(sizes, occurrences).counts(total))
    }

    fn emissions(&self, tag: Symbol, vectors: &Vectors) -> Arc<Vec<f32>> {
        let weights = &self.nodes.groups[tag.index()].weights;
        let occurrence = |&node: &u32| Occurrence {
            weight: weights[node as usize],
            parent: vectors.outside.row(node as usize),
            children: [NO_CHILD; 2],
        };
        let mut sums = Vec::new();
        for (&own, nodes) in self.corpus.lexicon.emission_tags.iter().zip(&self.nodes.emissions) {
            if own == tag {
                let sum = self.sum([vectors.states, 1, 1], nodes.iter().map(occurrence));
                sums.extend(sum.tensor().rows().map(|row| row[0]));
            }
        }
        Arc::new(sums)
    }

    /// The weighted sum of outer products. The anchor estimator's vectors are likelihoods, so for it
    /// this is instead the expected count under the joint distribution that makes them likeliest,
    /// found by EM on a concave objective.
    fn sum<'v>(&self, sizes: [usize; 3], occurrences: impl Iterator<Item = Occurrence<'v>> + Clone) -> Dense {
        let mut joint = Dense::zeros(sizes);
        let (mut contractor, mut scaled) = (Contractor::new(self.cpu), Floats::zeros(sizes[0]));
        contractor.fit(joint.tensor().columns);
        joint.cells().for_each(|cell| joint[cell] = 1.0);
        for _ in 0..if self.kind == Kind::Anchor { self.rule_iterations } else { 1 } {
            let mut sums = Floats::zeros(joint.values.len());
            for Occurrence { mut weight, parent, children: [left, right] } in occurrences.clone() {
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
