use super::{Call, Method, Numbering, attached};
use crate::convert;
use base::params::{About, Settings};
use base::{Error, Labelled, Matrix, Result};
use classifiers::saved::{self, Json, Shape};
use classifiers::{ClassifierEntry, Fit, Model, Prediction};
use pyo3::prelude::*;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

pub fn entry(method: Method) -> Result<ClassifierEntry> {
    let description = method.describe("predict")?;
    let mut about = description.about(&method.path);
    if description.probabilities_depend_on_params {
        check_each_decision(&mut about, method.clone());
    }
    let fitter = method.clone();
    let fit = move |settings: &Settings, fit: Fit| -> Result<Box<dyn Model>> {
        let call = Call::new(settings, fit.data, fit.positive, fit.seed);
        let training = Training { call, weights: fit.weights.map(<[f64]>::to_vec) };
        training.model(&fitter)
    };
    let load = move |json: &Json, shape: Shape| -> Result<Box<dyn Model>> {
        match Pickled::deserialize(json) {
            Ok(pickled) if method.bridge.is_local => pickled.model(&method, shape),
            _ => Training::load(json, shape)?.model(&method),
        }
    };
    let entry =
        ClassifierEntry::new(about, description.takes_weights, description.probabilistic, fit);
    Ok(entry.with_loader(load))
}

/// Refuses a `decision` with settings that give margins only, as scikit-learn's `SVC` does unless
/// `probability` is set.
fn check_each_decision(about: &mut About, method: Method) {
    about.check = Arc::new(move |settings| {
        attached(Error::Input, |py| {
            let params = convert::plain(py, serde_json::json!(settings))?;
            method.host(py).call_method1("check_decision", (&method.path, params))?;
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
    fn model(self, method: &Method) -> Result<Box<dyn Model>> {
        let method = method.clone();
        if !method.bridge.is_local {
            return Ok(Box::new(Deferred { method, training: self }));
        }
        let Self { call, weights } = self;
        let classes = call.data.classes;
        let trained = attached(Error::Failed, |py| {
            Ok(method.call(py, "train", &call, (classes, weights))?.unbind())
        })?;
        Ok(Box::new(Kept { method, trained, numbering: call.numbering, classes }))
    }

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
        let classes = call.data.classes;
        let answer = self.method.answer(call.numbering, classes, |py| {
            let question = (convert::floats(py, x.clone())?, classes, weights);
            self.method.call(py, "classify", call, question)
        })?;
        Ok(predictions(answer, call.numbering))
    }

    fn save(&self) -> Result<Json> {
        saved::save(&self.training)
    }
}

/// A classifier that was fitted in this process.
struct Kept {
    method: Method,
    trained: Py<PyAny>,
    numbering: Numbering,
    classes: usize,
}

#[derive(Serialize, Deserialize)]
struct Pickled {
    pickle: String,
    numbering: Numbering,
}

impl Pickled {
    fn model(self, method: &Method, Shape { classes, .. }: Shape) -> Result<Box<dyn Model>> {
        let trained = attached(Error::Input, |py| {
            Ok(method.host(py).call_method1("undump", (self.pickle,))?.unbind())
        })?;
        Ok(Box::new(Kept { method: method.clone(), trained, numbering: self.numbering, classes }))
    }
}

impl Model for Kept {
    fn predict(&self, x: &Matrix) -> Result<Vec<Prediction>> {
        let answer = self.method.answer(self.numbering, self.classes, |py| {
            let x = convert::floats(py, x.clone())?;
            self.method.host(py).call_method1("predict", (&self.trained, x))
        })?;
        Ok(predictions(answer, self.numbering))
    }

    fn save(&self) -> Result<Json> {
        let pickle = attached(Error::Failed, |py| {
            self.method.host(py).call_method1("dump", (&self.trained,))?.extract()
        })?;
        saved::save(&Pickled { pickle, numbering: self.numbering })
    }
}

fn predictions(mut answer: Labelled, numbering: Numbering) -> Vec<Prediction> {
    for scores in answer.x.iter_mut() {
        numbering.by_class(scores);
    }
    vec![Prediction::new(answer.y, answer.x)]
}
