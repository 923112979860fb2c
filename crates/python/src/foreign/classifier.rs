use super::{Call, Method, attached};
use crate::convert;
use base::params::{About, Settings};
use base::{Error, Matrix, Result};
use classifiers::saved::{self, Json, Shape};
use classifiers::{ClassifierEntry, Fit, Model, Prediction};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

pub fn entry(method: Method) -> Result<ClassifierEntry> {
    let description = method.describe("predict")?;
    let mut about = description.about(&method.path);
    if description.probabilities_depend_on_params {
        check_each_decision(&mut about);
    }
    let fitter = method.clone();
    let fit = move |settings: &Settings, fit: Fit| -> Result<Box<dyn Model>> {
        let call = Call::new(settings, fit.data, fit.positive, fit.seed);
        let training = Training { call, weights: fit.weights.map(<[f64]>::to_vec) };
        Ok(Box::new(Deferred { method: fitter.clone(), training }))
    };
    let load = move |json: &Json, shape: Shape| -> Result<Box<dyn Model>> {
        let training = Training::load(json, shape)?;
        Ok(Box::new(Deferred { method: method.clone(), training }))
    };
    let entry =
        ClassifierEntry::new(about, description.takes_weights, description.probabilistic, fit);
    Ok(entry.with_loader(load))
}

/// Refuses a `decision` with settings that give margins only, as scikit-learn's `SVC` does unless
/// `probability` is set.
fn check_each_decision(about: &mut About) {
    let path = about.name.clone();
    about.check = Arc::new(move |settings| {
        attached(Error::Input, |py| {
            let params = convert::plain(py, serde_json::json!(settings))?;
            py.import("skewbench._methods")?.call_method1("check_decision", (&path, params))?;
            Ok(())
        })
    });
}

/// Fits when it is asked to predict, so that both take one round trip to a worker, and any worker
/// will do. The seed makes each such fit the same.
struct Deferred {
    method: Method,
    training: Training,
}

#[derive(Serialize, Deserialize)]
struct Training {
    call: Call,
    weights: Option<Vec<f64>>,
}

impl Training {
    fn load(json: &Json, shape: Shape) -> Result<Self> {
        let training = Self::deserialize(json)
            .map_err(|cause| Error::Input(format!("not a Python classifier's model: {cause}")))?;
        let data = &training.call.data;
        let has_shape = Shape { columns: data.x.columns(), classes: data.classes } == shape;
        saved::require(has_shape, "its rows have another shape")?;
        Ok(training)
    }
}

impl Model for Deferred {
    fn predict(&self, x: &Matrix) -> Result<Vec<Prediction>> {
        let Training { call, weights } = &self.training;
        let mut answer = self.method.run("classify", call, |py| {
            (convert::floats(py, x.clone())?, call.data.classes, weights).into_py_any(py)
        })?;
        for scores in answer.x.iter_mut() {
            call.numbering.by_class(scores);
        }
        Ok(vec![Prediction::new(answer.y, answer.x)])
    }

    fn save(&self) -> Result<Json> {
        saved::save(&self.training)
    }
}
