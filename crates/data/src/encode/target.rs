//! Target encoding: a level becomes the classes' shares among the training rows that have it.
//! It is scikit-learn's `TargetEncoder(smooth=20)`, with groups kept whole in the cross-fitting.

use crate::Training;
use base::Matrix;
use serde::{Deserialize, Serialize};

/// A level's shares are drawn toward the overall ones, as if by so many more rows. scikit-learn's
/// `"auto"` takes a level whose rows are of one class at its word, as most small levels are when a
/// class is rare.
const SMOOTHING: f64 = 20.0;
const FOLDS: usize = 5;

/// With two classes, one share says all.
pub fn width(classes: usize) -> usize {
    if classes == 2 { 1 } else { classes }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Rates {
    /// A row for each level, and a last one for missing values.
    by_level: Matrix,
    /// For a level never seen.
    overall: Vec<f64>,
}

impl Rates {
    pub fn learn(training: &Training, feature: usize) -> Self {
        Self::of_rows(training, feature, training.rows.iter().copied())
    }

    fn of_rows(training: &Training, feature: usize, rows: impl Iterator<Item = usize>) -> Self {
        let levels = training.dataset.features[feature].levels.len();
        let classes = training.dataset.classes.len();
        let mut counts = Matrix::zeros(levels + 1, classes);
        let mut totals = vec![0.0; classes];
        for row in rows {
            let value = training.values.at(row, feature);
            let level = if value.is_nan() { levels } else { value as usize };
            counts.row_mut(level)[training.labels[row]] += 1.0;
            totals[training.labels[row]] += 1.0;
        }
        let first = classes - width(classes);
        let all = totals.iter().sum::<f64>().max(1.0);
        let overall: Vec<f64> = totals[first..].iter().map(|total| total / all).collect();
        let mut by_level = Matrix::zeros(levels + 1, overall.len());
        for (rates, counts) in by_level.iter_mut().zip(counts.iter()) {
            let size: f64 = counts.iter().sum();
            for ((rate, count), prior) in rates.iter_mut().zip(&counts[first..]).zip(&overall) {
                *rate = (count + SMOOTHING * prior) / (size + SMOOTHING);
            }
        }
        Self { by_level, overall }
    }

    pub fn width(&self) -> usize {
        self.overall.len()
    }

    /// Fills the start of `outputs`.
    pub fn write(&self, value: f64, outputs: &mut [f64]) {
        let levels = self.by_level.rows() - 1;
        let rates = match value as usize {
            _ if value.is_nan() => self.by_level.row(levels),
            level if level < levels => self.by_level.row(level),
            _ => &self.overall,
        };
        outputs[..rates.len()].copy_from_slice(rates);
    }

    pub fn suit(&self, levels: usize) -> bool {
        let mut rates = self.by_level.values().iter().chain(&self.overall);
        self.by_level.rows() == levels + 1
            && self.by_level.columns() == self.overall.len()
            && rates.all(|rate| (0.0..=1.0).contains(rate))
    }
}

/// Each training row's fold for [`cross_fit`].
pub fn folds(training: &Training) -> Vec<usize> {
    training.assign_folds(FOLDS, training.seed.child("target encoding", 0))
}

/// Gives each training row of `x`, from column `start`, rates that were learnt on the other folds.
/// Otherwise its own label would be among its features, and a model would learn to trust that.
pub fn cross_fit(
    training: &Training,
    feature: usize,
    fold_of: &[usize],
    x: &mut Matrix,
    start: usize,
) {
    let rows = || training.rows.iter().zip(fold_of);
    let without = |fold: usize| {
        let others = rows().filter(|&(_, &own)| own != fold).map(|(&row, _)| row);
        Rates::of_rows(training, feature, others)
    };
    let rates: Vec<Rates> = (0..FOLDS).map(without).collect();
    for (encoded, (&row, &fold)) in x.iter_mut().zip(rows()) {
        rates[fold].write(training.values.at(row, feature), &mut encoded[start..]);
    }
}
