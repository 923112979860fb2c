//! Python samplers and classifiers as registry entries. `_host.py` or `_local.py` runs them.

mod classifier;
mod sampler;

use crate::catalogue::REGISTRY;
use crate::convert;
use base::params::{About, Settings};
use base::{Error, Labelled, Result, Seed};
use classifiers::ClassifierEntry;
use numpy::{PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;
use runner::{Foreign, Registry};
use samplers::SamplerEntry;
use serde::{Deserialize, Serialize};
use std::path::Path;
use std::sync::Arc;

/// Part of cache keys. Raise it whenever Python methods get other arguments than before.
const CALLING_CONVENTION: u32 = 2;

/// The host of one run, or of one pipeline.
#[derive(Clone)]
pub struct Bridge {
    host: Arc<Py<PyAny>>,
    /// Whether it runs methods in this process, and so can keep a fitted classifier.
    is_local: bool,
}

#[derive(FromPyObject)]
struct Description {
    params: Vec<String>,
    fingerprint: String,
    takes_ratio: bool,
    takes_weights: bool,
    probabilistic: bool,
    probabilities_depend_on_params: bool,
}

impl Description {
    fn about(&self, path: &str) -> About {
        About::foreign(path, &self.params, &format!("{CALLING_CONVENTION} {}", self.fingerprint))
    }
}

/// A method that the host has loaded.
#[derive(Clone)]
struct Method {
    bridge: Bridge,
    path: String,
}

/// One use of a method.
#[derive(Serialize, Deserialize)]
struct Call {
    settings: Settings,
    data: Labelled,
    numbering: Numbering,
    seed: u64,
}

/// Translates class numbers, either way. Python's libraries take class 1 of two as the positive one.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Numbering {
    is_swapped: bool,
}

impl Numbering {
    fn labels(self, labels: &mut [usize]) {
        if self.is_swapped {
            for label in labels {
                *label ^= 1;
            }
        }
    }

    fn by_class<T>(self, values: &mut [T]) {
        if self.is_swapped {
            values.reverse();
        }
    }
}

impl Call {
    fn new(settings: &Settings, data: &Labelled, positive: Option<usize>, seed: Seed) -> Self {
        let numbering = Numbering { is_swapped: data.classes == 2 && positive == Some(0) };
        // NumPy's seeds and LightGBM's must fit in 31 bits.
        Self { settings: settings.clone(), data: data.clone(), numbering, seed: seed.0 >> 33 }
    }
}

/// The host's exceptions already say what the method raised.
fn attached<T>(
    as_error: fn(String) -> Error,
    call: impl FnOnce(Python) -> PyResult<T>,
) -> Result<T> {
    Python::attach(|py| call(py).map_err(|exception| as_error(exception.value(py).to_string())))
}

impl Method {
    fn host<'py>(&self, py: Python<'py>) -> &Bound<'py, PyAny> {
        self.bridge.host.bind(py)
    }

    /// `needs` is the Python method that the class must have.
    fn describe(&self, needs: &str) -> Result<Description> {
        attached(Error::Input, |py| {
            self.host(py).call_method1("describe", (&self.path, needs))?.extract()
        })
    }

    /// Calls a function of the host with the training data and `extra`.
    fn call<'py>(
        &self,
        py: Python<'py>,
        function: &str,
        call: &Call,
        extra: impl IntoPyObject<'py>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let mut labels = call.data.y.clone();
        call.numbering.labels(&mut labels);
        let params = convert::plain(py, serde_json::json!(call.settings))?;
        let x = convert::floats(py, call.data.x.clone())?;
        let y = convert::integers(py, &labels);
        self.host(py).call_method1(function, (&self.path, params, call.seed, x, y, extra))
    }

    /// The matrix and the labels that the host answers with, the labels in our numbering.
    fn answer(
        &self,
        numbering: Numbering,
        classes: usize,
        ask: impl for<'py> FnOnce(Python<'py>) -> PyResult<Bound<'py, PyAny>>,
    ) -> Result<Labelled> {
        let mut answer = attached(Error::Failed, |py| {
            let (x, y): (PyReadonlyArray2<f64>, PyReadonlyArray1<i64>) = ask(py)?.extract()?;
            convert::labelled((x, y, classes)).map_err(|error| {
                let message = format!("{} returned bad data: {}", self.path, error.value(py));
                convert::raise(Error::Failed(message))
            })
        })?;
        numbering.labels(&mut answer.y);
        Ok(answer)
    }
}

impl Bridge {
    /// To a `Host`.
    pub fn new(host: Py<PyAny>) -> Self {
        Self { host: Arc::new(host), is_local: false }
    }

    /// To a `LocalHost`.
    pub fn local(host: Py<PyAny>) -> Self {
        Self { host: Arc::new(host), is_local: true }
    }

    pub fn registry(self) -> Registry {
        Registry { foreign: Some(Arc::new(self)), ..REGISTRY.clone() }
    }

    fn method(&self, path: &str) -> Method {
        Method { bridge: self.clone(), path: path.to_owned() }
    }
}

impl Foreign for Bridge {
    fn sampler(&self, path: &str) -> Result<SamplerEntry> {
        sampler::entry(self.method(path))
    }

    fn classifier(&self, path: &str) -> Result<ClassifierEntry> {
        classifier::entry(self.method(path))
    }

    fn log_to(&self, stem: &Path) {
        Python::attach(|py| {
            if let Err(exception) = self.host.call_method1(py, "log_to", (stem,)) {
                exception.write_unraisable(py, None);
            }
        });
    }

    fn command(&self) -> Vec<String> {
        let python =
            attached(Error::Failed, |py| py.import("sys")?.getattr("executable")?.extract());
        vec![
            python.unwrap_or_else(|_| "python3".to_owned()),
            "-m".to_owned(),
            "skewbench".to_owned(),
        ]
    }
}
