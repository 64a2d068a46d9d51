//! The anchor estimator (Cohen and Collins 2014). If each substate h has an inside feature that occurs
//! with it alone, then the mean outside vector of every inside feature f is a convex combination of
//! those anchors', with the weights p(h | f). Given these, the likelihood is concave in all that is left.
//!
//! A node counts under one feature on each side: its rarest that is not too rare to estimate.

use super::moments::Vectors;
use super::nodes::{Features, Group};
use super::projection::Projection;
use crate::numeric::matrix::Matrix;
use crate::numeric::simd::{Cpu, padded};

/// EM iterations for the joint distribution of each rule's substates.
pub const RULE_ITERATIONS: usize = 4;
/// EM iterations for the distribution of outside features.
const OUTSIDE_ITERATIONS: usize = 20;
const FRANK_WOLFE_STEPS: usize = 100;
/// A feature seen less often is too rare to stand for a node.
const LEAST_COUNT: f32 = 10.0;
const CANDIDATES_PER_ANCHOR: usize = 4;

/// A node's vectors are the likelihoods of its two features under each substate, up to a factor.
pub fn vectors(cpu: Cpu, group: &Group, projection: &Projection, states: usize) -> Vectors {
    let ((inside, inside_counts), (outside, outside_counts)) =
        (choose(&group.inside, &group.weights), choose(&group.outside, &group.weights));
    let mut means = Matrix::zeros(inside_counts.len(), projection.outside.columns());
    for (node, &feature) in inside.iter().enumerate() {
        cpu.add_scaled(
            means.row_mut(feature),
            group.weights[node] / inside_counts[feature],
            projection.outside.row(node),
        );
    }
    (0..means.rows()).for_each(|row| means.row_mut(row)[states.min(projection.values.len())..].fill(0.0));
    let anchors = find_anchors(cpu, &means, &inside_counts, states);
    let (states, mut given_inside) = (anchors.len(), mixtures(cpu, &means, &anchors));

    // EM for s(g | h), on the sum over nodes of log Σ p(h | f) s(g | h).
    let (mut given_state, mut posterior) =
        (Matrix::zeros(outside_counts.len(), padded(states)), Matrix::zeros(1, padded(states)));
    given_state.values.fill(1.0);
    let mut totals = vec![0.0; padded(states)];
    for _ in 0..OUTSIDE_ITERATIONS {
        let mut counts = Matrix::zeros(given_state.rows(), given_state.columns());
        for ((&f, &g), &weight) in inside.iter().zip(&outside).zip(&group.weights) {
            cpu.scale_into(
                &mut posterior.values,
                weight / cpu.dot(given_inside.row(f), given_state.row(g)).max(1e-20),
                given_inside.row(f),
            );
            cpu.multiply(&mut posterior.values, given_state.row(g));
            cpu.add_scaled(counts.row_mut(g), 1.0, &posterior.values);
        }
        totals.fill(1e-12);
        (0..counts.rows()).for_each(|g| cpu.add_scaled(&mut totals, 1.0, counts.row(g)));
        divide_rows(&mut counts, &totals);
        given_state = counts;
    }
    // By Bayes' rule, r(f | h) is p(h | f) / p(h), up to a factor.
    divide_rows(&mut given_inside, &totals);
    Vectors {
        states,
        inside: spread(cpu, &given_inside, &inside, states),
        outside: spread(cpu, &given_state, &outside, states),
    }
}

/// Each node's one feature, numbered afresh, and the weighted count of each.
fn choose(features: &Features, weights: &[f32]) -> (Vec<usize>, Vec<f32>) {
    let (mut numbers, mut counts) = (vec![None; features.counts.len() + 1], Vec::new());
    let count = |id: &&u32| features.counts[**id as usize];
    let chosen = weights.iter().enumerate().map(|(node, weight)| {
        let rarest =
            features.of(node).iter().filter(|id| count(id) >= LEAST_COUNT).min_by(|a, b| count(a).total_cmp(&count(b)));
        let number = *numbers[rarest.map_or(0, |&id| id as usize + 1)].get_or_insert(counts.len());
        counts.resize(counts.len().max(number + 1), 0.0);
        counts[number] += weight;
        number
    });
    (chosen.collect(), counts)
}

/// Up to `most` of the commonest features, each the farthest from the span of those before it.
fn find_anchors(cpu: Cpu, means: &Matrix, counts: &[f32], most: usize) -> Vec<usize> {
    let mut candidates: Vec<_> = (0..counts.len()).collect();
    candidates.sort_by(|&a, &b| counts[b].total_cmp(&counts[a]));
    candidates.truncate(CANDIDATES_PER_ANCHOR * most);
    let (mut residuals, mut anchors) =
        (candidates.iter().map(|&feature| means.row(feature).to_vec()).collect::<Vec<_>>(), Vec::new());
    while anchors.len() < most {
        let lengths = residuals.iter().map(|residual| cpu.dot(residual, residual)).enumerate();
        let Some((farthest, square)) = lengths.max_by(|a, b| a.1.total_cmp(&b.1)).filter(|&(_, square)| square > 1e-4)
        else {
            break;
        };
        anchors.push(candidates[farthest]);
        let direction = residuals[farthest].clone();
        for residual in &mut residuals {
            let along = cpu.dot(residual, &direction) / square;
            cpu.add_scaled(residual, -along, &direction);
        }
    }
    anchors
}

/// For each feature, the convex combination of the anchors that is nearest to it, by pairwise Frank-Wolfe.
fn mixtures(cpu: Cpu, means: &Matrix, anchors: &[usize]) -> Matrix {
    let products = |feature: usize| {
        anchors.iter().map(|&anchor| cpu.dot(means.row(anchor), means.row(feature))).collect::<Vec<_>>()
    };
    let gram: Vec<_> = anchors.iter().map(|&anchor| products(anchor)).collect();
    let mut mixtures = Matrix::zeros(means.rows(), padded(anchors.len()));
    for feature in 0..means.rows() {
        let weights = &mut mixtures.row_mut(feature)[..anchors.len()];
        weights[0] = 1.0;
        let mut gradient: Vec<_> = gram[0].iter().zip(products(feature)).map(|(own, target)| own - target).collect();
        for _ in 0..FRANK_WOLFE_STEPS {
            // Weight moves from the worst anchor that has some to the best of all.
            let by_gradient = |a: &usize, b: &usize| gradient[*a].total_cmp(&gradient[*b]);
            let to = (0..anchors.len()).min_by(by_gradient).unwrap_or(0);
            let from = (0..anchors.len()).filter(|&anchor| weights[anchor] > 0.0).max_by(by_gradient).unwrap_or(to);
            if gradient[from] - gradient[to] < 1e-5 {
                break;
            }
            let curvature = (gram[to][to] + gram[from][from] - 2.0 * gram[to][from]).max(1e-12);
            let step = ((gradient[from] - gradient[to]) / curvature).min(weights[from]);
            weights[from] -= step;
            weights[to] += step;
            gradient
                .iter_mut()
                .enumerate()
                .for_each(|(anchor, slope)| *slope += step * (gram[to][anchor] - gram[from][anchor]));
        }
    }
    mixtures
}

fn divide_rows(matrix: &mut Matrix, totals: &[f32]) {
    (0..matrix.rows())
        .for_each(|row| matrix.row_mut(row).iter_mut().zip(totals).for_each(|(value, total)| *value /= total));
}

/// Each node's row of `table`, scaled to sum to 1, with no substate quite ruled out.
fn spread(cpu: Cpu, table: &Matrix, features: &[usize], states: usize) -> Matrix {
    let mut rows = Matrix::zeros(features.len(), table.columns());
    for (node, &feature) in features.iter().enumerate() {
        cpu.scale_into(rows.row_mut(node), 1.0 / cpu.sum(table.row(feature)).max(1e-20), table.row(feature));
        rows.row_mut(node)[..states].iter_mut().for_each(|value| *value += 1e-3);
    }
    rows
}
