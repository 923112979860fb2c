//! Tests on one data set, from the differences between two methods' scores on the same folds.

use crate::summary::{Estimate, squares_about_mean};
use statrs::distribution::{ContinuousCDF, FisherSnedecor};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Test {
    pub statistic: f64,
    pub p: f64,
}

impl Test {
    /// An F test of `above / below`, which is certain either way if nothing is below.
    pub(crate) fn f(above: f64, below: f64, freedom: (usize, usize)) -> Option<Self> {
        let distribution = FisherSnedecor::new(freedom.0 as f64, freedom.1 as f64).ok()?;
        let statistic = if above > 0.0 { above / below.max(0.0) } else { 0.0 };
        Some(Self {
            statistic,
            p: if statistic.is_finite() { distribution.sf(statistic) } else { 0.0 },
        })
    }
}

/// The combined F test, given each repeat's differences. Five repeats of two folds make it
/// Alpaydin's 5×2 test; for any other shape it is our direct extension, and very conservative.
pub fn combined_f(repeats: &[Vec<f64>]) -> Option<Test> {
    let count: usize = repeats.iter().map(Vec::len).sum();
    let within_freedom: usize = repeats.iter().map(|folds| folds.len().saturating_sub(1)).sum();
    let total: f64 = repeats.iter().flatten().map(|difference| difference * difference).sum();
    let within: f64 = repeats.iter().map(|folds| squares_about_mean(folds)).sum();
    Test::f(total / count as f64, within / within_freedom as f64, (count, within_freedom))
}

/// Nadeau and Bengio's t-test, corrected for the overlap between the training sets of `folds`-fold
/// cross-validation. Takes the values of all repeats together.
pub fn corrected_t(values: &[f64], folds: usize) -> Option<Estimate> {
    Estimate::inflated(values, 1.0 / (folds - 1) as f64)
}
