//! Average-linkage clustering up to a height, without a full distance matrix.

mod chain;
mod clusters;
mod guarded;

pub use chain::average_linkage;
pub use guarded::guarded_linkage;

/// Memory for remembered distances. What does not fit is computed again when needed.
pub const MEMORY_BYTES: usize = 1 << 30;
