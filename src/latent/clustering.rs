//! The clustering estimator (Narayan and Cohen 2015): k-means over each node's two projections, whose
//! clusters are then counted as if they were observed substates.

use fastrand::Rng;

use super::moments::Vectors;
use super::nodes::Group;
use super::projection::Projection;
use crate::numeric::kmeans;
use crate::numeric::matrix::Matrix;
use crate::numeric::simd::{Cpu, padded};

/// Both vectors of a node mark its cluster.
pub fn vectors(cpu: Cpu, group: &Group, projection: &Projection, states: usize, random: &mut Rng) -> Vectors {
    let (nodes, size) = (group.weights.len(), (projection.values.len() - 1).min(states));
    let mut points = Matrix::zeros(nodes, padded(2 * size));
    for node in 0..nodes {
        let point = points.row_mut(node);
        point[..size].copy_from_slice(&projection.inside.row(node)[1..=size]);
        point[size..2 * size].copy_from_slice(&projection.outside.row(node)[1..=size]);
        // Rare features make long vectors, which would otherwise take clusters for themselves.
        let length = cpu.dot(point, point).sqrt().max(1e-6);
        point.iter_mut().for_each(|value| *value /= length);
    }
    let mut marks = Matrix::zeros(nodes, padded(states));
    for (node, cluster) in kmeans::cluster(cpu, &points, &group.weights, states, random).into_iter().enumerate() {
        marks.row_mut(node)[usize::from(cluster)] = 1.0;
    }
    Vectors { states, inside: marks.clone(), outside: marks }
}
