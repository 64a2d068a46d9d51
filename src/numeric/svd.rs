//! Truncated SVD of a matrix that is known only by its products, by randomised subspace iteration
//! (Halko, Martinsson and Tropp 2011).

use fastrand::Rng;
use nalgebra::{DMatrix, SymmetricEigen};

use super::matrix::Matrix;
use super::simd::{Cpu, padded};

const OVERSAMPLING: usize = 8;
const POWER_ITERATIONS: usize = 2;
/// Directions weaker than this share of the strongest are rounding error.
const RESOLUTION: f64 = 1e-4;

/// The singular values from the largest down, and a column of `left` and of `right` for each.
pub struct Svd {
    pub values: Vec<f32>,
    pub left: Matrix,
    pub right: Matrix,
}

/// Up to `rank` singular triples of a matrix A with this many columns, given X ↦ A·X and X ↦ Aᵀ·X.
/// There are fewer where A has a lower rank.
pub fn truncated(
    cpu: Cpu,
    columns: usize,
    rank: usize,
    apply: impl Fn(&Matrix) -> Matrix,
    apply_transposed: impl Fn(&Matrix) -> Matrix,
    random: &mut Rng,
) -> Svd {
    let mut right = Matrix::zeros(columns, padded(rank + OVERSAMPLING));
    right.values.iter_mut().for_each(|value| *value = random.f32() - 0.5);
    let mut round = || {
        let (_, left, _) = principal(cpu, &apply(&right));
        let (values, basis, rotation) = principal(cpu, &apply_transposed(&left));
        right = basis;
        (values, left, rotation)
    };
    (0..POWER_ITERATIONS).for_each(|_| drop(round()));
    let (mut values, left, rotation) = round();
    values.truncate(rank);
    Svd { values, left: product(cpu, &left, &rotation), right }
}

/// The SVD of a tall matrix through its Gram matrix: the values, and the left and right vectors.
fn principal(cpu: Cpu, tall: &Matrix) -> (Vec<f32>, Matrix, Matrix) {
    // In double precision, since the Gram matrix squares the spread of the values.
    let (wide, size) = (tall.view().mapv(f64::from), tall.columns());
    let gram = wide.t().dot(&wide);
    let SymmetricEigen { eigenvalues, eigenvectors } =
        DMatrix::from_fn(size, size, |i, j| gram[[i, j]]).symmetric_eigen();
    let floor = eigenvalues.max().max(1e-20) * RESOLUTION * RESOLUTION;
    let mut order: Vec<_> = (0..size).filter(|&i| eigenvalues[i] > floor).collect();
    order.sort_by(|&a, &b| eigenvalues[b].total_cmp(&eigenvalues[a]));
    let (mut rotation, mut whitening) = (Matrix::zeros(size, size), Matrix::zeros(size, size));
    for (column, &i) in order.iter().enumerate() {
        for row in 0..size {
            rotation.row_mut(row)[column] = eigenvectors[(row, i)] as f32;
            whitening.row_mut(row)[column] = (eigenvectors[(row, i)] / eigenvalues[i].sqrt()) as f32;
        }
    }
    (order.iter().map(|&i| eigenvalues[i].sqrt() as f32).collect(), product(cpu, tall, &whitening), rotation)
}

fn product(cpu: Cpu, left: &Matrix, right: &Matrix) -> Matrix {
    let mut result = Matrix::zeros(left.rows(), right.columns());
    cpu.add_product(result.view_mut(), left.view(), right.view());
    result
}

#[cfg(test)]
mod tests {
    use super::super::simd::{assert_close, random_floats};
    use super::*;

    /// An 80 by 64 matrix of the given rank, whose values fall away.
    fn check(rank: usize, asked: usize) {
        let random = |rows, columns, seed| DMatrix::from_vec(rows, columns, random_floats(rows * columns, seed));
        let decay = DMatrix::from_fn(rank, rank, |i, j| if i == j { 0.8f32.powi(i as i32) } else { 0.0 });
        let dense = random(80, rank, 1) * decay * random(rank, 64, 2);
        let (matrix, mut transposed) = (Matrix::from_values(80, 64, dense.transpose().as_slice()), Matrix::default());
        transposed.transpose_from(&matrix);
        let expected = dense.cast::<f64>().svd(true, true);
        let [values, u, v_t] =
            [DMatrix::from_diagonal(&expected.singular_values), expected.u.unwrap(), expected.v_t.unwrap()]
                .map(|m| m.cast::<f32>());
        for cpu in Cpu::all() {
            let svd = truncated(
                cpu,
                64,
                asked,
                |x| product(cpu, &matrix, x),
                |x| product(cpu, &transposed, x),
                &mut Rng::with_seed(1),
            );
            assert_close(&svd.values, &values.diagonal().as_slice()[..rank.min(asked)], 1e-3);
            for k in 0..svd.values.len() {
                let left: f32 = (0..80).map(|i| svd.left.row(i)[k] * u[(i, k)]).sum();
                let right: f32 = (0..64).map(|j| svd.right.row(j)[k] * v_t[(k, j)]).sum();
                assert_close(&[left * right], &[1.0], 1e-2);
            }
        }
    }

    #[test]
    fn it_agrees_with_the_dense_svd() {
        check(64, 8);
    }

    #[test]
    fn it_stops_at_the_rank() {
        check(3, 20);
    }
}
