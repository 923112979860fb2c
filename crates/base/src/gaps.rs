use serde::{Deserialize, Serialize};

/// What methods see of a missing value.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Gaps {
    /// The training rows' median, or their most frequent level.
    Fill,
    /// The same, and a further column that says where, since a gap can be telling.
    Flag,
}
