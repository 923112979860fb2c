//! The outer cross-validation, knowing no algorithm by name.
//!
//! A *cell* is one pipeline on one outer fold under one noise setting. A *task* is the cells of
//! pipelines that begin alike, and so share work.

mod collect;
mod estimate;
mod evaluate;
mod execute;
mod jackknife;
mod keys;
mod memory;
mod outer_fold;
mod plan;
mod predictions;
mod reuse;
mod shards;
mod store;

pub use collect::{differences, repeat_of, write_sheets};
pub use estimate::estimate_seconds;
pub use evaluate::{evaluate, time_alone};
pub use execute::execute;
pub use keys::VERSION;
pub use memory::most_fits_at_once;
pub use plan::{Cell, Plan, Problem, Task};
pub use reuse::Offer;
pub use shards::Shard;
pub use store::Store;
