//! Rows of `folds.csv` that another results folder holds, so that they are stored once.

use super::{FOLDS, SERIES_COLUMNS, SeriesName};
use base::{Error, Result, refuse};
use csv::StringRecord;
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::path::Path;

/// Where a folder's other rows are.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Links {
    /// The names of folders beside it.
    pub folders: Vec<String>,
    /// Of the rows that are taken from them.
    checksum: String,
}

/// The cells that the rows of one repeat of one series share.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct RepeatName(Vec<String>);

impl RepeatName {
    pub fn new(series: &SeriesName, repeat: &str) -> Self {
        Self([&series.leading[..], &[repeat.to_owned(), series.pipeline.clone()]].concat())
    }

    pub fn of(row: &StringRecord) -> Self {
        let cells = row.iter().take(SERIES_COLUMNS.len() + 1).chain(row.iter().next_back());
        Self(cells.map(str::to_owned).collect())
    }
}

/// The linked folders' rows.
pub(super) struct Linked {
    repeats: HashMap<RepeatName, Vec<StringRecord>>,
    taken: blake3::Hasher,
}

impl Linked {
    /// Gives the rows the columns of `header`.
    pub fn read(folder: &Path, beside: &[String], header: &StringRecord) -> Result<Self> {
        let mut repeats = HashMap::new();
        for name in beside {
            let in_link = |error: Error| {
                error.at(format!("{} shares rows with the folder `{name}`", folder.display()))
            };
            let (path, mut reader) =
                super::open(&folder.join("..").join(name), FOLDS).map_err(in_link)?;
            let unreadable = |cause| in_link(Error::reading(&path, cause));
            let theirs = reader.headers().map_err(unreadable)?;
            let position = |column| theirs.iter().position(|own| own == column);
            let Some(columns) = header.iter().map(position).collect::<Option<Vec<usize>>>() else {
                return Err(in_link(Error::reading(&path, "it lacks a metric")));
            };
            let mut own: HashMap<RepeatName, Vec<StringRecord>> = HashMap::new();
            for row in reader.records() {
                let row = row.map_err(unreadable)?;
                let row = columns.iter().map(|&column| &row[column]).collect();
                own.entry(RepeatName::of(&row)).or_default().push(row);
            }
            repeats.extend(own);
        }
        Ok(Self { repeats, taken: blake3::Hasher::new() })
    }

    pub fn take(&mut self, name: &RepeatName) -> Vec<StringRecord> {
        let rows = self.repeats.remove(name).unwrap_or_default();
        for cell in rows.iter().flatten() {
            self.taken.update(cell.as_bytes()).update(&[0]);
        }
        rows
    }

    fn checksum(&self) -> String {
        self.taken.finalize().to_hex()[..32].to_owned()
    }

    /// Whether what was taken is what `links` were made for.
    pub fn is_as_in(&self, links: &Links) -> bool {
        self.checksum() == links.checksum
    }
}

impl Links {
    /// Writes the `folds.csv` of `folder` into `to`, without the repeats that those `beside` it hold.
    pub(crate) fn make(folder: &Path, beside: &[String], to: &Path) -> Result<Self> {
        let (path, mut reader) = super::open(folder, FOLDS)?;
        let unreadable = |cause| Error::reading(&path, cause);
        let header = reader.headers().map_err(unreadable)?.clone();
        let mut linked = Linked::read(folder, beside, &header)?;
        let rows: Vec<StringRecord> = reader.records().try_collect().map_err(unreadable)?;
        let mut kept = vec![&header];
        for repeat in rows.chunk_by(|a, b| RepeatName::of(a) == RepeatName::of(b)) {
            let name = RepeatName::of(&repeat[0]);
            if linked.repeats.get(&name).is_some_and(|theirs| theirs == repeat) {
                linked.take(&name);
            } else {
                kept.extend(repeat);
            }
        }
        if kept.len() > rows.len() {
            refuse!("{} has no rows in common with {}", folder.display(), beside.join(" or "));
        }
        let path = to.join(FOLDS);
        let write = || -> csv::Result<()> {
            let mut writer = csv::Writer::from_path(&path)?;
            kept.into_iter().try_for_each(|row| writer.write_record(row))?;
            Ok(writer.flush()?)
        };
        write().map_err(|cause| Error::writing(&path, cause))?;
        Ok(Self { folders: beside.to_vec(), checksum: linked.checksum() })
    }

    pub(super) fn broken(&self, folder: &Path) -> Error {
        Error::Input(format!(
            "{} shares rows with {} beside it, where they have changed; restore those, or run this experiment again",
            folder.display(),
            self.folders.iter().map(|name| format!("`{name}`")).join(" and ")
        ))
    }
}
