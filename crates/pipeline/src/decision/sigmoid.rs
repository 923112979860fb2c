//! Platt's scaling: a logistic regression on one input.

use super::calibration::Example;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Sigmoid {
    slope: f64,
    intercept: f64,
}

/// The log-loss at one sigmoid, with its derivatives by the slope and the intercept.
#[derive(Default)]
struct Loss {
    value: f64,
    gradient: [f64; 2],
    hessian: [[f64; 2]; 2],
}

impl Sigmoid {
    /// By Newton's method, halving any step that does not lower the loss.
    pub fn fit(examples: &[Example]) -> Self {
        const MOST_PASSES: usize = 200;
        let members = examples.iter().filter(|own| own.is_member).count() as f64;
        let others = examples.len() as f64 - members;
        // Platt's targets stop short of 0 and 1, so that separable rows give a finite slope.
        let targets = [1.0 / (others + 2.0), (members + 1.0) / (members + 2.0)];
        let mut best = Self { slope: 0.0, intercept: libm::log((members + 1.0) / (others + 1.0)) };
        let mut loss = best.loss(examples, targets);
        let mut length = 1.0;
        for _ in 0..MOST_PASSES {
            let step = loss.newton_step();
            let promised = -length * (step[0] * loss.gradient[0] + step[1] * loss.gradient[1]);
            if promised.is_nan() || promised <= 1e-13 * loss.value {
                break;
            }
            let next = Self {
                slope: best.slope + length * step[0],
                intercept: best.intercept + length * step[1],
            };
            let next_loss = next.loss(examples, targets);
            if next_loss.value < loss.value {
                best = next;
                loss = next_loss;
                length = 1.0;
            } else {
                length /= 2.0;
            }
        }
        best
    }

    pub fn at(self, input: f64) -> f64 {
        1.0 / (1.0 + libm::exp(-(self.slope * input + self.intercept)))
    }

    fn loss(self, examples: &[Example], targets: [f64; 2]) -> Loss {
        let mut loss = Loss::default();
        for &Example { input, is_member } in examples {
            let target = targets[usize::from(is_member)];
            let margin = self.slope * input + self.intercept;
            let small = libm::exp(-margin.abs());
            let chance = if margin >= 0.0 { 1.0 } else { small } / (1.0 + small);
            let curvature = chance * (1.0 - chance);
            loss.value += margin.max(0.0) + libm::log1p(small) - target * margin;
            loss.gradient[0] += (chance - target) * input;
            loss.gradient[1] += chance - target;
            loss.hessian[0][0] += curvature * input * input;
            loss.hessian[0][1] += curvature * input;
            loss.hessian[1][1] += curvature;
        }
        loss
    }
}

impl Loss {
    fn newton_step(&self) -> [f64; 2] {
        /// Keeps the step finite where all inputs are equal.
        const RIDGE: f64 = 1e-9;
        let [[slopes, mixed], [_, intercepts]] = self.hessian;
        let slopes = slopes * (1.0 + RIDGE) + f64::MIN_POSITIVE.sqrt();
        let determinant = slopes * intercepts - mixed * mixed;
        let [by_slope, by_intercept] = self.gradient;
        [
            (mixed * by_intercept - intercepts * by_slope) / determinant,
            (mixed * by_slope - slopes * by_intercept) / determinant,
        ]
    }
}
