use crate::catalogue::REGISTRY;
use crate::convert::{self, Data, Floats, Integers, raise};
use crate::encoding::Encoding;
use crate::foreign::Bridge;
use crate::interrupt::interruptible;
use base::{Error, Matrix, Seed, math};
use classifiers::{Fit, Fitted};
use numpy::{PyReadonlyArray1, PyReadonlyArray2};
use pipeline::Stage;
use pyo3::prelude::*;
use pyo3::types::PyDict;

/// A fitted classifier of the registry, which pickles as JSON.
#[pyclass(frozen, module = "skewbench._native")]
pub struct Model {
    classifier: String,
    fitted: Fitted,
}

#[pymethods]
impl Model {
    /// `weights` are positive, and count relative to their mean. `host` runs an ensemble's Python sampler.
    #[staticmethod]
    fn fit(
        classifier: String,
        params: &Bound<PyDict>,
        data: Data,
        weights: Option<PyReadonlyArray1<f64>>,
        encoding: Option<PyRef<Encoding>>,
        seed: u64,
        host: Option<Py<PyAny>>,
    ) -> PyResult<Self> {
        let given = convert::settings(params)?;
        let grid = given.iter().map(|(name, value)| (name.clone(), vec![value.clone()]));
        let stage = Stage { name: classifier.clone(), grid: grid.collect() };
        let registry = host.map(|host| Bridge::local(host).registry());
        let registry = registry.as_ref().unwrap_or(&REGISTRY);
        let (entry, _) = registry.classifier_of(&stage).map_err(raise)?;
        let settings = entry.about.resolve(&given).map_err(raise)?;
        let categories = encoding.map(|own| own.encoder.categories()).unwrap_or_default();
        let data = convert::labelled(data)?;
        let weights = weights.map(|weights| with_mean_of_one(weights.as_array().to_vec()));
        let fitted = interruptible(params.py(), move || {
            let fit = Fit::new(&data, Seed(seed));
            entry
                .fit(&settings, Fit { weights: weights.as_deref(), categories: &categories, ..fit })
        })?;
        Ok(Self { classifier, fitted })
    }

    /// The labels and the class scores.
    fn predict<'py>(
        &self,
        py: Python<'py>,
        x: PyReadonlyArray2<f64>,
    ) -> PyResult<(Integers<'py>, Floats<'py>)> {
        let x = Matrix::try_from(convert::view(&x)?).map_err(raise)?;
        let fitted = self.fitted.clone();
        let prediction = interruptible(py, move || fitted.predict(&x))?;
        Ok((convert::integers(py, &prediction.labels), convert::floats(py, prediction.scores)?))
    }

    #[new]
    fn load(classifier: String, saved: &str) -> PyResult<Self> {
        let saved = serde_json::from_str(saved)
            .map_err(|cause| raise(Error::Input(format!("not a saved model: {cause}"))))?;
        let entry = REGISTRY.classifier(&classifier).map_err(raise)?;
        Ok(Self { classifier, fitted: entry.load(&saved).map_err(raise)? })
    }

    fn __getnewargs__(&self) -> PyResult<(&str, String)> {
        Ok((&self.classifier, self.fitted.save().map_err(raise)?.to_string()))
    }
}

fn with_mean_of_one(mut weights: Vec<f64>) -> Vec<f64> {
    let rows = weights.len() as f64;
    math::normalise(&mut weights);
    weights.into_iter().map(|weight| weight * rows).collect()
}
