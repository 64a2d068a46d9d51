//! Max-rule-product decoding (Petrov and Klein 2007): a tree scores the sum of the log posteriors of
//! its edges. Further trees come lazily, in order, by algorithm 3 of Huang and Chiang (2005).

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use super::forest::{Forest, Kind, NO_NODE};
use crate::grammar::derivation::{Made, Step};

/// One derivation of a node: an edge, and the rank of the derivation of each child.
#[derive(Clone, Copy, PartialEq)]
struct Choice {
    score: f64,
    edge: usize,
    ranks: [usize; 2],
}

impl Eq for Choice {}

impl Ord for Choice {
    fn cmp(&self, other: &Self) -> Ordering {
        self.score.total_cmp(&other.score).then_with(|| (other.edge, other.ranks).cmp(&(self.edge, self.ranks)))
    }
}

impl PartialOrd for Choice {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// A node's derivations after its best.
#[derive(Clone, Default)]
struct Further {
    found: Vec<Choice>,
    candidates: BinaryHeap<Choice>,
    exhausted: bool,
}

pub struct Decoder<'a> {
    forest: &'a Forest,
    scores: &'a [f32],
    best: Vec<Choice>,
    further: Vec<Further>,
}

impl<'a> Decoder<'a> {
    /// `scores` has the log posterior of each edge.
    pub fn new(forest: &'a Forest, scores: &'a [f32]) -> Self {
        let mut decoder = Self { forest, scores, best: Vec::with_capacity(forest.nodes.len()), further: Vec::new() };
        for node in 0..forest.nodes.len() {
            let best = forest.edges_of(node).filter_map(|edge| decoder.choose(edge, [0, 0])).max();
            decoder.best.push(best.expect("every node has an edge"));
        }
        decoder
    }

    /// The derivation at a rank, counted from 0, with its score.
    pub fn nth(&mut self, rank: usize) -> Option<(Vec<Step>, f64)> {
        let root = self.forest.root();
        if rank > 0 {
            self.further.resize_with(self.forest.nodes.len(), Further::default);
            self.find(root, rank);
        }
        let score = self.get(root, rank)?.score;
        Some((self.steps(rank)?, score))
    }

    fn get(&self, node: usize, rank: usize) -> Option<Choice> {
        if rank == 0 { Some(self.best[node]) } else { self.further[node].found.get(rank - 1).copied() }
    }

    #[inline]
    fn choose(&self, edge: usize, ranks: [usize; 2]) -> Option<Choice> {
        let mut score = f64::from(self.scores[edge]);
        for (child, rank) in self.forest.edges[edge].children().zip(ranks) {
            score += self.get(child, rank)?.score;
        }
        Some(Choice { score, edge, ranks })
    }

    fn is_settled(&self, node: usize, rank: usize) -> bool {
        self.further[node].exhausted || self.further[node].found.len() >= rank
    }

    /// Finds a node's derivations up to `rank`, if it has that many.
    fn find(&mut self, node: usize, rank: usize) {
        let mut pending = vec![(node, rank)];
        while let Some(&(node, rank)) = pending.last() {
            if self.is_settled(node, rank) {
                pending.pop();
                continue;
            }
            let last = self.further[node].found.last().copied().unwrap_or(self.best[node]);
            let children = self.forest.edges[last.edge].children;
            // The left rank rises only while the right is 0, so that each pair is reached once.
            let sides = (0..2).filter(|&side| children[side] != NO_NODE && (side == 1 || last.ranks[1] == 0));
            let mut needs = sides.clone().map(|side| (children[side] as usize, last.ranks[side] + 1));
            if let Some(need) = needs.find(|&(child, rank)| !self.is_settled(child, rank)) {
                pending.push(need);
                continue;
            }
            let mut candidates = std::mem::take(&mut self.further[node].candidates);
            if self.further[node].found.is_empty() {
                candidates.extend(
                    self.forest
                        .edges_of(node)
                        .filter(|&edge| edge != last.edge)
                        .filter_map(|edge| self.choose(edge, [0, 0])),
                );
            }
            candidates.extend(
                sides.filter_map(|side| self.choose(last.edge, [last.ranks[0] + 1 - side, last.ranks[1] + side])),
            );
            let own = &mut self.further[node];
            own.exhausted = candidates.is_empty();
            own.found.extend(candidates.pop());
            own.candidates = candidates;
        }
    }

    fn steps(&self, rank: usize) -> Option<Vec<Step>> {
        // Parents first and right children before left ones: postorder, backwards.
        let (mut steps, mut pending) = (Vec::new(), vec![(self.forest.root(), rank)]);
        while let Some((node, rank)) = pending.pop() {
            let choice = self.get(node, rank)?;
            let (edge, node) = (&self.forest.edges[choice.edge], &self.forest.nodes[node]);
            pending.extend(edge.children().zip(choice.ranks));
            let made = match edge.kind {
                Kind::Word { .. } => Made::Word,
                Kind::Join(rule) => Made::Binary { rule, left: 0 },
                Kind::Lift { rule: Some(rule), .. } => Made::Unary(rule),
                Kind::Lift { rule: None, .. } => continue,
            };
            steps.push(Step { symbol: node.symbol, start: node.span[0], end: node.span[1], made });
        }
        steps.reverse();
        let mut unattached = Vec::new();
        for (index, step) in (0..).zip(&mut steps) {
            if step.made != Made::Word {
                unattached.pop();
            }
            if let Made::Binary { left, .. } = &mut step.made {
                *left = unattached.pop()?;
            }
            unattached.push(index);
        }
        Some(steps)
    }
}
