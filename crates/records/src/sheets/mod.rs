//! The CSV files of a results folder. Every row starts with the five columns of its series, and
//! ends with its pipeline's label.

mod links;
mod read;
mod rows;
mod write;

pub use links::Links;
pub use read::{Reader, open};
pub use rows::{BlockRow, FoldRow, Repeat, Scores, SeriesName};
pub use write::{Sheet, Writer};

use crate::Experiment;
use std::collections::BTreeSet;

pub const SCORES: &str = "scores.csv";
pub const FOLDS: &str = "folds.csv";
pub const RECALLS: &str = "recalls.csv";
/// Only with a hold-out: its scores with each block of the test rows left out.
pub const BLOCKS: &str = "blocks.csv";
/// Only with curves: the class scores, counted in bins.
pub const HISTOGRAMS: &str = "histograms.csv";
pub const PREDICTIONS: &str = "predictions.csv";
/// Those that every run has.
pub(crate) const REQUIRED: [&str; 3] = [SCORES, FOLDS, RECALLS];

/// Between the items of a list in one cell.
pub const SEPARATOR: &str = "; ";

const SERIES_COLUMNS: [&str; 5] = ["dataset", "sampler", "classifier", "noise", "noisy_classes"];
/// Format 1 lacks it.
const PIPELINE_COLUMN: &str = "pipeline";

/// A file's columns between those of the series and the pipeline's.
fn columns(file: &str, experiment: &Experiment) -> Vec<String> {
    let texts = |names: &[&str]| names.iter().map(|&name| name.to_owned()).collect::<Vec<_>>();
    let metrics = || experiment.metrics.iter().map(|metric| metric.name().to_owned()).collect();
    match file {
        SCORES => texts(&["repeat", "metric", "value"]),
        FOLDS => [texts(&["repeat", "fold"]), metrics(), rows::field_names::<FoldRow>()].concat(),
        BLOCKS => {
            [texts(&["repeat", "left_out"]), metrics(), rows::field_names::<BlockRow>()].concat()
        }
        HISTOGRAMS => texts(&["repeat", "class", "up_to", "members", "others", "score_sum"]),
        RECALLS => texts(&["class", "recall"]),
        _ => {
            let scores = all_classes(experiment).into_iter().map(|class| format!("score_{class}"));
            [texts(&["repeat", "fold", "row", "truth", "predicted"]), scores.collect()].concat()
        }
    }
}

/// The class names of all data sets, sorted: the score columns of the predictions.
pub fn all_classes(experiment: &Experiment) -> BTreeSet<&String> {
    experiment.datasets.iter().flat_map(|dataset| &dataset.classes).collect()
}

/// Whether a CSV file with this first line is one of ours.
pub fn is_own_header(header: &csv::StringRecord) -> bool {
    header.iter().take(SERIES_COLUMNS.len()).eq(SERIES_COLUMNS)
}
