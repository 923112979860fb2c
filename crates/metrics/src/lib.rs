//! Scores for imbalanced classification.
//!
//! With two classes, the metrics that need one are those of the positive class. With more, they
//! are plain means over the classes, each against the rest.

mod confusion;
mod evidence;
mod from_scores;

pub use confusion::Confusion;
pub use evidence::Evidence;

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
}

impl Metric {
    pub fn lower_is_better(self) -> bool {
        matches!(self, Self::Cen | Self::Brier | Self::LogLoss)
    }

    /// Whether it needs class scores and not only labels.
    pub fn needs_scores(self) -> bool {
        matches!(self, Self::Auc | Self::AveragePrecision | Self::Brier | Self::LogLoss)
    }

    /// Whether tables show it as a percentage.
    pub fn in_percent(self) -> bool {
        !self.lower_is_better() && self != Self::Mcc
    }
}

/// `None` if there is nothing to average.
fn mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let (sum, count) =
        values.into_iter().fold((0.0, 0), |(sum, count), value| (sum + value, count + 1));
    (count > 0).then(|| sum / f64::from(count))
}
