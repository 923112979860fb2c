//! What a pipeline is made of, as plain data. The `pipeline` crate tunes and fits it.

use crate::Scoring;
use base::params::{SAMPLER, Value};
use base::{Gaps, Scale};
use metrics::{FoldResult, Metric, Stakes};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The values to try for each parameter.
pub type Grid = BTreeMap<String, Vec<Value>>;

/// A sampler or a classifier, with the values to try.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Stage {
    /// In the registry, or `module:Class` for Python.
    pub name: String,
    pub grid: Grid,
}

/// Encoding, samplers in turn, a classifier, calibration and a decision.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Pipeline {
    pub label: String,
    /// What the sheets call its samplers and its classifier. Pipelines may share either.
    pub sampler_label: String,
    pub classifier_label: String,
    /// Whether it takes part in ranks and tests.
    pub ranked: bool,
    /// A limit below the experiment's.
    pub repeats: Option<usize>,
    pub scale: Scale,
    /// Left out, it is what the classifier asks for.
    pub gaps: Option<Gaps>,
    /// For tuning and for testing.
    pub scoring: Scoring,
    pub tuning: Tuning,
    pub samplers: Vec<Stage>,
    pub classifier: Stage,
    /// By class name; the others weigh 1.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub class_weights: BTreeMap<String, f64>,
    pub calibration: Option<Calibration>,
    /// Without one, the classifier chooses: by the highest score, or by its own `decision`.
    pub decision: Option<Decision>,
    pub sweep: Option<Sweep>,
}

/// A pipeline's place among those that one entry makes, one for each value of a parameter.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Sweep {
    /// The entry's label.
    pub of: String,
    pub parameter: String,
    pub value: Value,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Calibration {
    Sigmoid,
    Isotonic,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Decision {
    /// The threshold that serves the tuning metric best.
    Tuned,
    /// The least expected cost.
    Cost,
    /// Of two classes, the positive one from this score on.
    Threshold(f64),
    /// By class name: the highest score divided by its threshold. The others share what is left of 1.
    Thresholds(BTreeMap<String, f64>),
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Tuning {
    pub folds: usize,
    pub metric: Metric,
    /// The most candidates that are tried for the samplers.
    pub budget: usize,
    /// Whether the budget covers the classifier's grid too, if that is large.
    pub budgets_classifier: bool,
}

impl Default for Tuning {
    fn default() -> Self {
        Self { folds: 3, metric: Metric::AvAcc, budget: 160, budgets_classifier: true }
    }
}

/// A parameter with several values to try.
pub struct TunedParameter<'a> {
    /// As the sheets write it.
    pub name: String,
    pub values: &'a [Value],
}

impl Stage {
    /// A method at its defaults.
    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned(), grid: Grid::new() }
    }

    /// Sets the values to try for one parameter.
    pub fn with<V: Into<Value>>(mut self, name: &str, values: impl IntoIterator<Item = V>) -> Self {
        self.grid.insert(name.to_owned(), values.into_iter().map(Into::into).collect());
        self
    }

    /// Its name, without the module of a Python method.
    pub fn short_name(&self) -> &str {
        self.name.rsplit(':').next().unwrap_or(&self.name)
    }

    /// The names under [`SAMPLER`], which are samplers if this is an ensemble.
    pub fn sampler_names(&self) -> impl Iterator<Item = &String> {
        self.grid.get(SAMPLER).into_iter().flatten().filter_map(|value| match value {
            Value::Text(name) => Some(name),
            _ => None,
        })
    }

    pub fn is_tuned(&self) -> bool {
        self.grid.values().any(|values| values.len() > 1)
    }

    fn tuned_parameters(&self, prefix: String) -> impl Iterator<Item = TunedParameter<'_>> {
        let tuned = self.grid.iter().filter(|(_, values)| values.len() > 1);
        tuned.map(move |(name, values)| TunedParameter { name: format!("{prefix}{name}"), values })
    }
}

impl Pipeline {
    /// A pipeline with the default protocol, labelled by its stages.
    pub fn new(samplers: Vec<Stage>, classifier: Stage) -> Self {
        let names: Vec<&str> = samplers.iter().map(Stage::short_name).collect();
        let classifier_label = classifier.short_name().to_owned();
        Self {
            label: [&names[..], &[&classifier_label]].concat().join(" + "),
            sampler_label: if names.is_empty() { "none".to_owned() } else { names.join("+") },
            classifier_label,
            ranked: true,
            repeats: None,
            scale: Scale::default(),
            gaps: None,
            scoring: Scoring::Pooled,
            tuning: Tuning::default(),
            samplers,
            classifier,
            class_weights: BTreeMap::new(),
            calibration: None,
            decision: None,
            sweep: None,
        }
    }

    pub fn stages(&self) -> impl Iterator<Item = &Stage> {
        self.samplers.iter().chain([&self.classifier])
    }

    pub fn is_tuned(&self) -> bool {
        self.stages().any(Stage::is_tuned)
    }

    /// Whether anything comes after the classifier.
    pub fn has_rule(&self) -> bool {
        self.calibration.is_some() || self.decision.is_some()
    }

    /// Whether that is learnt from out-of-fold scores.
    pub fn learns_rule(&self) -> bool {
        self.calibration.is_some() || self.decision == Some(Decision::Tuned)
    }

    /// Whether the tuning metric chooses anything.
    pub fn is_guided(&self) -> bool {
        self.is_tuned() || self.decision == Some(Decision::Tuned)
    }

    /// Whether the costs change what is fitted.
    pub fn uses_costs(&self) -> bool {
        self.decision == Some(Decision::Cost)
            || (self.is_guided() && self.tuning.metric == Metric::Cost)
    }

    /// The tuning metric over inner folds, with the sign that makes higher better.
    pub fn merit(&self, folds: &[&FoldResult], stakes: Stakes) -> Option<f64> {
        let metric = self.tuning.metric;
        let score = self.scoring.score(folds, metric, stakes)?;
        Some(if metric.lower_is_better() { -score } else { score })
    }

    /// Whether it is its classifier and no more.
    pub fn is_bare(&self) -> bool {
        self.samplers.is_empty() && self.class_weights.is_empty() && !self.has_rule()
    }

    /// Whether a larger budget could change what is tried.
    pub fn has_budget(&self) -> bool {
        self.samplers.iter().any(Stage::is_tuned)
            || (self.tuning.budgets_classifier && self.classifier.is_tuned())
    }

    /// Whether it leaves the imbalance alone: no sampler, no class weights and no decision rule.
    pub fn does_nothing(&self) -> bool {
        let is_only = |name: &str, plain: &str| {
            self.classifier.grid.get(name).is_none_or(|values| *values == [plain.into()])
        };
        self.is_bare() && is_only("class_weight", "none") && is_only("decision", "plain")
    }

    /// What the sheets write before the parameters of the sampler at `position`: `enn.`, or nothing
    /// for the first.
    pub fn parameter_prefix(&self, position: usize) -> String {
        let name = self.samplers[position].short_name();
        match position {
            0 => String::new(),
            _ if self.samplers[1..position].iter().any(|other| other.short_name() == name) => {
                format!("{name}#{}.", position + 1)
            }
            _ => format!("{name}."),
        }
    }

    pub fn tuned_sampler_parameters(&self) -> impl Iterator<Item = TunedParameter<'_>> {
        let stages = self.samplers.iter().enumerate();
        stages.flat_map(|(position, stage)| stage.tuned_parameters(self.parameter_prefix(position)))
    }

    pub fn tuned_classifier_parameters(&self) -> impl Iterator<Item = TunedParameter<'_>> {
        self.classifier.tuned_parameters(String::new())
    }
}
