//! What is kept of a finished cell.

use metrics::{FoldResult, Histogram};
use serde::{Deserialize, Serialize};

/// One pipeline on one outer fold.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    /// The positions of the winner's branch, and of its classifier settings in that branch.
    pub chosen: (usize, usize),
    #[serde(rename = "evidence")]
    pub result: FoldResult,
    /// For a hold-out, the same with each block of the test rows left out in turn.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub without_block: Vec<FoldResult>,
    /// Of the positive class's scores; with more classes, of each one's if a plot needs them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub histograms: Vec<Histogram>,
    /// Training rows per class, around resampling.
    pub before: Vec<usize>,
    pub after: Vec<usize>,
    /// Each with its class, if it concerns one.
    pub fallbacks: Vec<(Option<usize>, String)>,
}
