//! `#[base::vectorise]`. Rust lets an attribute be defined only in a crate of its own.

use proc_macro::TokenStream;

const MULTIVERSION: &str = r#"#[multiversion::multiversion(targets(
    "x86_64+avx512f+avx512bw+avx512dq+avx512vl+avx2+fma+bmi1+bmi2+popcnt",
    "x86_64+avx2+fma+bmi1+bmi2+popcnt",
))]"#;

/// Compiles a function once per x86 vector width and picks one at run time. The crate that uses it
/// must depend on `multiversion`.
///
/// Rust never reorders or fuses floating-point operations, so all versions give the same bits.
#[proc_macro_attribute]
pub fn vectorise(_arguments: TokenStream, function: TokenStream) -> TokenStream {
    let mut tokens: TokenStream = MULTIVERSION.parse().expect("a valid attribute");
    tokens.extend(function);
    tokens
}
