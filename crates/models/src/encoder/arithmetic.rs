//! The steps that a BERT network is made of.
//!
//! A matrix is a slice of numbers, row after row, and has one row for each token. Nearly all of the time goes on
//! matrix products, for which ndarray picks the processor's best instructions at run time.

use std::f32::consts::FRAC_1_SQRT_2;

use ndarray::linalg::general_mat_mul;
use ndarray::{ArrayView2, ArrayViewMut2, Axis, Slice};
use strata_core::error::Result;

use super::weights::Weights;

/// The numbers in the state of one token.
pub const WIDTH: usize = 384;
const HEADS: usize = 12;
const HEAD_WIDTH: usize = WIDTH / HEADS;
const COLUMNS: Axis = Axis(1);
/// Keeps a row of equal numbers from being divided by zero.
const EPSILON: f32 = 1e-12;

/// Makes each output a weighted sum of a row's numbers, plus a bias.
pub struct Linear {
    inputs: usize,
    /// One row for each output.
    weights: Vec<f32>,
    biases: Vec<f32>,
}

impl Linear {
    pub fn load(weights: &Weights, name: &str, inputs: usize, outputs: usize) -> Result<Self> {
        Ok(Self {
            inputs,
            weights: weights.tensor(&format!("{name}.weight"), outputs * inputs)?,
            biases: weights.tensor(&format!("{name}.bias"), outputs)?,
        })
    }

    pub fn apply(&self, rows: &[f32]) -> Vec<f32> {
        let rows = matrix(rows, self.inputs);
        let weights = matrix(&self.weights, self.inputs);
        let mut outputs = self.biases.repeat(rows.nrows());
        add_product(rows, weights.t(), matrix_mut(&mut outputs, self.biases.len()));
        outputs
    }
}

/// Gives each row a mean of 0 and a variance of 1, and then scales and shifts each column.
pub struct LayerNorm {
    scales: Vec<f32>,
    shifts: Vec<f32>,
}

impl LayerNorm {
    pub fn load(weights: &Weights, name: &str) -> Result<Self> {
        Ok(Self {
            scales: weights.tensor(&format!("{name}.weight"), WIDTH)?,
            shifts: weights.tensor(&format!("{name}.bias"), WIDTH)?,
        })
    }

    pub fn apply(&self, rows: &mut [f32]) {
        for row in rows.chunks_exact_mut(WIDTH) {
            let mean = row.iter().sum::<f32>() / WIDTH as f32;
            let squares: f32 = row.iter().map(|number| (number - mean) * (number - mean)).sum();
            let deviation = (squares / WIDTH as f32 + EPSILON).sqrt();
            for ((number, scale), shift) in row.iter_mut().zip(&self.scales).zip(&self.shifts) {
                *number = (*number - mean) / deviation * scale + shift;
            }
        }
    }
}

/// For each token of one text, a mix of all its tokens' values, by how well their keys match that token's query.
/// Each head does this with its own few columns.
pub fn attention(queries: &[f32], keys: &[f32], values: &[f32]) -> Vec<f32> {
    let tokens = queries.len() / WIDTH;
    let mut mixed = vec![0.0; queries.len()];
    for head in 0..HEADS {
        let columns = Slice::from(head * HEAD_WIDTH..(head + 1) * HEAD_WIDTH);
        let queries = matrix(queries, WIDTH).slice_axis_move(COLUMNS, columns);
        let keys = matrix(keys, WIDTH).slice_axis_move(COLUMNS, columns);
        let values = matrix(values, WIDTH).slice_axis_move(COLUMNS, columns);

        let mut shares = vec![0.0; tokens * tokens];
        add_product(queries, keys.t(), matrix_mut(&mut shares, tokens));
        shares.chunks_exact_mut(tokens).for_each(scaled_softmax);
        let mixed = matrix_mut(&mut mixed, WIDTH).slice_axis_move(COLUMNS, columns);
        add_product(matrix(&shares, tokens), values, mixed);
    }
    mixed
}

/// Turns one head's scores into shares that add up to 1.
fn scaled_softmax(scores: &mut [f32]) {
    let scale = 1.0 / (HEAD_WIDTH as f32).sqrt();
    // Taking the highest score from each changes no share, and keeps the powers from overflowing.
    let highest = scores.iter().copied().fold(f32::NEG_INFINITY, f32::max);
    let mut total = 0.0;
    for score in scores.iter_mut() {
        *score = ((*score - highest) * scale).exp();
        total += *score;
    }
    for score in scores {
        *score /= total;
    }
}

/// BERT's activation function. The models were trained with this exact form, and not with its estimate by `tanh`.
pub fn gelu(numbers: &mut [f32]) {
    for number in numbers {
        *number *= 0.5 * (1.0 + libm::erff(*number * FRAC_1_SQRT_2));
    }
}

pub fn add(sums: &mut [f32], numbers: &[f32]) {
    for (sum, number) in sums.iter_mut().zip(numbers) {
        *sum += number;
    }
}

fn add_product(left: ArrayView2<f32>, right: ArrayView2<f32>, mut sums: ArrayViewMut2<f32>) {
    general_mat_mul(1.0, &left, &right, 1.0, &mut sums);
}

fn matrix(numbers: &[f32], columns: usize) -> ArrayView2<'_, f32> {
    ArrayView2::from_shape((numbers.len() / columns, columns), numbers)
        .expect("the rows are counted from the numbers")
}

fn matrix_mut(numbers: &mut [f32], columns: usize) -> ArrayViewMut2<'_, f32> {
    ArrayViewMut2::from_shape((numbers.len() / columns, columns), numbers)
        .expect("the rows are counted from the numbers")
}
