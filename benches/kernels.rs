//! Times the inner kernels on data in cache, beside the most multiply-adds that one core can do.

// The kernels are private to the library, so their folders are compiled again here.
#[allow(unused)]
#[path = "../src/base/mod.rs"]
mod base;
#[allow(unused)]
#[path = "../src/numeric/mod.rs"]
mod numeric;

use std::hint::black_box;
use std::time::Instant;

use base::options::Options;
use numeric::matrix::Matrix;
use numeric::simd::{Cpu, Floats, Lanes, vectorised};
use numeric::tensor::{Contractor, Tensor};
use pulp::Simd;

const CALLS: usize = 5000;
/// Enough independent sums to hide a multiply-add's latency, and few enough to stay in registers.
const SUMS: usize = 12;
const STEPS: usize = 1000;

/// Billions of floating-point operations a second, at best, for work that gives its number of multiply-adds.
fn gigaflops(mut work: impl FnMut() -> usize) -> f64 {
    let run = |_| {
        let (start, multiply_adds) = (Instant::now(), (0..CALLS).map(|_| work()).sum::<usize>());
        2e-9 * multiply_adds as f64 / start.elapsed().as_secs_f64()
    };
    (0..20).map(run).fold(0.0, f64::max)
}

#[inline(always)]
fn multiply_adds<S: Simd>(simd: S) -> usize {
    let (mut sums, half) = (black_box([Lanes::splat(simd, 1.0); SUMS]), Lanes::splat(simd, black_box(0.5)));
    for _ in 0..STEPS {
        for sum in &mut sums {
            *sum = sum.mul_add(half, half);
        }
    }
    black_box(sums);
    STEPS * SUMS * Lanes::<S>::COUNT
}

fn product(cpu: Cpu, [rows, depth, columns]: [usize; 3]) -> f64 {
    let mut sum = Matrix::zeros(rows, columns);
    let (left, right) = (Matrix::zeros(rows, depth), Matrix::zeros(depth, columns));
    gigaflops(|| {
        cpu.add_product(black_box(&mut sum).view_mut(), left.view(), right.view());
        rows * depth * columns
    })
}

/// A rule whose three symbols have 16 substates each, with half of the children's pairs in use.
fn rule(cpu: Cpu, is_inside: bool) -> f64 {
    let (states, columns) = (16, 128);
    let (left, right): (Vec<_>, Vec<_>) = (0..columns as u8).map(|pair| (pair / 8, pair % 8 * 2)).unzip();
    let (weights, vector) = (Floats::zeros(states * columns), Floats::zeros(states));
    let (mut contractor, mut first, mut second) = (Contractor::new(cpu), vector.clone(), vector.clone());
    contractor.fit(columns);
    gigaflops(|| {
        let tensor = black_box(Tensor { left: &left, right: &right, columns, states, weights: &weights });
        match is_inside {
            true => contractor.inside(tensor, &vector, &vector, black_box(&mut first)),
            false => contractor.outside(tensor, &vector, [&vector; 2], black_box([&mut first, &mut second])),
        }
        states * columns
    })
}

fn main() {
    let cpus = ["auto", "avx2"].map(|name| Cpu::new(&Options::new().with("simd", name).unwrap()));
    let peaks = cpus.map(|cpu| gigaflops(|| vectorised!(cpu, |simd| multiply_adds(simd))));
    println!("\n| GFLOP/s | Widest | `--simd avx2` |\n|---|---|---|");
    println!("| Peak: multiply-adds in registers | {:.0} | {:.0} |", peaks[0], peaks[1]);
    let row = |name: &str, kernel: &dyn Fn(Cpu) -> f64| {
        let cell = |(speed, peak): (f64, f64)| format!("{speed:.0} ({:.0}%)", 100.0 * speed / peak);
        let cells: Vec<_> = cpus.map(kernel).into_iter().zip(peaks).map(cell).collect();
        println!("| {name} | {} |", cells.join(" | "));
    };
    row("Matrix product for a sentence, 24 × 128 by 128 × 256", &|cpu| product(cpu, [24, 128, 256]));
    row("One LSTM step, 1 × 64 by 64 × 256", &|cpu| product(cpu, [1, 64, 256]));
    row("One rule, inside", &|cpu| rule(cpu, true));
    row("One rule, outside", &|cpu| rule(cpu, false));
}
