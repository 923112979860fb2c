//! Exact neighbour search.
//!
//! There is one search: a k-d tree and a single-precision kernel rule rows out, 32 queries at a
//! time, and the rows that remain are measured in double precision. The answer is that of a plain
//! scan, on any CPU and at any thread count.

mod columns;
mod filter;
mod index;
mod nearest;
mod norm;
mod search;
mod tile;

pub use columns::{ColumnMajor, in_blocks};
pub use nearest::Neighbors;
pub use norm::{Norm, dot, squared_distance};
pub use search::{Collector, Hit, Rows, search};
