//! The metrics of predicted labels, as plain functions.
//!
//! Each fails if there are no rows, or not one prediction per row. Means over classes leave out
//! those that only the predictions have.

use crate::{ConfusionMatrix, Metric};
use base::{Error, Result, refuse};
use std::collections::BTreeSet;

/// Average accuracy, or balanced accuracy: the mean of the classes' recalls.
pub fn avacc<L: Ord>(truth: &[L], predicted: &[L]) -> Result<f64> {
    score(Metric::AvAcc, truth, predicted, None)
}

/// Class balance accuracy: the mean over classes of the smaller of recall and precision.
pub fn cba<L: Ord>(truth: &[L], predicted: &[L]) -> Result<f64> {
    score(Metric::Cba, truth, predicted, None)
}

/// The geometric mean of the classes' recalls.
pub fn mgm<L: Ord>(truth: &[L], predicted: &[L]) -> Result<f64> {
    score(Metric::Mgm, truth, predicted, None)
}

/// The root of sensitivity times specificity; with more classes, [`mgm`].
pub fn g_mean<L: Ord>(truth: &[L], predicted: &[L]) -> Result<f64> {
    score(Metric::GMean, truth, predicted, None)
}

/// Confusion entropy. Lower is better.
pub fn cen<L: Ord>(truth: &[L], predicted: &[L]) -> Result<f64> {
    score(Metric::Cen, truth, predicted, None)
}

/// Matthews correlation; with more than two classes, Gorodkin's form.
pub fn mcc<L: Ord>(truth: &[L], predicted: &[L]) -> Result<f64> {
    score(Metric::Mcc, truth, predicted, None)
}

/// The share of predictions of `positive` that are right; 0 if there are none.
pub fn precision<L: Ord>(truth: &[L], predicted: &[L], positive: &L) -> Result<f64> {
    score(Metric::Precision, truth, predicted, Some(positive))
}

/// The unweighted mean of each class's [`precision`].
pub fn macro_precision<L: Ord>(truth: &[L], predicted: &[L]) -> Result<f64> {
    score(Metric::Precision, truth, predicted, None)
}

/// The share of the rows of `positive` that are found.
pub fn recall<L: Ord>(truth: &[L], predicted: &[L], positive: &L) -> Result<f64> {
    score(Metric::Recall, truth, predicted, Some(positive))
}

/// The unweighted mean of each class's [`recall`].
pub fn macro_recall<L: Ord>(truth: &[L], predicted: &[L]) -> Result<f64> {
    score(Metric::Recall, truth, predicted, None)
}

/// F1 of `positive`: the harmonic mean of its precision and its recall.
pub fn f_measure<L: Ord>(truth: &[L], predicted: &[L], positive: &L) -> Result<f64> {
    score(Metric::FMeasure, truth, predicted, Some(positive))
}

/// The unweighted mean of each class's [`f_measure`].
pub fn macro_f_measure<L: Ord>(truth: &[L], predicted: &[L]) -> Result<f64> {
    score(Metric::FMeasure, truth, predicted, None)
}

/// The F-measure of `positive` with β = 2, so that recall weighs more than precision.
pub fn f2<L: Ord>(truth: &[L], predicted: &[L], positive: &L) -> Result<f64> {
    score(Metric::F2, truth, predicted, Some(positive))
}

/// The share of the rows outside `positive` that are not predicted as it.
pub fn specificity<L: Ord>(truth: &[L], predicted: &[L], positive: &L) -> Result<f64> {
    score(Metric::Specificity, truth, predicted, Some(positive))
}

/// The mean of `cost_of(truth, predicted)` over the rows. Lower is better.
pub fn cost<L>(truth: &[L], predicted: &[L], cost_of: impl Fn(&L, &L) -> f64) -> Result<f64> {
    crate::check_rows(truth.len(), predicted.len(), "predictions")?;
    let costs = truth.iter().zip(predicted).map(|(truth, predicted)| cost_of(truth, predicted));
    crate::mean(costs).ok_or_else(|| Error::Input("there are no rows to score".to_owned()))
}

fn score<L: Ord>(
    metric: Metric,
    truth: &[L],
    predicted: &[L],
    positive: Option<&L>,
) -> Result<f64> {
    let mut classes = BTreeSet::new();
    classes.extend(truth.iter().chain(predicted).chain(positive));
    let classes = Vec::from_iter(classes);
    let number = |label: &L| classes.partition_point(|&class| class < label);
    let numbers = |labels: &[L]| labels.iter().map(number).collect::<Vec<_>>();
    let confusion = ConfusionMatrix::try_new(&numbers(truth), &numbers(predicted))?;
    if truth.is_empty() {
        refuse!("there are no rows to score");
    }
    confusion.score(metric, positive.map(number)).ok_or_else(|| {
        let side = if metric == Metric::Specificity { "outside" } else { "of" };
        Error::Input(format!("{} needs a row {side} the positive class", metric.title()))
    })
}
