//! How a round of boosting is judged and changes the weights, with or without costs.

use base::math;
use classifiers::Fit;

/// The three ways in which the cost-sensitive boosters treat a class unlike the others.
#[derive(Clone, Copy)]
pub struct ClassCost {
    /// AdaCost's c, from 0 to below 1. A wrong row counts 1 + c times and a right one 1 − c times,
    /// both in the tree's vote and in the exponent of the row's new weight.
    pub adjustment: f64,
    /// AdaUBoost's factor on the exponent of a wrong row.
    pub pace: f64,
    /// AsymBoost's term: a wrong row's exponent gains the predicted class's and loses its own.
    pub shift: f64,
}

impl ClassCost {
    /// Plain AdaBoost.
    pub const NONE: Self = Self { adjustment: 0.0, pace: 1.0, shift: 0.0 };
}

/// A tree's answers on the training rows.
pub struct Answers<'a> {
    pub truth: &'a [usize],
    pub predicted: &'a [usize],
    /// By class.
    pub costs: &'a [ClassCost],
}

/// A number for the rows that a tree gets right, and one for the others.
#[derive(Clone, Copy, Default)]
pub struct ByOutcome {
    pub right: f64,
    pub wrong: f64,
}

impl Answers<'_> {
    pub fn weigh(&self, weights: &[f64]) -> ByOutcome {
        let mut totals = ByOutcome::default();
        for ((&truth, &predicted), weight) in self.truth.iter().zip(self.predicted).zip(weights) {
            let adjustment = self.costs[truth].adjustment;
            // Without a branch, as a weak tree's outcomes cannot be foreseen.
            let is_right = f64::from(truth == predicted);
            totals.right += weight * (1.0 - adjustment) * is_right;
            totals.wrong += weight * (1.0 + adjustment) * (1.0 - is_right);
        }
        totals
    }

    /// Raises the weights after a tree with this vote, up to a factor that all rows share.
    pub fn reweigh(&self, weights: &mut [f64], vote: f64) {
        let factors = |cost: &ClassCost| {
            let right = vote * cost.adjustment / 2.0 - cost.shift;
            [right, right + vote * cost.pace].map(libm::exp)
        };
        let by_truth: Vec<[f64; 2]> = self.costs.iter().map(factors).collect();
        let by_prediction: Vec<f64> = self.costs.iter().map(|cost| libm::exp(cost.shift)).collect();
        for ((&truth, &predicted), weight) in self.truth.iter().zip(self.predicted).zip(weights) {
            *weight *= by_truth[truth][usize::from(truth != predicted)] * by_prediction[predicted];
        }
    }
}

/// Per class, its size as a share of the largest. A class without rows counts as one of the largest,
/// so that its costs are finite.
pub fn relative_sizes(fit: Fit) -> Vec<f64> {
    let counts = fit.data.class_counts();
    let largest = counts[math::argmax(&counts)] as f64;
    counts.iter().map(|&count| if count == 0 { 1.0 } else { count as f64 / largest }).collect()
}

/// The weights of `fit`, each times its class's `factor`.
pub fn weights_by_class(fit: Fit, factor: impl Fn(usize) -> f64) -> Vec<f64> {
    fit.data.y.iter().enumerate().map(|(row, &class)| fit.weight(row) * factor(class)).collect()
}
