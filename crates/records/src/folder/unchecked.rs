//! Format 1 has no checksums, so its files are judged by their shape.

use super::{contents, damaged};
use crate::{Manifest, sheets};
use base::Result;
use std::io::Read;
use std::path::Path;

/// `name` is the file's without `.gz`.
pub fn owns(manifest: &Manifest, name: &str, path: &Path) -> bool {
    let has_own_header = || {
        contents::open(path).is_ok_and(|file| {
            csv::Reader::from_reader(file).headers().is_ok_and(sheets::is_own_header)
        })
    };
    manifest.outputs.iter().any(|output| output == name)
        || (super::sheets_of(manifest).any(|sheet| sheet == name) && has_own_header())
}

/// Refuses a sheet that ends within a line. Reading it finds any missing rows.
pub fn check_last_lines(folder: &Path) -> Result<()> {
    for sheet in sheets::REQUIRED {
        let (path, _) = sheets::open(folder, sheet)?;
        let last = contents::open(&path).ok().and_then(|file| file.bytes().last()?.ok());
        if last != Some(b'\n') {
            return Err(damaged(&path, "its last line is cut short"));
        }
    }
    Ok(())
}
