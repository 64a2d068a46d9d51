//! Chooses the vector width at run time, and gives vectors ordinary operators.

use std::ops::{Add, Deref, DerefMut, Div, Mul, Sub};

use bytemuck::{Pod, Zeroable};
use pulp::{Arch, Simd};

use crate::base::options::Options;
use crate::base::settings::SIMD;

/// Rows are padded to this many floats: one cache line, and a whole number of vectors at any width.
pub const LINE: usize = 16;

/// `count` rounded up to whole lines.
pub const fn padded(count: usize) -> usize {
    count.next_multiple_of(LINE)
}

/// An instruction set that this machine has. The kernels are its methods.
#[derive(Clone, Copy, Debug)]
pub struct Cpu(pub(crate) Arch);

impl Cpu {
    /// The widest that the machine and the options allow.
    pub fn new(options: &Options) -> Self {
        Self(match options.text(&SIMD) {
            Some("scalar") => Arch::Scalar,
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Some("avx2") => pulp::x86::V3::try_new().map_or(Arch::Scalar, Arch::V3),
            _ => Arch::new(),
        })
    }

    /// Every width, for tests.
    #[cfg(test)]
    pub fn all() -> [Self; 3] {
        ["scalar", "avx2", "auto"].map(|name| Self::new(&Options::new().with("simd", name).unwrap()))
    }
}

/// Compiles `$body` once for each instruction set, and runs the copy for `$cpu`. Whatever the body
/// calls must be `#[inline(always)]` to be compiled with it.
macro_rules! vectorised {
    ($cpu:expr, |$simd:ident| $body:expr) => {
        match $cpu.0 {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            pulp::Arch::V4($simd) => $crate::numeric::simd::run_with(
                $simd,
                #[inline(always)]
                || $body,
            ),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            pulp::Arch::V3($simd) => $crate::numeric::simd::run_with(
                $simd,
                #[inline(always)]
                || $body,
            ),
            #[cfg(target_arch = "aarch64")]
            pulp::Arch::Neon($simd) => $crate::numeric::simd::run_with(
                $simd,
                #[inline(always)]
                || $body,
            ),
            _ => {
                let $simd = pulp::Scalar::new();
                $crate::numeric::simd::run_with(
                    $simd,
                    #[inline(always)]
                    || $body,
                )
            }
        }
    };
}
pub(crate) use vectorised;

/// The `FnOnce` bound matters: any other closure is called through a shim that is not inlined, and so
/// is compiled without the instruction set.
#[inline(always)]
pub fn run_with<S: Simd, T>(simd: S, body: impl FnOnce() -> T) -> T {
    simd.vectorize(body)
}

/// One vector of floats.
#[derive(Clone, Copy)]
pub struct Lanes<S: Simd>(S, S::f32s);

impl<S: Simd> Lanes<S> {
    /// Floats in a vector.
    pub const COUNT: usize = S::F32_LANES;

    #[inline(always)]
    pub fn splat(simd: S, value: f32) -> Self {
        Self(simd, simd.splat_f32s(value))
    }

    #[inline(always)]
    pub fn load(simd: S, from: &[f32], at: usize) -> Self {
        // SAFETY: the slice has `COUNT` floats.
        unsafe { Self::read(simd, from[at..at + Self::COUNT].as_ptr()) }
    }

    /// # Safety
    /// `from` must point at `COUNT` readable floats.
    #[inline(always)]
    pub unsafe fn read(simd: S, from: *const f32) -> Self {
        // SAFETY: the caller's promise.
        Self(simd, unsafe { from.cast::<S::f32s>().read_unaligned() })
    }

    /// # Safety
    /// `to` must point at `COUNT` writable floats.
    #[inline(always)]
    pub unsafe fn write(self, to: *mut f32) {
        // SAFETY: the caller's promise.
        unsafe { to.cast::<S::f32s>().write_unaligned(self.1) }
    }

    #[inline(always)]
    pub fn store(self, to: &mut [f32], at: usize) {
        // SAFETY: the slice has `COUNT` floats.
        unsafe { self.write(to[at..at + Self::COUNT].as_mut_ptr()) }
    }

    #[inline(always)]
    pub fn add_to(self, to: &mut [f32], at: usize) {
        (self + Self::load(self.0, to, at)).store(to, at);
    }

    /// A vector of the same width, filled with `value`.
    #[inline(always)]
    pub fn all(self, value: f32) -> Self {
        Self::splat(self.0, value)
    }

    /// `self * factor + term`.
    #[inline(always)]
    pub fn mul_add(self, factor: Self, term: Self) -> Self {
        Self(self.0, self.0.mul_add_e_f32s(self.1, factor.1, term.1))
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        Self(self.0, self.0.max_f32s(self.1, other.1))
    }

    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        Self(self.0, self.0.min_f32s(self.1, other.1))
    }

    #[inline(always)]
    pub fn sqrt(self) -> Self {
        Self(self.0, self.0.sqrt_f32s(self.1))
    }

    /// `self` where `gate` is positive, and zero elsewhere.
    #[inline(always)]
    pub fn where_positive(self, gate: Self) -> Self {
        let zero = self.0.splat_f32s(0.0);
        Self(self.0, self.0.select_f32s(self.0.greater_than_f32s(gate.1, zero), self.1, zero))
    }

    #[inline(always)]
    pub fn sum(self) -> f32 {
        self.0.reduce_sum_f32s(self.1)
    }

    #[inline(always)]
    pub fn largest(self) -> f32 {
        self.0.reduce_max_f32s(self.1)
    }

    /// The (7, 6) Padé approximant of tanh, clamped where it reaches 1. The error is under 1e-4.
    #[inline(always)]
    pub fn tanh(self) -> Self {
        let x = self.max(self.all(-4.97)).min(self.all(4.97));
        let square = x * x;
        let above = (square + x.all(378.0)).mul_add(square, x.all(17325.0)).mul_add(square, x.all(135_135.0));
        let below = square
            .mul_add(x.all(28.0), x.all(3150.0))
            .mul_add(square, x.all(62370.0))
            .mul_add(square, x.all(135_135.0));
        x * above / below
    }

    #[inline(always)]
    pub fn sigmoid(self) -> Self {
        let half = self.all(0.5);
        (self * half).tanh().mul_add(half, half)
    }

    /// exp(x) for x ≤ 0, as the 256th power of the series for x/256. The relative error is about 1e-4.
    #[inline(always)]
    pub fn exp(self) -> Self {
        let x = self.max(self.all(-80.0)) * self.all(1.0 / 256.0);
        let mut power = self.all(1.0 / 720.0);
        for coefficient in [1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0] {
            power = power.mul_add(x, x.all(coefficient));
        }
        for _ in 0..8 {
            power = power * power;
        }
        power
    }
}

macro_rules! operator {
    ($trait:ident, $method:ident, $instruction:ident) => {
        impl<S: Simd> $trait for Lanes<S> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0, self.0.$instruction(self.1, other.1))
            }
        }
    };
}
operator!(Add, add, add_f32s);
operator!(Sub, sub, sub_f32s);
operator!(Mul, mul, mul_f32s);
operator!(Div, div, div_f32s);

/// The offset of each vector in `length` floats, a multiple of [`LINE`].
#[inline(always)]
pub fn steps<S: Simd>(_: S, length: usize) -> Steps {
    Steps { at: 0, length, lanes: S::F32_LANES }
}

/// The standard adaptors (`step_by`, `map`, `zip`) are often not inlined into vectorised code.
pub struct Steps {
    at: usize,
    length: usize,
    lanes: usize,
}

impl Iterator for Steps {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let at = self.at;
        self.at += self.lanes;
        if self.at <= self.length { Some(at) } else { None }
    }
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
struct Line([f32; LINE]);

/// Whole lines of floats, aligned so that no vector straddles two cache lines.
#[derive(Clone, Debug, Default)]
pub struct Floats(Vec<Line>);

impl Floats {
    /// At least `length` zeros.
    pub fn zeros(length: usize) -> Self {
        Self(vec![Line::zeroed(); length.div_ceil(LINE)])
    }

    /// Becomes at least `length` zeros, keeping its memory.
    pub fn reset(&mut self, length: usize) {
        self.fill_with(length, 0.0);
    }

    /// Becomes at least `length` copies of `value`, keeping its memory.
    #[inline]
    pub fn fill_with(&mut self, length: usize, value: f32) {
        self.0.clear();
        self.0.resize(length.div_ceil(LINE), Line([value; LINE]));
    }

    /// Becomes `times` copies of `pattern`, keeping its memory.
    pub fn repeat(&mut self, times: usize, pattern: &Self) {
        self.0.clear();
        for _ in 0..times {
            self.0.extend_from_slice(&pattern.0);
        }
    }

    /// Makes room for [`reset`](Self::reset), or fails where that would abort.
    pub fn reserve(&mut self, length: usize) -> Result<(), std::collections::TryReserveError> {
        self.0.try_reserve(length.div_ceil(LINE).saturating_sub(self.0.len()))
    }
}

impl Deref for Floats {
    type Target = [f32];
    #[inline(always)]
    fn deref(&self) -> &[f32] {
        bytemuck::must_cast_slice(&self.0)
    }
}

impl DerefMut for Floats {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [f32] {
        bytemuck::must_cast_slice_mut(&mut self.0)
    }
}

/// `length` floats between -1 and 1, for tests.
#[cfg(test)]
pub fn random_floats(length: usize, seed: u64) -> Vec<f32> {
    let mut random = fastrand::Rng::with_seed(seed);
    (0..length).map(|_| random.f32() * 2.0 - 1.0).collect()
}

/// Asserts that two lists of numbers agree, for tests.
#[cfg(test)]
#[track_caller]
pub fn assert_close(found: &[f32], expected: &[f32], tolerance: f32) {
    assert_eq!(found.len(), expected.len());
    for (a, b) in found.iter().zip(expected) {
        assert!((a - b).abs() <= tolerance * b.abs().max(1.0), "{a} is not {b}");
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn activations_match_the_standard_library_at_every_width() {
        for cpu in Cpu::all() {
            for x in (-400..400).map(|step| step as f32 / 20.0) {
                let [tanh, sigmoid, exp] = vectorised!(cpu, |simd| {
                    let lanes = Lanes::splat(simd, x);
                    [lanes.tanh().largest(), lanes.sigmoid().largest(), lanes.all(-x.abs()).exp().largest()]
                });
                assert_close(&[tanh, sigmoid, exp * x.abs().exp()], &[x.tanh(), 1.0 / (1.0 + (-x).exp()), 1.0], 2e-4);
            }
        }
    }
}
