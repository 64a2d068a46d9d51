//! Local search for a heavy independent set.

use fastrand::Rng;

use super::graph::Graph;

/// An independent set that can be changed, and changed back.
pub struct Local<'a> {
    graph: &'a Graph,
    pub chosen: Vec<bool>,
    pub total: i64,
    /// For each vertex, the weight of its chosen neighbours.
    blocked: Vec<i64>,
    /// Vertices that may have come to outweigh those.
    pending: Vec<u32>,
    /// The vertices that have changed since the last perturbation began.
    flips: Vec<u32>,
    work: usize,
}

impl<'a> Local<'a> {
    /// Takes vertices in this order where they fit, and then every vertex that outweighs its chosen neighbours.
    pub fn new(graph: &'a Graph, order: impl Iterator<Item = u32>) -> Self {
        let (chosen, blocked) = (vec![false; graph.len()], vec![0; graph.len()]);
        let mut local =
            Self { graph, chosen, total: 0, blocked, pending: graph.vertices().collect(), flips: Vec::new(), work: 0 };
        for vertex in order {
            if local.blocked[vertex as usize] == 0 && graph.weight(vertex) > 0 {
                local.flip(vertex);
            }
        }
        local.descend(None);
        local
    }

    /// Forces one vertex after another in or out, repairs the set around it, and keeps the result unless it is lighter.
    pub fn perturb(&mut self, work: usize, random: &mut Rng) {
        self.work = 0;
        while self.work < work {
            let (vertex, before) = (random.u32(self.graph.vertices()), self.total);
            self.flips.clear();
            if self.chosen[vertex as usize] {
                self.flip(vertex)
            } else {
                self.force(vertex)
            }
            self.descend(Some(vertex));
            self.pending.push(vertex);
            self.descend(None);
            if self.total < before {
                std::mem::take(&mut self.flips).into_iter().rev().for_each(|vertex| self.flip(vertex));
                self.pending.clear();
            }
        }
    }

    /// Takes each pending vertex that outweighs its chosen neighbours, unless that would change the one `held`.
    fn descend(&mut self, held: Option<u32>) {
        let mut put_off = Vec::new();
        while let Some(vertex) = self.pending.pop() {
            if self.chosen[vertex as usize] || self.graph.weight(vertex) <= self.blocked[vertex as usize] {
                continue;
            }
            let would_undo = |held| held == vertex || self.chosen[held as usize] && self.graph.joins(held, vertex);
            if held.is_some_and(would_undo) {
                put_off.push(vertex);
            } else {
                self.force(vertex);
            }
        }
        self.pending.append(&mut put_off);
    }

    fn force(&mut self, vertex: u32) {
        for &other in self.graph.around(vertex) {
            if self.chosen[other as usize] {
                self.flip(other);
            }
        }
        self.flip(vertex);
    }

    fn flip(&mut self, vertex: u32) {
        self.chosen[vertex as usize] ^= true;
        let change = self.graph.weight(vertex) * if self.chosen[vertex as usize] { 1 } else { -1 };
        for &other in self.graph.around(vertex) {
            self.blocked[other as usize] += change;
            if change < 0 && self.blocked[other as usize] < self.graph.weight(other) {
                self.pending.push(other);
            }
        }
        self.flips.push(vertex);
        self.total += change;
        self.work += 1 + self.graph.degree(vertex);
    }
}
