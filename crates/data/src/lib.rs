//! From files to numbers and back.
//!
//! A file becomes a [`Table`] of text, then a [`Dataset`] of typed columns. An [`Encoder`], fitted
//! on training rows only, turns those into the matrix that methods see.

pub mod builtin;
mod column;
mod dataset;
mod date;
mod encode;
pub mod folds;
mod interpret;
mod names;
mod number;
mod read;
mod source;
mod split;
mod write;

pub use column::{Reader, Values};
pub use dataset::{ColumnKind, Dataset, Feature};
pub use date::{DateFormat, DateOrder};
pub use encode::Encoder;
pub use read::Table;
pub use source::{Decimal, Layout, Source};
pub use write::{Destination, Lineage, Rows};
