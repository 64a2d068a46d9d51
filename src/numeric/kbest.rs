//! The derivations of a hypergraph, lazily and best first, by algorithm 3 of Huang and Chiang (2005). Cycles
//! are fine, as long as going round one lowers the score.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

/// Nodes that are made by edges from up to two children. A derivation scores the sum of its edges.
pub trait Hypergraph {
    /// The lower edge wins a tie.
    type Edge: Copy + PartialOrd;

    fn for_each_edge(&self, node: u32, visit: impl FnMut(Self::Edge));
    fn score(&self, edge: Self::Edge) -> f64;
    fn children(&self, edge: Self::Edge) -> [Option<u32>; 2];
}

/// One derivation of a node: an edge, and the rank of the derivation of each child.
#[derive(Clone, Copy, PartialEq)]
struct Choice<E> {
    score: f64,
    edge: E,
    ranks: [usize; 2],
}

impl<E: PartialOrd> Eq for Choice<E> {}

impl<E: PartialOrd> Ord for Choice<E> {
    fn cmp(&self, other: &Self) -> Ordering {
        let tie = || (&other.edge, other.ranks).partial_cmp(&(&self.edge, self.ranks)).unwrap_or(Ordering::Equal);
        self.score.total_cmp(&other.score).then_with(tie)
    }
}

impl<E: PartialOrd> PartialOrd for Choice<E> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// The derivations of a node that has been asked for more than its best.
struct Found<E> {
    choices: Vec<Choice<E>>,
    candidates: BinaryHeap<Choice<E>>,
    exhausted: bool,
}

pub struct Ranker<'a, G: Hypergraph> {
    graph: G,
    best: &'a [f64],
    found: FxHashMap<u32, Found<G::Edge>>,
}

impl<'a, G: Hypergraph> Ranker<'a, G> {
    /// `best` has the score of each node's best derivation.
    pub fn new(graph: G, best: &'a [f64]) -> Self {
        Self { graph, best, found: FxHashMap::default() }
    }

    /// Finds a node's derivations up to a rank, counted from 0, and gives that one's score if there are so many.
    pub fn reach(&mut self, node: u32, rank: usize) -> Option<f64> {
        let mut pending = vec![(node, rank)];
        while let Some(&(node, rank)) = pending.last() {
            if self.is_settled(node, rank) {
                pending.pop();
            } else {
                pending.extend(self.advance(node));
            }
        }
        self.score(node, rank)
    }

    /// The edge of a derivation that has been reached, or of any part of one, and the ranks of its children.
    pub fn choice(&self, node: u32, rank: usize) -> (G::Edge, [usize; 2]) {
        let mut top = self.found.get(&node).map(|found| found.choices[rank]);
        if top.is_none() {
            self.graph.for_each_edge(node, |edge| top = top.max(self.choose(edge, [0, 0])));
        }
        top.map(|choice| (choice.edge, choice.ranks)).expect("every node has an edge")
    }

    #[inline]
    fn score(&self, node: u32, rank: usize) -> Option<f64> {
        if rank == 0 { Some(self.best[node as usize]) } else { Some(self.found.get(&node)?.choices.get(rank)?.score) }
    }

    #[inline]
    fn choose(&self, edge: G::Edge, ranks: [usize; 2]) -> Option<Choice<G::Edge>> {
        let mut score = self.graph.score(edge);
        for (child, rank) in self.graph.children(edge).into_iter().zip(ranks) {
            score += child.map_or(Some(0.0), |child| self.score(child, rank))?;
        }
        Some(Choice { score, edge, ranks })
    }

    fn is_settled(&self, node: u32, rank: usize) -> bool {
        rank == 0 || self.found.get(&node).is_some_and(|found| found.exhausted || found.choices.len() > rank)
    }

    /// Finds a node's next derivation, or else says which derivation of a child must be found first.
    fn advance(&mut self, node: u32) -> Option<(u32, usize)> {
        let mut next = Vec::new();
        match self.found.get(&node).and_then(|found| found.choices.last()) {
            None => self.graph.for_each_edge(node, |edge| next.extend(self.choose(edge, [0, 0]))),
            Some(&Choice { edge, ranks, .. }) => {
                for (side, child) in self.graph.children(edge).into_iter().enumerate() {
                    // The left rank rises only while the right is 0, so that each pair is reached once.
                    let Some(child) = child.filter(|_| side == 1 || ranks[1] == 0) else { continue };
                    if !self.is_settled(child, ranks[side] + 1) {
                        return Some((child, ranks[side] + 1));
                    }
                    next.extend(self.choose(edge, [ranks[0] + 1 - side, ranks[1] + side]));
                }
            }
        }
        let empty = || Found { choices: Vec::new(), candidates: BinaryHeap::new(), exhausted: false };
        let own = self.found.entry(node).or_insert_with(empty);
        own.candidates.extend(next);
        own.exhausted = own.candidates.is_empty();
        own.choices.extend(own.candidates.pop());
        None
    }
}
