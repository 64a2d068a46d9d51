//! Inside probabilities, and the expected use of every edge. The outside pass sends expected counts down the
//! forest, each cell sharing its own among its edges, so it needs no scaling.

use super::forest::{Edge, Forest, MOST_ROUNDS, Made, Member};
use super::wide::Wide;
use crate::base::budget::{Budget, Stop};

/// A cycle has settled when a round changes it by no more than this share.
const PRECISION: f64 = 1e-14;

#[derive(Default)]
pub struct Sums {
    inside: Vec<Wide>,
    flows: Vec<f64>,
}

#[inline]
fn weigh(forest: &Forest, edge: Edge, inside: &[Wide]) -> Wide {
    let factor = match edge.made {
        Made::Word(weight) => weight.into(),
        Made::Rule(rule) => forest.index.rules[rule as usize].probability,
        Made::Join => 1.0,
    };
    Wide::product(factor, inside[edge.children[0] as usize], inside[edge.children[1] as usize])
}

impl Sums {
    /// The natural log of the total probability of the trees of `root`.
    pub fn inside(&mut self, forest: &Forest, root: u32, budget: &Budget) -> Result<f64, Stop> {
        let sum = |cell, inside: &[Wide]| {
            let mut sum = Wide::ZERO;
            forest.edges(cell, |edge| sum.add(weigh(forest, edge, inside)));
            sum.settled()
        };
        let same = |new: &Wide, old: &Wide| new.over(*old) <= 1.0 + PRECISION;
        forest.evaluate(&mut self.inside, [Wide::ZERO, Wide::ONE], sum, same, budget)?;
        Ok(self.inside[root as usize].ln())
    }

    /// After [`inside`](Self::inside): tells how often a tree of `root` is expected to make each cell in each
    /// way. The expectation of an edge in a cycle comes in parts.
    pub fn expect(&mut self, forest: &Forest, root: u32, mut visit: impl FnMut(u32, Made, f64)) -> Result<(), Stop> {
        let Self { inside, flows } = self;
        flows.clear();
        flows.try_reserve(forest.len())?;
        flows.resize(forest.len(), 0.0);
        flows[root as usize] = 1.0;
        for group in forest.groups().rev() {
            let waiting = |flows: &[f64]| group.iter().map(|member| flows[member.cell as usize]).sum::<f64>();
            let negligible = waiting(flows) * PRECISION;
            for _ in 0..MOST_ROUNDS {
                if waiting(flows) <= negligible {
                    break;
                }
                for &Member { cell, .. } in group.iter().rev() {
                    let flow = std::mem::take(&mut flows[cell as usize]);
                    forest.edges(cell, |edge| {
                        let share = flow * weigh(forest, edge, inside).over(inside[cell as usize]);
                        edge.children.into_iter().for_each(|child| flows[child as usize] += share);
                        visit(cell, edge.made, share);
                    });
                }
            }
        }
        Ok(())
    }
}
