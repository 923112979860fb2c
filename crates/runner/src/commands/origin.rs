//! Which file a results folder came from.
//!
//! The folder cannot say: its bytes are the same wherever the file is. So a note outside the folder
//! does, with a relative path that holds when the whole project is moved, copied or cloned.

use super::folder::{RESULTS, file_name};
use base::{Error, Result, files};
use records::Key;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

const ORIGINS: &str = ".origins";

#[derive(Serialize, Deserialize)]
struct Note {
    /// From the folder that holds [`ORIGINS`].
    file: String,
    /// The experiment was never a file, as when Python passes a dict.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    in_memory: bool,
    /// The manifest's subject, in case the folder has been replaced by hand.
    holds: String,
}

pub enum Writer {
    ThisFile,
    /// One that is still there.
    Another(PathBuf),
    Unknown,
}

/// The place of the note on one results folder.
pub struct Origin {
    root: PathBuf,
    note: PathBuf,
}

impl Origin {
    /// Folders in `results/` have their notes there, to be committed with them. Any other place is
    /// not ours to add files to, so the cache, if there is one, keeps the note.
    pub fn of(folder: &Path, cache: Option<&Path>) -> Option<Self> {
        let absolute = std::path::absolute(folder).ok()?;
        let results = absolute.parent().filter(|parent| parent.ends_with(RESULTS));
        let (root, name) = match results {
            Some(results) => (resolved(results), file_name(folder)),
            None => {
                let cache = resolved(cache?);
                let name = Key::of(relative(&resolved(folder), &cache)).to_string();
                (cache, name)
            }
        };
        Some(Self { note: root.join(ORIGINS).join(name), root })
    }

    /// Who wrote the folder, whose manifest has the subject `holds`.
    pub fn writer(&self, holds: &str, file: &Path) -> Writer {
        let text = std::fs::read_to_string(&self.note).unwrap_or_default();
        let Some(note) = toml::from_str::<Note>(&text).ok().filter(|note| note.holds == holds)
        else {
            return Writer::Unknown;
        };
        let noted = self.root.join(&note.file);
        if files::is_same(&noted, file) || (note.in_memory && !file.exists()) {
            Writer::ThisFile
        } else if noted.exists() {
            Writer::Another(resolved(&noted))
        } else {
            Writer::Unknown
        }
    }

    pub fn record(&self, holds: String, file: &Path) -> Result<()> {
        let note =
            Note { file: relative(&resolved(file), &self.root), in_memory: !file.exists(), holds };
        let text = toml::to_string(&note).map_err(|cause| Error::writing(&self.note, cause))?;
        files::write(&self.note, text)
    }
}

/// Absolute and without links, as far as it exists.
fn resolved(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let through = |ancestor: &Path| {
        let mut real = ancestor.canonicalize().ok()?;
        real.extend(absolute.strip_prefix(ancestor).ok()?);
        Some(real)
    };
    absolute.ancestors().find_map(through).unwrap_or_else(|| absolute.clone())
}

fn relative(path: &Path, base: &Path) -> String {
    files::with_slashes(&pathdiff::diff_paths(path, base).unwrap_or_else(|| path.to_owned()))
}
