//! Turns a data frame into the numbers that a single classifier takes.

use crate::catalogue::REGISTRY;
use crate::convert::{self, Floats, raise};
use crate::frames::{self, Column};
use crate::interrupt::interruptible;
use base::{Error, Scale, Seed, math};
use data::{Dataset, Encoder, Feature, NewRows, Source, Training};
use numpy::PyReadonlyArray2;
use pyo3::prelude::*;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

/// What was learnt of the training rows' columns. It pickles as JSON.
#[pyclass(frozen, module = "skewbench._native")]
#[derive(Serialize, Deserialize)]
pub struct Encoding {
    features: Vec<Feature>,
    missing: Vec<String>,
    pub encoder: Encoder,
}

#[pymethods]
impl Encoding {
    /// With the encoded rows, and what they were read as. `keys` are those of a data set, as JSON.
    #[staticmethod]
    fn learn<'py>(
        py: Python<'py>,
        columns: Vec<Column>,
        keys: &str,
        seed: u64,
        classifier: &str,
    ) -> PyResult<(Self, Floats<'py>, String)> {
        let gaps = REGISTRY.classifier(classifier).map_err(raise)?.gaps;
        let table = frames::table(columns)?;
        let source = frames::source(keys)?;
        let (encoding, x, summary) = interruptible(py, move || {
            let dataset = Dataset::from_table(&table, &source)?;
            let rows = dataset.values.all_rows();
            let training = Training::new(&dataset, &rows, Seed(seed));
            let (encoder, x) =
                Encoder::learn(&training, data::Encoding { scale: Scale::None, gaps });
            let summary = dataset.summary();
            let Dataset { features, missing, .. } = dataset;
            Ok((Self { features, missing, encoder }, x, summary))
        })?;
        Ok((encoding, convert::floats(py, x)?, summary))
    }

    #[getter]
    fn features(&self) -> Vec<&str> {
        self.features.iter().map(|feature| feature.name.as_str()).collect()
    }

    /// New rows, and a note on each column with levels never seen.
    fn encode<'py>(
        &self,
        py: Python<'py>,
        columns: Vec<Column>,
    ) -> PyResult<(Floats<'py>, Vec<String>)> {
        let table = frames::table(columns)?;
        let source =
            Source { missing: self.missing.clone(), ..frames::source_like(&self.features) };
        let mut reader = NewRows::new(&self.features, source);
        let values = py.detach(|| reader.values(&table)).map_err(raise)?;
        let x = py.detach(|| self.encoder.encode(&values, &values.all_rows()));
        Ok((convert::floats(py, x)?, reader.notes().collect()))
    }

    #[new]
    fn load(saved: &str) -> PyResult<Self> {
        let loaded: Self = serde_json::from_str(saved)
            .map_err(|cause| raise(Error::Input(format!("not a saved encoding: {cause}"))))?;
        loaded.encoder.check(&loaded.features).map_err(raise)?;
        Ok(loaded)
    }

    fn __getnewargs__(&self) -> (String,) {
        (serde_json::json!(self).to_string(),)
    }
}

/// The median of each row, which must have no gaps. It is all that a frame of numbers has to teach.
#[pyfunction]
pub fn medians(py: Python, rows: PyReadonlyArray2<f64>) -> PyResult<Vec<f64>> {
    const FEW_VALUES: usize = 1 << 16;
    let rows = convert::view(&rows)?;
    let median = |row: usize| math::median(&mut rows.row(row).to_vec());
    if rows.len() <= FEW_VALUES {
        return Ok((0..rows.nrows()).map(median).collect());
    }
    Ok(py.detach(|| (0..rows.nrows()).into_par_iter().map(median).collect()))
}
