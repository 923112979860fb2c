//! `datasets`.

use super::layers::Place;
use super::{Frames, Layers, design, globs};
use crate::shipped;
use base::{Error, Result, unknown};
use data::{Dataset, Source, Table, builtin};
use rayon::prelude::*;
use records::DatasetInfo;
use serde::de::value::MapAccessDeserializer;
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use std::collections::HashSet;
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
                f.write_str("a built-in data set's name, a path or pattern, or a table like { path = \"data.csv\" }")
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
    read_among(source, folder, &Frames::new())
}

pub fn read_among(source: &Source, folder: &Path, frames: &Frames) -> Result<Table> {
    let frame_at = |path: &Path| frames.get(path).cloned();
    match shipped::file(&source.path.to_string_lossy()) {
        Some(text) => Table::parse(text?.as_bytes(), source),
        None => Table::read_among(&source.with_paths(|path| folder.join(path)), frame_at),
    }
}

fn read_dataset(
    name: &str,
    file: Option<&Source>,
    folder: &Path,
    frames: &Frames,
) -> Result<Dataset> {
    let Some(source) = file else { return builtin::load(name) };
    Dataset::from_table(&read_among(source, folder, frames)?, source)
        .map_err(|error| error.at(source.path.display()))
}

/// One data set of an entry.
struct Wanted<'a> {
    name: String,
    /// With a path from the experiment file's folder.
    file: Option<Source>,
    place: Place<'a>,
}

/// Reads every data set that the entries stand for, or those named in `only` if there are any.
pub fn load(
    layers: &Layers,
    entries: &[Entry],
    only: &[String],
    folds: usize,
) -> Result<(Vec<DatasetInfo>, Vec<Dataset>)> {
    let mut wanted = expand(layers, entries)?;
    if let Some(name) = only.iter().find(|&name| wanted.iter().all(|own| own.name != *name)) {
        let known = wanted.iter().map(|own| &own.name);
        return Err(unknown("data set of this experiment", name, known).at("--dataset"));
    }
    wanted.retain(|own| only.is_empty() || only.contains(&own.name));
    let load_one = |Wanted { name, file, .. }: &Wanted| {
        let dataset =
            read_dataset(name, file.as_ref(), layers.main().folder(), &layers.main().frames)?;
        let (design, folds) = design::resolve(name, &dataset, folds)?;
        let info = DatasetInfo {
            name: name.clone(),
            checksum: dataset.checksum(),
            classes: dataset.classes.clone(),
            class_counts: dataset.class_counts(),
            positive: dataset.positive,
            costs: dataset.costs.clone(),
            folds,
            design,
            file: file.as_ref().map(portable).transpose()?,
        };
        Ok((info, dataset))
    };
    let located = |own: &Wanted| load_one(own).map_err(|error| own.place.locate(error));
    // The first error in the file's order, whichever thread finds it.
    wanted.par_iter().map(located).collect::<Vec<Result<_>>>().into_iter().collect()
}

fn expand<'a>(layers: &'a Layers, entries: &[Entry]) -> Result<Vec<Wanted<'a>>> {
    let mut wanted: Vec<Wanted> = Vec::new();
    let mut taken = HashSet::new();
    for (number, entry) in globs::expand(layers, entries)? {
        let place = layers.place("datasets").inside(number);
        let (names, file) = match &entry {
            Entry::Builtin(name) => {
                let mut names = builtin::expand(name).map_err(|error| place.locate(error))?;
                // Two suites may share a set.
                let is_had =
                    |set: &str| wanted.iter().any(|own| own.file.is_none() && own.name == set);
                names.retain(|set| set == name || !is_had(set));
                (names.into_iter().map(str::to_owned).collect(), None)
            }
            Entry::File(source) => {
                let name = source.name.clone().unwrap_or_else(|| stem(&source.path));
                (vec![name], Some(source.with_paths(|path| layers.rebase("datasets", path))))
            }
        };
        for name in names {
            place.require(taken.insert(name.clone()), || {
                format!(
                    "two data sets are named `{name}`; remove one, or give a file its own `name`"
                )
            })?;
            wanted.push(Wanted { name, file: file.clone(), place: place.clone() });
        }
    }
    Ok(wanted)
}

/// `loans` for both `loans.csv` and `loans.csv.gz`.
pub fn stem(path: &Path) -> String {
    let is_packed = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"));
    let unpacked = if is_packed { &path.with_extension("") } else { path };
    unpacked.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// A source as results keep it. They hold no absolute paths.
fn portable(source: &Source) -> Result<toml::Table> {
    let relative = |path: &Path| {
        let name = path.file_name().filter(|_| path.is_absolute());
        name.map_or_else(|| path.to_owned(), Into::into)
    };
    let table = toml::Table::try_from(source.with_paths(relative));
    table.map_err(|cause| Error::Input(cause.to_string()))
}

/// Reads the data of a results folder again. `folder` is the one that its paths start from.
pub fn reread(info: &DatasetInfo, folder: &Path) -> Result<Dataset> {
    let source = info.file.clone().map(toml::Table::try_into::<Source>).transpose();
    let source = source.map_err(|cause| Error::Input(cause.message().to_owned()))?;
    read_dataset(&info.name, source.as_ref(), folder, &Frames::new())
}
