//! The contents of `experiments/`, embedded so that an installed binary has them too.

use base::{Result, unknown};

static FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/shipped.rs"));

/// The names and texts of the experiment files.
pub fn experiments() -> impl Iterator<Item = (&'static str, &'static str)> {
    FILES.iter().filter_map(|&(path, text)| Some((path.strip_suffix(".toml")?, text)))
}

/// The text that a path like `@published/table4.csv` stands for, or `None` for an ordinary path.
pub fn file(path: &str) -> Option<Result<&'static str>> {
    let name = path.strip_prefix('@')?;
    let found = FILES.iter().find(|file| file.0 == name).map(|file| file.1);
    Some(found.ok_or_else(|| unknown("shipped file", name, FILES.iter().map(|file| file.0))))
}
