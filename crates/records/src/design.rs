//! How a data set's rows are split for testing, which decides how much evidence they give.

use crate::{DatasetInfo, Experiment};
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
