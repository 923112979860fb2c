//! How a data set's rows are split for testing, which decides how much evidence they give.

use crate::{DatasetInfo, Experiment};
use metrics::ConfusionMatrix;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Design {
    /// Stratified folds, drawn anew for each repeat.
    #[default]
    RandomFolds,
    /// The same, keeping groups whole. See [`DatasetInfo::overlap`].
    GroupFolds { overlap: f64 },
    /// The same folds in every repeat.
    FixedFolds,
    /// Each fold tests a period, and learns from those before it. They are the same in every repeat.
    TimeFolds,
    /// One training set and one test set, which a jackknife cuts into `blocks`.
    HoldOut { blocks: usize },
}

impl Design {
    pub fn is_hold_out(self) -> bool {
        matches!(self, Self::HoldOut { .. })
    }

    /// Whether a fold's training rows are the other folds' test rows.
    pub fn is_rotation(self) -> bool {
        !matches!(self, Self::HoldOut { .. } | Self::TimeFolds)
    }
}

impl DatasetInfo {
    /// How alike the splits of two repeats are, as Cramér's V²: from 0 to 1 for the same split.
    pub fn overlap(&self) -> f64 {
        match self.design {
            Design::FixedFolds | Design::TimeFolds | Design::HoldOut { .. } => 1.0,
            Design::GroupFolds { overlap } => overlap.clamp(0.0, 1.0),
            Design::RandomFolds => {
                // Where classes weigh the same, the rows of the rarest carry most of the variance.
                let sizes = || self.class_counts.iter().map(|&rows| rows as f64);
                let variance: f64 = sizes().map(|rows| 1.0 / rows).sum();
                let squares: f64 = sizes().map(|rows| 1.0 / (rows * rows * rows)).sum();
                let effective_rows = variance * variance / squares;
                ((self.folds as f64 - 1.0) / (effective_rows - 1.0)).min(1.0)
            }
        }
    }
}

impl Experiment {
    pub fn has_hold_out(&self) -> bool {
        self.datasets.iter().any(|dataset| dataset.design.is_hold_out())
    }
}

/// One repeat's predictions, counted.
#[derive(Debug, Clone)]
pub struct Pooled {
    pub confusion: ConfusionMatrix,
    /// Per class, the rows that are of it and those that were predicted as it.
    pub actual: Vec<u64>,
    pub predicted: Vec<u64>,
}

impl Pooled {
    pub(crate) fn new(folds: &[ConfusionMatrix], classes: usize) -> Self {
        let confusion = ConfusionMatrix::pool(folds);
        let mut actual = vec![0; classes];
        let mut predicted = vec![0; classes];
        for (truth, answer, count) in confusion.cells() {
            actual[truth] += count;
            predicted[answer] += count;
        }
        Self { confusion, actual, predicted }
    }

    /// The first class whose rows were all tested in one of these, its folds.
    pub(crate) fn confined_class(&self, folds: &[ConfusionMatrix]) -> Option<usize> {
        let in_fold = |fold: &ConfusionMatrix| {
            let own = Self::new(std::slice::from_ref(fold), self.actual.len());
            own.actual.iter().zip(&self.actual).position(|(&own, &all)| own == all && all > 0)
        };
        folds.iter().filter_map(in_fold).min()
    }
}
