//! One fold's result, and the score of several.

use crate::class_scores::{ClassScores, calibration_error, check_numbers};
use crate::{ConfusionMatrix, Metric, Stakes, mean};
use base::Result;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// What one fold's predictions leave behind: enough for any metric, without the rows.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FoldResult {
    pub confusion: ConfusionMatrix,
    /// The metrics of class scores that were asked for and that this fold defines.
    pub from_scores: BTreeMap<Metric, f64>,
    /// Without a positive class, the ranking metrics of each class that this fold can judge.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub by_class: BTreeMap<Metric, Vec<Option<f64>>>,
    /// For the calibration error, whose bins are pooled before their gaps are taken.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    residuals: Vec<f64>,
}

/// A result without class scores.
impl From<ConfusionMatrix> for FoldResult {
    fn from(confusion: ConfusionMatrix) -> Self {
        Self {
            confusion,
            from_scores: BTreeMap::new(),
            by_class: BTreeMap::new(),
            residuals: Vec::new(),
        }
    }
}

impl FoldResult {
    /// # Panics
    /// If the slices do not fit each other. [`Self::try_new`] returns an error instead.
    pub fn new(
        truth: &[usize],
        predicted: &[usize],
        scores: &[f64],
        positive: Option<usize>,
        metrics: &[Metric],
    ) -> Self {
        Self::measure(truth, predicted, scores, positive, metrics)
            .unwrap_or_else(|error| panic!("{error}"))
    }

    /// Classes are numbered from 0. `scores` holds a score per class for each row in turn; with two
    /// classes, those of `positive` are enough. It may be empty if none of `metrics` needs it.
    pub fn try_new(
        truth: &[usize],
        predicted: &[usize],
        scores: &[f64],
        positive: Option<usize>,
        metrics: &[Metric],
    ) -> Result<Self> {
        if metrics.iter().any(|metric| metric.needs_scores()) {
            check_numbers(scores)?;
        }
        Self::measure(truth, predicted, scores, positive, metrics)
    }

    fn measure(
        truth: &[usize],
        predicted: &[usize],
        scores: &[f64],
        positive: Option<usize>,
        metrics: &[Metric],
    ) -> Result<Self> {
        let mut fold = Self::from(ConfusionMatrix::try_new(truth, predicted)?);
        for &metric in metrics.iter().filter(|metric| metric.needs_scores()) {
            let scores = ClassScores::new(truth, scores, positive)?;
            let score = if metric.is_ranking() && positive.is_none() {
                fold.by_class.insert(metric, scores.by_class(metric));
                mean(fold.by_class[&metric].iter().flatten().copied())
            } else {
                scores.score(metric)
            };
            if metric == Metric::CalibrationError {
                fold.residuals = scores.residuals();
            }
            fold.from_scores.extend(score.map(|score| (metric, score)));
        }
        Ok(fold)
    }

    /// This fold's own score, over the classes that it has.
    pub fn score<'a>(&self, metric: Metric, stakes: impl Into<Stakes<'a>>) -> Option<f64> {
        if metric.needs_scores() {
            self.from_scores.get(&metric).copied()
        } else {
            self.confusion.score(metric, stakes)
        }
    }

    /// The score of several folds as one test set, which gives tiny classes their due.
    pub fn pooled<'a>(
        folds: &[&Self],
        metric: Metric,
        stakes: impl Into<Stakes<'a>>,
    ) -> Option<f64> {
        let stakes = stakes.into();
        if metric.is_ranking() {
            Self::averaged_by_class(folds, metric, stakes.positive)
        } else if metric == Metric::CalibrationError {
            let of_bin =
                |bin| folds.iter().map(|fold| fold.residuals.get(bin)).sum::<Option<f64>>();
            let residuals: Vec<f64> =
                (0..folds.first()?.residuals.len()).map(of_bin).collect::<Option<_>>()?;
            let rows = folds.iter().map(|fold| fold.confusion.rows()).sum();
            calibration_error(&residuals, rows).filter(|_| !residuals.is_empty())
        } else if metric.needs_scores() {
            Self::averaged_by_row(folds, metric)
        } else {
            ConfusionMatrix::pool(folds.iter().map(|fold| &fold.confusion)).score(metric, stakes)
        }
    }

    /// The mean of the folds' own scores.
    pub fn averaged<'a>(
        folds: &[&Self],
        metric: Metric,
        stakes: impl Into<Stakes<'a>>,
    ) -> Option<f64> {
        let stakes = stakes.into();
        mean(folds.iter().filter_map(|fold| fold.score(metric, stakes)))
    }

    fn averaged_by_row(folds: &[&Self], metric: Metric) -> Option<f64> {
        let mut total = 0.0;
        let mut rows = 0.0;
        for fold in folds {
            let own_rows = fold.confusion.rows() as f64;
            total += own_rows * fold.from_scores.get(&metric)?;
            rows += own_rows;
        }
        (rows > 0.0).then(|| total / rows)
    }

    /// Different models' scores are not comparable, so they cannot be ranked together. Each class is
    /// averaged over the folds that can judge it, and then the classes weigh the same.
    fn averaged_by_class(folds: &[&Self], metric: Metric, positive: Option<usize>) -> Option<f64> {
        let scored = || folds.iter().filter(|fold| fold.from_scores.contains_key(&metric));
        let first = scored().next()?;
        let is_even = scored().all(|fold| fold.confusion.classes().eq(first.confusion.classes()));
        if is_even || positive.is_some() {
            return Self::averaged(folds, metric, positive);
        }
        // Records of format 1 lack the classes' values, and so cannot give this score.
        let by_fold: Vec<_> =
            scored().map(|fold| fold.by_class.get(&metric)).collect::<Option<_>>()?;
        let classes = by_fold.iter().map(|values| values.len()).max()?;
        let of_class = |class: usize| mean(by_fold.iter().filter_map(|values| *values.get(class)?));
        mean((0..classes).filter_map(of_class))
    }
}
