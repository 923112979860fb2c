//! From files to numbers and back.
//!
//! A file becomes a [`Table`] of text, then a [`Dataset`] of typed columns. An [`Encoder`], fitted
//! on training rows only, turns those into the matrix that methods see.

pub mod builtin;
mod column;
mod copies;
mod dataset;
mod date;
mod doubt;
mod encode;
mod feature;
pub mod folds;
pub mod footprint;
mod interpret;
mod labels;
mod names;
mod number;
mod numeric;
mod read;
mod roles;
mod source;
mod split;
mod summary;
mod training;
mod write;

pub use dataset::Dataset;
pub use date::{DateFormat, DateOrder};
pub use doubt::{Doubt, Resembles};
pub use encode::{CategoryEncoding, Encoder};
pub use feature::{ColumnKind, Feature};
pub use interpret::{Interpretation, Purpose};
pub use numeric::{Reader, Values};
pub use read::Table;
pub use source::{Decimal, Layout, Source};
pub use training::Training;
pub use write::{Ancestry, Destination, Lineage, Rows};
