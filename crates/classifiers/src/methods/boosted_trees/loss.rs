//! The log-loss and its derivatives. Two classes have one output, the log-odds of the second, and
//! more have an output each.

use super::sums::Derivatives;
use super::table::Part;
use crate::Fit;
use base::math::exp;

/// Rows whose exponentials are kept at a time.
const BLOCK_ROWS: usize = 256;

pub fn outputs(classes: usize) -> usize {
    if classes > 2 { classes } else { classes.saturating_sub(1) }
}

pub struct Loss<'a> {
    fit: Fit<'a>,
    /// The classes that have rows.
    pub present: Vec<usize>,
    pub total_weight: f64,
}

impl<'a> Loss<'a> {
    pub fn new(fit: Fit<'a>) -> Self {
        let total_weight = (0..fit.data.y.len()).map(|row| fit.weight(row)).sum();
        Self { fit, present: fit.present_classes(), total_weight }
    }

    pub fn outputs(&self) -> usize {
        outputs(self.present.len())
    }

    /// Per output, the score that gives every row the classes' shares.
    pub fn baseline(&self) -> Vec<f64> {
        let shares = self.fit.class_shares();
        let log_share = |&class: &usize| libm::log(shares[class].max(f64::EPSILON));
        let logs: Vec<f64> = self.present.iter().map(log_share).collect();
        match logs[..] {
            [_] => Vec::new(),
            [first, second] => vec![second - first],
            _ => logs,
        }
    }

    pub fn start(&self, part: &Part) -> Scores {
        let rank = |row: usize| self.present.partition_point(|&class| class < self.fit.data.y[row]);
        let repeat = |score| std::iter::repeat_n(score, part.rows);
        Scores {
            truth: part.sources().map(|row| rank(row) as u32).collect(),
            weights: part.sources().map(|row| self.fit.weight(row)).collect(),
            scores: self.baseline().into_iter().flat_map(repeat).collect(),
            derivatives: vec![Derivatives::default(); part.rows * self.outputs()],
        }
    }
}

/// How the trees so far score one part's rows.
pub struct Scores {
    /// Per row, its class's place among those that have rows.
    truth: Vec<u32>,
    weights: Vec<f64>,
    /// Output after output, as are the derivatives.
    scores: Vec<f64>,
    derivatives: Vec<Derivatives>,
}

/// One output on one part: what a tree is fitted to, and what it is added to.
pub struct Target<'a> {
    pub derivatives: &'a [Derivatives],
    pub scores: &'a mut [f64],
}

/// Per output, a target per part.
pub fn targets(parts: &mut [Scores], outputs: usize) -> Vec<Vec<Target<'_>>> {
    let mut targets: Vec<Vec<Target>> = (0..outputs).map(|_| Vec::new()).collect();
    for part in parts {
        let rows = part.truth.len();
        let by_output = part.derivatives.chunks(rows).zip(part.scores.chunks_mut(rows));
        for (targets, (derivatives, scores)) in targets.iter_mut().zip(by_output) {
            targets.push(Target { derivatives, scores });
        }
    }
    targets
}

impl Scores {
    pub fn bytes(rows: usize, outputs: usize) -> u64 {
        rows as u64 * (12 + 16 * outputs as u64)
    }

    pub fn update_gradients(&mut self) {
        if self.scores.len() == self.truth.len() { binomial(self) } else { multinomial(self) }
    }
}

#[base::vectorise]
fn binomial(part: &mut Scores) {
    let rows = part.scores.iter().zip(&part.truth).zip(&part.weights);
    for (derivatives, ((&score, &truth), &weight)) in part.derivatives.iter_mut().zip(rows) {
        let odds_against = exp(-score);
        let probability = 1.0 / (1.0 + odds_against);
        let complement = odds_against * probability;
        let error = if truth == 0 { probability } else { -complement };
        *derivatives = Derivatives {
            gradient: (error * weight) as f32,
            hessian: (probability * complement * weight) as f32,
        };
    }
}

#[base::vectorise]
fn multinomial(part: &mut Scores) {
    let rows = part.truth.len();
    let mut powers = vec![[0.0; BLOCK_ROWS]; part.scores.len() / rows];
    for first in (0..rows).step_by(BLOCK_ROWS) {
        let block = first..rows.min(first + BLOCK_ROWS);
        let mut tops = [f64::MIN; BLOCK_ROWS];
        for scores in part.scores.chunks(rows) {
            for (top, &score) in tops.iter_mut().zip(&scores[block.clone()]) {
                *top = if score > *top { score } else { *top };
            }
        }
        let mut totals = [0.0; BLOCK_ROWS];
        for (powers, scores) in powers.iter_mut().zip(part.scores.chunks(rows)) {
            for (row, score) in (0..BLOCK_ROWS).zip(&scores[block.clone()]) {
                powers[row] = exp(score - tops[row]);
                totals[row] += powers[row];
            }
        }
        for (class, derivatives) in part.derivatives.chunks_mut(rows).enumerate() {
            let shares = powers[class].iter().zip(&totals);
            let labels = part.truth[block.clone()].iter().zip(&part.weights[block.clone()]);
            for (derivatives, ((power, total), (&truth, weight))) in
                derivatives[block.clone()].iter_mut().zip(shares.zip(labels))
            {
                let probability = power / total;
                let wanted = if truth == class as u32 { 1.0 } else { 0.0 };
                *derivatives = Derivatives {
                    gradient: ((probability - wanted) * weight) as f32,
                    hessian: (probability * (1.0 - probability) * weight) as f32,
                };
            }
        }
    }
}
