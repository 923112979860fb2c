//! From files to numbers and back.
//!
//! A file becomes a [`Table`] of text, then a [`Dataset`] of typed columns. An [`Encoder`], fitted
//! on training rows only, turns those into the matrix that methods see.
//!
//! ```
//! use base::{Scale, Seed};
//! use data::{Dataset, Encoder, Source, Table, Training};
//!
//! let text = "age,smoker,outcome\n20,no,well\n60,yes,ill\n?,no,well\n30,yes,ill\n";
//! let source = Source::default();
//! let dataset = Dataset::from_table(&Table::parse(text.as_bytes(), &source)?, &source)?;
//! assert_eq!(dataset.classes, ["ill", "well"]);
//!
//! let training = Training::new(&dataset, &[0, 1, 2], Seed(1));
//! let (encoder, _) = Encoder::learn(&training, Scale::MinMax);
//! // The ages that it learnt run from 20 to 60.
//! assert_eq!(encoder.encode(&dataset.values, &[3]).at(0, 0), 0.25);
//! # Ok::<(), base::Error>(())
//! ```

pub mod builtin;
mod column;
mod copies;
mod costs;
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
mod new_rows;
mod number;
mod numeric;
mod read;
mod roles;
mod source;
mod split;
mod summary;
pub mod time;
mod training;
mod write;

pub use costs::Costs;
pub use dataset::Dataset;
pub use date::{DateFormat, DateOrder};
pub use doubt::{Doubt, Resembles};
pub use encode::{CategoryEncoding, Coded, Encoder, Encoding};
pub use feature::{ColumnKind, Feature};
pub use interpret::{Interpretation, Purpose};
pub use labels::by_class;
pub use new_rows::NewRows;
pub use numeric::Reader;
pub use read::{Frame, Series, SeriesKind, Table, is_partition};
pub use source::{Decimal, Layout, Source};
pub use training::Training;
pub use write::{Ancestry, Destination, Lineage, NewCells, Picked, Rows, Scored, ScoredWriter};
