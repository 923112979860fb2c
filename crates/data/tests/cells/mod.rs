//! What the tests of file formats share.

// Each test file uses its own part of this.
#![allow(dead_code)]

use base::Result;
use data::{Dataset, Source, Table};

pub fn parse(bytes: impl AsRef<[u8]>) -> Result<Table> {
    Table::parse(bytes.as_ref(), &Source::default())
}

pub fn dataset(bytes: impl AsRef<[u8]>) -> Result<Dataset> {
    Dataset::from_table(&parse(bytes)?, &Source::default())
}

/// The names and then the rows, with `|` between cells.
pub fn lines(table: &Table) -> Vec<String> {
    let line = |row| {
        (0..table.names.len()).map(|column| table.cell(row, column)).collect::<Vec<_>>().join("|")
    };
    [table.names.join("|")].into_iter().chain((0..table.rows()).map(line)).collect()
}

pub fn feature_names(dataset: &Dataset) -> Vec<&str> {
    dataset.features.iter().map(|feature| feature.name.as_str()).collect()
}

#[track_caller]
pub fn assert_refused<T>(outcome: Result<T>, parts: &[&str]) {
    let Err(base::Error::Input(message)) = outcome else { panic!("not refused: {parts:?}") };
    assert!(parts.iter().all(|part| message.contains(part)), "{message}");
}
