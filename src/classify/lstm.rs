//! One bidirectional LSTM layer (Hochreiter and Schmidhuber 1997), forwards and backwards.
//!
//! A batch is a matrix with a row for each token. Each output row holds the right-to-left state and
//! then the left-to-right one. Gates come in the order input, forget, output, candidate.

use std::ops::Range;

use ndarray::{ArrayView2, ArrayViewMut2};
use pulp::Simd;

use super::dense::Dense;
use crate::numeric::matrix::Matrix;
use crate::numeric::simd::{Cpu, Lanes, steps, vectorised};

/// The weights of one direction.
#[derive(Clone, Debug)]
pub struct Direction {
    pub input: Dense,
    pub recurrent: Matrix,
}

/// Right to left, then left to right.
#[derive(Clone, Debug)]
pub struct Lstm(pub [Direction; 2]);

/// What a pass forwards leaves for the pass backwards.
#[derive(Default)]
pub struct Trace {
    pub output: Matrix,
    directions: [Record; 2],
}

/// What one direction computed, with a row for each token.
#[derive(Default)]
struct Record {
    gates: Matrix,
    /// The state and cell that each token received from the one before it.
    states: Matrix,
    cells: Matrix,
    /// One row: the state and cell on their way to the next token.
    carried: Matrix,
}

/// The rows of a sentence in the order that a direction reads them.
fn in_order(rows: &Range<usize>, direction: usize) -> impl DoubleEndedIterator<Item = usize> + use<> {
    let Range { start, end } = *rows;
    (start..end).map(move |row| if direction == 0 { start + end - 1 - row } else { row })
}

impl Lstm {
    pub fn zeros(inputs: usize, hidden: usize) -> Self {
        Self([(); 2].map(|()| Direction {
            input: Dense::zeros(inputs, 4 * hidden),
            recurrent: Matrix::zeros(hidden, 4 * hidden),
        }))
    }

    pub fn matrices(&self) -> impl Iterator<Item = &Matrix> {
        self.0.iter().flat_map(|Direction { input, recurrent }| input.matrices().into_iter().chain([recurrent]))
    }

    pub fn matrices_mut(&mut self) -> impl Iterator<Item = &mut Matrix> {
        self.0.iter_mut().flat_map(|Direction { input, recurrent }| input.matrices_mut().into_iter().chain([recurrent]))
    }

    pub fn forward(&self, cpu: Cpu, input: &Matrix, sentences: &[Range<usize>], trace: &mut Trace) {
        let hidden = self.0[0].recurrent.rows();
        trace.output.reset(input.rows(), 2 * hidden);
        for (direction, (weights, record)) in self.0.iter().zip(&mut trace.directions).enumerate() {
            let Record { gates, states, cells, carried } = record;
            weights.input.apply(cpu, input.view(), gates);
            states.reset(input.rows(), hidden);
            cells.reset(input.rows(), hidden);
            for sentence in sentences {
                carried.reset(1, 2 * hidden);
                let (state, cell) = carried.values.split_at_mut(hidden);
                for row in in_order(sentence, direction) {
                    states.row_mut(row).copy_from_slice(state);
                    cells.row_mut(row).copy_from_slice(cell);
                    cpu.add_product(row_view_mut(gates.row_mut(row)), row_view(state), weights.recurrent.view());
                    vectorised!(cpu, |simd| advance(simd, gates.row_mut(row), state, cell));
                    trace.output.row_mut(row)[direction * hidden..][..hidden].copy_from_slice(state);
                }
            }
        }
    }

    /// Adds the gradient of the weights to `self`, and that of the input to `to_input`.
    #[allow(clippy::too_many_arguments)]
    pub fn backward(
        &mut self,
        cpu: Cpu,
        transposed: &Self,
        input: &Matrix,
        sentences: &[Range<usize>],
        trace: &mut Trace,
        from_output: &Matrix,
        to_input: &mut Matrix,
    ) {
        let hidden = self.0[0].recurrent.rows();
        for (direction, (gradient, record)) in self.0.iter_mut().zip(&mut trace.directions).enumerate() {
            let Record { gates, states, cells, carried } = record;
            let transposed = &transposed.0[direction];
            for sentence in sentences {
                carried.reset(1, 2 * hidden);
                let (state, cell) = carried.values.split_at_mut(hidden);
                for row in in_order(sentence, direction).rev() {
                    let above = &from_output.row(row)[direction * hidden..][..hidden];
                    vectorised!(cpu, |simd| retreat(simd, gates.row_mut(row), cells.row(row), above, state, cell));
                    cpu.add_product(row_view_mut(state), row_view(gates.row(row)), transposed.recurrent.view());
                }
            }
            cpu.add_product(gradient.recurrent.view_mut(), states.view().t(), gates.view());
            gradient.input.backward(cpu, &transposed.input, input.view(), gates, to_input.view_mut());
        }
    }
}

fn row_view(row: &[f32]) -> ArrayView2<'_, f32> {
    ndarray::aview1(row).insert_axis(ndarray::Axis(0))
}

fn row_view_mut(row: &mut [f32]) -> ArrayViewMut2<'_, f32> {
    ndarray::aview_mut1(row).insert_axis(ndarray::Axis(0))
}

/// One step. The gates are left squashed.
#[inline(always)]
fn advance<S: Simd>(simd: S, gates: &mut [f32], state: &mut [f32], cell: &mut [f32]) {
    let hidden = state.len();
    for at in steps(simd, hidden) {
        let input = Lanes::load(simd, gates, at).sigmoid();
        let forget = Lanes::load(simd, gates, hidden + at).sigmoid();
        let output = Lanes::load(simd, gates, 2 * hidden + at).sigmoid();
        let candidate = Lanes::load(simd, gates, 3 * hidden + at).tanh();
        input.store(gates, at);
        forget.store(gates, hidden + at);
        output.store(gates, 2 * hidden + at);
        candidate.store(gates, 3 * hidden + at);
        let new = forget.mul_add(Lanes::load(simd, cell, at), input * candidate);
        new.store(cell, at);
        (output * new.tanh()).store(state, at);
    }
}

/// One step back: the gates become their gradients, `cell` carries its own on, and `state` is used up.
#[inline(always)]
fn retreat<S: Simd>(simd: S, gates: &mut [f32], old_cell: &[f32], above: &[f32], state: &mut [f32], cell: &mut [f32]) {
    let (hidden, one) = (state.len(), Lanes::splat(simd, 1.0));
    for at in steps(simd, hidden) {
        let (input, forget) = (Lanes::load(simd, gates, at), Lanes::load(simd, gates, hidden + at));
        let (output, candidate) =
            (Lanes::load(simd, gates, 2 * hidden + at), Lanes::load(simd, gates, 3 * hidden + at));
        let old = Lanes::load(simd, old_cell, at);
        let squashed = forget.mul_add(old, input * candidate).tanh();
        let to_state = Lanes::load(simd, state, at) + Lanes::load(simd, above, at);
        let to_cell = (to_state * output).mul_add(one - squashed * squashed, Lanes::load(simd, cell, at));
        (to_cell * candidate * input * (one - input)).store(gates, at);
        (to_cell * old * forget * (one - forget)).store(gates, hidden + at);
        (to_state * squashed * output * (one - output)).store(gates, 2 * hidden + at);
        (to_cell * input * (one - candidate * candidate)).store(gates, 3 * hidden + at);
        (to_cell * forget).store(cell, at);
        one.all(0.0).store(state, at);
    }
}
