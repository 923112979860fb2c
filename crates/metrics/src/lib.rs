//! Scores for imbalanced classification.
//!
//! Each metric is a function of labels of any ordered type:
//!
//! ```
//! let truth = ["ok", "ok", "ok", "ok", "fraud", "fraud"];
//! let predicted = ["ok", "ok", "ok", "fraud", "fraud", "fraud"];
//!
//! assert_eq!(metrics::avacc(&truth, &predicted)?, 0.875);
//! assert_eq!(metrics::f_measure(&truth, &predicted, &"fraud")?, 0.8);
//! assert_eq!(metrics::auc(&truth, &[0.1, 0.2, 0.3, 0.8, 0.7, 0.9], &"fraud")?, 0.875);
//! assert!(metrics::cba(&truth, &predicted[1..]).is_err());
//! # Ok::<(), metrics::Error>(())
//! ```
//!
//! [`ConfusionMatrix`] and [`FoldResult`] work on numbered classes, and pool the folds of a
//! cross-validation.

mod class_scores;
mod confusion;
mod fold;
mod histogram;
mod of_labels;
mod of_scores;

pub use base::{Error, Result};
pub use confusion::ConfusionMatrix;
pub use fold::FoldResult;
pub use histogram::{Bin, Histogram, OperatingPoint};
pub use of_labels::{
    avacc, cba, cen, cost, f_measure, f2, g_mean, macro_f_measure, macro_precision, macro_recall,
    mcc, mgm, precision, recall, specificity,
};
pub use of_scores::{
    auc, average_precision, brier, calibration_error, log_loss, macro_auc, macro_average_precision,
    multiclass_brier, multiclass_log_loss,
};

use serde::{Deserialize, Serialize};

macro_rules! metrics {
    ($($variant:ident, $name:literal, $title:literal, $help:literal;)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub enum Metric {
            $(#[doc = $help] #[serde(rename = $name)] $variant,)*
        }

        impl Metric {
            pub const ALL: &[Metric] = &[$(Self::$variant),*];

            /// As written in files.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            pub fn title(self) -> &'static str {
                match self { $(Self::$variant => $title,)* }
            }

            pub fn help(self) -> &'static str {
                match self { $(Self::$variant => $help,)* }
            }
        }
    };
}

metrics! {
    AvAcc, "avacc", "AvAcc", "Mean of the classes' recalls.";
    Cba, "cba", "CBA", "Mean over classes of the smaller of recall and precision.";
    Mgm, "mgm", "mGM", "Geometric mean of the classes' recalls.";
    Cen, "cen", "CEN", "Confusion entropy; lower is better.";
    FMeasure, "f-measure", "F-measure", "F1 of the positive class; with more classes, their mean.";
    GMean, "g-mean", "G-mean", "Root of sensitivity times specificity; with more classes, mGM.";
    Auc, "auc", "AUC", "Area under the ROC curve; with more classes, the mean of each against the rest.";
    Precision, "precision", "Precision", "Of the positive class; with more classes, their mean.";
    Recall, "recall", "Recall", "Of the positive class; with more classes, their mean.";
    Mcc, "mcc", "MCC", "Matthews correlation; with more classes, Gorodkin's form.";
    AveragePrecision, "average-precision", "Average precision", "Of the positive class; with more classes, the mean of each against the rest.";
    Brier, "brier", "Brier score", "Squared error of the positive score; with more classes, summed over all. Lower is better.";
    LogLoss, "log-loss", "Log-loss", "Mean of minus the natural log of the true class's score; lower is better.";
    Cost, "cost", "Cost", "Mean cost per row, by the data set's `costs`; lower is better.";
    Specificity, "specificity", "Specificity", "Share of negative rows that are predicted so; with more classes, the mean of each against the rest.";
    F2, "f2", "F2", "F-measure with recall weighing four times precision; with more classes, their mean.";
    CalibrationError, "calibration-error", "Calibration error", "Gap between the positive score and the class's share, over ten bins; with more classes, of the highest score. Lower is better.";
}

/// What a score needs to know of the classes, beyond their numbers.
#[derive(Debug, Clone, Copy, Default)]
pub struct Stakes<'a> {
    /// Of two classes, the one of interest.
    pub positive: Option<usize>,
    /// A row per true class and a column per predicted one. Without them, each mistake costs 1.
    pub costs: Option<&'a [Vec<f64>]>,
}

/// From the positive class alone.
impl From<Option<usize>> for Stakes<'_> {
    fn from(positive: Option<usize>) -> Self {
        Self { positive, costs: None }
    }
}

impl Metric {
    pub fn lower_is_better(self) -> bool {
        matches!(
            self,
            Self::Cen | Self::Brier | Self::LogLoss | Self::Cost | Self::CalibrationError
        )
    }

    /// Whether it needs class scores and not only labels.
    pub fn needs_scores(self) -> bool {
        self.is_ranking() || matches!(self, Self::Brier | Self::LogLoss | Self::CalibrationError)
    }

    /// Whether only the order of the class scores matters to it.
    pub fn is_ranking(self) -> bool {
        matches!(self, Self::Auc | Self::AveragePrecision)
    }

    /// Whether tables show it as a percentage.
    pub fn in_percent(self) -> bool {
        !self.lower_is_better() && self != Self::Mcc
    }
}

/// `None` if there is nothing to average.
fn mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let mut sum = 0.0;
    let mut count = 0_usize;
    for value in values {
        sum += value;
        count += 1;
    }
    (count > 0).then(|| sum / count as f64)
}

/// Refuses `what` unless there is one for each true label.
fn check_rows(truth: usize, others: usize, what: &str) -> Result<()> {
    if truth != others {
        base::refuse!("there are {truth} true labels but {others} {what}");
    }
    Ok(())
}
