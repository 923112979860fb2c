//! An experiment file's text, and errors that point into it.

use crate::shipped;
use base::{Error, Result, unknown};
use serde::de::DeserializeOwned;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use toml::de::{DeTable, DeValue};

const MOST_BYTES: u64 = 16 << 20;

pub type Frames = BTreeMap<PathBuf, data::Frame>;

#[derive(Clone)]
pub struct Document {
    /// Paths in the text are relative to this one's folder.
    pub path: PathBuf,
    text: String,
    /// Data frames, by the paths that stand for them in the text.
    pub frames: Frames,
}

impl Document {
    pub fn read(path: &Path) -> Result<Self> {
        if std::fs::metadata(path).is_ok_and(|file| file.len() > MOST_BYTES) {
            return Err(Error::reading(
                path,
                format!("an experiment file may have at most {} MiB", MOST_BYTES >> 20),
            ));
        }
        Ok(Self::new(
            path,
            std::fs::read_to_string(path).map_err(|cause| Error::reading(path, cause))?,
        ))
    }

    pub fn new(path: &Path, text: String) -> Self {
        Self { path: path.to_owned(), text, frames: Frames::new() }
    }

    /// The file that `include` names here.
    pub(super) fn beside(&self, path: &str) -> Result<Self> {
        match shipped::file(path) {
            Some(text) => Ok(Self::new(path.as_ref(), text?.to_owned())),
            None => Self::read(&self.folder().join(path)),
        }
    }

    pub(super) fn is_same_file(&self, other: &Self) -> bool {
        self.path == other.path || base::files::is_same(&self.path, &other.path)
    }

    pub(crate) fn stem(&self) -> String {
        self.path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub(crate) fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    pub(crate) fn is_illustration(&self) -> bool {
        DeTable::parse(&self.text).is_ok_and(|table| table.get_ref().contains_key("illustration"))
    }

    pub(crate) fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        toml::from_str(&self.text).map_err(|error| {
            self.pointing_at(error.span().map_or(0, |span| span.start), reworded(error.message()))
        })
    }

    /// Adds the line of a key to an error. `place` is like `samplers.2.energy`; if the file lacks
    /// its last parts, the line is that of what encloses them.
    pub(crate) fn at(&self, place: &str, error: Error) -> Error {
        let Ok(root) = DeTable::parse(&self.text) else { return error };
        let (root, mut offset) = (DeValue::Table(root.into_inner()), 0);
        let mut value = &root;
        for part in place.split('.') {
            let Some(inner) =
                part.parse().map_or_else(|_| value.get(part), |index: usize| value.get(index))
            else {
                break;
            };
            (value, offset) = (inner.get_ref(), inner.span().start);
        }
        self.pointing_at(offset, error)
    }

    fn pointing_at(&self, offset: usize, error: Error) -> Error {
        let line = 1 + self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        let shown: String = self
            .text
            .lines()
            .nth(line - 1)
            .unwrap_or("")
            .chars()
            .filter(|c| !c.is_control())
            .take(160)
            .collect();
        Error::Input(format!("{}, line {line}: {error}\n {line:>4} | {shown}", self.path.display()))
    }
}

/// Turns serde's "unknown field `x`, expected one of `a`, `b`" into a suggestion.
pub(super) fn reworded(message: &str) -> Error {
    let suggestion = |(prefix, what): (&str, &str)| {
        let (name, expected) = message.strip_prefix(prefix)?.rsplit_once("`, expected ")?;
        Some(unknown(what, name, expected.split('`').skip(1).step_by(2)))
    };
    let suggested = [("unknown field `", "key"), ("unknown variant `", "name")]
        .into_iter()
        .find_map(suggestion);
    let plain = [
        ("missing field", "missing key"),
        ("usize", "a whole number, 0 or more"),
        ("i64", "a whole number"),
        ("f64", "a number"),
        ("a sequence", "a list"),
    ];
    suggested.unwrap_or_else(|| {
        Error::Input(
            plain.iter().fold(message.to_owned(), |message, (jargon, words)| {
                message.replace(jargon, words)
            }),
        )
    })
}
