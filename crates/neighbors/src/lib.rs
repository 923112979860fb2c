//! Exact neighbour search.
//!
//! There is one search: a k-d tree and a single-precision kernel rule rows out, 32 queries at a
//! time, and the rows that remain are measured in double precision. The answer is that of a plain
//! scan, on any CPU and at any thread count.
//!
//! ```
//! use neighbors::{Matrix, Neighbors, Norm};
//!
//! let x = Matrix::new(vec![0.0, 1.0, 1.5, 9.0], 1);
//! let all = x.all_rows();
//! let nearest = Neighbors::within(&x, &all, &all, 2, Norm::Euclidean);
//! assert_eq!(nearest.of(3, 2), [2, 1]);
//! ```

mod columns;
mod filter;
mod index;
mod nearest;
mod norm;
mod search;
mod shortlists;
mod tile;

pub use base::Matrix;
pub use columns::{ColumnMajor, in_blocks};
pub use nearest::Neighbors;
pub use norm::{Norm, dot, squared_distance};
pub use search::{Collector, Hit, Rows, search};
pub use shortlists::{Edit, Shortlists};
