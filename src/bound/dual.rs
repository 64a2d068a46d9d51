//! An upper bound from prices on cliques. If each clique C has a price λ(C) ≥ 0, and a vertex's *profit* is its
//! weight less the prices of its cliques, no independent set weighs more than Σ λ + Σ max(profit, 0).
//!
//! The prices come from coordinate descent on that sum, smoothed by a temperature T that falls.
//! A vertex's *share* is exp(profit / T), and each step makes a clique's shares sum to one.
//! Cliques whose shares sum to more are added on the way, so none has to be listed beforehand.

use super::cliques::grow;
use super::graph::Graph;
use super::independent::Stop;

/// Exponents are held within this, so that no share or sum overflows.
const FARTHEST: f64 = 200.0;
/// Each step overshoots by this factor, which converges several times faster.
const OVERSHOOT: f64 = 1.9;
/// At each temperature: rounds of new cliques, sweeps after each, and sweeps between fresh computations of the shares.
const ROUNDS: usize = 2;
const SWEEPS: usize = 50;
const FRESH: usize = 20;
/// The least sum of shares for which a clique is added.
const OVERFULL: f64 = 1.02;

pub struct Dual<'a> {
    graph: &'a Graph,
    /// Each with its price.
    cliques: Vec<(Vec<u32>, f64)>,
    shares: Vec<f64>,
    profits: Vec<f64>,
    bound: f64,
}

impl<'a> Dual<'a> {
    pub fn new(graph: &'a Graph) -> Self {
        let mut dual =
            Self { graph, cliques: Vec::new(), shares: vec![1.0; graph.len()], profits: Vec::new(), bound: 0.0 };
        dual.settle();
        dual
    }

    /// The most that a set can weigh, or one with a given vertex. It leaves room for rounding.
    pub fn bound(&self, with: Option<u32>) -> i64 {
        let loss = with.map_or(0.0, |vertex| self.profits[vertex as usize].min(0.0));
        (self.bound * (1.0 + 1e-11) + 1e-6 + loss).floor() as i64
    }

    pub fn most_profitable(&self) -> impl Iterator<Item = u32> + use<> {
        let mut order: Vec<_> = self.graph.vertices().collect();
        order.sort_by(|&a, &b| self.profits[b as usize].total_cmp(&self.profits[a as usize]));
        order.into_iter()
    }

    /// The vertex whose share is furthest from 0 and 1, weighted by the same for its neighbours.
    pub fn most_doubtful(&self) -> u32 {
        let doubt = |vertex: u32| self.shares[vertex as usize].min(1.0 - self.shares[vertex as usize]).max(1e-9);
        let spread =
            |vertex| (doubt(vertex) * self.graph.around(vertex).iter().map(|&other| doubt(other)).sum::<f64>(), vertex);
        self.graph.vertices().map(spread).max_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |(_, vertex)| vertex)
    }

    pub fn improve(&mut self, temperature: f64, stop: Stop) {
        for sweep in (0..ROUNDS * SWEEPS).take_while(|_| !stop()) {
            if sweep % SWEEPS == 0 {
                self.separate(stop);
            }
            if (sweep % SWEEPS).is_multiple_of(FRESH) {
                self.settle();
                self.shares =
                    self.profits.iter().map(|profit| (profit / temperature).clamp(-FARTHEST, FARTHEST).exp()).collect();
            }
            self.sweep(temperature);
        }
        self.settle();
    }

    fn sweep(&mut self, temperature: f64) {
        for (clique, price) in &mut self.cliques {
            let sum = clique.iter().map(|&vertex| self.shares[vertex as usize]).sum::<f64>();
            if sum > 1.0 || *price > 0.0 {
                let step = (temperature * (OVERSHOOT * sum.ln()).clamp(-FARTHEST, FARTHEST)).max(-*price);
                let factor = (-step / temperature).exp();
                *price += step;
                clique.iter().for_each(|&vertex| self.shares[vertex as usize] *= factor);
            }
        }
    }

    /// Drops the cliques without a price, and adds for each vertex the fullest that it finds, if that is overfull.
    fn separate(&mut self, stop: Stop) {
        self.cliques.retain(|(_, price)| *price > 0.0);
        let (graph, mut found) = (self.graph, Vec::new());
        let share = |vertex: u32| self.shares[vertex as usize];
        let vertices = graph.vertices().take_while(|vertex| vertex % 1024 > 0 || !stop());
        for vertex in vertices.filter(|&vertex| share(vertex) > 0.01) {
            let mut around: Vec<_> =
                graph.around(vertex).iter().copied().filter(|&other| share(other) > 1e-4).collect();
            around.sort_unstable_by(|&a, &b| share(b).total_cmp(&share(a)));
            around.truncate(200);
            let starting_with = |first: usize| {
                let mut clique = vec![vertex];
                grow(graph, &mut clique, around[first..].iter().chain(&around[..first]).copied());
                clique.sort_unstable();
                (clique.iter().map(|&member| share(member)).sum::<f64>(), clique)
            };
            let fullest = (0..around.len().clamp(1, 3)).map(starting_with).max_by(|a, b| a.0.total_cmp(&b.0));
            found.extend(fullest.filter(|(sum, _)| *sum > OVERFULL).map(|(_, clique)| clique));
        }
        found.sort_unstable();
        found.dedup();
        self.cliques.extend(found.into_iter().map(|clique| (clique, 0.0)));
    }

    /// Computes the profits and the bound afresh from the prices.
    fn settle(&mut self) {
        self.profits = self.graph.weights.iter().map(|&weight| weight as f64).collect();
        for (clique, price) in &self.cliques {
            clique.iter().for_each(|&vertex| self.profits[vertex as usize] -= price);
        }
        self.bound = self.cliques.iter().map(|(_, price)| price).sum::<f64>()
            + self.profits.iter().map(|profit| profit.max(0.0)).sum::<f64>();
    }
}
