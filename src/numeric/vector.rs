//! Arithmetic over rows. The kernels, which are methods of [`Cpu`], take whole lines.

use pulp::Simd;

use super::simd::{Cpu, Lanes, steps, vectorised};

/// The first of the highest of one or more values, and its place.
#[inline]
pub fn highest<T: PartialOrd + Copy>(mut values: impl Iterator<Item = T>) -> (T, usize) {
    let first = (values.next().expect("there is a value"), 0);
    (1..).zip(values).fold(first, |best, (place, value)| if value > best.0 { (value, place) } else { best })
}

/// The place of the first of the highest of one or more values.
#[inline]
pub fn argmax<T: PartialOrd + Copy>(values: &[T]) -> usize {
    highest(values.iter().copied()).1
}

impl Cpu {
    /// `sum += factor * row`.
    #[inline]
    pub fn add_scaled(self, sum: &mut [f32], factor: f32, row: &[f32]) {
        vectorised!(self, |simd| for at in steps(simd, sum.len()) {
            Lanes::splat(simd, factor).mul_add(Lanes::load(simd, row, at), Lanes::load(simd, sum, at)).store(sum, at);
        })
    }

    /// `out = factor * row`.
    #[inline]
    pub fn scale_into(self, out: &mut [f32], factor: f32, row: &[f32]) {
        vectorised!(self, |simd| for at in steps(simd, out.len()) {
            (Lanes::splat(simd, factor) * Lanes::load(simd, row, at)).store(out, at);
        })
    }

    /// `row *= factors`, element by element.
    #[inline]
    pub fn multiply(self, row: &mut [f32], factors: &[f32]) {
        vectorised!(self, |simd| for at in steps(simd, row.len()) {
            (Lanes::load(simd, row, at) * Lanes::load(simd, factors, at)).store(row, at);
        })
    }

    #[inline]
    pub fn dot(self, a: &[f32], b: &[f32]) -> f32 {
        vectorised!(self, |simd| {
            let mut sum = Lanes::splat(simd, 0.0);
            for at in steps(simd, a.len()) {
                sum = Lanes::load(simd, a, at).mul_add(Lanes::load(simd, b, at), sum);
            }
            sum.sum()
        })
    }

    #[inline]
    pub fn sum(self, row: &[f32]) -> f32 {
        vectorised!(self, |simd| {
            let mut sum = Lanes::splat(simd, 0.0);
            for at in steps(simd, row.len()) {
                sum = sum + Lanes::load(simd, row, at);
            }
            sum.sum()
        })
    }

    /// Turns the first `used` scores into log probabilities, and the rest into a very low number.
    pub fn log_softmax(self, row: &mut [f32], used: usize) {
        row[used..].fill(-1e9);
        vectorised!(self, |simd| log_softmax(simd, row))
    }

    /// Turns log probabilities into the gradient of the cross-entropy, times `weight`.
    pub fn softmax_error(self, row: &mut [f32], right: u32, weight: f32) {
        self.scaled_exp(row, weight);
        row[right as usize] -= weight;
    }

    /// Turns the first `used` scores into the gradient of their softmax's cross-entropy, times `weight`.
    pub fn cross_entropy_error(self, row: &mut [f32], used: usize, right: u32, weight: f32) {
        self.log_softmax(row, used);
        self.softmax_error(row, right, weight);
    }

    /// `row = max(row, 0)`.
    pub fn rectify(self, row: &mut [f32]) {
        vectorised!(self, |simd| for at in steps(simd, row.len()) {
            Lanes::load(simd, row, at).max(Lanes::splat(simd, 0.0)).store(row, at);
        })
    }

    /// Sets `row` to zero wherever `gate` is not positive.
    pub fn keep_where_positive(self, row: &mut [f32], gate: &[f32]) {
        vectorised!(self, |simd| for at in steps(simd, row.len()) {
            Lanes::load(simd, row, at).where_positive(Lanes::load(simd, gate, at)).store(row, at);
        })
    }

    /// `row = factor * exp(row)`, for values that are not positive.
    pub fn scaled_exp(self, row: &mut [f32], factor: f32) {
        vectorised!(self, |simd| for at in steps(simd, row.len()) {
            (Lanes::load(simd, row, at).exp() * Lanes::splat(simd, factor)).store(row, at);
        })
    }
}

#[inline(always)]
fn log_softmax<S: Simd>(simd: S, row: &mut [f32]) {
    let mut top = Lanes::splat(simd, f32::MIN);
    for at in steps(simd, row.len()) {
        top = top.max(Lanes::load(simd, row, at));
    }
    let (top, mut total) = (top.all(top.largest()), top.all(0.0));
    for at in steps(simd, row.len()) {
        total = total + (Lanes::load(simd, row, at) - top).exp();
    }
    let shift = top + top.all(total.sum().ln());
    for at in steps(simd, row.len()) {
        (Lanes::load(simd, row, at) - shift).store(row, at);
    }
}

#[cfg(test)]
mod tests {
    use super::super::simd::{assert_close, random_floats};
    use super::*;

    #[test]
    fn every_width_agrees_with_plain_arithmetic() {
        let (a, b) = (random_floats(48, 1), random_floats(48, 2));
        let zip = |f: fn(f32, f32) -> f32| a.iter().zip(&b).map(|(&a, &b)| f(a, b)).collect::<Vec<_>>();
        for cpu in Cpu::all() {
            assert_close(&[cpu.dot(&a, &b), cpu.sum(&a)], &[zip(|a, b| a * b).iter().sum(), a.iter().sum()], 1e-5);
            let mut row = a.clone();
            cpu.add_scaled(&mut row, 3.0, &b);
            cpu.multiply(&mut row, &b);
            assert_close(&row, &zip(|a, b| (a + 3.0 * b) * b), 1e-5);
            let (mut row, total) = (a.clone(), a[..35].iter().map(|x| x.exp()).sum::<f32>());
            cpu.log_softmax(&mut row, 35);
            cpu.scaled_exp(&mut row, total);
            let expected: Vec<_> = (0..48).map(|i| if i < 35 { a[i].exp() } else { 0.0 }).collect();
            assert_close(&row, &expected, 2e-4);
        }
    }
}
