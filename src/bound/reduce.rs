//! Exact reductions of a maximum-weight independent set problem. A vertex that has gone has weight zero.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::graph::Graph;
use super::independent::Stop;

/// Neighbourhoods up to this size are covered with cliques.
const SMALL: usize = 32;

/// How to decide a vertex that has gone, once the later ones are decided.
enum Undo {
    /// It is chosen unless one of these is.
    Unless(u32, Vec<u32>),
    /// It is chosen if the other is.
    With(u32, u32),
}

pub struct Reduced {
    pub graph: Graph,
    /// What every set weighs more in the original graph.
    pub offset: i64,
    trail: Vec<Undo>,
    queue: VecDeque<u32>,
    queued: Vec<bool>,
    /// For each vertex, the last one whose neighbours were tested for dominance, and that had it among them.
    marks: Vec<u32>,
}

impl Reduced {
    /// Reduces until no rule applies, or `stop` says so.
    pub fn new(graph: Graph, stop: Stop) -> Self {
        let queue = graph.loneliest_first().into();
        let (queued, marks) = (vec![true; graph.len()], vec![u32::MAX; graph.len()]);
        let mut this = Self { graph, offset: 0, trail: Vec::new(), queue, queued, marks };
        while !this.queue.is_empty() && !stop() {
            for _ in 0..this.queue.len().min(256) {
                let vertex = this.queue.pop_front().expect("it has so many");
                this.queued[vertex as usize] = false;
                this.examine(vertex);
            }
            if this.queue.is_empty() {
                this.merge_twins();
            }
        }
        this
    }

    /// Turns a set of the reduced graph into one of the original.
    pub fn restore(&self, chosen: &mut [bool]) {
        for undo in self.trail.iter().rev() {
            match undo {
                Undo::Unless(vertex, others) => {
                    chosen[*vertex as usize] = !others.iter().any(|&other| chosen[other as usize])
                }
                Undo::With(vertex, other) => chosen[*vertex as usize] = chosen[*other as usize],
            }
        }
    }

    fn examine(&mut self, vertex: u32) {
        let weight = self.graph.weight(vertex);
        if weight <= 0 {
            return;
        }
        let Graph { weights, neighbours } = &mut self.graph;
        neighbours[vertex as usize].retain(|&other| weights[other as usize] > 0);
        let around = self.graph.around(vertex).to_vec();
        let total: i64 = around.iter().map(|&other| self.graph.weight(other)).sum();
        let cliques = if around.len() <= SMALL && total > weight { self.cover(&around) } else { vec![total] };
        if weight >= cliques.iter().sum() {
            // It outweighs any set of its neighbours.
            self.fold(vertex, around, i64::MAX);
        } else if around.len() <= SMALL && cliques.len() == 1 {
            // At most one neighbour can be chosen, and that one loses this vertex's weight.
            self.fold(vertex, around, weight);
        } else {
            self.drop_dominated(vertex, &around, total);
        }
    }

    /// The heaviest weight in each of some cliques that cover these vertices.
    fn cover(&self, vertices: &[u32]) -> Vec<i64> {
        let (mut sorted, mut cliques) = (vertices.to_vec(), Vec::<Vec<u32>>::new());
        sorted.sort_by_key(|&vertex| -self.graph.weight(vertex));
        for vertex in sorted {
            match cliques.iter_mut().find(|clique| clique.iter().all(|&other| self.graph.joins(vertex, other))) {
                Some(clique) => clique.push(vertex),
                None => cliques.push(vec![vertex]),
            }
        }
        cliques.iter().map(|clique| self.graph.weight(clique[0])).collect()
    }

    /// Counts a vertex as chosen, at a price to each neighbour that would displace it.
    fn fold(&mut self, vertex: u32, around: Vec<u32>, price: i64) {
        self.offset += std::mem::take(&mut self.graph.weights[vertex as usize]);
        around.iter().for_each(|&other| self.lighten(other, price));
        self.trail.push(Undo::Unless(vertex, around));
    }

    /// Drops each neighbour that this vertex could replace in any set, even at the loss of its other neighbours.
    fn drop_dominated(&mut self, vertex: u32, around: &[u32], mut total: i64) {
        around.iter().for_each(|&other| self.marks[other as usize] = vertex);
        for &other in around {
            let (weight, own) = (self.graph.weight(vertex), self.graph.weight(other));
            if own > weight || self.graph.degree(other) > 8 * around.len() {
                continue;
            }
            let shared = self.graph.around(other).iter().filter(|&&third| self.marks[third as usize] == vertex);
            if weight >= total - shared.map(|&third| self.graph.weight(third)).sum::<i64>() {
                total -= own;
                self.lighten(other, own);
            }
        }
    }

    /// Vertices with the same neighbours are chosen together.
    fn merge_twins(&mut self) {
        let Graph { weights, neighbours } = &mut self.graph;
        neighbours.iter_mut().for_each(|own| own.retain(|&other| weights[other as usize] > 0));
        let mut first = FxHashMap::default();
        let alive = self.graph.vertices().filter(|&vertex| self.graph.weight(vertex) > 0);
        let twins: Vec<_> =
            alive.map(|vertex| (vertex, *first.entry(self.graph.around(vertex)).or_insert(vertex))).collect();
        for (vertex, kept) in twins.into_iter().filter(|(vertex, kept)| vertex != kept) {
            self.graph.weights[kept as usize] += std::mem::take(&mut self.graph.weights[vertex as usize]);
            self.trail.push(Undo::With(vertex, kept));
            self.enqueue(kept);
        }
    }

    fn lighten(&mut self, vertex: u32, amount: i64) {
        let weight = &mut self.graph.weights[vertex as usize];
        *weight = (*weight - amount).max(0);
        if *weight > 0 {
            return self.enqueue(vertex);
        }
        std::mem::take(&mut self.graph.neighbours[vertex as usize]).into_iter().for_each(|other| self.enqueue(other));
    }

    fn enqueue(&mut self, vertex: u32) {
        if !std::mem::replace(&mut self.queued[vertex as usize], true) {
            self.queue.push_back(vertex);
        }
    }
}
