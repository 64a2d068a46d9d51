//! The probability of each arc, over all trees with one root, by the matrix-tree theorem (Koo, Globerson,
//! Carreras and Collins 2007).

use nalgebra::DMatrix;

use super::arcs::{Arcs, FORBIDDEN};

/// No allowed arc counts as further below its word's best, which keeps the matrix far enough from singular.
const RANGE: f32 = 22.0;

fn is_allowed(score: f32) -> bool {
    score > FORBIDDEN / 2.0
}

fn best(scores: &[f32]) -> f32 {
    scores.iter().copied().fold(FORBIDDEN, f32::max)
}

/// The exponential of each score. Every tree has one arc into each word and one from the root, so those can each be
/// shifted freely, until the best is 1.
fn weights(arcs: &Arcs) -> Arcs {
    let lead = |row: &[f32]| Some(best(&row[1..])).filter(|&rival| is_allowed(rival)).map(|rival| row[0] - rival);
    let root_lead = (0..arcs.words).filter_map(|word| lead(arcs.of(word))).fold(FORBIDDEN, f32::max);
    let mut weights = arcs.clone();
    for row in weights.values.chunks_exact_mut(arcs.words + 1) {
        if is_allowed(root_lead) {
            row[0] -= root_lead;
        }
        let top = best(row);
        for score in row {
            *score = if is_allowed(*score) { (*score - top).max(-RANGE).exp() } else { 0.0 };
        }
    }
    weights
}

/// With A(h, m) the weight of an arc and r(m) that from the root, L has Σₕ A(h, m) on its diagonal, −A(h, m)
/// elsewhere, and r as its first row. Its determinant sums the trees, and the marginals are its log derivatives.
pub fn marginals(arcs: &Arcs) -> Arcs {
    let (n, mut weights) = (arcs.words, weights(arcs));
    let laplacian = DMatrix::from_fn(n, n, |head, word| match weights.of(word) {
        own if head == 0 => f64::from(own[0]),
        own if head == word => own[1..].iter().copied().map(f64::from).sum(),
        own => -f64::from(own[head + 1]),
    });
    let inverse = laplacian.lu().try_inverse();
    for (word, row) in weights.values.chunks_exact_mut(n + 1).enumerate() {
        // Should rounding still make it singular, each word's heads keep their own weights.
        if let Some(inverse) = &inverse {
            let at = |column: usize| if column == 0 { 0.0 } else { inverse[(word, column)] };
            for (head, weight) in row.iter_mut().enumerate() {
                let factor = if head == 0 { inverse[(word, 0)] } else { at(word) - at(head - 1) };
                let probability = (f64::from(*weight) * factor) as f32;
                *weight = if probability > 0.0 { probability.min(1.0) } else { 0.0 };
            }
        }
        let total = row.iter().sum::<f32>().max(f32::MIN_POSITIVE);
        row.iter_mut().for_each(|probability| *probability /= total);
    }
    weights
}

/// The gradient, by each arc's score, of minus the log probability of the trees that have the known heads.
pub fn errors(arcs: &Arcs, known: &[Option<u32>]) -> Arcs {
    let mut errors = marginals(arcs);
    match known.iter().copied().collect::<Option<Vec<_>>>() {
        Some(heads) => {
            (0..).zip(heads).for_each(|(word, head)| errors.values[word * (arcs.words + 1) + head as usize] -= 1.0)
        }
        None => errors.add_scaled(-1.0, &marginals(&arcs.constrained(known))),
    }
    errors
}
