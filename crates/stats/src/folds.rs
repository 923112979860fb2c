//! Tests on one data set, from the differences between two methods' scores on the same folds.

use crate::summary::{Estimate, mean, mean_of_lists, squares_about_mean};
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

impl Estimate {
    /// The corrected t-test for `folds`-fold cross-validation, given each repeat's values. With one
    /// repeat it is [`corrected_t`].
    ///
    /// Further repeats average away the luck of the split and of the methods, but not that of the
    /// data. So they take from one repeat's variance only what is seen to vary between them, and
    /// never more than Nadeau and Bengio's formula would. `overlap`, from 0 to 1, is how alike their
    /// splits are, which bounds the degrees of freedom.
    pub fn of_folds(repeats: &[Vec<f64>], folds: usize, overlap: f64) -> Option<Self> {
        let all = repeats.concat();
        let count = repeats.len() as f64;
        let within_freedom = all.len() as f64 - count;
        if folds < 2 || within_freedom < 1.0 || repeats.iter().any(Vec::is_empty) {
            return None;
        }
        let means: Vec<f64> = repeats.iter().map(|values| mean(values)).collect();
        let within_squares: f64 = repeats.iter().map(|values| squares_about_mean(values)).sum();
        let test_to_train = 1.0 / (folds - 1) as f64;
        let values = all.len() as f64;

        let of_one_repeat = within_squares / within_freedom * (count / values + test_to_train);
        let averaged_away = squares_about_mean(&means) / count;
        let least = squares_about_mean(&all) / (values - 1.0) * (1.0 / values + test_to_train);
        let variance = least.max(of_one_repeat - averaged_away);
        let freedom = within_freedom / (1.0 + (count - 1.0) * overlap);
        Self::from_error(mean(&means), variance.sqrt(), freedom)
    }

    /// The jackknife t-test for a hold-out, given each repeat's pseudo-values on the same blocks.
    pub fn of_blocks(repeats: &[Vec<f64>]) -> Option<Self> {
        let averaged = mean_of_lists(repeats);
        if averaged.len() < 2 {
            return None;
        }
        let blocks = averaged.len() as f64;
        let count = repeats.len() as f64;
        let mut variance = squares_about_mean(&averaged) / (blocks - 1.0) / blocks;
        // A lucky fit lifts all blocks at once, so only the repeats can show it. This is the
        // repeats' component in a two-way analysis of variance.
        if repeats.len() > 1 {
            let means: Vec<f64> = repeats.iter().map(|values| mean(values)).collect();
            let within: f64 = repeats.iter().map(|values| squares_about_mean(values)).sum();
            let residual = (within - count * squares_about_mean(&averaged)) / (blocks - 1.0);
            let between = (squares_about_mean(&means) - residual / blocks) / (count - 1.0);
            variance += between.max(0.0) / count;
        }
        Self::from_error(mean(&averaged), variance.sqrt(), blocks - 1.0)
    }
}
