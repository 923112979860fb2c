//! The mean cross-entropy with the penalty, and its gradient.

use super::Problem;
use super::block::{self, Block, Lanes, ROWS};
use crate::lbfgs::{Evaluation, add_scaled};
use base::math::{exp, ln};
use neighbors::dot;
use std::ops::Range;

/// The rows are summed in parts that depend on their number alone, so threads change no bit.
const MOST_PARTS: usize = 16;
const LEAST_PART: usize = 64 * ROWS;

pub fn parts(rows: usize) -> impl Iterator<Item = Range<usize>> {
    let size = rows.div_ceil((rows / LEAST_PART).clamp(1, MOST_PARTS)).next_multiple_of(ROWS);
    (0..rows).step_by(size).map(move |first| first..rows.min(first + size))
}

/// One part's share of an [`Evaluation`], without the penalty.
struct Sums {
    value: f64,
    gradient: Vec<Lanes>,
}

pub fn evaluate(problem: &Problem, weights: &[f64]) -> Evaluation {
    let width = problem.penalties.len();
    let lanes = block::lanes_for(width);
    let mut padded = vec![Lanes::default(); weights.len() / width * lanes];
    for (padded, weights) in padded.chunks_mut(lanes).zip(weights.chunks(width)) {
        padded.as_flattened_mut()[..width].copy_from_slice(weights);
    }

    let penalised = weights.iter().zip(problem.penalties.iter().cycle());
    let mut gradient: Vec<f64> = penalised.map(|(weight, penalty)| weight * penalty).collect();
    let mut value = dot(&gradient, weights) / 2.0;
    for part in problem.threads.map(parts(problem.truth.len()), |rows| sum(problem, &padded, rows))
    {
        value += part.value;
        for (slopes, own) in gradient.chunks_mut(width).zip(part.gradient.chunks(lanes)) {
            add_scaled(slopes, 1.0, own.as_flattened());
        }
    }
    Evaluation { value, gradient }
}

#[base::vectorise]
fn sum(problem: &Problem, weights: &[Lanes], rows: Range<usize>) -> Sums {
    let lanes = block::lanes_for(problem.penalties.len());
    let fixed = problem.fixed_classes;
    let mut block = Block::new(problem);
    let mut values = [0.0; ROWS];
    let mut gradient = vec![Lanes::default(); weights.len()];
    // By class: first the margins, and then their powers.
    let mut scores = vec![[0.0; ROWS]; fixed + weights.len() / lanes];
    for first in rows.clone().step_by(ROWS) {
        let rows = first..rows.end.min(first + ROWS);
        let truth = &problem.truth[rows.clone()];
        block.fill(problem, rows);
        scores[..fixed].fill([0.0; ROWS]);
        for (margins, weights) in scores[fixed..].iter_mut().zip(weights.chunks_exact(lanes)) {
            *margins = block.margins(weights);
        }
        let mut own_margins = [0.0; ROWS];
        for (row, &class) in truth.iter().enumerate() {
            own_margins[row] = scores[class][row];
        }
        let mut tops = [f64::MIN; ROWS];
        for margins in &scores {
            for row in 0..ROWS {
                tops[row] = if margins[row] > tops[row] { margins[row] } else { tops[row] };
            }
        }
        let mut totals = [0.0; ROWS];
        for scores in &mut scores {
            for row in 0..ROWS {
                scores[row] = exp(scores[row] - tops[row]);
                totals[row] += scores[row];
            }
        }
        let mut factors = [0.0; ROWS];
        for row in 0..ROWS {
            values[row] += block.shares[row] * (tops[row] - own_margins[row] + ln(totals[row]));
            factors[row] = block.shares[row] / totals[row];
        }
        for (row, &class) in truth.iter().enumerate() {
            scores[class][row] -= totals[row];
        }
        for (errors, slopes) in scores[fixed..].iter_mut().zip(gradient.chunks_exact_mut(lanes)) {
            for row in 0..ROWS {
                errors[row] *= factors[row];
            }
            block.add_to(slopes, errors);
        }
    }
    Sums { value: values.iter().sum(), gradient }
}
