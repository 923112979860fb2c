//! The loss's curvature as the inputs' correlations give it, so that the descent need not learn it
//! step by step. One-hot columns, which sum to one, would take it dozens of steps.

use super::Problem;
use crate::lbfgs::add_scaled;
use base::{Matrix, progress};
use neighbors::dot;

/// With more, it costs more than the steps that it saves.
const MOST_INPUTS: usize = 256;
/// Rows whose products are summed together.
const BLOCK: usize = 4;
/// The most that a row's loss can bend.
const BEND: f64 = 0.25;
/// Outweighs rounding errors where the penalty is too weak to.
const FLOOR: f64 = 1e-9;

/// The lower Cholesky factor of one class's curvature.
pub struct Curvature(Matrix);

impl Curvature {
    pub fn of(problem: &Problem) -> Option<Self> {
        let width = problem.penalties.len();
        if width > MOST_INPUTS.min(problem.truth.len()) {
            return None;
        }
        let mut factor = Matrix::zeros(width, width);
        let products = sum_products(problem);
        let per_row = BEND / problem.truth.len() as f64;
        for row in 0..width {
            for column in 0..=row {
                let known = dot(&factor.row(row)[..column], &factor.row(column)[..column]);
                let rest = per_row * products.at(row, column) - known;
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

/// The weighted sum of each input times each earlier one.
fn sum_products(problem: &Problem) -> Matrix {
    let (rows, width) = (problem.truth.len(), problem.penalties.len());
    let mut sums = Matrix::zeros(width, width);
    let mut block = Matrix::zeros(BLOCK, width);
    problem.inputs.visit(rows, |row, input| {
        add_scaled(block.row_mut(row % BLOCK), problem.fit.weight(row).sqrt(), input);
        if (row + 1) % BLOCK == 0 || row + 1 == rows {
            add_products(&block, &mut sums);
            for row in block.iter_mut() {
                row.fill(0.0);
            }
        }
    });
    progress::checkpoint();
    sums
}

#[base::vectorise]
fn add_products(block: &Matrix, sums: &mut Matrix) {
    const LANES: usize = 8;
    for own in 0..block.columns() {
        // Whole vectors are quicker than stopping at the diagonal.
        let end = (own + 1).next_multiple_of(LANES).min(block.columns());
        let [a, b, c, d] = [0, 1, 2, 3].map(|row| &block.row(row)[..end]);
        let factors = [a[own], b[own], c[own], d[own]];
        let sums = &mut sums.row_mut(own)[..end];
        for other in 0..end {
            sums[other] += (factors[0] * a[other] + factors[1] * b[other])
                + (factors[2] * c[other] + factors[3] * d[other]);
        }
    }
}
