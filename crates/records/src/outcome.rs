//! What is kept of a finished cell.

use metrics::Evidence;
use serde::{Deserialize, Serialize};

/// One sampler and one classifier on one outer fold.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    /// The positions of the sampler's and the classifier's winning candidates.
    pub chosen: (usize, usize),
    pub evidence: Evidence,
    /// For a hold-out, the same with each block of the test rows left out in turn.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub without_block: Vec<Evidence>,
    /// Training rows per class, around resampling.
    pub before: Vec<usize>,
    pub after: Vec<usize>,
    /// Each with its class, if it concerns one.
    pub fallbacks: Vec<(Option<usize>, String)>,
    pub seconds: f64,
}
