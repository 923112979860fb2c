//! Significance tests for comparing methods. Higher scores are better throughout.

mod adjust;
mod bayesian;
mod folds;
mod ranks;
mod summary;
mod wilcoxon;

pub use adjust::{holm, shaffer};
pub use bayesian::{Posterior, bayesian_signed_rank};
pub use folds::{Test, combined_f, corrected_t};
pub use ranks::{Friedman, cliques, ranks};
pub use summary::{Estimate, mean, standard_deviation};
pub use wilcoxon::wilcoxon;

/// The significance level of every verdict.
pub const ALPHA: f64 = 0.05;
