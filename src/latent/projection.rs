//! Projects one symbol's nodes onto the leading singular vectors of the covariance between their inside
//! and outside features (Cohen, Stratos, Collins, Foster and Ungar 2013).
//!
//! The features are centred, and a constant takes the place of the direction that this removes. The
//! first substate is then the plain treebank grammar, and each further one a correction to it.

use fastrand::Rng;

use super::nodes::{Features, Group};
use crate::numeric::matrix::Matrix;
use crate::numeric::simd::{Cpu, Floats, padded};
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
        let means = features.counts.iter().zip(&scales).map(|(count, scale)| scale * count / total).collect();
        Self { features, scales, means }
    }

    /// Gives `visit` each node's features times `basis`, which has a row for each feature.
    fn project(&self, cpu: Cpu, basis: &Matrix, nodes: usize, mut visit: impl FnMut(usize, &[f32])) {
        let (mut centre, mut row) = (Floats::zeros(basis.columns()), Floats::zeros(basis.columns()));
        for (feature, &mean) in self.means.iter().enumerate() {
            cpu.add_scaled(&mut centre, mean, basis.row(feature));
        }
        for node in 0..nodes {
            cpu.scale_into(&mut row, -1.0, &centre);
            for &feature in self.features.of(node) {
                cpu.add_scaled(&mut row, self.scales[feature as usize], basis.row(feature as usize));
            }
            visit(node, &row);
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
        let nodes = group.weights.len();
        if size <= 1 {
            return Self { values: vec![1.0], inside: constant(nodes, 1), outside: constant(nodes, 1) };
        }
        let total = group.weights.iter().copied().map(f64::from).sum::<f64>() as f32;
        let [inside, outside] = [&group.inside, &group.outside]
            .map(|all| Side::new(all.filtered(&group.weights, LEAST_COUNT, || random.f32() >= noise), total));
        let shares: Vec<_> = group.weights.iter().map(|weight| weight / total).collect();
        let forwards = |basis: &Matrix| inside.covariance(cpu, &outside, &shares, basis);
        let backwards = |basis: &Matrix| outside.covariance(cpu, &inside, &shares, basis);
        let svd = svd::truncated(cpu, outside.scales.len(), size - 1, forwards, backwards, random);
        let rank = svd.values.iter().take_while(|&&value| value > LEAST_SINGULAR_VALUE).count();
        let projected = |side: &Side, basis: &Matrix| {
            let mut rows = constant(nodes, 1 + rank);
            side.project(cpu, basis, nodes, |node, row| rows.row_mut(node)[1..1 + rank].copy_from_slice(&row[..rank]));
            rows
        };
        let values = [&[1.0], &svd.values[..rank]].concat();
        Self { values, inside: projected(&inside, &svd.left), outside: projected(&outside, &svd.right) }
    }
}

/// A row for each node: 1, and then zeros.
fn constant(nodes: usize, columns: usize) -> Matrix {
    let mut rows = Matrix::zeros(nodes, padded(columns));
    (0..nodes).for_each(|node| rows.row_mut(node)[0] = 1.0);
    rows
}
