//! Fits, applies, saves and loads whole pipelines.

use crate::catalogue::REGISTRY;
use crate::convert::{self, Floats, Integers, raise};
use crate::experiments::{self, Text};
use crate::foreign::Bridge;
use crate::frames::{self, Column};
use crate::interrupt::{interruptible, interruptible_unless};
use base::Result;
use base::params::About;
use pipeline::{InputHints, Model, Rule, Tuned};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use runner::{Registry, Single};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// So few rows are predicted sooner than a thread is started.
const FEW_ROWS: usize = 32;

/// It pickles as the text of its model file, with the host of a Python classifier.
#[pyclass(frozen, module = "skewbench._native")]
pub struct FittedPipeline {
    model: Arc<Model>,
    host: Option<Py<PyAny>>,
    #[pyo3(get)]
    is_probabilistic: bool,
}

impl FittedPipeline {
    fn of(model: Model, host: Option<Py<PyAny>>, registry: &Registry) -> PyResult<Self> {
        let classifier = registry.classifier(model.classifier_name()).map_err(raise)?;
        Ok(Self {
            is_probabilistic: model.is_calibrated() || classifier.is_probabilistic,
            host: host.filter(|_| is_python(&model)),
            model: Arc::new(model),
        })
    }
}

fn is_python(model: &Model) -> bool {
    About::is_foreign_name(model.classifier_name())
}

fn local_registry(host: &Bound<PyAny>) -> Registry {
    Bridge::local(host.clone().unbind()).registry()
}

fn notes(Tuned { model, fallbacks, .. }: &Tuned) -> Vec<String> {
    let note = |fallback: &pipeline::Fallback| match fallback.class() {
        Some(class) => format!("class {}: {fallback}", model.classes()[class]),
        None => fallback.to_string(),
    };
    fallbacks.iter().map(note).collect()
}

#[pymethods]
impl FittedPipeline {
    /// Fits the one pipeline of a text to its one table. Also gives the fallbacks, and what the
    /// table was read as.
    #[staticmethod]
    fn fit(text: Text, host: Bound<PyAny>) -> PyResult<(Self, Vec<String>, String)> {
        let document = text.document()?;
        let registry = local_registry(&host);
        let (tuned, summary, registry) = interruptible(host.py(), move || {
            let single = Single::read(&document, &registry)?;
            drop(document);
            let (tuned, dataset) = single.fit()?;
            Ok((tuned, dataset.summary(), registry))
        })?;
        let notes = notes(&tuned);
        Ok((Self::of(tuned.model, Some(host.unbind()), &registry)?, notes, summary))
    }

    /// As `skewbench fit`. The `workers` tune Python methods, and `host` keeps a Python classifier.
    #[staticmethod]
    fn of_experiment(
        text: Text,
        options: &Bound<PyDict>,
        label: Option<String>,
        workers: Py<PyAny>,
        host: Bound<PyAny>,
    ) -> PyResult<(Self, Vec<String>)> {
        let document = text.document()?;
        let options = experiments::run_options(options)?;
        let local = local_registry(&host);
        let is_abandoned = Arc::new(AtomicBool::new(false));
        let flag = Arc::clone(&is_abandoned);
        let fit = move || -> Result<_> {
            let registry = Bridge::new(workers).registry();
            let interrupted = || flag.load(Ordering::Relaxed);
            let mut tuned =
                runner::fit_model(&document, &options, label.as_deref(), &registry, &interrupted)?;
            if is_python(&tuned.model) {
                tuned.model = Model::from_trusted_json(&tuned.model.to_json()?, &local)?;
            }
            Ok((tuned, local))
        };
        let outcome = interruptible(host.py(), fit);
        is_abandoned.store(true, Ordering::Relaxed);
        let (tuned, local) = outcome?;
        let notes = notes(&tuned);
        Ok((Self::of(tuned.model, Some(host.unbind()), &local)?, notes))
    }

    /// Without a `host` it runs no code.
    #[new]
    fn load(py: Python, text: &str, host: Option<Bound<PyAny>>) -> PyResult<Self> {
        let registry = host.as_ref().map_or_else(|| REGISTRY.clone(), local_registry);
        let read = if host.is_some() { Model::from_trusted_json } else { Model::from_json };
        let model = py.detach(|| read(text, &registry)).map_err(raise)?;
        Self::of(model, host.map(Bound::unbind), &registry)
    }

    fn __getnewargs__(&self, py: Python) -> PyResult<(String, Option<&Py<PyAny>>)> {
        Ok((py.detach(|| self.model.to_json()).map_err(raise)?, self.host.as_ref()))
    }

    /// Writes the file that `skewbench predict` reads.
    fn save(
        &self,
        py: Python,
        path: std::path::PathBuf,
        has_text_labels: bool,
        array_width: Option<usize>,
    ) -> PyResult<()> {
        let write = || {
            if is_python(&self.model) {
                let name = self.model.classifier_name();
                base::refuse!(
                    "a model file holds no code, so it cannot hold the Python classifier `{name}`; pickle the model instead"
                );
            }
            Model::check_destination(&path)?;
            let hints = InputHints { has_text_labels, array_width };
            base::files::write(&path, Model::clone(&self.model).with_hints(hints).to_json()?)
        };
        py.detach(write).map_err(raise)
    }

    /// The labels, the class scores, and a note on each column with levels never seen.
    fn predict<'py>(
        &self,
        py: Python<'py>,
        columns: Vec<Column>,
    ) -> PyResult<(Integers<'py>, Floats<'py>, Vec<String>)> {
        let table = frames::table(columns)?;
        let model = Arc::clone(&self.model);
        let (prediction, notes) = interruptible_unless(table.rows() <= FEW_ROWS, py, move || {
            let mut reader = model.reader(model.source(frames::source_like(model.features())));
            let values = reader.values(&table)?;
            Ok((model.predict(&values, &values.all_rows())?, reader.notes().collect()))
        })?;
        let labels = convert::integers(py, &prediction.labels);
        Ok((labels, convert::floats(py, prediction.scores)?, notes))
    }

    #[getter]
    fn features(&self) -> Vec<&str> {
        self.model.features().iter().map(|feature| feature.name.as_str()).collect()
    }

    #[getter]
    fn classes(&self) -> &[String] {
        self.model.classes()
    }

    #[getter]
    fn has_text_labels(&self) -> bool {
        self.model.hints().has_text_labels
    }

    #[getter]
    fn array_width(&self) -> Option<usize> {
        self.model.hints().array_width
    }

    #[getter]
    fn label(&self) -> &str {
        self.model.label()
    }

    #[getter]
    fn parameters(&self) -> &str {
        self.model.parameters()
    }

    #[getter]
    fn threshold(&self) -> Option<f64> {
        match self.model.rule()? {
            Rule::Threshold { threshold, .. } => Some(*threshold),
            _ => None,
        }
    }

    fn describe(&self) -> String {
        self.model.describe()
    }
}
