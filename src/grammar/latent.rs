//! The numbers of a latent grammar, in one flat array: a sparse tensor for each rule, then a vector for
//! each emission.
//!
//! A rule's tensor is P(A x → B y, C z). An emission is P(x | tag, word) / P(x | tag), so that times
//! P(word | tag) it is P(word | tag, x). Nothing here needs the numbers to be positive.

use std::ops::Range;

use super::derivation::RuleId;
use super::symbol::Symbol;
use crate::numeric::simd::{Floats, LINE, padded};
use crate::numeric::tensor::Tensor;

/// The vector of a unary rule's missing right child, which has one substate.
pub const NO_CHILD: &[f32] = &{
    let mut vector = [0.0; LINE];
    vector[0] = 1.0;
    vector
};

#[derive(Clone, Debug)]
struct Block {
    /// Where its pairs of child substates start in `left` and `right`.
    pairs: usize,
    columns: usize,
    /// Those of the parent, each of which has a row.
    states: usize,
    values: Range<usize>,
}

/// Where each number lies. Counts and gradients share their grammar's layout.
#[derive(Clone, Debug)]
pub struct Layout {
    states: Vec<u16>,
    blocks: Vec<Block>,
    left: Vec<u8>,
    right: Vec<u8>,
    /// Emission e lies from `emissions[e]` to `emissions[e + 1]`.
    emissions: Vec<usize>,
    stride: usize,
    widest: usize,
}

impl Layout {
    /// A layout for these numbers of substates, with no rules yet.
    pub fn new(states: Vec<u16>) -> Self {
        let stride = padded(states.iter().copied().max().unwrap_or(1).into());
        Self { stride, widest: 1, states, blocks: Vec::new(), left: Vec::new(), right: Vec::new(), emissions: vec![0] }
    }

    /// Adds the next rule, with its pairs of child substates, of which there is at least one.
    pub fn push_rule(&mut self, parent: Symbol, pairs: impl ExactSizeIterator<Item = [u8; 2]>) {
        let (start, columns) = (self.len(), pairs.len());
        let block = Block {
            pairs: self.left.len(),
            columns,
            states: self.states(parent),
            values: start..start + self.states(parent) * padded(columns),
        };
        for [y, z] in pairs.chain(std::iter::repeat([0, 0])).take(padded(columns)) {
            self.left.push(y);
            self.right.push(z);
        }
        self.emissions = vec![block.values.end];
        self.widest = self.widest.max(columns);
        self.blocks.push(block);
    }

    /// Adds the emissions, after all the rules.
    pub fn push_emissions(&mut self, tags: &[Symbol]) {
        for &tag in tags {
            self.emissions.push(self.len() + self.states(tag));
        }
    }

    /// How many numbers there are.
    pub fn len(&self) -> usize {
        self.emissions[self.emissions.len() - 1]
    }

    #[inline(always)]
    pub fn states(&self, symbol: Symbol) -> usize {
        self.states[symbol.index()].into()
    }

    pub fn all_states(&self) -> &[u16] {
        &self.states
    }

    /// The length of a vector that holds the substates of any symbol.
    pub fn stride(&self) -> usize {
        self.stride
    }

    /// The most columns of any rule.
    pub fn widest(&self) -> usize {
        self.widest
    }

    /// Where a rule's tensor lies.
    #[inline(always)]
    pub fn rule(&self, rule: RuleId) -> Range<usize> {
        self.blocks[rule.index()].values.clone()
    }

    /// The length of the rows of a rule's tensor, with their padding.
    #[inline(always)]
    pub fn width(&self, rule: RuleId) -> usize {
        padded(self.blocks[rule.index()].columns)
    }

    #[inline(always)]
    pub fn emission(&self, emission: u32) -> Range<usize> {
        self.emissions[emission as usize]..self.emissions[emission as usize + 1]
    }

    /// Where all the emissions lie.
    pub fn all_emissions(&self) -> Range<usize> {
        self.emissions[0]..self.len()
    }
}

/// Numbers with their layout.
#[derive(Clone, Debug)]
pub struct Latent {
    pub layout: Layout,
    pub values: Floats,
}

impl Latent {
    pub fn zeros(layout: Layout) -> Self {
        Self { values: Floats::zeros(layout.len()), layout }
    }

    #[inline(always)]
    pub fn tensor(&self, rule: RuleId) -> Tensor<'_> {
        let block = &self.layout.blocks[rule.index()];
        let pairs = block.pairs..block.pairs + padded(block.columns);
        Tensor {
            left: &self.layout.left[pairs.clone()],
            right: &self.layout.right[pairs],
            columns: block.columns,
            states: block.states,
            weights: &self.values[block.values.clone()],
        }
    }

    #[inline(always)]
    pub fn emission(&self, emission: u32) -> &[f32] {
        &self.values[self.layout.emission(emission)]
    }
}
