use crate::convert::{self, raise};
use base::{Error, unknown};
use data::Costs;
use metrics::{FoldResult, Metric, Stakes};
use numpy::PyReadonlyArray1;
use pyo3::prelude::*;

fn named(name: &str) -> PyResult<Metric> {
    let names = Metric::ALL.iter().map(|metric| metric.name());
    let found = Metric::ALL.iter().copied().find(|metric| metric.name() == name);
    found.ok_or_else(|| raise(unknown("metric", name, names)))
}

/// The metric's name, whether it needs class scores, whether only their order matters, and whether
/// lower is better.
#[pyfunction]
pub fn metric(name: &str) -> PyResult<(&'static str, bool, bool, bool)> {
    let metric = named(name)?;
    Ok((metric.name(), metric.needs_scores(), metric.is_ranking(), metric.lower_is_better()))
}

/// `scores` holds a score per class for each row in turn, or nothing.
#[pyfunction]
pub fn score(
    name: &str,
    truth: PyReadonlyArray1<i64>,
    predicted: PyReadonlyArray1<i64>,
    scores: PyReadonlyArray1<f64>,
    positive: Option<usize>,
    costs: Option<Vec<Vec<f64>>>,
) -> PyResult<Option<f64>> {
    let metric = named(name)?;
    let truth = convert::classes(&truth)?;
    let predicted = convert::classes(&predicted)?;
    let fold = FoldResult::try_new(&truth, &predicted, scores.as_slice()?, positive, &[metric]);
    Ok(fold.map_err(raise)?.score(metric, Stakes { positive, costs: costs.as_deref() }))
}

/// A row per true class and a column per predicted one, from a data set's `costs` as JSON.
#[pyfunction]
pub fn cost_matrix(
    costs: &str,
    classes: Vec<String>,
    positive: Option<usize>,
) -> PyResult<Vec<Vec<f64>>> {
    let costs: Costs = serde_json::from_str(costs).map_err(|_| {
        let expected = "`costs` must be a dict such as {'fn': 20, 'fp': 1}, or one by class";
        raise(Error::Input(expected.to_owned()))
    })?;
    costs.matrix(&classes, positive).map_err(raise)
}
