//! Inside and outside vectors over the substates of one fixed derivation.

use super::derivation::{Made, RuleId, Step};
use super::latent::{Latent, NO_CHILD};
use crate::numeric::simd::{Cpu, Floats};
use crate::numeric::tensor::{Contractor, MAX_STATES, power_of_two};

/// Scratch for one derivation at a time. Each inside vector is scaled by a power of two, and
/// each outside vector so that its dot product with the inside vector is 1.
pub struct TreeScores {
    cpu: Cpu,
    contractor: Contractor,
    stride: usize,
    inside: Floats,
    outside: Floats,
    scales: Vec<f32>,
}

impl TreeScores {
    pub fn new(cpu: Cpu) -> Self {
        Self {
            cpu,
            contractor: Contractor::new(cpu),
            stride: 0,
            inside: Floats::default(),
            outside: Floats::default(),
            scales: Vec::new(),
        }
    }

    /// The sum over all substates, given each word's emission: its log magnitude, and whether it is
    /// positive. `None` if it is zero.
    pub fn inside(&mut self, latent: &Latent, steps: &[Step], emissions: &[u32]) -> Option<(f64, bool)> {
        self.stride = latent.layout.stride();
        self.contractor.fit(latent.layout.widest());
        let (stride, mut exponents) = (self.stride, 0i64);
        self.inside.reset(steps.len() * stride);
        self.scales.clear();
        for (index, step) in steps.iter().enumerate() {
            let (below, own) = self.inside.split_at_mut(index * stride);
            let own = &mut own[..stride];
            if let Some((rule, [left, right])) = children(step, index, below, stride) {
                self.contractor.inside(latent.tensor(rule), left, right, own);
            } else {
                let emission = latent.emission(emissions[step.start as usize]);
                own[..emission.len()].copy_from_slice(emission);
            }
            let exponent = self.cpu.normalise(own)?;
            self.scales.push(power_of_two(-exponent));
            exponents += i64::from(exponent);
        }
        let root = self.inside[(steps.len() - 1) * stride];
        Some((f64::from(root.abs()).ln() + exponents as f64 * std::f64::consts::LN_2, root > 0.0))
    }

    /// After [`inside`](Self::inside), computes the outside vectors. Adds to `gradient`, if given,
    /// `weight` times the derivative of the log probability by each of the grammar's numbers.
    pub fn outside(
        &mut self,
        latent: &Latent,
        steps: &[Step],
        emissions: &[u32],
        weight: f32,
        mut gradient: Option<&mut [f32]>,
    ) {
        let (stride, root) = (self.stride, (steps.len() - 1) * self.stride);
        self.outside.reset((steps.len() + 1) * stride);
        self.outside[root] = weight / self.inside[root];
        let (outside, spare) = self.outside.split_at_mut(steps.len() * stride);
        let mut scaled = [0.0; MAX_STATES];
        for (index, step) in steps.iter().enumerate().rev() {
            let (below, own) = outside.split_at_mut(index * stride);
            let parent = &mut scaled[..stride];
            self.cpu.scale_into(parent, self.scales[index], own);
            let Some((rule, insides)) = children(step, index, &self.inside, stride) else {
                if let Some(gradient) = &mut gradient {
                    let sums = &mut gradient[latent.layout.emission(emissions[step.start as usize])];
                    sums.iter_mut().zip(&*parent).for_each(|(sum, part)| *sum += part);
                }
                continue;
            };
            let (earlier, last) = below.split_at_mut((index - 1) * stride);
            let outsides = match step.made {
                Made::Binary { left, .. } => [&mut earlier[left as usize * stride..][..stride], last],
                _ => [last, &mut *spare],
            };
            self.contractor.outside(latent.tensor(rule), parent, insides, outsides);
            if let Some(gradient) = &mut gradient {
                let sums = &mut gradient[latent.layout.rule(rule)];
                self.contractor.accumulate(latent.tensor(rule), parent, insides, sums);
            }
        }
    }

    /// The inside and outside vectors of a step.
    pub fn vectors(&self, step: usize) -> (&[f32], &[f32]) {
        let range = step * self.stride..(step + 1) * self.stride;
        (&self.inside[range.clone()], &self.outside[range])
    }
}

/// The rule of a step and the vectors of its children.
#[inline(always)]
fn children<'a>(step: &Step, index: usize, vectors: &'a [f32], stride: usize) -> Option<(RuleId, [&'a [f32]; 2])> {
    let vector = |step: usize| &vectors[step * stride..][..stride];
    match step.made {
        Made::Word => None,
        Made::Unary(rule) => Some((rule, [vector(index - 1), NO_CHILD])),
        Made::Binary { rule, left } => Some((rule, [vector(left as usize), vector(index - 1)])),
    }
}
