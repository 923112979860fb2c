use super::{Document, design};
use crate::shipped;
use base::{Error, Result};
use data::{Dataset, Source, Table, builtin};
use rayon::prelude::*;
use records::{DatasetInfo, Design};
use serde::de::value::MapAccessDeserializer;
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use std::path::Path;

pub enum Entry {
    Builtin(String),
    File(Box<Source>),
}

/// By hand, because an untagged enum would lose the message and the line of a mistake inside.
impl<'de> Deserialize<'de> for Entry {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        struct NameOrTable;
        impl<'de> Visitor<'de> for NameOrTable {
            type Value = Entry;

            fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.write_str("a built-in data set's name, or a table like { path = \"data.csv\" }")
            }

            fn visit_str<E: serde::de::Error>(self, name: &str) -> Result<Entry, E> {
                Ok(Entry::Builtin(name.to_owned()))
            }

            fn visit_map<M: MapAccess<'de>>(self, table: M) -> Result<Entry, M::Error> {
                Deserialize::deserialize(MapAccessDeserializer::new(table)).map(Entry::File)
            }
        }
        input.deserialize_any(NameOrTable)
    }
}

/// Reads a table whose path is relative to `folder`, or is that of a shipped file.
pub fn read_table(source: &Source, folder: &Path) -> Result<Table> {
    match shipped::file(&source.path.to_string_lossy()) {
        Some(text) => Table::parse(text?.as_bytes(), source),
        None => Table::read(&Source { path: folder.join(&source.path), ..source.clone() }),
    }
}

pub fn read_dataset(name: &str, file: Option<&Source>, folder: &Path) -> Result<Dataset> {
    let Some(source) = file else { return builtin::load(name) };
    Dataset::from_table(&read_table(source, folder)?, source)
        .map_err(|error| error.at(source.path.display()))
}

/// Reads every data set that the entries stand for.
pub fn load(
    document: &Document,
    entries: &[Entry],
    folds: usize,
) -> Result<(Vec<DatasetInfo>, Vec<Dataset>)> {
    let mut wanted: Vec<(String, String, Option<&Source>)> = Vec::new();
    for (number, entry) in entries.iter().enumerate() {
        let place = format!("datasets.{number}");
        let (names, file) = match entry {
            Entry::Builtin(name) if name.contains(['.', '/']) => {
                return Err(document.at(
                    &place,
                    Error::Input(format!("a file is written as {{ path = {name:?} }}")),
                ));
            }
            Entry::Builtin(name) => (
                builtin::expand(name)
                    .map_err(|error| document.at(&place, error))?
                    .into_iter()
                    .map(str::to_owned)
                    .collect(),
                None,
            ),
            Entry::File(source) => {
                let stem =
                    || source.path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
                (vec![source.name.clone().unwrap_or_else(stem)], Some(&**source))
            }
        };
        for name in names {
            document.require(&place, wanted.iter().all(|known| known.1 != name), || {
                format!(
                    "two data sets are named `{name}`; remove one, or give a file its own `name`"
                )
            })?;
            wanted.push((place.clone(), name, file));
        }
    }
    let load_one = |name: String, file: Option<&Source>| {
        let dataset = read_dataset(&name, file, document.folder())?;
        let (design, folds) = design::resolve(&name, &dataset, folds)?;
        let info = DatasetInfo {
            name,
            checksum: dataset.checksum(),
            classes: dataset.classes.clone(),
            class_counts: dataset.class_counts(),
            positive: dataset.positive,
            folds,
            design: (design != Design::RandomFolds).then_some(design),
            file: file.map(portable),
        };
        Ok((info, dataset))
    };
    let loaded: Vec<Result<_>> = wanted
        .into_par_iter()
        .map(|(place, name, file)| load_one(name, file).map_err(|error| document.at(&place, error)))
        .collect();
    loaded.into_iter().collect()
}

/// Results hold no absolute paths.
fn portable(source: &Source) -> Source {
    let name = source.path.file_name().filter(|_| source.path.is_absolute());
    Source { path: name.map_or_else(|| source.path.clone(), Into::into), ..source.clone() }
}
