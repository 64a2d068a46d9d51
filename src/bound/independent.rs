//! Maximum-weight independent set, by reducing and branching. What the reductions leave goes to HiGHS, one
//! connected part at a time. HiGHS cannot be interrupted for minutes on a large part, so that is first bounded by
//! clique prices and split on its most doubtful vertex, after which the reductions bite again.

use fastrand::Rng;

use super::dual::Dual;
use super::graph::Graph;
use super::local::Local;
use super::reduce::Reduced;
use super::{cliques, programme};
use crate::base::error::Result;

/// The largest part that goes to HiGHS.
const LARGEST: Size = Size { vertices: 6000, edges: 100_000 };
/// The temperatures of the prices, in units of a light vertex's weight, and that below which sets are read off them.
const HOTTEST: f64 = 20.0;
const COLDEST: f64 = 0.01;
const COOLING: f64 = 0.7;
const COOL: f64 = 0.1;
const LOCAL_WORK: usize = 2_000_000;

#[derive(Clone, Copy, Default)]
struct Size {
    vertices: usize,
    edges: usize,
}

/// Says when to end with the best so far.
pub type Stop<'a> = &'a dyn Fn() -> bool;

pub struct Solution {
    /// No vertex outweighs its chosen neighbours.
    pub chosen: Vec<bool>,
    /// No independent set weighs more.
    pub upper: i64,
}

pub fn solve(graph: &Graph, stop: Stop) -> Result<Solution> {
    Search { stop, largest: LARGEST }.above(graph, -1)
}

struct Search<'a> {
    stop: Stop<'a>,
    largest: Size,
}

impl Search<'_> {
    /// May end as soon as it is proven that no set weighs more than `floor`.
    fn above(&self, graph: &Graph, floor: i64) -> Result<Solution> {
        let mut reduced = Reduced::new(graph.clone(), self.stop);
        let (mut chosen, mut upper) = (vec![false; graph.len()], reduced.offset);
        let mut parts = std::mem::take(&mut reduced.graph).components().into_iter().peekable();
        while let Some((vertices, part)) = parts.next() {
            let own = self.connected(&part, if parts.peek().is_none() { floor - upper } else { -1 })?;
            vertices.into_iter().zip(own.chosen).for_each(|(vertex, own)| chosen[vertex as usize] = own);
            upper += own.upper;
        }
        reduced.restore(&mut chosen);
        let improved = Local::new(graph, graph.vertices().filter(|&vertex| chosen[vertex as usize]));
        Ok(Solution { chosen: improved.chosen, upper })
    }

    /// The same for a connected graph that cannot be reduced.
    fn connected(&self, graph: &Graph, floor: i64) -> Result<Solution> {
        let mut best =
            Solution { chosen: Local::new(graph, graph.heaviest_first()).chosen, upper: graph.weights.iter().sum() };
        if (self.stop)() {
            return Ok(best);
        }
        if graph.len() <= self.largest.vertices && graph.edges() <= self.largest.edges {
            let (chosen, bound) = programme::solve(graph, &cliques::cover(graph), &best.chosen, self.stop)?;
            return Ok(Solution { chosen, upper: bound.map_or(best.upper, |bound| bound.min(best.upper)) });
        }
        let (pivot, reach) = self.price(graph, floor, &mut best);
        let (first, mut upper) = (best.chosen[pivot as usize], 0);
        for taken in [first, !first] {
            let floor = floor.max(graph.total(&best.chosen));
            if best.upper <= floor || (self.stop)() {
                return Ok(best);
            }
            let (mut rest, gained) = (graph.clone(), if taken { graph.weight(pivot) } else { 0 });
            let hopeless = graph.vertices().filter(|&vertex| reach[vertex as usize] <= floor);
            let decided = graph.around(pivot).iter().copied().filter(|_| taken).chain([pivot]);
            hopeless.chain(decided).for_each(|vertex| rest.weights[vertex as usize] = 0);
            let mut own = self.above(&rest, floor - gained)?;
            own.chosen[pivot as usize] = taken;
            upper = upper.max(floor).max(own.upper + gained);
            if graph.total(&own.chosen) > graph.total(&best.chosen) {
                best.chosen = own.chosen;
            }
        }
        Ok(Solution { upper: best.upper.min(upper), ..best })
    }

    /// Improves a solution from both sides. Gives the vertex to branch on and, for each vertex, the most that a
    /// set with it can weigh.
    fn price(&self, graph: &Graph, floor: i64, best: &mut Solution) -> (u32, Vec<i64>) {
        let unit = *graph.weights.clone().select_nth_unstable(graph.len() / 4).1 as f64;
        let (mut dual, mut random, mut temperature) = (Dual::new(graph), Rng::with_seed(1), HOTTEST);
        while temperature > COLDEST && best.upper > floor.max(graph.total(&best.chosen)) && !(self.stop)() {
            dual.improve(temperature * unit, self.stop);
            best.upper = best.upper.min(dual.bound(None));
            if temperature < COOL || (self.stop)() {
                let mut local = Local::new(graph, dual.most_profitable());
                local.perturb(LOCAL_WORK.min(100 * graph.len()), &mut random);
                if local.total > graph.total(&best.chosen) {
                    best.chosen = local.chosen;
                }
            }
            temperature *= COOLING;
        }
        (dual.most_doubtful(), graph.vertices().map(|vertex| dual.bound(Some(vertex))).collect())
    }
}

#[cfg(all(test, feature = "highs"))]
mod tests {
    use std::cell::Cell;

    use super::*;

    fn heaviest(graph: &Graph, allowed: u32) -> i64 {
        let Some(vertex) = allowed.checked_ilog2() else { return 0 };
        let rest = allowed & !(1 << vertex);
        let compatible = graph.around(vertex).iter().fold(rest, |set, other| set & !(1 << other));
        heaviest(graph, rest).max(graph.weight(vertex) + heaviest(graph, compatible))
    }

    #[test]
    fn it_agrees_with_exhaustive_search_and_its_bound_holds_when_it_is_stopped() {
        let (mut random, mut unproven) = (Rng::with_seed(1), 0);
        for case in 0..240 {
            let (size, density, scale) = (random.u32(1..24), random.f64() * 0.6, [1, 1_000_000_000][case % 2]);
            let weights = (0..size).map(|_| random.i64(0..12) * scale + random.i64(0..2)).collect();
            let pairs = (0..size).flat_map(|a| (0..a).map(move |b| [a, b]));
            let graph = Graph::new(weights, pairs.filter(|_| random.f64() < density));
            let optimum = heaviest(&graph, (1 << size) - 1);
            for (largest, patience) in [
                (LARGEST, usize::MAX),
                (Size::default(), usize::MAX),
                (LARGEST, case % 8),
                (Size::default(), case * case / 10),
            ] {
                let asked = Cell::new(0);
                let stop = || asked.replace(asked.get() + 1) >= patience;
                let Solution { chosen, upper } = Search { stop: &stop, largest }.above(&graph, -1).unwrap();
                assert!(
                    graph
                        .vertices()
                        .all(|a| graph.around(a).iter().all(|&b| !(chosen[a as usize] && chosen[b as usize])))
                );
                assert!(optimum <= upper && (graph.total(&chosen) == upper || asked.get() > patience), "case {case}");
                unproven += usize::from(graph.total(&chosen) < upper);
            }
        }
        assert!(unproven > 20);
    }
}
