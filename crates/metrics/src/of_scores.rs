//! The metrics of class scores, as plain functions.
//!
//! Those with a `positive` class take its score for each row, and set it against all other labels.
//! The others take a row of scores for each row, in the order of `classes`.

use crate::class_scores::{ClassScores, check_numbers};
use crate::{Metric, check_rows};
use base::{Error, Result, refuse};
use std::collections::BTreeMap;

/// The area under the ROC curve, from the `positive` class's score for each row. Ties count half.
pub fn auc<L: Ord>(truth: &[L], scores: &[f64], positive: &L) -> Result<f64> {
    of_positive(Metric::Auc, truth, scores, positive)
}

/// The unweighted mean of [`auc`] over the classes that have rows.
///
/// Each row of `scores` is in the order of `classes`.
pub fn macro_auc<L: Ord>(truth: &[L], scores: &[impl AsRef<[f64]>], classes: &[L]) -> Result<f64> {
    of_all(Metric::Auc, truth, scores, classes)
}

/// The mean, over the rows of `positive`, of the precision at each one's score.
pub fn average_precision<L: Ord>(truth: &[L], scores: &[f64], positive: &L) -> Result<f64> {
    of_positive(Metric::AveragePrecision, truth, scores, positive)
}

/// The unweighted mean of [`average_precision`] over the classes that have rows.
///
/// Each row of `scores` is in the order of `classes`.
pub fn macro_average_precision<L: Ord>(
    truth: &[L],
    scores: &[impl AsRef<[f64]>],
    classes: &[L],
) -> Result<f64> {
    of_all(Metric::AveragePrecision, truth, scores, classes)
}

/// The mean squared error of the probabilities of `positive`. Lower is better.
pub fn brier<L: Ord>(truth: &[L], probabilities: &[f64], positive: &L) -> Result<f64> {
    of_positive(Metric::Brier, truth, probabilities, positive)
}

/// The sum of [`brier`] over the classes.
///
/// Each row of `probabilities` is in the order of `classes`.
pub fn multiclass_brier<L: Ord>(
    truth: &[L],
    probabilities: &[impl AsRef<[f64]>],
    classes: &[L],
) -> Result<f64> {
    of_all(Metric::Brier, truth, probabilities, classes)
}

/// The mean of minus the natural log of the true class's probability, given those of `positive`.
/// Lower is better.
pub fn log_loss<L: Ord>(truth: &[L], probabilities: &[f64], positive: &L) -> Result<f64> {
    of_positive(Metric::LogLoss, truth, probabilities, positive)
}

/// [`log_loss`] for any number of classes.
///
/// Each row of `probabilities` is in the order of `classes`.
pub fn multiclass_log_loss<L: Ord>(
    truth: &[L],
    probabilities: &[impl AsRef<[f64]>],
    classes: &[L],
) -> Result<f64> {
    of_all(Metric::LogLoss, truth, probabilities, classes)
}

/// The gap between the mean probability of `positive` and its share of the rows, averaged over ten
/// equal bins by their rows. Lower is better.
pub fn calibration_error<L: Ord>(truth: &[L], probabilities: &[f64], positive: &L) -> Result<f64> {
    of_positive(Metric::CalibrationError, truth, probabilities, positive)
}

fn of_positive<L: Ord>(metric: Metric, truth: &[L], scores: &[f64], positive: &L) -> Result<f64> {
    check_rows(truth.len(), scores.len(), "scores")?;
    let truth: Vec<usize> = truth.iter().map(|label| usize::from(label == positive)).collect();
    score(metric, &truth, scores, Some(1))
}

fn of_all<L: Ord>(
    metric: Metric,
    truth: &[L],
    scores: &[impl AsRef<[f64]>],
    classes: &[L],
) -> Result<f64> {
    check_rows(truth.len(), scores.len(), "rows of scores")?;
    let numbers: BTreeMap<&L, usize> = classes.iter().zip(0..).collect();
    if numbers.len() < classes.len() {
        refuse!("`classes` lists a class twice");
    }
    let mut numbered = Vec::new();
    let mut flat = Vec::new();
    for (row, (label, scores)) in truth.iter().zip(scores).enumerate() {
        let scores = scores.as_ref();
        let Some(&class) = numbers.get(label) else {
            refuse!("the label at index {row} is not among `classes`");
        };
        if scores.len() != classes.len() {
            refuse!(
                "the row at index {row} has {} scores for {} classes",
                scores.len(),
                classes.len()
            );
        }
        numbered.push(class);
        flat.extend(scores);
    }
    score(metric, &numbered, &flat, None)
}

fn score(metric: Metric, truth: &[usize], scores: &[f64], positive: Option<usize>) -> Result<f64> {
    check_numbers(scores)?;
    if !metric.is_ranking() && !scores.iter().all(|score| (0.0..=1.0).contains(score)) {
        refuse!("{} needs probabilities, from 0 to 1", metric.title());
    }
    if truth.is_empty() {
        refuse!("there are no rows to score");
    }
    ClassScores::new(truth, scores, positive)?.score(metric).ok_or_else(|| {
        Error::Input(format!("{} needs rows both in a class and outside it", metric.title()))
    })
}
