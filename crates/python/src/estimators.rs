//! Samplers, the C5.0 tree and the metrics.

use crate::convert::{self, Data, Floats, Integers, raise};
use base::params::Parameters;
use base::{Error, Matrix, Seed, math, unknown};
use classifiers::tree::C50Tree;
use classifiers::{C50, ClassifierEntry, Fit, Model, Options};
use metrics::{Evidence, Metric};
use numpy::{PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use runner::Registry;
use samplers::{Amount, Origin, Request};
use serde_json::json;
use std::sync::LazyLock;

static REGISTRY: LazyLock<Registry> = LazyLock::new(Registry::builtin);

#[pyfunction]
pub fn sampler_descriptions(py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
    let describe = |entry: &samplers::SamplerEntry| {
        let about = &entry.about;
        let params: Vec<_> = about.params.iter().map(|param| json!({ "name": param.name, "default": param.default, "help": format!("{} It takes {}.", param.help, param.kind) })).collect();
        json!({ "name": about.name, "title": about.title, "summary": about.summary, "effect": format!("{:?}", entry.effect), "params": params })
    };
    convert::plain(py, REGISTRY.samplers.iter().map(describe).collect())
}

/// The rows; the input row that each is or was seeded by; whether it is original (0), moved (1) or
/// synthetic (2); and the fallbacks with their classes.
type Resampled<'py> = (Floats<'py>, Integers<'py>, Vec<u8>, Vec<(usize, &'static str)>);

#[pyfunction]
pub fn resample<'py>(
    name: &str,
    params: &Bound<'py, PyDict>,
    data: Data,
    targets: Option<Vec<usize>>,
    scale: &str,
    seed: u64,
) -> PyResult<Resampled<'py>> {
    let (py, settings) = (params.py(), convert::settings(params)?);
    let request = Request {
        amount: targets.map_or(Amount::Own, Amount::Counts),
        scale: scale.parse().map_err(raise)?,
        seed,
    };
    let data = convert::labelled(data)?;
    let output = py
        .detach(move || REGISTRY.sampler(name)?.resample_in_units(&settings, &data, &request))
        .map_err(raise)?;
    let describe = |origin: &Origin| match *origin {
        Origin::Original(row) => (row as usize, 0),
        Origin::Moved(row) => (row as usize, 1),
        Origin::Synthetic([seed, ..]) => (seed as usize, 2),
    };
    let (sources, kinds): (Vec<usize>, Vec<u8>) = output.origins.iter().map(describe).unzip();
    let fallbacks =
        output.fallbacks.iter().map(|fallback| (fallback.class, fallback.what)).collect();
    Ok((convert::floats(py, output.data.x)?, convert::integers(py, &sources), kinds, fallbacks))
}

/// A fitted C5.0 tree, which pickles as JSON.
#[pyclass(frozen, module = "skewbench._native")]
pub struct Tree {
    tree: C50Tree,
    options: Options,
}

#[pymethods]
impl Tree {
    #[staticmethod]
    fn fit(params: &Bound<PyDict>, data: Data, weights: Option<Vec<f64>>) -> PyResult<Self> {
        let settings = ClassifierEntry::of::<C50>("")
            .about
            .resolve(&convert::settings(params)?)
            .map_err(raise)?;
        let data = convert::labelled(data)?;
        let options = Options::from_settings(&settings);
        let mut weights = match (weights, options.row_weights(&data)) {
            (Some(given), Some(balanced)) => {
                Some(given.iter().zip(balanced).map(|(given, balanced)| given * balanced).collect())
            }
            (given, balanced) => given.or(balanced),
        };
        if let Some(weights) = &mut weights {
            math::normalise(weights);
            weights.iter_mut().for_each(|weight| *weight *= data.y.len() as f64);
        }
        let fit = Fit { weights: weights.as_deref(), ..Fit::new(&data, Seed(0)) };
        Ok(Self { tree: params.py().detach(|| C50::from_settings(&settings).tree(fit)), options })
    }

    fn predict<'py>(
        &self,
        py: Python<'py>,
        x: PyReadonlyArray2<f64>,
    ) -> PyResult<(Integers<'py>, Floats<'py>)> {
        let x = Matrix::try_from(convert::view(&x)?).map_err(raise)?;
        let mut prediction = py.detach(|| self.tree.predict(&x).remove(0));
        self.options.decide(&mut prediction, self.tree.class_shares());
        Ok((convert::integers(py, &prediction.labels), convert::floats(py, prediction.scores)?))
    }

    #[new]
    fn restore(stored: &str) -> PyResult<Self> {
        let (tree, options) = serde_json::from_str(stored)
            .map_err(|cause| raise(Error::Input(format!("not a stored tree: {cause}"))))?;
        Ok(Self { tree, options: Options::from_settings(&options) })
    }

    fn __getnewargs__(&self) -> (String,) {
        (json!([self.tree, self.options.settings()]).to_string(),)
    }
}

/// Each metric's name, whether it needs class scores, and whether lower is better.
#[pyfunction]
pub fn metric_kinds() -> Vec<(&'static str, bool, bool)> {
    Metric::ALL
        .iter()
        .map(|metric| (metric.name(), metric.needs_scores(), metric.lower_is_better()))
        .collect()
}

/// `scores` holds a score per class for each row in turn, or nothing.
#[pyfunction]
pub fn score(
    name: &str,
    truth: PyReadonlyArray1<i64>,
    predicted: PyReadonlyArray1<i64>,
    scores: PyReadonlyArray1<f64>,
    positive: Option<usize>,
) -> PyResult<Option<f64>> {
    let metric = Metric::ALL.iter().find(|metric| metric.name() == name);
    let metric = *metric.ok_or_else(|| {
        raise(unknown("metric", name, Metric::ALL.iter().map(|metric| metric.name())))
    })?;
    Ok(Evidence::new(
        &convert::classes(&truth)?,
        &convert::classes(&predicted)?,
        scores.as_slice()?,
        positive,
        &[metric],
    )
    .score(metric, positive))
}
