//! An experiment file with the files that it includes.

use super::Document;
use base::{Error, Result, refuse};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use std::path::{Path, PathBuf};

const MOST_FILES: usize = 100;
/// Their entries add up over the files. Every other list is replaced.
const ADDED_LISTS: [&str; 3] = ["samplers", "classifiers", "pipelines"];

/// Included files come before the one that includes them, and later files win.
pub struct Layers {
    layers: Vec<Layer>,
}

struct Layer {
    document: Document,
    table: toml::Table,
}

/// A place in one of the files, such as `samplers.2.energy`.
#[derive(Clone)]
pub struct Place<'a> {
    document: &'a Document,
    path: String,
}

/// One path or a list of them.
#[derive(Deserialize)]
#[serde(untagged, expecting = "a file's path, or a list of them")]
pub enum Include {
    One(String),
    Many(Vec<String>),
}

impl Include {
    pub fn of(document: &Document) -> Result<Vec<String>> {
        #[derive(Deserialize)]
        struct File {
            include: Option<Include>,
        }
        Ok(match document.parse::<File>()?.include {
            None => Vec::new(),
            Some(Self::One(path)) => vec![path],
            Some(Self::Many(paths)) => paths,
        })
    }
}

impl Layers {
    /// Each file must be a valid `File` by itself, so that a mistake is reported at its own line.
    pub fn read<File: DeserializeOwned>(document: &Document) -> Result<(Self, File)> {
        let mut layers = Self { layers: Vec::new() };
        layers.add::<File>(document.clone(), &mut Vec::new())?;
        let mut merged = toml::Table::new();
        for layer in &layers.layers {
            merge(&mut merged, &layer.table);
        }
        let file = merged.try_into().map_err(|cause| Error::reading(&document.path, cause))?;
        Ok((layers, file))
    }

    /// `open` holds the files that are waiting for their includes.
    fn add<File: DeserializeOwned>(
        &mut self,
        document: Document,
        open: &mut Vec<Document>,
    ) -> Result<()> {
        document.parse::<File>()?;
        open.push(document.clone());
        for path in Include::of(&document)? {
            let included = document.beside(&path).and_then(|included| {
                if open.iter().any(|waiting| waiting.is_same_file(&included)) {
                    refuse!("`{path}` includes itself");
                }
                if open.len() + self.layers.len() >= MOST_FILES {
                    refuse!("an experiment may have at most {MOST_FILES} files");
                }
                Ok(included)
            });
            let included = included.map_err(|error| document.at("include", error))?;
            // Two files may include a third, whose methods are still added once.
            if !self.layers.iter().any(|layer| layer.document.is_same_file(&included)) {
                self.add::<File>(included, open)?;
            }
        }
        open.pop();
        self.layers.push(Layer { table: document.parse()?, document });
        Ok(())
    }

    /// The file that was named on the command line.
    pub fn main(&self) -> &Document {
        &self.layers.last().expect("the main file").document
    }

    /// The file whose value for a key such as `validation.folds` counts.
    pub fn owner(&self, key: &str) -> &Document {
        let has_key = |layer: &&Layer| {
            let (name, inner) = key.split_once('.').map_or((key, None), |(a, b)| (a, Some(b)));
            let value = layer.table.get(name);
            value.is_some_and(|value| inner.is_none_or(|inner| value.get(inner).is_some()))
        };
        self.layers.iter().rfind(has_key).map_or(self.main(), |layer| &layer.document)
    }

    /// A path that is written under `key`, as the main file would write it.
    pub fn rebase(&self, key: &str, path: &Path) -> PathBuf {
        let owner = self.owner(key).folder();
        let is_shipped = path.to_string_lossy().starts_with('@');
        if is_shipped {
            path.to_owned()
        } else {
            owner.strip_prefix(self.main().folder()).unwrap_or(owner).join(path)
        }
    }

    pub fn place(&self, key: &str) -> Place<'_> {
        Place::new(self.owner(key), key)
    }

    /// The tables of one of the lists that add up, each with its place.
    pub fn entries(&self, list: &str) -> Vec<(Place<'_>, &toml::Table)> {
        let mut entries = Vec::new();
        for Layer { document, table } in &self.layers {
            let values = table.get(list).and_then(toml::Value::as_array).into_iter().flatten();
            for (number, table) in values.filter_map(toml::Value::as_table).enumerate() {
                entries.push((Place::new(document, list).inside(number), table));
            }
        }
        entries
    }
}

fn merge(merged: &mut toml::Table, later: &toml::Table) {
    use toml::Value::{Array, Table};
    for (key, value) in later {
        match (merged.get_mut(key), value) {
            (Some(Table(earlier)), Table(value)) => earlier.extend(value.clone()),
            (Some(Array(earlier)), Array(value)) if ADDED_LISTS.contains(&key.as_str()) => {
                earlier.extend(value.iter().cloned());
            }
            _ => _ = merged.insert(key.clone(), value.clone()),
        }
    }
}

impl<'a> Place<'a> {
    fn new(document: &'a Document, path: &str) -> Self {
        Self { document, path: path.to_owned() }
    }

    pub fn inside(&self, key: impl std::fmt::Display) -> Self {
        Self { document: self.document, path: format!("{}.{key}", self.path) }
    }

    pub fn locate(&self, error: Error) -> Error {
        self.document.at(&self.path, error)
    }

    pub fn error(&self, message: impl Into<String>) -> Error {
        self.locate(Error::Input(message.into()))
    }

    /// An error here unless `holds`.
    pub fn require(&self, holds: bool, message: impl FnOnce() -> String) -> Result<()> {
        if holds { Ok(()) } else { Err(self.error(message())) }
    }

    pub fn require_within(&self, value: usize, least: usize, most: usize) -> Result<()> {
        let key = self.path.rsplit('.').next().unwrap_or(&self.path);
        self.require((least..=most).contains(&value), || {
            format!("`{key}` must be at least {least}, and its limit is {most}; it is {value}")
        })
    }
}
