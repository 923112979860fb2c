//! The command line and `run`.

use crate::convert::raise;
use crate::foreign::Bridge;
use crate::frames::{self, Column};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use runner::{Document, Limit, RunOptions, Scaling};
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::OnceLock;

/// An experiment file's path; its text, if it is to be taken as if it were there; and the data
/// frames that paths in it stand for.
#[derive(FromPyObject)]
pub struct Text<'py>(PathBuf, Option<String>, BTreeMap<PathBuf, Vec<Column<'py>>>);

impl Text<'_> {
    pub fn document(self) -> PyResult<Document> {
        let Self(path, text, frames) = self;
        let mut document = match text {
            Some(text) => Document::new(&path, text),
            None => Document::read(&path).map_err(raise)?,
        };
        for (path, columns) in frames {
            document.frames.insert(path, frames::frame(columns)?);
        }
        Ok(document)
    }
}

#[pyfunction]
pub fn main(py: Python, arguments: Vec<OsString>, host: Py<PyAny>) -> u8 {
    py.detach(|| runner::run_arguments(arguments, &Bridge::new(host).registry()))
}

pub fn run_options(options: &Bound<PyDict>) -> PyResult<RunOptions> {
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
    Ok(RunOptions {
        out: get("out")?.extract()?,
        cache: get("cache")?.extract()?,
        jobs: get("jobs")?.extract()?,
        scaling,
        reuse: get("reuse")?.extract()?,
        reuse_edited: get("reuse_edited")?.extract()?,
        predictions: get("predictions")?.extract()?,
    })
}

/// Returns the results folder and the failures.
#[pyfunction]
pub fn run(
    text: Text,
    options: &Bound<PyDict>,
    host: Py<PyAny>,
) -> PyResult<(Option<PathBuf>, Vec<String>)> {
    let run_options = run_options(options)?;
    let document = text.document()?;
    let registry = Bridge::new(host).registry();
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
        .detach(|| runner::run_experiment(&document, &run_options, &registry, &interrupted));
    signal.into_inner().map_or_else(
        || finished.map(|finished| (finished.folder, finished.failures)).map_err(raise),
        Err,
    )
}
