use crate::catalogue::REGISTRY;
use crate::convert::{self, Data, Floats, Integers, raise};
use crate::interrupt::interruptible;
use base::{Error, Matrix, Seed, math};
use classifiers::{Fit, Fitted};
use numpy::{PyReadonlyArray1, PyReadonlyArray2};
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
    /// `weights` are positive, and count relative to their mean.
    #[staticmethod]
    fn fit(
        classifier: String,
        params: &Bound<PyDict>,
        data: Data,
        weights: Option<PyReadonlyArray1<f64>>,
        seed: u64,
    ) -> PyResult<Self> {
        let entry = REGISTRY.classifier(&classifier).map_err(raise)?;
        let settings = entry.about.resolve(&convert::settings(params)?).map_err(raise)?;
        let data = convert::labelled(data)?;
        let weights = weights.map(|weights| with_mean_of_one(weights.as_array().to_vec()));
        let fitted = interruptible(params.py(), move || {
            entry.fit(&settings, Fit { weights: weights.as_deref(), ..Fit::new(&data, Seed(seed)) })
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
