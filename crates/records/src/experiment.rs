//! An experiment with every default filled in: enough to run it again.

use crate::{Design, PlotKind, TableKind, View};
use base::Scale;
use base::params::{Settings, Value};
use metrics::{Evidence, Metric};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::collections::BTreeMap;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Experiment {
    pub title: String,
    pub seed: i64,
    pub metrics: Vec<Metric>,
    pub scale: Scale,
    pub validation: Validation,
    pub tuning: Tuning,
    pub noise: Noise,
    pub datasets: Vec<DatasetInfo>,
    pub samplers: Vec<Method>,
    pub classifiers: Vec<Method>,
    pub tables: Vec<View<TableKind>>,
    pub plots: Vec<View<PlotKind>>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Validation {
    pub folds: usize,
    pub repeats: usize,
    pub scoring: Scoring,
}

impl Default for Validation {
    fn default() -> Self {
        Self { folds: 10, repeats: 10, scoring: Scoring::Pooled }
    }
}

/// How the folds of one cross-validation, outer or inner, become one score.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Scoring {
    Pooled,
    PerFold,
}

impl Scoring {
    pub fn score(
        self,
        folds: &[&Evidence],
        metric: Metric,
        positive: Option<usize>,
    ) -> Option<f64> {
        match self {
            Self::Pooled => Evidence::pooled(folds, metric, positive),
            Self::PerFold => Evidence::averaged(folds, metric, positive),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Tuning {
    pub folds: usize,
    /// See [`Experiment::tuning_metric`].
    pub metric: Option<Metric>,
    pub budget: usize,
}

impl Default for Tuning {
    fn default() -> Self {
        Self { folds: 3, metric: None, budget: 160 }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Noise {
    pub kind: NoiseKind,
    pub levels: Vec<f64>,
    /// Numbers of classes to limit the noise to; empty for no limit.
    pub classes: Vec<usize>,
    /// For [`NoiseKind::Class`]: a row per true class and a column per wrong label.
    pub matrix: Vec<Vec<f64>>,
}

impl Default for Noise {
    fn default() -> Self {
        Self {
            kind: NoiseKind::Uniform,
            levels: vec![0.0],
            classes: Vec::new(),
            matrix: Vec::new(),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum NoiseKind {
    Uniform,
    Class,
    Feature,
    Gaussian,
}

/// One setting of the noise.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Condition {
    pub level: f64,
    pub classes: Option<usize>,
}

impl Noise {
    pub fn conditions(&self) -> Vec<Condition> {
        let limits = if self.classes.is_empty() {
            vec![None]
        } else {
            self.classes.iter().copied().map(Some).collect()
        };
        self.levels
            .iter()
            .flat_map(|&level| limits.iter().map(move |&classes| Condition { level, classes }))
            .collect()
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct DatasetInfo {
    pub name: String,
    pub checksum: String,
    pub classes: Vec<String>,
    pub class_counts: Vec<usize>,
    /// With two classes, the position of the positive one.
    pub positive: Option<usize>,
    /// Outer folds, which a column of the data may fix. A hold-out has one.
    pub folds: usize,
    /// Absent for random folds and in format 1. Read it through [`DatasetInfo::design`].
    pub design: Option<Design>,
    /// Absent for a built-in set.
    pub file: Option<data::Source>,
}

/// A sampler or a classifier, with the values to try.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Method {
    pub label: String,
    /// In the registry, or `module:Class` for Python.
    pub name: String,
    /// For a sampler: whether it takes part in ranks and tests.
    pub ranked: bool,
    /// For a classifier: limits below the experiment's.
    pub repeats: Option<usize>,
    pub budget: Option<usize>,
    /// For a classifier: a limit on the budget of `--quick` runs.
    pub quick_budget: Option<usize>,
    /// For a sampler: another that follows it. Its parameters are in the grid as `then.NAME`.
    pub then: Option<String>,
    /// For a sampler.
    #[serde(default, skip_serializing_if = "Overrides::is_empty")]
    pub with: Overrides,
    pub grid: BTreeMap<String, Vec<Value>>,
}

/// What one sampler's cells do differently from the rest of the experiment. It lets a choice that
/// is not the sampler's own, such as class weights, be ranked and tested like a sampler.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Overrides {
    pub scale: Option<Scale>,
    pub scoring: Option<Scoring>,
    pub class_weight: Option<String>,
    pub decision: Option<String>,
}

impl Overrides {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Those that are parameters of the classifier.
    pub fn for_classifier(&self) -> Settings {
        [("class_weight", &self.class_weight), ("decision", &self.decision)]
            .into_iter()
            .filter_map(|(name, value)| Some((name.to_owned(), value.as_deref()?.into())))
            .collect()
    }

    pub fn apply<'a>(&self, candidates: &'a [Settings]) -> Cow<'a, [Settings]> {
        let (overrides, mut candidates) = (self.for_classifier(), Cow::Borrowed(candidates));
        if !overrides.is_empty() {
            candidates.to_mut().iter_mut().for_each(|settings| settings.extend(overrides.clone()));
        }
        candidates
    }
}

impl Method {
    pub fn is_tuned(&self) -> bool {
        self.grid.values().any(|values| values.len() > 1)
    }

    pub fn does_nothing(&self) -> bool {
        self.name == "none" && self.then.is_none() && self.with.is_empty()
    }
}

impl Experiment {
    pub fn tuning_metric(&self) -> Metric {
        self.tuning.metric.unwrap_or(self.metrics[0])
    }

    pub fn scale(&self, sampler: usize) -> Scale {
        self.samplers[sampler].with.scale.unwrap_or(self.scale)
    }

    pub fn scoring(&self, sampler: usize) -> Scoring {
        self.samplers[sampler].with.scoring.unwrap_or(self.validation.scoring)
    }

    pub fn repeats(&self, classifier: usize) -> usize {
        self.validation.repeats.min(self.classifiers[classifier].repeats.unwrap_or(usize::MAX))
    }

    pub fn budget(&self, classifier: usize) -> usize {
        self.tuning.budget.min(self.classifiers[classifier].budget.unwrap_or(usize::MAX))
    }

    /// The positions of the samplers that ranks and tests cover.
    pub fn ranked(&self) -> Vec<usize> {
        (0..self.samplers.len()).filter(|&sampler| self.samplers[sampler].ranked).collect()
    }

    /// Every series, in the order of the results files.
    pub fn series(&self) -> impl Iterator<Item = crate::SeriesId> + use<> {
        let (samplers, classifiers, conditions) =
            (self.samplers.len(), self.classifiers.len(), self.noise.conditions().len());
        (0..self.datasets.len() * samplers * classifiers * conditions).map(move |number| {
            crate::SeriesId {
                dataset: number / conditions / classifiers / samplers,
                sampler: number / conditions / classifiers % samplers,
                classifier: number / conditions % classifiers,
                condition: number % conditions,
            }
        })
    }
}
