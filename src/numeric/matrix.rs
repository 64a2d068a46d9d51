//! Aligned matrices and their product. They are small enough to stay in cache, where packing them as
//! general libraries do costs more than it saves.

use std::ops::Range;

use ndarray::{ArrayView2, ArrayViewMut2};
use pulp::Simd;

use super::simd::{Cpu, Floats, LINE, Lanes, vectorised};

/// A row-major matrix whose rows are whole lines.
#[derive(Clone, Debug, Default)]
pub struct Matrix {
    pub values: Floats,
    rows: usize,
    columns: usize,
}

impl Matrix {
    pub fn zeros(rows: usize, columns: usize) -> Self {
        let mut matrix = Self::default();
        matrix.reset(rows, columns);
        matrix
    }

    /// A copy of `values`, which has row after row.
    pub fn from_values(rows: usize, columns: usize, values: &[f32]) -> Self {
        let mut matrix = Self::zeros(rows, columns);
        matrix.values.copy_from_slice(values);
        matrix
    }

    /// Becomes zeros of a new shape, keeping its memory.
    pub fn reset(&mut self, rows: usize, columns: usize) {
        assert!(columns.is_multiple_of(LINE));
        self.values.reset(rows * columns);
        (self.rows, self.columns) = (rows, columns);
    }

    /// Becomes `rows` copies of a one-row matrix.
    pub fn repeat(&mut self, rows: usize, row: &Self) {
        self.values.repeat(rows, &row.values);
        (self.rows, self.columns) = (rows, row.columns);
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    pub fn columns(&self) -> usize {
        self.columns
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[f32] {
        &self.values[row * self.columns..][..self.columns]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, row: usize) -> &mut [f32] {
        &mut self.values[row * self.columns..][..self.columns]
    }

    pub fn view(&self) -> ArrayView2<'_, f32> {
        self.window(0, self.rows)
    }

    pub fn view_mut(&mut self) -> ArrayViewMut2<'_, f32> {
        self.window_mut(0, self.rows)
    }

    pub fn block(&self, rows: Range<usize>, columns: Range<usize>) -> ArrayView2<'_, f32> {
        self.view().slice_move(ndarray::s![rows, columns])
    }

    pub fn block_mut(&mut self, rows: Range<usize>, columns: Range<usize>) -> ArrayViewMut2<'_, f32> {
        self.view_mut().slice_move(ndarray::s![rows, columns])
    }

    /// `rows` rows' worth of values, starting `skip` values in.
    pub fn window(&self, skip: usize, rows: usize) -> ArrayView2<'_, f32> {
        ArrayView2::from_shape((rows, self.columns), &self.values[skip..][..rows * self.columns])
            .expect("the shape fits")
    }

    pub fn window_mut(&mut self, skip: usize, rows: usize) -> ArrayViewMut2<'_, f32> {
        ArrayViewMut2::from_shape((rows, self.columns), &mut self.values[skip..][..rows * self.columns])
            .expect("the shape fits")
    }

    /// Becomes the transpose of `other`, whose rows must be a multiple of [`LINE`].
    pub fn transpose_from(&mut self, other: &Self) {
        if (self.rows, self.columns) != (other.columns, other.rows) {
            self.reset(other.columns, other.rows);
        }
        for top in (0..other.rows).step_by(LINE) {
            for left in (0..other.columns).step_by(LINE) {
                let mut tile = [[0.0; LINE]; LINE];
                for (row, line) in tile.iter_mut().enumerate() {
                    line.copy_from_slice(&other.row(top + row)[left..left + LINE]);
                }
                for column in 0..LINE {
                    for (to, line) in self.row_mut(left + column)[top..top + LINE].iter_mut().zip(&tile) {
                        *to = line[column];
                    }
                }
            }
        }
    }
}

impl Cpu {
    /// `sum += left · right`. `left` may have any strides; rows of the others are whole, contiguous lines.
    pub fn add_product(self, mut sum: ArrayViewMut2<f32>, left: ArrayView2<f32>, right: ArrayView2<f32>) {
        let ((rows, columns), depth) = (sum.dim(), left.ncols());
        assert!(left.nrows() == rows && right.dim() == (depth, columns) && columns.is_multiple_of(LINE));
        if rows == 0 || depth == 0 {
            return;
        }
        assert!(sum.strides()[1] == 1 && right.strides()[1] == 1);
        let product = Product {
            sum: sum.as_mut_ptr(),
            sum_stride: sum.strides()[0],
            left: left.as_ptr(),
            left_stride: left.strides()[0],
            left_step: left.strides()[1],
            right: right.as_ptr(),
            right_stride: right.strides()[0],
            depth,
        };
        // SAFETY: the pointers and strides come from views whose shapes were checked above.
        vectorised!(self, |simd| unsafe { product.run(simd, rows, columns) })
    }
}

/// Pointers with the strides between their rows. Checking bounds in the innermost loop would halve its speed.
struct Product {
    sum: *mut f32,
    sum_stride: isize,
    left: *const f32,
    left_stride: isize,
    /// From one column of `left` to the next.
    left_step: isize,
    right: *const f32,
    right_stride: isize,
    depth: usize,
}

impl Product {
    /// Covers the result with the largest tiles that fit in the registers.
    #[inline(always)]
    unsafe fn run<S: Simd>(&self, simd: S, rows: usize, columns: usize) {
        let (lanes, mut column) = (Lanes::<S>::COUNT, 0);
        // SAFETY: each tile lies within `rows` by `columns`.
        unsafe {
            while rows == 1 && column + 8 * lanes <= columns {
                self.tile::<S, 1, 8>(simd, 0, column);
                column += 8 * lanes;
            }
            while (S::REGISTER_COUNT >= 32 || rows <= 2) && column + 4 * lanes <= columns {
                self.panel::<S, 4>(simd, rows, column);
                column += 4 * lanes;
            }
            while column + 2 * lanes <= columns {
                self.panel::<S, 2>(simd, rows, column);
                column += 2 * lanes;
            }
            if column < columns {
                self.panel::<S, 1>(simd, rows, column);
            }
        }
    }

    #[inline(always)]
    unsafe fn panel<S: Simd, const VECTORS: usize>(&self, simd: S, rows: usize, column: usize) {
        let mut row = 0;
        // SAFETY: each tile ends at or before `rows`.
        unsafe {
            while row + 6 <= rows {
                self.tile::<S, 6, VECTORS>(simd, row, column);
                row += 6;
            }
            match rows - row {
                5 => self.tile::<S, 5, VECTORS>(simd, row, column),
                4 => self.tile::<S, 4, VECTORS>(simd, row, column),
                3 => self.tile::<S, 3, VECTORS>(simd, row, column),
                2 => self.tile::<S, 2, VECTORS>(simd, row, column),
                1 => self.tile::<S, 1, VECTORS>(simd, row, column),
                _ => {}
            }
        }
    }

    #[inline(always)]
    unsafe fn tile<S: Simd, const ROWS: usize, const VECTORS: usize>(&self, simd: S, row: usize, column: usize) {
        let lanes = Lanes::<S>::COUNT;
        let mut sums = [[Lanes::splat(simd, 0.0); VECTORS]; ROWS];
        // SAFETY: the caller keeps the tile within the result, and so within both factors.
        unsafe {
            let (mut left, mut right) = (self.left.offset(row as isize * self.left_stride), self.right.add(column));
            for _ in 0..self.depth {
                let mut vectors = [Lanes::splat(simd, 0.0); VECTORS];
                for v in 0..VECTORS {
                    vectors[v] = Lanes::read(simd, right.add(v * lanes));
                }
                for r in 0..ROWS {
                    let factor = Lanes::splat(simd, *left.offset(r as isize * self.left_stride));
                    for v in 0..VECTORS {
                        sums[r][v] = factor.mul_add(vectors[v], sums[r][v]);
                    }
                }
                (left, right) = (left.wrapping_offset(self.left_step), right.wrapping_offset(self.right_stride));
            }
            for r in 0..ROWS {
                for v in 0..VECTORS {
                    let to = self.sum.offset((row + r) as isize * self.sum_stride).add(column + v * lanes);
                    (sums[r][v] + Lanes::read(simd, to)).write(to);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::simd::{assert_close, random_floats};
    use super::*;

    fn random(rows: usize, columns: usize) -> Matrix {
        Matrix::from_values(rows, columns, &random_floats(rows * columns, (rows + columns) as u64))
    }

    #[test]
    fn products_match_ndarray_at_every_width_and_shape() {
        for cpu in Cpu::all() {
            for (rows, columns) in (1..14).flat_map(|rows| [16, 48, 112, 272].map(|columns| (rows, columns))) {
                let (tall, right, mut sum) = (random(7, 16), random(7, columns), random(rows, columns));
                let left = tall.view().reversed_axes().slice_move(ndarray::s![..rows, ..]);
                let expected = &sum.view() + &left.dot(&right.view());
                cpu.add_product(sum.view_mut(), left, right.view());
                assert_close(&sum.values, &expected.iter().copied().collect::<Vec<_>>(), 1e-5);
            }
        }
    }

    #[test]
    fn transposing_matches_ndarray() {
        let (matrix, mut transposed) = (random(32, 48), Matrix::default());
        transposed.transpose_from(&matrix);
        assert_eq!(transposed.view(), matrix.view().t());
    }
}
