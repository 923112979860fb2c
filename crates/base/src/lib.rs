//! What every other crate builds on: labelled matrices, seeds and parameter descriptions.
//!
//! ```
//! use base::{Labelled, Matrix, Seed};
//!
//! let x = Matrix::new(vec![0.0, 0.1, 0.2, 0.3, 0.9, 1.0], 1);
//! let data = Labelled { x, y: vec![0, 0, 0, 0, 1, 1], classes: 2 };
//!
//! // A stream depends on its seed and its purpose alone, so these folds are the same everywhere.
//! let mut rng = Seed(1).child("folds", 0).rng();
//! let fold_of = rng.stratified_parts(&data.y, data.classes, 2);
//! let first_fold = &base::rows_by_class(&fold_of, 2)[0];
//! assert_eq!(data.select(first_fold).class_counts(), [2, 1]);
//! ```

mod error;
pub mod files;
mod gaps;
mod kind;
pub mod limits;
pub mod math;
mod matrix;
pub mod memory;
pub mod params;
pub mod progress;
mod random;
mod scale;

pub use error::{Error, Result, unknown};
pub use gaps::Gaps;
pub use kind::NumberKind;
pub use matrix::{Labelled, Matrix, class_counts, rows_by_class};
pub use random::{Rng, Seed};
pub use scale::{Scale, Scaler};
pub use vectorise::vectorise;

/// Exports a crate's methods and lists them in `registry()`. Each `module::Type` is in
/// `methods/<module>.rs`, which `methods/mod.rs` declares.
#[macro_export]
macro_rules! registry {
    ($entry:ident: $($module:ident::$method:ident,)*) => {
        $(pub use methods::$module::$method;)*

        /// Every built-in method.
        pub fn registry() -> Vec<$entry> {
            vec![$($entry::of::<$method>(include_str!(concat!("methods/", stringify!($module), ".rs")))),*]
        }
    };
}
