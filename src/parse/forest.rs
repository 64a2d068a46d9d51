//! A packed forest: every derivation that survived pruning, as flat lists of nodes and edges.

use std::ops::Range;

use crate::grammar::derivation::RuleId;
use crate::grammar::symbol::Symbol;

/// Stands for a child that an edge does not have.
pub const NO_NODE: u32 = u32::MAX;

/// A symbol below or above one span.
#[derive(Clone, Debug)]
pub struct Node {
    pub symbol: Symbol,
    pub span: [u32; 2],
    pub edges: Range<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A tag over its word.
    Word { emission: u32 },
    /// A binary rule.
    Join(RuleId),
    /// One of the lifts of the child's symbol, with its rule if it has one.
    Lift { index: u32, rule: Option<RuleId> },
}

/// One way to make a node.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub kind: Kind,
    pub parent: u32,
    pub children: [u32; 2],
    /// The log of the factor that the classifier or the caller puts on it.
    pub weight: f32,
}

impl Edge {
    #[inline]
    pub fn children(&self) -> impl Iterator<Item = usize> + use<> {
        self.children.into_iter().filter(|&child| child != NO_NODE).map(|child| child as usize)
    }
}

/// Children come before their parents, and the root is last.
#[derive(Clone, Default)]
pub struct Forest {
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
}

impl Forest {
    #[inline]
    pub fn edges_of(&self, node: usize) -> Range<usize> {
        self.nodes[node].edges.start as usize..self.nodes[node].edges.end as usize
    }

    pub fn root(&self) -> usize {
        self.nodes.len() - 1
    }
}
