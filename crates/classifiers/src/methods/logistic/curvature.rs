//! The loss's curvature as the inputs' correlations give it, so that the descent need not learn it
//! step by step. One-hot columns, which sum to one, would take it dozens of steps.

use super::block::{self, Block, Lanes, ROWS};
use super::{Problem, loss};
use crate::lbfgs::add_scaled;
use base::{Matrix, progress};
use neighbors::dot;
use std::ops::Range;

/// With more, it costs more than the steps that it saves.
const MOST_INPUTS: usize = 256;
/// So many rows for each input show the correlations well enough.
const ROWS_PER_INPUT: usize = 32;
/// The most that a row's loss can bend.
const BEND: f64 = 0.25;
/// Outweighs rounding errors where the penalty is too weak to.
const FLOOR: f64 = 1e-9;

/// The lower Cholesky factor of one class's curvature.
pub struct Curvature(Matrix);

impl Curvature {
    pub fn of(problem: &Problem, variances: &[f64]) -> Option<Self> {
        let width = problem.penalties.len();
        if width > MOST_INPUTS.min(problem.truth.len()) {
            return None;
        }
        let mut factor = Matrix::zeros(width, width);
        let products = mean_products(problem, variances);
        for row in 0..width {
            for column in 0..=row {
                let known = dot(&factor.row(row)[..column], &factor.row(column)[..column]);
                let rest = BEND * products.at(row, column) - known;
                factor.row_mut(row)[column] = match column < row {
                    true => rest / factor.at(column, column),
                    false => (rest + problem.penalties[row] + FLOOR).sqrt(),
                };
            }
        }
        (0..width).all(|own| factor.at(own, own) > 0.0).then_some(Self(factor))
    }

    /// Turns each class's slopes into the step that this curvature calls for.
    pub fn divide(&self, slopes: &mut [f64]) {
        let factor = &self.0;
        for slopes in slopes.chunks_exact_mut(factor.rows()) {
            for (own, row) in factor.iter().enumerate() {
                slopes[own] = (slopes[own] - dot(&row[..own], &slopes[..own])) / row[own];
            }
            for own in (0..factor.rows()).rev() {
                let row = factor.row(own);
                slopes[own] /= row[own];
                let solved = slopes[own];
                add_scaled(&mut slopes[..own], -solved, &row[..own]);
            }
        }
    }
}

/// The weighted mean of each input times each earlier one, over evenly spaced rows.
fn mean_products(problem: &Problem, variances: &[f64]) -> Matrix {
    let rows = problem.truth.len();
    let width = problem.penalties.len();
    let stride = (rows / (ROWS_PER_INPUT * width)).max(1);
    let parts = loss::parts(rows.div_ceil(stride));
    let mut means = Matrix::zeros(width, width);
    for sums in problem.threads.map(parts, |part| sum_products(problem, part, stride)) {
        for (means, sums) in means.iter_mut().zip(sums.chunks(block::lanes_for(width))) {
            add_scaled(means, stride as f64, sums.as_flattened());
        }
    }
    // A rare level that those rows lack would seem flat, and the descent would leap along it.
    for (own, (variance, scale)) in variances.iter().zip(&problem.standardiser.scales).enumerate() {
        let square = variance * scale * scale;
        if stride > 1 && means.at(own, own) < square / 4.0 {
            means.row_mut(own)[own] = square;
        }
    }
    progress::checkpoint();
    means
}

#[base::vectorise]
fn sum_products(problem: &Problem, part: Range<usize>, stride: usize) -> Vec<Lanes> {
    let width = problem.penalties.len();
    let lanes = block::lanes_for(width);
    let mut sums = vec![Lanes::default(); width * lanes];
    let mut block = Block::new(problem);
    for first in part.clone().step_by(ROWS) {
        block.fill(problem, (first..part.end).map(|place| place * stride));
        for (own, sums) in sums.chunks_exact_mut(lanes).enumerate() {
            let mut factors = block.shares;
            for (row, factor) in factors.iter_mut().enumerate() {
                *factor *= block.input(row, own);
            }
            block.add_to(&mut sums[..block::lanes_for(own + 1)], &factors);
        }
    }
    sums
}
