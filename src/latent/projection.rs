//! Projects one symbol's nodes onto the leading singular vectors of the covariance between their inside
//! and outside features (Cohen, Stratos, Collins, Foster and Ungar 2013).
//!
//! The features are centred, and a constant takes the place of the direction that this removes. The
//! first substate is then the plain treebank grammar, and each further one a correction to it.

use fastrand::Rng;

use super::nodes::{Features, Group};
use crate::numeric::matrix::Matrix;
use crate::numeric::simd::{Cpu, padded};
use crate::numeric::svd;

/// A feature seen less often is left out.
const LEAST_COUNT: f32 = 2.0;
/// A feature seen c times among n nodes is scaled by √(n / (c + κ)).
const KAPPA: f32 = 5.0;
const LEAST_SINGULAR_VALUE: f32 = 0.01;

/// Column 0 of each matrix is 1, and has the value 1. E[inside · outsideᵀ] is the diagonal of the values.
pub struct Projection {
    pub values: Vec<f32>,
    pub inside: Matrix,
    pub outside: Matrix,
}

/// Scaled and centred features.
struct Side {
    features: Features,
    scales: Vec<f32>,
    means: Vec<f32>,
}

impl Side {
    fn new(features: Features, total: f32) -> Self {
        let scales: Vec<_> = features.counts.iter().map(|count| (total / (count + KAPPA)).sqrt()).collect();
        Self {
            means: features.counts.iter().zip(&scales).map(|(count, scale)| scale * count / total).collect(),
            features,
            scales,
        }
    }

    /// Gives `visit` each node's features times `basis`, which has a row for each feature.
    fn project(&self, cpu: Cpu, basis: &Matrix, nodes: usize, mut visit: impl FnMut(usize, &[f32])) {
        let (mut centre, mut row) = (Matrix::zeros(1, basis.columns()), Matrix::zeros(1, basis.columns()));
        self.means
            .iter()
            .enumerate()
            .for_each(|(feature, &mean)| cpu.add_scaled(&mut centre.values, mean, basis.row(feature)));
        for node in 0..nodes {
            cpu.scale_into(&mut row.values, -1.0, &centre.values);
            for &feature in self.features.of(node) {
                cpu.add_scaled(&mut row.values, self.scales[feature as usize], basis.row(feature as usize));
            }
            visit(node, &row.values);
        }
    }

    /// The covariance of these features with `other`'s, times `basis`. Centring one side is enough.
    fn covariance(&self, cpu: Cpu, other: &Self, shares: &[f32], basis: &Matrix) -> Matrix {
        let mut sums = Matrix::zeros(self.scales.len(), basis.columns());
        other.project(cpu, basis, shares.len(), |node, row| {
            for &feature in self.features.of(node) {
                cpu.add_scaled(sums.row_mut(feature as usize), shares[node] * self.scales[feature as usize], row);
            }
        });
        sums
    }
}

impl Projection {
    /// Up to `size` columns; fewer where the covariance has a lower rank. Each occurrence of a feature
    /// is dropped with probability `noise`.
    pub fn new(cpu: Cpu, group: &Group, size: usize, noise: f32, random: &mut Rng) -> Self {
        let (nodes, total) = (group.weights.len(), group.weights.iter().copied().map(f64::from).sum::<f64>() as f32);
        let mut parts = Vec::new();
        let mut values = vec![1.0];
        if size > 1 {
            let [inside, outside] = [&group.inside, &group.outside]
                .map(|all| Side::new(all.filtered(&group.weights, LEAST_COUNT, || random.f32() >= noise), total));
            let shares: Vec<_> = group.weights.iter().map(|weight| weight / total).collect();
            let (forwards, backwards) = (
                |basis: &Matrix| inside.covariance(cpu, &outside, &shares, basis),
                |basis: &Matrix| outside.covariance(cpu, &inside, &shares, basis),
            );
            let svd = svd::truncated(cpu, outside.scales.len(), size - 1, forwards, backwards, random);
            values.extend(svd.values.iter().take_while(|&&value| value > LEAST_SINGULAR_VALUE));
            parts = vec![(inside, svd.left), (outside, svd.right)];
        }
        let [inside, outside] = [0, 1].map(|side| {
            let mut projected = Matrix::zeros(nodes, padded(values.len()));
            (0..nodes).for_each(|node| projected.row_mut(node)[0] = 1.0);
            if let Some((side, basis)) = parts.get(side) {
                side.project(cpu, basis, nodes, |node, row| {
                    projected.row_mut(node)[1..values.len()].copy_from_slice(&row[..values.len() - 1])
                });
            }
            projected
        });
        Self { values, inside, outside }
    }
}
