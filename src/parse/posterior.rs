//! The third pass: inside and outside sums over substates, which give each edge its posterior.
//!
//! Each node's inside vector has its own power of two, and outside vectors are scaled so that
//! outside · inside is the node's posterior. Scores may be negative throughout.

use super::forest::{Forest, Kind, NO_NODE};
use crate::base::budget::{Budget, Stop};
use crate::grammar::latent::{Latent, NO_CHILD};
use crate::numeric::simd::{Cpu, Floats};
use crate::numeric::tensor::{Contractor, power_of_two};

/// The posterior given to an edge that has less, so that every tree has a score.
const LEAST_POSTERIOR: f32 = 1e-20;
/// An edge with less under the first grammar of a product keeps that posterior under the others.
const SETTLED: f32 = 1e-3;
/// The exponent of a node whose vector is zero.
const DEAD: i32 = -(1 << 28);

pub struct Posteriors {
    cpu: Cpu,
    contractor: Contractor,
    stride: usize,
    inside: Floats,
    outside: Floats,
    exponents: Vec<i32>,
    /// What each edge adds to its parent's inside vector: a vector, and the factor on it.
    parts: Floats,
    factors: Vec<f32>,
    /// The posterior of each edge under one grammar.
    of_edges: Vec<f32>,
    /// The edges that the first grammar of a product found so unlikely that the others are not asked.
    settled: Vec<bool>,
    /// For each edge, the sum over the grammars of the log of its posterior's magnitude.
    pub scores: Vec<f32>,
    /// For each edge, its mean posterior over the grammars.
    pub means: Vec<f32>,
}

impl Posteriors {
    pub fn new(cpu: Cpu) -> Self {
        Self {
            cpu,
            contractor: Contractor::new(cpu),
            stride: 0,
            inside: Floats::default(),
            outside: Floats::default(),
            exponents: Vec::new(),
            parts: Floats::default(),
            factors: Vec::new(),
            of_edges: Vec::new(),
            settled: Vec::new(),
            scores: Vec::new(),
            means: Vec::new(),
        }
    }

    /// Weighs the forest under each grammar of a product. One that allows no tree of it has no say.
    pub fn compute(&mut self, latents: &[Latent], forest: &Forest, budget: &Budget) -> Result<(), Stop> {
        for table in [&mut self.of_edges, &mut self.scores, &mut self.means] {
            table.clear();
            table.resize(forest.edges.len(), 0.0);
        }
        self.settled.clear();
        self.settled.resize(forest.edges.len(), false);
        let mut heard = 0.0;
        for latent in latents {
            match self.weigh(latent, forest, budget) {
                Err(Stop::NoTree) => continue,
                result => result?,
            }
            heard += 1.0;
            if heard == 1.0 && latents.len() > 1 {
                for (settled, posterior) in self.settled.iter_mut().zip(&self.of_edges) {
                    *settled = posterior.abs() < SETTLED;
                }
            }
            for ((score, mean), posterior) in self.scores.iter_mut().zip(&mut self.means).zip(&self.of_edges) {
                *score += posterior.abs().max(LEAST_POSTERIOR).ln();
                *mean += (posterior - *mean) / heard;
            }
        }
        if heard == 0.0 { Err(Stop::NoTree) } else { Ok(()) }
    }

    /// Fills `of_edges`, but for the edges that are settled.
    fn weigh(&mut self, latent: &Latent, forest: &Forest, budget: &Budget) -> Result<(), Stop> {
        self.stride = latent.layout.stride();
        self.contractor.fit(latent.layout.widest());
        let (nodes, edges) = (forest.nodes.len() * self.stride, forest.edges.len() * self.stride);
        budget.check_bytes((2 * nodes + edges) * size_of::<f32>())?;
        // The two spare outside vectors hold a scaled parent, and what flows to a missing child.
        for (table, length) in
            [(&mut self.inside, nodes), (&mut self.outside, nodes + 2 * self.stride), (&mut self.parts, edges)]
        {
            table.reserve(length)?;
            table.reset(length);
        }
        self.exponents.clear();
        self.factors.clear();
        for node in 0..forest.nodes.len() {
            budget.check_time()?;
            self.inside(latent, forest, node);
        }
        let root = forest.root() * self.stride;
        if self.exponents[forest.root()] == DEAD {
            return Err(Stop::NoTree);
        }
        self.outside[root] = 1.0 / self.inside[root];
        for node in (0..forest.nodes.len()).rev() {
            budget.check_time()?;
            self.outside(latent, forest, node);
        }
        Ok(())
    }

    fn inside(&mut self, latent: &Latent, forest: &Forest, node: usize) {
        let (stride, edges) = (self.stride, forest.edges_of(node));
        let (below, own) = self.inside.split_at_mut(node * stride);
        let own = &mut own[..stride];
        // The power of two on an edge, from its children and its weight: the whole part, and the fraction.
        let exponent_of = |edge: usize| {
            let edge = &forest.edges[edge];
            let power = edge.weight * std::f32::consts::LOG2_E;
            let below: i32 = edge.children().map(|child| self.exponents[child]).sum();
            (below + (power as i32).clamp(DEAD, -DEAD), power - power as i32 as f32)
        };
        let top =
            edges.clone().filter(|&edge| !self.settled[edge]).map(|edge| exponent_of(edge).0).max().unwrap_or(DEAD);
        for index in edges.clone() {
            if self.settled[index] {
                self.factors.push(0.0);
                continue;
            }
            let (edge, part) = (&forest.edges[index], &mut self.parts[index * stride..][..stride]);
            let [left, right] = edge.children.map(|child| vector(below, child, stride));
            match edge.kind {
                Kind::Word { emission } => {
                    part[..latent.emission(emission).len()].copy_from_slice(latent.emission(emission))
                }
                Kind::Lift { rule: None, .. } => self.cpu.scale_into(part, 1.0, left),
                Kind::Join(rule) | Kind::Lift { rule: Some(rule), .. } => {
                    self.contractor.inside(latent.tensor(rule), left, right, part)
                }
            }
            let (exponent, fraction) = exponent_of(index);
            let factor = power_of_two(exponent - top) * if fraction == 0.0 { 1.0 } else { fraction.exp2() };
            self.factors.push(factor);
            self.cpu.add_scaled(own, factor, part);
        }
        let shift = self.cpu.normalise(own).filter(|_| top > DEAD / 2 && top < -DEAD / 2);
        if shift.is_none() {
            own.fill(0.0);
        }
        self.factors[edges].iter_mut().for_each(|factor| *factor *= shift.map_or(0.0, |shift| power_of_two(-shift)));
        self.exponents.push(shift.map_or(DEAD, |shift| top + shift));
    }

    fn outside(&mut self, latent: &Latent, forest: &Forest, node: usize) {
        let stride = self.stride;
        let (outside, spare) = self.outside.split_at_mut(forest.nodes.len() * stride);
        let ((below, own), (parent, nowhere)) = (outside.split_at_mut(node * stride), spare.split_at_mut(stride));
        let own = &own[..stride];
        for index in forest.edges_of(node).filter(|&edge| !self.settled[edge]) {
            let (edge, factor) = (&forest.edges[index], self.factors[index]);
            self.of_edges[index] = factor * self.cpu.dot(own, &self.parts[index * stride..]);
            let [left, right] = edge.children.map(|child| (child as usize).wrapping_mul(stride));
            let (rule, outsides) = match edge.kind {
                Kind::Word { .. } => continue,
                Kind::Lift { rule: None, .. } => {
                    self.cpu.add_scaled(&mut below[left..left + stride], factor, own);
                    continue;
                }
                Kind::Lift { rule: Some(rule), .. } => (rule, [&mut below[left..left + stride], &mut *nowhere]),
                Kind::Join(rule) => (
                    rule,
                    below.get_disjoint_mut([left..left + stride, right..right + stride]).expect("children differ"),
                ),
            };
            self.cpu.scale_into(parent, factor, own);
            let insides = edge.children.map(|child| vector(&self.inside, child, stride));
            self.contractor.outside(latent.tensor(rule), parent, insides, outsides);
        }
    }
}

#[inline]
fn vector(table: &[f32], node: u32, stride: usize) -> &[f32] {
    if node == NO_NODE { NO_CHILD } else { &table[node as usize * stride..][..stride] }
}
