//! A fitted pipeline.

use crate::stages::contain;
use crate::{Registry, Search};
use base::{Error, Matrix, Result, refuse};
use classifiers::{Fitted, Prediction};
use data::{Dataset, Encoder, Feature};
use serde::{Deserialize, Serialize};

/// Takes rows as a [`Dataset`] holds them, and gives their classes. Samplers only shape the
/// training rows, so they are no part of it.
#[derive(Debug, Clone)]
pub struct Model {
    head: Head,
    classifier: Fitted,
}

/// All of a model but its classifier.
#[derive(Debug, Clone, Serialize, Deserialize)]
struct Head {
    pipeline: String,
    features: Vec<Feature>,
    classes: Vec<String>,
    encoder: Encoder,
    classifier_name: String,
}

#[derive(Serialize, Deserialize)]
struct Saved {
    head: Head,
    classifier: serde_json::Value,
}

impl Model {
    pub(crate) fn new(
        search: &Search,
        dataset: &Dataset,
        encoder: Encoder,
        classifier: Fitted,
    ) -> Self {
        let head = Head {
            pipeline: search.pipeline.label.clone(),
            features: dataset.features.clone(),
            classes: dataset.classes.clone(),
            encoder,
            classifier_name: search.pipeline.classifier.name.clone(),
        };
        Self { head, classifier }
    }

    /// The label of its pipeline.
    pub fn label(&self) -> &str {
        &self.head.pipeline
    }

    pub fn features(&self) -> &[Feature] {
        &self.head.features
    }

    /// The names of the classes that predictions number.
    pub fn classes(&self) -> &[String] {
        &self.head.classes
    }

    /// Predicts these rows of `values`, which has a column for each of [`Model::features`].
    pub fn predict(&self, values: &Matrix, rows: &[usize]) -> Result<Prediction> {
        let (given, wanted) = (values.columns(), self.head.features.len());
        if given != wanted {
            refuse!("the rows have {given} columns, and the model takes {wanted}");
        }
        if let Some(row) = rows.iter().find(|&&row| row >= values.rows()) {
            refuse!("there is no row {row} among {} rows", values.rows());
        }
        contain("the model", || self.classifier.predict(&self.head.encoder.encode(values, rows)))
    }

    /// Fails for a classifier that cannot save its models, such as a Python one.
    pub fn to_json(&self) -> Result<String> {
        let saved = Saved { head: self.head.clone(), classifier: self.classifier.save()? };
        serde_json::to_string(&saved).map_err(|cause| Error::Failed(cause.to_string()))
    }

    pub fn from_json(text: &str, registry: &Registry) -> Result<Self> {
        let Saved { head, classifier } = serde_json::from_str(text)
            .map_err(|cause| Error::Input(format!("not a saved model: {cause}")))?;
        // Looking up a Python method would run its module.
        if head.classifier_name.contains(':') {
            refuse!("a model of the Python classifier `{}` cannot be loaded", head.classifier_name);
        }
        head.encoder.check(&head.features)?;
        let classifier = registry.classifier(&head.classifier_name)?.load(&classifier)?;
        Ok(Self { head, classifier })
    }
}
