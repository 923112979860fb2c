//! An experiment with every default filled in: enough to run it again.

use crate::{Claim, Design, Pipeline, PlotKind, TableKind, View};
use base::{Scale, Seed};
use itertools::{Itertools, iproduct};
use metrics::{FoldResult, Metric, Stakes};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Experiment {
    pub title: String,
    pub seed: i64,
    pub metrics: Vec<Metric>,
    /// The one in which noise finds the border between classes. Each pipeline has its own.
    pub scale: Scale,
    pub validation: Validation,
    pub noise: Noise,
    pub datasets: Vec<DatasetInfo>,
    pub pipelines: Vec<Pipeline>,
    pub tables: Vec<View<TableKind>>,
    pub plots: Vec<View<PlotKind>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub claims: Vec<Claim>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Validation {
    pub folds: usize,
    pub repeats: usize,
}

/// One pipeline on one data set under one noise setting, by positions in the experiment.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SeriesId {
    pub dataset: usize,
    pub pipeline: usize,
    pub condition: usize,
}

/// How the folds of one cross-validation, outer or inner, become one score.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Scoring {
    Pooled,
    PerFold,
}

impl Scoring {
    pub fn score<'a>(
        self,
        folds: &[&FoldResult],
        metric: Metric,
        stakes: impl Into<Stakes<'a>>,
    ) -> Option<f64> {
        match self {
            Self::Pooled => FoldResult::pooled(folds, metric, stakes),
            Self::PerFold => FoldResult::averaged(folds, metric, stakes),
        }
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

impl Condition {
    /// Its `noise` and `noisy_classes` in a sheet.
    pub fn cells(self) -> [String; 2] {
        [self.level.to_string(), self.classes.map_or("all".to_owned(), |own| own.to_string())]
    }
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
    /// A row per true class and a column per predicted one.
    pub costs: Option<Vec<Vec<f64>>>,
    /// Outer folds, which a column of the data may fix. A hold-out has one.
    pub folds: usize,
    #[serde(default)]
    pub design: Design,
    /// The keys that say how its file is read. Absent for a built-in set.
    pub file: Option<toml::Table>,
}

impl DatasetInfo {
    pub fn stakes(&self) -> Stakes<'_> {
        Stakes { positive: self.positive, costs: self.costs.as_deref() }
    }
}

impl Experiment {
    /// Whether a plot needs the histograms of the class scores.
    pub fn has_curves(&self) -> bool {
        self.plots.iter().any(|plot| plot.kind.is_curve())
    }

    pub fn root_seed(&self) -> Seed {
        Seed(self.seed as u64)
    }

    pub fn repeats(&self, pipeline: usize) -> usize {
        self.validation.repeats.min(self.pipelines[pipeline].repeats.unwrap_or(usize::MAX))
    }

    /// Each once, in the order of the pipelines.
    pub fn classifier_labels(&self) -> impl Iterator<Item = &String> {
        self.pipelines.iter().map(|pipeline| &pipeline.classifier_label).unique()
    }

    /// Every series, in the order of the results files.
    pub fn series(&self) -> impl Iterator<Item = SeriesId> + use<> {
        iproduct!(0..self.datasets.len(), 0..self.pipelines.len(), 0..self.noise.conditions().len())
            .map(|(dataset, pipeline, condition)| SeriesId { dataset, pipeline, condition })
    }
}
