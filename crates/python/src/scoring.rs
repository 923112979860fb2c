use crate::convert::{self, raise};
use base::{Error, limits, unknown};
use metrics::{Evidence, Metric};
use numpy::PyReadonlyArray1;
use pyo3::prelude::*;

fn named(name: &str) -> PyResult<Metric> {
    let names = Metric::ALL.iter().map(|metric| metric.name());
    let found = Metric::ALL.iter().copied().find(|metric| metric.name() == name);
    found.ok_or_else(|| raise(unknown("metric", name, names)))
}

/// The metric's name, whether it needs class scores, and whether lower is better.
#[pyfunction]
pub fn metric(name: &str) -> PyResult<(&'static str, bool, bool)> {
    let metric = named(name)?;
    Ok((metric.name(), metric.needs_scores(), metric.lower_is_better()))
}

/// `scores` holds a score per class for each row in turn, or nothing.
#[pyfunction]
pub fn score(
    name: &str,
    truth: PyReadonlyArray1<i64>,
    predicted: PyReadonlyArray1<i64>,
    scores: PyReadonlyArray1<f64>,
    positive: Option<usize>,
) -> PyResult<Option<f64>> {
    let metric = named(name)?;
    let truth = convert::classes(&truth)?;
    let predicted = convert::classes(&predicted)?;
    if truth.iter().chain(&predicted).any(|&class| class >= limits::CLASSES) {
        return Err(raise(Error::Input(format!("the limit is {} classes", limits::CLASSES))));
    }
    let evidence = Evidence::new(&truth, &predicted, scores.as_slice()?, positive, &[metric]);
    Ok(evidence.score(metric, positive))
}
