//! Significance tests for comparing methods. Higher scores are better throughout.
//!
//! [`Comparison`] runs every test of several methods over several data sets:
//!
//! ```
//! let methods = vec!["SMOTE".to_owned(), "none".to_owned()];
//! let scores = vec![vec![0.90, 0.80], vec![0.80, 0.60], vec![0.70, 0.65], vec![0.85, 0.70]];
//! let comparison = stats::Comparison::checked(methods, scores, false, None)?;
//!
//! assert_eq!(comparison.friedman.mean_ranks, [1.0, 2.0]);
//! // Four wins in four are as likely as four heads or four tails.
//! assert_eq!(comparison.pair(0, 1).p_shaffer, 0.125);
//! # Ok::<(), base::Error>(())
//! ```

mod adjust;
mod bayesian;
mod comparison;
mod folds;
mod friedman;
mod permutation;
mod rank_sum;
mod ranks;
mod summary;
mod wilcoxon;

pub use adjust::{holm, shaffer};
pub use bayesian::{Posterior, bayesian_signed_rank};
pub use comparison::{Comparison, Pair, check_labels, is_summary};
pub use folds::{Test, combined_f, corrected_t};
pub use friedman::{Friedman, NullDistribution};
pub use ranks::{cliques, ranks};
pub use summary::{Estimate, binomial_tail, mean, mean_of_lists, median, standard_deviation};
pub use wilcoxon::wilcoxon;

/// The significance level of every verdict.
pub const ALPHA: f64 = 0.05;
