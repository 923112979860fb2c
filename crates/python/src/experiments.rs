//! The command line and `run`.

use crate::convert::raise;
use crate::foreign::Bridge;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use runner::{Document, Limit, Registry, RunOptions, Scaling};
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

fn registry(host: Py<PyAny>) -> Registry {
    Registry { foreign: Some(Arc::new(Bridge(Arc::new(host)))), ..Registry::builtin() }
}

#[pyfunction]
pub fn main(py: Python, arguments: Vec<OsString>, host: Py<PyAny>) -> u8 {
    py.detach(|| runner::run_arguments(arguments, &registry(host)))
}

/// Runs the file at `path`, or `text` as if it were there. Returns the results folder and the failures.
#[pyfunction]
pub fn run(
    path: PathBuf,
    text: Option<String>,
    options: &Bound<PyDict>,
    host: Py<PyAny>,
) -> PyResult<(Option<PathBuf>, Vec<String>)> {
    let get = |name: &str| options.as_any().get_item(name);
    let limits = |name: &str| -> PyResult<Vec<Limit>> {
        let by_label: BTreeMap<String, u32> = get(name)?.extract()?;
        Ok(by_label.into_iter().map(|(label, most)| Limit { label, most }).collect())
    };
    let scaling = Scaling {
        quick: get("quick")?.extract()?,
        repeats: get("repeats")?.extract()?,
        budget: get("budget")?.extract()?,
        budget_for: limits("budget_for")?,
        repeats_for: limits("repeats_for")?,
        seed: get("seed")?.extract()?,
        dataset: get("datasets")?.extract()?,
    };
    let run_options = RunOptions {
        out: get("out")?.extract()?,
        cache: get("cache")?.extract()?,
        jobs: get("jobs")?.extract()?,
        scaling,
        reuse: get("reuse")?.extract()?,
        reuse_edited: get("reuse_edited")?.extract()?,
        predictions: get("predictions")?.extract()?,
    };
    let document = text
        .map_or_else(|| Document::read(&path), |text| Ok(Document::new(&path, text)))
        .map_err(raise)?;
    // Python handles signals only when asked. The first exception ends the run and is raised after it.
    let signal = OnceLock::new();
    let interrupted = || {
        if let Err(exception) = Python::attach(|py| py.check_signals()) {
            signal.set(exception).ok();
        }
        signal.get().is_some()
    };
    let finished = options
        .py()
        .detach(|| runner::run_experiment(&document, &run_options, &registry(host), &interrupted));
    signal.into_inner().map_or_else(
        || finished.map(|finished| (finished.folder, finished.failures)).map_err(raise),
        Err,
    )
}
