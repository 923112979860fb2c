//! Python samplers and classifiers as registry entries. `_host.py` loads and runs them.

use crate::convert;
use base::params::{AUTO, About, Kind, Param, Settings};
use base::{Error, Labelled, Matrix, Result, Seed};
use classifiers::{ClassifierEntry, Fit, Prediction};
use numpy::{PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;
use runner::Foreign;
use samplers::{Effect, Origin, Resampled, SamplerEntry, Train};
use std::collections::HashMap;
use std::sync::Arc;

#[derive(Clone)]
pub struct Bridge(pub Arc<Py<PyAny>>);

#[derive(FromPyObject)]
struct Description {
    params: Vec<String>,
    fingerprint: String,
    takes_ratio: bool,
    takes_weights: bool,
    probabilistic: bool,
}

/// The host's exceptions already say what the method raised.
fn attached<T>(
    as_error: fn(String) -> Error,
    call: impl FnOnce(Python) -> PyResult<T>,
) -> Result<T> {
    Python::attach(|py| call(py).map_err(|exception| as_error(exception.value(py).to_string())))
}

impl Bridge {
    fn describe(&self, path: &str, needs: &str) -> Result<(About, Description)> {
        let description: Description = attached(Error::Input, |py| {
            self.0.bind(py).call_method1("describe", (path, needs))?.extract()
        })?;
        let param = |name: &String| Param {
            name: name.clone(),
            kind: Kind::Any,
            default: AUTO.into(),
            help: String::new(),
        };
        let (params, source) =
            (description.params.iter().map(param).collect(), description.fingerprint.clone());
        Ok((
            About {
                name: path.to_owned(),
                title: path.to_owned(),
                summary: String::new(),
                params,
                type_name: "",
                source,
                check: |_| Ok(()),
            },
            description,
        ))
    }

    /// Calls a host method with the training data and `extra`. It answers with a matrix and labels.
    fn call(
        &self,
        method: &str,
        (path, settings, seed): (&str, &Settings, Seed),
        data: &Labelled,
        extra: impl FnOnce(Python) -> PyResult<Py<PyAny>>,
    ) -> Result<Labelled> {
        attached(Error::Failed, |py| {
            // NumPy's seeds and LightGBM's must fit in 31 bits.
            let (params, seed) = (convert::plain(py, serde_json::json!(settings))?, seed.0 >> 33);
            let arguments = (
                path,
                params,
                seed,
                convert::floats(py, data.x.clone())?,
                convert::integers(py, &data.y),
                extra(py)?,
            );
            let (x, y): (PyReadonlyArray2<f64>, PyReadonlyArray1<i64>) =
                self.0.bind(py).call_method1(method, arguments)?.extract()?;
            let bad_data = |error: PyErr| {
                convert::raise(Error::Failed(format!(
                    "{path} returned bad data: {}",
                    error.value(py)
                )))
            };
            convert::labelled((x, y, data.classes)).map_err(bad_data)
        })
    }
}

impl Foreign for Bridge {
    fn sampler(&self, path: &str) -> Result<SamplerEntry> {
        let ((about, description), bridge, path) =
            (self.describe(path, "fit_resample")?, self.clone(), path.to_owned());
        let run = move |settings: &Settings, train: &Train, targets: &[usize], seed| {
            let data = bridge.call("resample", (&path, settings, seed), train.data, |py| {
                Ok(convert::integers(py, targets).into_any().unbind())
            })?;
            if data.x.columns() != train.data.x.columns() {
                return Err(Error::Failed(format!("{path} changed the number of columns")));
            }
            Ok(Resampled {
                origins: origins(train.data, &data),
                data,
                fallbacks: Vec::new(),
                steps: Vec::new(),
            })
        };
        Ok(SamplerEntry::new(
            about,
            if description.takes_ratio { Effect::Adds } else { Effect::Resizes },
            run,
        ))
    }

    fn classifier(&self, path: &str) -> Result<ClassifierEntry> {
        let ((about, description), bridge, path) =
            (self.describe(path, "predict")?, self.clone(), path.to_owned());
        let run = move |settings: &Settings, fit: Fit, test: &Matrix| {
            let extra = |py: Python| {
                Ok((convert::floats(py, test.clone())?, fit.data.classes, fit.weights)
                    .into_pyobject(py)?
                    .into_any()
                    .unbind())
            };
            let Labelled { x: scores, y: labels, .. } =
                bridge.call("classify", (&path, settings, fit.seed), fit.data, extra)?;
            Ok(vec![Prediction::new(labels, scores)])
        };
        Ok(ClassifierEntry::new(about, description.takes_weights, description.probabilistic, run))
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

/// A Python sampler does not say where its rows came from. Each input row that reappears is itself.
fn origins(input: &Labelled, output: &Labelled) -> Vec<Origin> {
    let key = |data: &Labelled, row: usize| {
        (data.y[row], data.x.row(row).iter().map(|value| value.to_bits()).collect::<Vec<_>>())
    };
    let mut unclaimed: HashMap<_, Vec<u32>> = HashMap::new();
    (0..input.y.len())
        .rev()
        .for_each(|row| unclaimed.entry(key(input, row)).or_default().push(row as u32));
    (0..output.y.len())
        .map(|row| {
            unclaimed
                .get_mut(&key(output, row))
                .and_then(Vec::pop)
                .map_or(Origin::synthetic(&[]), Origin::Original)
        })
        .collect()
}
