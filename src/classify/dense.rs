//! A fully connected layer, forwards and backwards: output = input · weights + bias.

use ndarray::{ArrayView2, ArrayViewMut2};

use crate::numeric::matrix::Matrix;
use crate::numeric::simd::Cpu;

/// An affine map, applied to each row of a matrix.
#[derive(Clone, Debug)]
pub struct Dense {
    pub weights: Matrix,
    pub bias: Matrix,
}

impl Dense {
    pub fn zeros(inputs: usize, outputs: usize) -> Self {
        Self { weights: Matrix::zeros(inputs, outputs), bias: Matrix::zeros(1, outputs) }
    }

    pub fn matrices(&self) -> [&Matrix; 2] {
        [&self.weights, &self.bias]
    }

    pub fn matrices_mut(&mut self) -> [&mut Matrix; 2] {
        [&mut self.weights, &mut self.bias]
    }

    pub fn apply(&self, cpu: Cpu, input: ArrayView2<f32>, output: &mut Matrix) {
        output.repeat(input.nrows(), &self.bias);
        cpu.add_product(output.view_mut(), input, self.weights.view());
    }

    /// Adds the gradient of the weights to `self`, and that of the input to `to_input`.
    pub fn backward(
        &mut self,
        cpu: Cpu,
        transposed: &Self,
        input: ArrayView2<f32>,
        from_output: &Matrix,
        to_input: ArrayViewMut2<f32>,
    ) {
        cpu.add_product(self.weights.view_mut(), input.t(), from_output.view());
        let ones = ndarray::aview0(&1.0);
        cpu.add_product(
            self.bias.view_mut(),
            ones.broadcast((1, input.nrows())).expect("one value fits any shape"),
            from_output.view(),
        );
        cpu.add_product(to_input, from_output.view(), transposed.weights.view());
    }
}
