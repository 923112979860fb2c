//! Python samplers and classifiers as registry entries. `_host.py` loads and runs them.

mod classifier;
mod sampler;

use crate::convert;
use base::params::{About, Settings};
use base::{Error, Labelled, Result, Seed};
use classifiers::ClassifierEntry;
use numpy::{PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;
use runner::Foreign;
use samplers::SamplerEntry;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// Part of cache keys. Raise it whenever Python methods get other arguments than before.
const CALLING_CONVENTION: u32 = 2;

/// The host of one run.
pub struct Bridge(pub Arc<Py<PyAny>>);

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
    host: Arc<Py<PyAny>>,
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
    /// `needs` is the Python method that the class must have.
    fn describe(&self, needs: &str) -> Result<Description> {
        attached(Error::Input, |py| {
            self.host.bind(py).call_method1("describe", (&self.path, needs))?.extract()
        })
    }

    /// Calls a function of the host with the training data and `extra`. It answers with a matrix
    /// and labels, which come back in our numbering.
    fn run(
        &self,
        function: &str,
        call: &Call,
        extra: impl FnOnce(Python) -> PyResult<Py<PyAny>>,
    ) -> Result<Labelled> {
        let mut labels = call.data.y.clone();
        call.numbering.labels(&mut labels);
        let mut answer = attached(Error::Failed, |py| {
            let params = convert::plain(py, serde_json::json!(call.settings))?;
            let x = convert::floats(py, call.data.x.clone())?;
            let y = convert::integers(py, &labels);
            let arguments = (&self.path, params, call.seed, x, y, extra(py)?);
            let (x, y): (PyReadonlyArray2<f64>, PyReadonlyArray1<i64>) =
                self.host.bind(py).call_method1(function, arguments)?.extract()?;
            convert::labelled((x, y, call.data.classes)).map_err(|error| {
                let message = format!("{} returned bad data: {}", self.path, error.value(py));
                convert::raise(Error::Failed(message))
            })
        })?;
        call.numbering.labels(&mut answer.y);
        Ok(answer)
    }
}

impl Bridge {
    fn method(&self, path: &str) -> Method {
        Method { host: Arc::clone(&self.0), path: path.to_owned() }
    }
}

impl Foreign for Bridge {
    fn sampler(&self, path: &str) -> Result<SamplerEntry> {
        sampler::entry(self.method(path))
    }

    fn classifier(&self, path: &str) -> Result<ClassifierEntry> {
        classifier::entry(self.method(path))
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
