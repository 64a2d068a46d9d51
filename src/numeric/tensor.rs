//! Kernels for one rule's tensor T(x, y, z) over the substates of parent, left child and right child.
//!
//! Most pairs (y, z) of a trained rule have no weight, so only the others are stored: one row for each
//! x, with one column for each pair, padded with zeros to whole lines.

use pulp::Simd;

use super::simd::{Cpu, Floats, Lanes, padded, steps, vectorised};

/// The most substates of one symbol.
pub const MAX_STATES: usize = 256;

/// One rule's weights.
#[derive(Clone, Copy)]
pub struct Tensor<'a> {
    /// The left child's substate in each column, padding included.
    pub left: &'a [u8],
    /// The right child's.
    pub right: &'a [u8],
    /// The columns that are not padding.
    pub columns: usize,
    /// The parent's substates, and so the rows.
    pub states: usize,
    pub weights: &'a [f32],
}

impl<'a> Tensor<'a> {
    /// The children's substates in each column.
    pub fn pairs(self) -> impl ExactSizeIterator<Item = [u8; 2]> + 'a {
        self.left.iter().zip(self.right).take(self.columns).map(|(&y, &z)| [y, z])
    }

    /// The row of each substate of the parent, without padding.
    pub fn rows(self) -> impl Iterator<Item = &'a [f32]> {
        self.weights.chunks_exact(padded(self.columns)).map(move |row| &row[..self.columns])
    }
}

/// Applies tensors, with scratch space for one value a column.
pub struct Contractor {
    cpu: Cpu,
    products: Floats,
    flows: Floats,
}

impl Contractor {
    pub fn new(cpu: Cpu) -> Self {
        Self { cpu, products: Floats::default(), flows: Floats::default() }
    }

    /// Makes room for tensors of up to `columns` columns.
    pub fn fit(&mut self, columns: usize) {
        if self.products.len() < columns {
            (self.products, self.flows) = (Floats::zeros(columns), Floats::zeros(columns));
        }
    }

    /// `parent[x] = Σ T(x, y, z) left[y] right[z]`. Vectors over substates are whole lines.
    #[inline]
    pub fn inside(&mut self, tensor: Tensor, left: &[f32], right: &[f32], parent: &mut [f32]) {
        let products = &mut self.products[..padded(tensor.columns)];
        gather(self.cpu, tensor, left, right, products);
        vectorised!(self.cpu, |simd| {
            let mut x = 0;
            while x + 4 <= tensor.states {
                row_dots::<_, 4>(simd, tensor.weights, products, parent, x);
                x += 4;
            }
            while x < tensor.states {
                row_dots::<_, 1>(simd, tensor.weights, products, parent, x);
                x += 1;
            }
        })
    }

    /// Adds `Σ parent[x] T(x, y, z) right[z]` to `to_left[y]`, and likewise to `to_right[z]`.
    #[inline]
    pub fn outside(
        &mut self,
        tensor: Tensor,
        parent: &[f32],
        [left, right]: [&[f32]; 2],
        [to_left, to_right]: [&mut [f32]; 2],
    ) {
        let flows = &mut self.flows[..padded(tensor.columns)];
        vectorised!(self.cpu, |simd| {
            let (width, lanes) = (flows.len(), lanes(simd));
            let mut at = 0;
            while at + 4 * lanes <= width {
                weighted_rows::<_, 4>(simd, tensor, parent, flows, at);
                at += 4 * lanes;
            }
            while at < width {
                weighted_rows::<_, 1>(simd, tensor, parent, flows, at);
                at += lanes;
            }
        });
        for ((&y, &z), &flow) in tensor.left.iter().zip(tensor.right).zip(&flows[..tensor.columns]) {
            to_left[y as usize] += flow * right[z as usize];
            to_right[z as usize] += flow * left[y as usize];
        }
    }

    /// Adds `parent[x] left[y] right[z]` to `sums`, which has the tensor's shape. Padding gets junk.
    #[inline]
    pub fn accumulate(&mut self, tensor: Tensor, parent: &[f32], [left, right]: [&[f32]; 2], sums: &mut [f32]) {
        let products = &mut self.products[..padded(tensor.columns)];
        gather(self.cpu, tensor, left, right, products);
        vectorised!(self.cpu, |simd| for x in 0..tensor.states {
            let (factor, row) = (Lanes::splat(simd, parent[x]), &mut sums[x * products.len()..][..products.len()]);
            for at in steps(simd, products.len()) {
                factor.mul_add(Lanes::load(simd, products, at), Lanes::load(simd, row, at)).store(row, at);
            }
        })
    }
}

#[inline(always)]
fn lanes<S: Simd>(_: S) -> usize {
    Lanes::<S>::COUNT
}

/// `left[y] * right[z]` for each column.
#[inline(always)]
fn gather(cpu: Cpu, tensor: Tensor, left: &[f32], right: &[f32], products: &mut [f32]) {
    match cpu.0 {
        // SAFETY: the token shows that the machine has AVX-512.
        #[cfg(target_arch = "x86_64")]
        pulp::Arch::V4(_) => unsafe { avx512::gather(tensor, left, right, products) },
        _ => {
            for ((&y, &z), product) in tensor.left.iter().zip(tensor.right).zip(&mut products[..tensor.columns]) {
                *product = left[y as usize] * right[z as usize];
            }
        }
    }
}

/// AVX-512 can pick any of 32 floats for each lane in one instruction, for which pulp has no name.
#[cfg(target_arch = "x86_64")]
mod avx512 {
    use std::arch::x86_64::*;

    use bytemuck::must_cast as cast;

    use super::super::simd::LINE;
    use super::Tensor;

    #[target_feature(enable = "avx512f")]
    pub fn gather(tensor: Tensor, left: &[f32], right: &[f32], products: &mut [f32]) {
        let (ys, zs, products) =
            (tensor.left.as_chunks().0, tensor.right.as_chunks().0, products.as_chunks_mut::<LINE>().0);
        let (left, right) = (left.as_chunks().0, right.as_chunks().0);
        for line in 0..products.len() {
            products[line] = cast(_mm512_mul_ps(pick(left, &ys[line]), pick(right, &zs[line])));
        }
    }

    #[inline]
    #[target_feature(enable = "avx512f")]
    fn pick(lines: &[[f32; LINE]], indices: &[u8; LINE]) -> __m512 {
        let indices = _mm512_cvtepu8_epi32(cast(*indices));
        let from = |line: usize| {
            _mm512_permutex2var_ps(cast(lines[line]), indices, cast(lines[(line + 1).min(lines.len() - 1)]))
        };
        let (mut picked, mut line) = (from(0), 2);
        while line < lines.len() {
            picked = _mm512_mask_blend_ps(
                _mm512_cmpge_epi32_mask(indices, _mm512_set1_epi32((line * LINE) as i32)),
                picked,
                from(line),
            );
            line += 2;
        }
        picked
    }
}

/// `out[x] = row x · vector`, for some rows from `first` on.
#[inline(always)]
fn row_dots<S: Simd, const ROWS: usize>(simd: S, rows: &[f32], vector: &[f32], out: &mut [f32], first: usize) {
    let (mut sums, width) = ([Lanes::splat(simd, 0.0); ROWS], vector.len());
    let rows = &rows[first * width..][..ROWS * width];
    for at in steps(simd, width) {
        for r in 0..ROWS {
            // SAFETY: `steps` stays within `width`, and `rows` has `ROWS` rows of that width.
            sums[r] = unsafe { Lanes::read(simd, rows.as_ptr().add(r * width + at)) }
                .mul_add(Lanes::load(simd, vector, at), sums[r]);
        }
    }
    for r in 0..ROWS {
        out[first + r] = sums[r].sum();
    }
}

/// Some vectors of `Σ factors[x] * row x`.
#[inline(always)]
fn weighted_rows<S: Simd, const VECTORS: usize>(simd: S, tensor: Tensor, factors: &[f32], out: &mut [f32], at: usize) {
    let (mut sums, lanes) = ([Lanes::splat(simd, 0.0); VECTORS], lanes(simd));
    for x in 0..tensor.states {
        let (factor, row) = (Lanes::splat(simd, factors[x]), &tensor.weights[x * out.len() + at..][..VECTORS * lanes]);
        for v in 0..VECTORS {
            sums[v] = factor.mul_add(Lanes::load(simd, row, v * lanes), sums[v]);
        }
    }
    for v in 0..VECTORS {
        sums[v].store(out, at + v * lanes);
    }
}

impl Cpu {
    /// Scales a vector by a power of two so that its largest magnitude is from 1 to 2, and returns the
    /// exponent that was taken out. A vector of zeros gives `None`.
    #[inline]
    pub fn normalise(self, vector: &mut [f32]) -> Option<i32> {
        vectorised!(self, |simd| {
            let mut top = Lanes::splat(simd, 0.0);
            for at in steps(simd, vector.len()) {
                let lanes = Lanes::load(simd, vector, at);
                top = top.max(lanes).max(lanes.all(0.0) - lanes);
            }
            let exponent = (top.largest().to_bits() >> 23 & 0xff) as i32 - 127;
            for at in steps(simd, vector.len()) {
                (Lanes::load(simd, vector, at) * top.all(power_of_two(-exponent))).store(vector, at);
            }
            (exponent.abs() < 127).then_some(exponent)
        })
    }
}

/// 2 to the power `exponent`: zero when that is too small, and finite when it is too large.
#[inline(always)]
pub fn power_of_two(exponent: i32) -> f32 {
    f32::from_bits(((exponent.clamp(-127, 127) + 127) as u32) << 23)
}

#[cfg(test)]
mod tests {
    use super::super::simd::{assert_close, random_floats};
    use super::*;

    #[test]
    fn every_width_agrees_with_plain_arithmetic() {
        let mut random = fastrand::Rng::with_seed(1);
        for (cpu, (states, stride, columns)) in
            Cpu::all().into_iter().flat_map(|cpu| [(1, 16, 1), (7, 32, 90), (70, 80, 33)].map(|sizes| (cpu, sizes)))
        {
            let width = padded(columns);
            let [ys, zs] = [(); 2].map(|()| (0..width).map(|_| random.u8(..stride as u8)).collect::<Vec<_>>());
            let mut weights = random_floats(states * width, 1);
            weights.chunks_mut(width).for_each(|row| row[columns..].fill(0.0));
            let [left, right, parent] = [2, 3, 4].map(|seed| random_floats(stride, seed));
            let (mut expected, mut sums) = ([(); 3].map(|()| vec![0.0; stride]), vec![0.0; weights.len()]);
            let tensor = Tensor { left: &ys, right: &zs, columns, states, weights: &weights };
            let ([mut inside, mut to_left, mut to_right], mut contractor) = (expected.clone(), Contractor::new(cpu));
            contractor.fit(columns);
            contractor.inside(tensor, &left, &right, &mut inside);
            contractor.outside(tensor, &parent, [&left, &right], [&mut to_left, &mut to_right]);
            contractor.accumulate(tensor, &parent, [&left, &right], &mut sums);
            for (x, column) in (0..states).flat_map(|x| (0..columns).map(move |column| (x, column))) {
                let (weight, y, z) = (weights[x * width + column], ys[column] as usize, zs[column] as usize);
                expected[0][x] += weight * left[y] * right[z];
                expected[1][y] += weight * parent[x] * right[z];
                expected[2][z] += weight * parent[x] * left[y];
                assert_close(&[sums[x * width + column]], &[parent[x] * left[y] * right[z]], 1e-5);
            }
            assert_close(&[inside, to_left, to_right].concat(), &expected.concat(), 1e-4);
        }
    }
}
