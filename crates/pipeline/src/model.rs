//! A fitted pipeline.

use crate::decision::{Decider, Rule};
use crate::stages::contain;
use crate::{Candidate, Registry, Search, model_file};
use base::params::About;
use base::{Matrix, Result, refuse};
use classifiers::saved::require;
use classifiers::{Fitted, Prediction};
use data::{Dataset, Encoder, Feature, NewRows, Source, Table};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use std::path::Path;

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
    /// What tuning chose, for a reader.
    parameters: String,
    features: Vec<Feature>,
    /// The training file's own spellings of a missing value.
    missing: Vec<String>,
    classes: Vec<String>,
    encoder: Encoder,
    classifier_name: String,
    decider: Decider,
    #[serde(default, skip_serializing_if = "InputHints::is_empty")]
    hints: InputHints,
}

/// What Python needs to load a model as it was, where the names of classes and columns would mislead.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct InputHints {
    /// The classes were text, although they read as numbers or flags.
    pub has_text_labels: bool,
    /// The columns of the array that it was fitted to, if not all of them are features.
    pub array_width: Option<usize>,
}

impl InputHints {
    fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

/// What a pipeline's stages have learnt.
pub(crate) struct Parts {
    pub encoder: Encoder,
    pub classifier: Fitted,
    pub decider: Decider,
}

#[derive(Serialize, Deserialize)]
struct Saved {
    head: Head,
    classifier: serde_json::Value,
}

impl Model {
    pub(crate) fn new(
        search: &Search,
        chosen: Candidate,
        dataset: &Dataset,
        Parts { encoder, classifier, decider }: Parts,
    ) -> Self {
        let parameters = [search.sampler_parameters(chosen), search.classifier_parameters(chosen)];
        let head = Head {
            pipeline: search.pipeline.label.clone(),
            parameters: parameters.iter().filter(|own| !own.is_empty()).join("; "),
            features: dataset.features.clone(),
            missing: dataset.missing.clone(),
            classes: dataset.classes.clone(),
            encoder,
            classifier_name: search.pipeline.classifier.name.clone(),
            decider,
            hints: InputHints::default(),
        };
        Self { head, classifier }
    }

    /// The label of its pipeline.
    pub fn label(&self) -> &str {
        &self.head.pipeline
    }

    /// What tuning chose, as the sheets list it.
    pub fn parameters(&self) -> &str {
        &self.head.parameters
    }

    pub fn classifier_name(&self) -> &str {
        &self.head.classifier_name
    }

    pub fn is_calibrated(&self) -> bool {
        self.head.decider.calibrates()
    }

    pub fn features(&self) -> &[Feature] {
        &self.head.features
    }

    /// The names of the classes that predictions number.
    pub fn classes(&self) -> &[String] {
        &self.head.classes
    }

    pub fn hints(&self) -> InputHints {
        self.head.hints
    }

    pub fn with_hints(mut self, hints: InputHints) -> Self {
        self.head.hints = hints;
        self
    }

    /// How it chooses a class, unless by the highest score or by its classifier's own `decision`.
    pub fn rule(&self) -> Option<&Rule> {
        self.head.decider.rule()
    }

    /// Its pipeline, what tuning chose, and how it decides, on one line.
    pub fn describe(&self) -> String {
        let Head { pipeline, parameters, classes, .. } = &self.head;
        let chosen = (!parameters.is_empty()).then(|| format!("tuning chose {parameters}"));
        let rule = self.rule().map(|rule| format!("it answers {}", rule.describe(classes)));
        [format!("{pipeline:?}")].into_iter().chain(chosen).chain(rule).join("; ")
    }

    /// How to read a file of new rows, given what the user says of it.
    pub fn source(&self, given: Source) -> Source {
        Source {
            // The line with this name is the header.
            target: self.head.features.first().map(|feature| feature.name.clone()),
            missing: [&given.missing[..], &self.head.missing].concat(),
            is_unlabelled: true,
            ..given
        }
    }

    /// Turns the tables of a [`source`](Self::source) into what [`predict`](Self::predict) takes.
    pub fn reader(&self, source: Source) -> NewRows<'_> {
        NewRows::new(&self.head.features, source)
    }

    /// Predicts every row of a table that has the model's columns, in any order.
    pub fn predict_table(&self, table: &Table) -> Result<Prediction> {
        let values = self.reader(self.source(Source::default())).values(table)?;
        self.predict(&values, &values.all_rows())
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
        let x = self.head.encoder.encode(values, rows);
        contain("the model", || Ok(self.head.decider.apply(self.classifier.predict(&x)?)))
    }

    /// The text of its file. Fails for a classifier that cannot save its models, such as a Python one.
    pub fn to_json(&self) -> Result<String> {
        let saved = Saved { head: self.head.clone(), classifier: self.classifier.save()? };
        model_file::write(&saved)
    }

    /// Refuses a path that holds anything but a model.
    pub fn check_destination(path: &Path) -> Result<()> {
        model_file::check_destination(path)
    }

    pub fn from_json(text: &str, registry: &Registry) -> Result<Self> {
        let saved: Saved = model_file::read(text)?;
        // Looking up a Python method would run its module.
        let name = &saved.head.classifier_name;
        if About::is_foreign_name(name) {
            refuse!("a model of the Python classifier `{name}` cannot be loaded");
        }
        Self::restore(saved, registry)
    }

    /// The same for text that may run code, such as a part of a Python pickle.
    pub fn from_trusted_json(text: &str, registry: &Registry) -> Result<Self> {
        Self::restore(model_file::read(text)?, registry)
    }

    fn restore(Saved { head, classifier }: Saved, registry: &Registry) -> Result<Self> {
        head.encoder.check(&head.features)?;
        let classifier = registry.classifier(&head.classifier_name)?.load(&classifier)?;
        let shape = classifier.shape();
        let fits = shape.classes == head.classes.len() && shape.columns == head.encoder.width();
        require(fits, "its classifier does not suit its columns and classes")?;
        head.decider.check(shape.classes)?;
        Ok(Self { head, classifier })
    }
}
