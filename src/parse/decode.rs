//! Max-rule-product decoding (Petrov and Klein 2007): a tree scores the sum of the log posteriors of its edges.

use super::forest::{Forest, Kind, NO_NODE};
use crate::grammar::derivation::{Made, Step};
use crate::numeric::kbest::{Hypergraph, Ranker};

#[derive(Clone, Copy)]
struct Scored<'a> {
    forest: &'a Forest,
    /// The log posterior of each edge.
    scores: &'a [f32],
}

impl Hypergraph for Scored<'_> {
    type Edge = usize;

    fn for_each_edge(&self, node: u32, visit: impl FnMut(usize)) {
        self.forest.edges_of(node as usize).for_each(visit);
    }

    fn score(&self, edge: usize) -> f64 {
        self.scores[edge].into()
    }

    fn children(&self, edge: usize) -> [Option<u32>; 2] {
        self.forest.edges[edge].children.map(|child| (child != NO_NODE).then_some(child))
    }
}

/// Up to `count` derivations with their scores, best first, for as long as `visit` returns true. `scores` has
/// the log posterior of each edge.
pub fn decode(forest: &Forest, scores: &[f32], count: usize, mut visit: impl FnMut(&[Step], f64) -> bool) {
    let mut best = Vec::with_capacity(forest.nodes.len());
    for node in 0..forest.nodes.len() {
        let through =
            |edge: usize| forest.edges[edge].children().fold(f64::from(scores[edge]), |sum, child| sum + best[child]);
        best.push(forest.edges_of(node).map(through).fold(f64::NEG_INFINITY, f64::max));
    }
    let mut ranker = Ranker::new(Scored { forest, scores }, &best);
    for rank in 0..count {
        if !ranker.reach(forest.root() as u32, rank).is_some_and(|score| visit(&steps(forest, &ranker, rank), score)) {
            break;
        }
    }
}

fn steps(forest: &Forest, ranker: &Ranker<Scored>, rank: usize) -> Vec<Step> {
    // Parents first and right children before left ones: postorder, backwards.
    let (mut steps, mut pending) = (Vec::new(), vec![(forest.root(), rank)]);
    while let Some((node, rank)) = pending.pop() {
        let (edge, ranks) = ranker.choice(node as u32, rank);
        let (edge, node) = (&forest.edges[edge], &forest.nodes[node]);
        pending.extend(edge.children().zip(ranks));
        let made = match edge.kind {
            Kind::Word { .. } => Made::Word,
            Kind::Join(rule) => Made::Binary { rule, left: 0 },
            Kind::Lift { rule: Some(rule), .. } => Made::Unary(rule),
            Kind::Lift { rule: None, .. } => continue,
        };
        steps.push(Step { symbol: node.symbol, start: node.span[0], end: node.span[1], made });
    }
    steps.reverse();
    link_left_children(&mut steps);
    steps
}

/// Tells each binary step, in postorder, where its left child is.
fn link_left_children(steps: &mut [Step]) {
    let mut unattached = Vec::new();
    for (index, step) in (0..).zip(steps) {
        if step.made != Made::Word {
            unattached.pop();
        }
        if let Made::Binary { left, .. } = &mut step.made {
            *left = unattached.pop().expect("a binary step follows its two children");
        }
        unattached.push(index);
    }
}
