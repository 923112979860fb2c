//! Nested cross-validation, knowing no algorithm by name.
//!
//! A *cell* is one sampler and one classifier on one outer fold under one noise setting. A *task*
//! is the cells that differ only in their classifier, and so share their resampled sets.

mod collect;
mod estimate;
mod evaluate;
mod execute;
mod jackknife;
mod plan;
mod search;
mod split;

pub use collect::write_sheets;
pub use estimate::estimate_seconds;
pub use evaluate::Evaluator;
pub use execute::{Progress, execute};
pub use plan::{Plan, Shard, Task};
pub use search::SamplerSearch;
