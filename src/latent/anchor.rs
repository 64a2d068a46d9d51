//! The anchor estimator (Cohen and Collins 2014). If each substate h has an inside feature that occurs
//! with it alone, then the mean outside vector of every inside feature f is a convex combination of
//! those anchors', with the weights p(h | f). Given these, the likelihood is concave in all that is left.
//!
//! A node counts under one feature on each side: its rarest that is not too rare to estimate.

use super::moments::Vectors;
use super::nodes::{Features, Group};
use super::projection::Projection;
use crate::numeric::matrix::Matrix;
use crate::numeric::simd::{Cpu, Floats, padded};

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
    let (inside, outside) = (Chosen::new(&group.inside, &group.weights), Chosen::new(&group.outside, &group.weights));
    let mut means = Matrix::zeros(inside.counts.len(), projection.outside.columns());
    for (node, &feature) in inside.features.iter().enumerate() {
        let share = group.weights[node] / inside.counts[feature];
        cpu.add_scaled(means.row_mut(feature), share, projection.outside.row(node));
    }
    (0..means.rows()).for_each(|row| means.row_mut(row)[states.min(projection.values.len())..].fill(0.0));
    let anchors = find_anchors(cpu, &means, &inside.counts, states);
    let (states, mut given_inside) = (anchors.len(), mixtures(cpu, &means, &anchors));
    let (given_state, totals) = fit_outside(cpu, &given_inside, &inside, &outside, &group.weights);
    // By Bayes' rule, r(f | h) is p(h | f) / p(h), up to a factor.
    divide_rows(&mut given_inside, &totals);
    Vectors {
        states,
        inside: spread(cpu, &given_inside, &inside.features, states),
        outside: spread(cpu, &given_state, &outside.features, states),
    }
}

/// The features of one side that stand for nodes, numbered afresh.
struct Chosen {
    /// That of each node.
    features: Vec<usize>,
    /// The weighted count of each.
    counts: Vec<f32>,
}

impl Chosen {
    fn new(all: &Features, weights: &[f32]) -> Self {
        // The first number is for the nodes that have only rare features.
        let mut numbers = vec![None; all.counts.len() + 1];
        let (mut features, mut counts) = (Vec::with_capacity(weights.len()), Vec::new());
        let count = |id: u32| all.counts[id as usize];
        for (node, weight) in weights.iter().enumerate() {
            let common = all.of(node).iter().copied().filter(|&id| count(id) >= LEAST_COUNT);
            let rarest = common.min_by(|&a, &b| count(a).total_cmp(&count(b)));
            let number = *numbers[rarest.map_or(0, |id| id as usize + 1)].get_or_insert_with(|| {
                counts.push(0.0);
                counts.len() - 1
            });
            counts[number] += weight;
            features.push(number);
        }
        Self { features, counts }
    }
}

/// EM for s(g | h), on the sum over nodes of log Σ p(h | f) s(g | h). Also gives the expected count of each h.
fn fit_outside(
    cpu: Cpu,
    given_inside: &Matrix,
    inside: &Chosen,
    outside: &Chosen,
    weights: &[f32],
) -> (Matrix, Vec<f32>) {
    let width = given_inside.columns();
    let mut given_state = Matrix::zeros(outside.counts.len(), width);
    given_state.values.fill(1.0);
    let (mut posterior, mut totals) = (Floats::zeros(width), vec![0.0; width]);
    for _ in 0..OUTSIDE_ITERATIONS {
        let mut counts = Matrix::zeros(given_state.rows(), width);
        for ((&f, &g), &weight) in inside.features.iter().zip(&outside.features).zip(weights) {
            let likelihood = cpu.dot(given_inside.row(f), given_state.row(g)).max(1e-20);
            cpu.scale_into(&mut posterior, weight / likelihood, given_inside.row(f));
            cpu.multiply(&mut posterior, given_state.row(g));
            cpu.add_scaled(counts.row_mut(g), 1.0, &posterior);
        }
        totals.fill(1e-12);
        (0..counts.rows()).for_each(|g| cpu.add_scaled(&mut totals, 1.0, counts.row(g)));
        divide_rows(&mut counts, &totals);
        given_state = counts;
    }
    (given_state, totals)
}

/// Up to `most` of the commonest features, each the farthest from the span of those before it.
fn find_anchors(cpu: Cpu, means: &Matrix, counts: &[f32], most: usize) -> Vec<usize> {
    let mut candidates: Vec<_> = (0..counts.len()).collect();
    candidates.sort_by(|&a, &b| counts[b].total_cmp(&counts[a]));
    candidates.truncate(CANDIDATES_PER_ANCHOR * most);
    let mut residuals: Vec<_> = candidates.iter().map(|&feature| means.row(feature).to_vec()).collect();
    let mut anchors = Vec::new();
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
            for (anchor, slope) in gradient.iter_mut().enumerate() {
                *slope += step * (gram[to][anchor] - gram[from][anchor]);
            }
        }
    }
    mixtures
}

fn divide_rows(matrix: &mut Matrix, totals: &[f32]) {
    for row in 0..matrix.rows() {
        matrix.row_mut(row).iter_mut().zip(totals).for_each(|(value, total)| *value /= total);
    }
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
