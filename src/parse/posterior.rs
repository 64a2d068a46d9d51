//! The third pass: inside and outside sums over substates, which give each edge its posterior.
//!
//! Each node's inside vector has its own power of two, and outside vectors are scaled so that
//! outside · inside is the node's posterior. Scores may be negative throughout.

use super::forest::{Forest, Kind, NO_NODE};
use super::limits::{Budget, Stop};
use crate::grammar::latent::{Latent, NO_CHILD};
use crate::numeric::simd::{Cpu, Floats};
use crate::numeric::tensor::{Contractor, power_of_two};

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
    /// The posterior of each edge.
    pub of_edges: Vec<f32>,
}

impl Posteriors {
    pub fn new(cpu: Cpu, latent: &Latent) -> Self {
        Self {
            cpu,
            contractor: Contractor::new(cpu, latent.layout.widest()),
            stride: latent.layout.stride(),
            inside: Floats::default(),
            outside: Floats::default(),
            exponents: Vec::new(),
            parts: Floats::default(),
            factors: Vec::new(),
            of_edges: Vec::new(),
        }
    }

    pub fn compute(&mut self, latent: &Latent, forest: &Forest, budget: &Budget) -> Result<(), Stop> {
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
        self.of_edges.clear();
        self.of_edges.resize(forest.edges.len(), 0.0);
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
        let exponent_of = |edge: usize| {
            let edge = &forest.edges[edge];
            let power = edge.weight * std::f32::consts::LOG2_E;
            (
                edge.children().map(|child| self.exponents[child]).sum::<i32>() + (power as i32).clamp(DEAD, -DEAD),
                power - power as i32 as f32,
            )
        };
        let top = edges.clone().map(|edge| exponent_of(edge).0).max().unwrap_or(DEAD);
        for index in edges.clone() {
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
        for index in forest.edges_of(node) {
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
            self.contractor.outside(
                latent.tensor(rule),
                parent,
                edge.children.map(|child| vector(&self.inside, child, stride)),
                outsides,
            );
        }
    }
}

#[inline]
fn vector(table: &[f32], node: u32, stride: usize) -> &[f32] {
    if node == NO_NODE { NO_CHILD } else { &table[node as usize * stride..][..stride] }
}
