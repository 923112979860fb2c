use crate::convert;
use crate::interrupt::interruptible;
use pyo3::prelude::*;
use serde_json::{Value as Json, json};
use stats::{Comparison, Pair};

#[pyfunction]
pub fn is_summary(label: &str) -> bool {
    stats::is_summary(label)
}

#[pyfunction]
pub fn check_labels(datasets: Vec<String>, methods: Vec<String>) -> PyResult<()> {
    stats::check_labels(&datasets, &methods).map_err(convert::raise)
}

/// The mean ranks, the p-values of Friedman and of Iman and Davenport, and the pairs.
#[pyfunction]
pub fn compare(
    py: Python<'_>,
    methods: Vec<String>,
    scores: Vec<Vec<f64>>,
    lower_is_better: bool,
    rope: Option<f64>,
) -> PyResult<Bound<'_, PyAny>> {
    let described = interruptible(py, move || {
        let comparison = Comparison::checked(methods, scores, lower_is_better, rope)?;
        let friedman = &comparison.friedman;
        let pairs: Json = comparison.pairs.iter().map(|pair| describe(&comparison, pair)).collect();
        Ok(json!([friedman.mean_ranks, friedman.chi_squared.p, friedman.iman_davenport.p, pairs]))
    })?;
    convert::plain(py, described)
}

fn describe(comparison: &Comparison, pair: &Pair) -> Json {
    let posterior = comparison.posterior(pair.a, pair.b);
    json!({
        "a": comparison.methods[pair.a],
        "b": comparison.methods[pair.b],
        "difference": comparison.mean_difference(pair.a, pair.b).mean,
        "p_rank": pair.p_rank,
        "p_shaffer": pair.p_shaffer,
        "p_wilcoxon": pair.p_wilcoxon,
        "p_holm": pair.p_holm,
        "better": posterior.better,
        "equivalent": posterior.equivalent,
        "worse": posterior.worse,
    })
}
