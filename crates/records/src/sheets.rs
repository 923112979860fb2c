//! The CSV files of a results folder. Every row starts with the five columns of its series.

use crate::{Experiment, SeriesId};
use base::files::PendingFile;
use base::{Error, Result};
use flate2::read::MultiGzDecoder;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

pub const SCORES: &str = "scores.csv";
pub const FOLDS: &str = "folds.csv";
pub const RECALLS: &str = "recalls.csv";
/// Only with a hold-out: its scores with each block of the test rows left out.
pub const BLOCKS: &str = "blocks.csv";
pub const PREDICTIONS: &str = "predictions.csv";

pub(crate) const SERIES_COLUMNS: [&str; 5] =
    ["dataset", "sampler", "classifier", "noise", "noisy_classes"];
/// Between the items of a list in one cell.
pub const SEPARATOR: &str = "; ";

/// A file's columns after those of the series.
pub fn columns(file: &str, experiment: &Experiment) -> Vec<String> {
    let metrics = experiment.metrics.iter().map(|metric| metric.name());
    let details = [
        "sampler_parameters",
        "classifier_parameters",
        "counts_before",
        "counts_after",
        "confusion",
        "fallbacks",
        "error",
    ];
    let names: Vec<&str> = match file {
        SCORES => vec!["repeat", "metric", "value"],
        FOLDS => ["repeat", "fold"].into_iter().chain(metrics).chain(details).collect(),
        BLOCKS => ["repeat", "left_out"].into_iter().chain(metrics).collect(),
        RECALLS => vec!["class", "recall"],
        _ => vec!["repeat", "fold", "row", "truth", "predicted"],
    };
    let scored = if file == PREDICTIONS { all_classes(experiment) } else { Vec::new() };
    names
        .into_iter()
        .map(str::to_owned)
        .chain(scored.iter().map(|class| format!("score_{class}")))
        .collect()
}

/// The class names of all data sets, sorted: the score columns of the predictions.
pub fn all_classes(experiment: &Experiment) -> Vec<&String> {
    experiment
        .datasets
        .iter()
        .flat_map(|dataset| &dataset.classes)
        .collect::<std::collections::BTreeSet<_>>()
        .into_iter()
        .collect()
}

pub fn series_cells(experiment: &Experiment, id: SeriesId) -> [String; 5] {
    let condition = experiment.noise.conditions()[id.condition];
    [
        experiment.datasets[id.dataset].name.clone(),
        experiment.samplers[id.sampler].label.clone(),
        experiment.classifiers[id.classifier].label.clone(),
        condition.level.to_string(),
        condition.classes.map_or_else(|| "all".to_owned(), |classes| classes.to_string()),
    ]
}

/// Opens one of the files, or else its gzipped copy, and says which.
pub(crate) fn open(folder: &Path, file: &str) -> Result<(PathBuf, csv::Reader<Box<dyn Read>>)> {
    let (plain, packed) = (folder.join(file), folder.join(format!("{file}.gz")));
    let is_packed = !plain.exists() && packed.exists();
    let path = if is_packed { packed } else { plain };
    let file = File::open(&path).map_err(|cause| Error::reading(&path, cause))?;
    let text: Box<dyn Read> =
        if is_packed { Box::new(MultiGzDecoder::new(file)) } else { Box::new(file) };
    Ok((path, csv::Reader::from_reader(text)))
}

/// Writes one of the files, which appears only when it is whole.
pub struct Writer {
    path: PathBuf,
    csv: csv::Writer<PendingFile>,
}

impl Writer {
    pub fn create(folder: &Path, file: &str, experiment: &Experiment) -> Result<Self> {
        let path = folder.join(file);
        let mut writer = Self { csv: csv::Writer::from_writer(PendingFile::create(&path)?), path };
        writer.row(&SERIES_COLUMNS.map(str::to_owned), &columns(file, experiment))?;
        Ok(writer)
    }

    pub fn row(&mut self, series: &[String; 5], rest: &[String]) -> Result<()> {
        self.csv
            .write_record(series.iter().chain(rest))
            .map_err(|cause| Error::writing(&self.path, cause))
    }

    pub fn finish(self) -> Result<()> {
        self.csv.into_inner().map_err(|cause| Error::writing(&self.path, cause))?.finish()
    }
}

/// Whether a CSV file with this first line is one of ours.
pub fn is_own_header(header: &csv::StringRecord) -> bool {
    header.iter().take(SERIES_COLUMNS.len()).eq(SERIES_COLUMNS)
}
