//! What every other crate builds on: labelled matrices, seeds and parameter descriptions.

mod error;
pub mod files;
mod kind;
pub mod limits;
pub mod math;
mod matrix;
pub mod params;
mod random;
mod scale;

pub use error::{Error, Result, unknown};
pub use kind::NumberKind;
pub use matrix::{Labelled, Matrix, class_counts, rows_by_class};
pub use random::{Rng, Seed};
pub use scale::{Scale, Scaler};

/// Compiles a function once per x86 vector width and picks one at run time.
///
/// Rust never reorders or fuses floating-point operations, so all versions give the same bits.
#[macro_export]
macro_rules! vectorised {
    ($function:item) => {
        #[multiversion::multiversion(targets(
            "x86_64+avx512f+avx512bw+avx512dq+avx512vl+avx2+fma+bmi1+bmi2+popcnt",
            "x86_64+avx2+fma+bmi1+bmi2+popcnt",
        ))]
        $function
    };
}

/// Declares the modules under `methods/`, exports them, and lists them in `registry()`.
#[macro_export]
macro_rules! register {
    ($entry:ident: $($module:ident::$method:ident,)*) => {
        /// A module per method.
        pub mod methods {
            $(pub mod $module;)*
        }
        $(pub use methods::$module::$method;)*

        /// Every built-in method.
        pub fn registry() -> Vec<$entry> {
            vec![$($entry::of::<$method>(include_str!(concat!("methods/", stringify!($module), ".rs")))),*]
        }
    };
}
