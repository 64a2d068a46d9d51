//! The Adam optimiser (Kingma and Ba 2015), with decoupled weight decay.

use super::simd::{Cpu, Floats, Lanes, steps, vectorised};

const MEAN_MEMORY: f32 = 0.9;
const SQUARE_MEMORY: f32 = 0.99;
const EPSILON: f32 = 1e-4;
const WEIGHT_DECAY: f32 = 0.05;

/// Running moments of the gradient of one block of weights.
pub struct Adam {
    mean: Floats,
    square: Floats,
    steps: i32,
}

impl Adam {
    pub fn new(length: usize) -> Self {
        Self { mean: Floats::zeros(length), square: Floats::zeros(length), steps: 0 }
    }

    /// Moves `weights` against the sum of `gradients`, and sets those to zero.
    pub fn step(&mut self, cpu: Cpu, weights: &mut [f32], gradients: &mut [&mut [f32]], rate: f32) {
        self.steps = self.steps.saturating_add(1);
        let keep = 1.0 - rate * WEIGHT_DECAY;
        let rate = rate * (1.0 - SQUARE_MEMORY.powi(self.steps)).sqrt() / (1.0 - MEAN_MEMORY.powi(self.steps));
        let (means, squares) = (&mut *self.mean, &mut *self.square);
        vectorised!(cpu, |simd| for at in steps(simd, weights.len()) {
            let zero = Lanes::splat(simd, 0.0);
            let mut gradient = zero;
            for part in gradients.iter_mut() {
                gradient = gradient + Lanes::load(simd, part, at);
                zero.store(part, at);
            }
            let mean = (Lanes::load(simd, means, at) - gradient).mul_add(zero.all(MEAN_MEMORY), gradient);
            let square = (Lanes::load(simd, squares, at) - gradient * gradient)
                .mul_add(zero.all(SQUARE_MEMORY), gradient * gradient);
            mean.store(means, at);
            square.store(squares, at);
            let direction = mean / (square.sqrt() + zero.all(EPSILON));
            direction.mul_add(zero.all(-rate), Lanes::load(simd, weights, at) * zero.all(keep)).store(weights, at);
        })
    }
}
