//! The experiment that `init` writes for a data file, sized to the data.

use crate::config::design;
use crate::note;
use base::{Error, Result};
use data::{Dataset, Source};
use itertools::Itertools;

/// The work of all outer folds that takes about a minute on two cores, in [`work_of_one_fold`]'s units.
const MINUTE: f64 = 1.5e8;
const USUAL_FOLDS: usize = 5;
const FEWEST_FOLDS: usize = 3;
const MOST_REPEATS: usize = 5;

/// Boosted trees take most of the time. They grow a tree per class, on balanced classes after oversampling.
fn work_of_one_fold(dataset: &Dataset) -> f64 {
    /// What a fit costs whatever its size, in values.
    const OVERHEAD: usize = 150_000;
    let counts = dataset.class_counts();
    let balanced = counts.len() * counts.iter().max().unwrap_or(&0);
    let rows = (2 * dataset.labels.len() + balanced) / 4;
    let trees = if counts.len() == 2 { 1 } else { counts.len() };
    (trees * (rows * (dataset.encoded_width() + 10) + OVERHEAD)) as f64
}

/// The most folds, up to the usual number, that the data and the time allow.
pub fn folds(name: &str, dataset: &Dataset) -> Result<usize> {
    let affordable =
        ((MINUTE / work_of_one_fold(dataset)) as usize).clamp(FEWEST_FOLDS, USUAL_FOLDS);
    let works = |&folds: &usize| design::resolve(name, dataset, folds).is_ok();
    match (2..=affordable).rfind(works) {
        Some(folds) => Ok(folds),
        None => design::resolve(name, dataset, 2).map(|_| 2),
    }
}

pub fn write(source: &Source, dataset: &Dataset) -> Result<String> {
    let entry = toml::Value::try_from(source).map_err(|cause| Error::Input(cause.to_string()))?;
    let of_labels: &[&str] = match dataset.positive {
        Some(_) => &["avacc", "f-measure", "average-precision", "brier"],
        None => &["avacc", "cba", "mgm", "auc"],
    };
    let metrics = dataset.costs.iter().map(|_| &"cost").chain(of_labels);
    // A run says what is wrong with data that allows no folds.
    let count = folds("", dataset).unwrap_or(2);
    let folds = match dataset.fixed_folds {
        Some(_) => "# The data set gives its own folds.".to_owned(),
        None => format!("folds = {count}"),
    };
    // On the same folds, a repeat would change little.
    let repeats = match dataset.times.is_some() || dataset.fixed_folds.is_some() {
        true => 1,
        false => ((MINUTE / work_of_one_fold(dataset)) as usize / count).clamp(1, MOST_REPEATS),
    };
    let mut scale = "";
    let mut energy = "0.25";
    if let Some(name) = dataset.columns_with_outliers().first() {
        note!("{name:?} has values far from the rest, so the experiment uses the robust scale");
        scale = "\n# Outliers would flatten a column under min-max scaling. This uses medians and quartiles.\nscale = \"robust\"\n";
        // A column's range is about four times its interquartile range.
        energy = "1.0";
    }
    Ok(include_str!("starter.toml")
        .replace("{metrics}", &metrics.map(|name| format!("{name:?}")).join(", "))
        .replace("{scale}", scale)
        .replace("{energy}", energy)
        .replace("{decision}", if dataset.costs.is_some() { "cost" } else { "prior" })
        .replace("{folds}", &folds)
        .replace("{repeats}", &repeats.to_string())
        .replace("{dataset}", &entry.to_string()))
}
