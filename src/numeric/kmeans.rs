//! k-means by Lloyd's algorithm, from k-means++ starts (Arthur and Vassilvitskii 2007).

use fastrand::Rng;
use ndarray::ArrayView2;

use super::matrix::Matrix;
use super::simd::{Cpu, padded};

const RESTARTS: usize = 3;
const MOST_ITERATIONS: usize = 30;
/// Centres are fitted to a sample of at most this many points.
const SAMPLE: usize = 20_000;
/// Distances are found for so many points at a time, so that they stay in cache.
const BATCH: usize = 240;

/// The cluster of each row, numbered from 0. Some of the `k` may be empty.
pub fn cluster(cpu: Cpu, points: &Matrix, weights: &[f32], k: usize, random: &mut Rng) -> Vec<u8> {
    let mut chosen: Vec<_> = (0..points.rows()).collect();
    random.shuffle(&mut chosen);
    chosen.truncate(SAMPLE);
    let mut sample = Matrix::zeros(chosen.len(), points.columns());
    chosen.iter().enumerate().for_each(|(row, &point)| sample.row_mut(row).copy_from_slice(points.row(point)));
    let weights: Vec<_> = chosen.iter().map(|&point| weights[point]).collect();
    let fits = (0..RESTARTS).map(|_| fit(cpu, &sample, &weights, starts(cpu, &sample, &weights, k, random)));
    let (centres, _) = fits.min_by(|a, b| a.1.total_cmp(&b.1)).expect("there is a restart");
    nearest(cpu, points.view(), &centres).into_iter().map(|(cluster, _)| cluster).collect()
}

/// Each centre is a point, drawn in proportion to its squared distance from the centres so far.
fn starts(cpu: Cpu, points: &Matrix, weights: &[f32], k: usize, random: &mut Rng) -> Matrix {
    let squares: Vec<_> = (0..points.rows()).map(|row| cpu.dot(points.row(row), points.row(row))).collect();
    let (mut centres, mut distances) = (Matrix::zeros(k, points.columns()), vec![1e20f32; points.rows()]);
    for centre in 0..k {
        let chances = || distances.iter().zip(weights).map(|(&distance, &weight)| f64::from(distance * weight));
        let mut left = random.f64() * chances().sum::<f64>();
        let passed = |chance| {
            left -= chance;
            left < 0.0
        };
        let drawn = chances().position(passed).unwrap_or(0);
        centres.row_mut(centre).copy_from_slice(points.row(drawn));
        for row in 0..points.rows() {
            let distance = squares[row] + squares[drawn] - 2.0 * cpu.dot(points.row(row), points.row(drawn));
            distances[row] = distances[row].min(distance.max(0.0));
        }
    }
    centres
}

/// The centres where Lloyd's algorithm ends, and their cost up to a constant.
fn fit(cpu: Cpu, points: &Matrix, weights: &[f32], mut centres: Matrix) -> (Matrix, f64) {
    let mut cost = f64::INFINITY;
    for _ in 0..MOST_ITERATIONS {
        let mut sums = Matrix::zeros(centres.rows(), centres.columns());
        let (mut totals, mut now) = (vec![0.0; centres.rows()], 0.0);
        for (row, (cluster, distance)) in nearest(cpu, points.view(), &centres).into_iter().enumerate() {
            cpu.add_scaled(sums.row_mut(cluster.into()), weights[row], points.row(row));
            totals[usize::from(cluster)] += weights[row];
            now += f64::from(weights[row] * distance);
        }
        for (cluster, total) in totals.into_iter().enumerate().filter(|&(_, total)| total > 0.0) {
            cpu.scale_into(centres.row_mut(cluster), 1.0 / total, sums.row(cluster));
        }
        if std::mem::replace(&mut cost, now) <= now {
            break;
        }
    }
    (centres, cost)
}

/// Each point's nearest centre, and half its squared distance less half the point's own square.
fn nearest(cpu: Cpu, points: ArrayView2<f32>, centres: &Matrix) -> Vec<(u8, f32)> {
    let k = centres.rows();
    let (mut columns, mut halves) = (Matrix::zeros(centres.columns(), padded(k)), Matrix::zeros(1, padded(k)));
    for centre in 0..k {
        centres.row(centre).iter().enumerate().for_each(|(row, value)| columns.row_mut(row)[centre] = -value);
        halves.values[centre] = 0.5 * cpu.dot(centres.row(centre), centres.row(centre));
    }
    let (mut found, mut distances) = (Vec::with_capacity(points.nrows()), Matrix::default());
    for points in points.axis_chunks_iter(ndarray::Axis(0), BATCH) {
        distances.repeat(points.nrows(), &halves);
        cpu.add_product(distances.view_mut(), points, columns.view());
        let closer = |best: (u8, f32), (centre, &distance): (usize, &f32)| {
            if distance < best.1 { (centre as u8, distance) } else { best }
        };
        found.extend(
            (0..points.nrows()).map(|row| distances.row(row)[..k].iter().enumerate().fold((0, f32::MAX), closer)),
        );
    }
    found
}

#[cfg(test)]
mod tests {
    use super::super::simd::random_floats;
    use super::*;

    #[test]
    fn it_finds_planted_clusters_at_every_width() {
        let mut points = Matrix::from_values(500, 16, &random_floats(500 * 16, 1));
        (0..500).for_each(|row| points.row_mut(row)[row % 5] += 20.0);
        for cpu in Cpu::all() {
            let found = cluster(cpu, &points, &[1.0; 500], 5, &mut Rng::with_seed(1));
            assert!((0..500).all(|a| (0..5).all(|b| (found[a] == found[b]) == (a % 5 == b))));
        }
    }
}
