//! The tables and plots that an experiment file asks for.

use crate::{Experiment, Lineup, NoiseKind};
use base::{Error, Result, refuse, unknown};
use metrics::Metric;
use serde::de::value::StrDeserializer;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum TableKind {
    /// A row per data set and a column per pipeline.
    Scores,
    /// A row per pipeline, averaged over the data sets.
    Means,
    /// One pipeline against each other, by Shaffer's test.
    Shaffer,
    /// Every pair of pipelines, by every test that applies.
    Tests,
    /// Chosen pairs of pipelines: each difference with its interval.
    Differences,
    /// One pipeline's wins, ties and losses against each other.
    Wins,
    /// A row per pipeline, in order of average rank.
    Leaderboard,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum PlotKind {
    CriticalDifference,
    /// One pipeline's wins, ties and losses against each other.
    Wins,
    /// Score against noise level, a panel per data set.
    Noise,
    /// Score against the number of noisy classes, a panel per metric.
    NoisyClasses,
    /// Each pipeline's score with its interval, a panel per data set.
    Intervals,
    /// Score against a parameter that is swept.
    Parameter,
    PrecisionRecall,
    Roc,
    /// The share of a class against its score.
    Reliability,
    /// The cost at each threshold.
    Cost,
    /// The best pipeline's confusion matrix.
    Confusion,
}

impl PlotKind {
    /// Whether it is drawn from class scores.
    pub fn is_curve(self) -> bool {
        matches!(self, Self::PrecisionRecall | Self::Roc | Self::Reliability | Self::Cost)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum PairedTest {
    CombinedF,
    CorrectedT,
}

/// An empty list selects everything that the experiment has.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct View<Kind> {
    pub kind: Kind,
    /// The stem of its files; by default the kind.
    #[serde(default)]
    pub name: String,
    pub title: Option<String>,
    /// `false` leaves a plot's caption out of its files.
    pub caption: Option<bool>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub metrics: Vec<Metric>,
    /// Labels. Each classifier gets a table or plot of its own pipelines.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub classifiers: Vec<String>,
    /// Labels. Without `classifiers`, they are compared together, whatever their classifiers.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pipelines: Vec<String>,
    /// Levels.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub noise: Vec<f64>,
    /// The label of the pipeline to compare with the others; by default the first ranked one.
    pub reference: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tests: Vec<PairedTest>,
    /// Labels of pipelines, for a table of differences; by default each other one and `reference`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pairs: Vec<[String; 2]>,
    /// The names of the data sets of a leaderboard or a table of differences.
    pub datasets: Option<Vec<String>>,
    /// Whether such a table takes only one of the data sets that were cut from the same data.
    pub one_per_origin: Option<bool>,
    /// The `times.csv` of `skewbench time`, for a leaderboard.
    pub times: Option<String>,
    /// Its contents, by pipeline.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub fit_milliseconds: BTreeMap<String, f64>,
    /// A CSV file with the table's row and column labels.
    pub published: Option<String>,
    /// Its contents, so that a results folder needs no other file.
    pub published_values: Option<Published>,
    /// What its corner cell says that the values measure.
    #[serde(default, skip_serializing_if = "PublishedScope::is_empty")]
    pub published_scope: PublishedScope,
}

/// Rows of text, the first being the column labels and each beginning with its own label.
pub type Published = Vec<Vec<String>>;

impl<Kind> View<Kind> {
    pub fn new(kind: Kind) -> Self {
        Self {
            kind,
            name: String::new(),
            title: None,
            caption: None,
            metrics: Vec::new(),
            classifiers: Vec::new(),
            pipelines: Vec::new(),
            noise: Vec::new(),
            reference: None,
            tests: Vec::new(),
            pairs: Vec::new(),
            datasets: None,
            one_per_origin: None,
            times: None,
            fit_milliseconds: BTreeMap::new(),
            published: None,
            published_values: None,
            published_scope: PublishedScope::default(),
        }
    }
}

/// What published values measure. What it leaves unsaid is taken to be the table's own.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PublishedScope {
    pub metric: Option<Metric>,
    /// A name or a label.
    pub classifier: Option<String>,
    /// A level. Its noise is uniform and in all classes, unless the next two say otherwise.
    pub noise: Option<f64>,
    pub noise_kind: Option<NoiseKind>,
    pub noisy_classes: Option<usize>,
    /// The data sets that means, ranks and tests cover.
    pub datasets: Option<Vec<String>>,
    /// The labels of the methods that ranks and tests cover.
    pub methods: Option<Vec<String>>,
    /// The label of the method that is compared with the others.
    pub reference: Option<String>,
}

impl PublishedScope {
    const KEYS: [&str; 8] = [
        "metric",
        "classifier",
        "noise",
        "noise_kind",
        "noisy_classes",
        "datasets",
        "methods",
        "reference",
    ];

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn has_metric(&self, metric: Metric) -> bool {
        self.metric.is_none_or(|stated| stated == metric)
    }

    pub fn has_classifier(&self, experiment: &Experiment, lineup: &Lineup) -> bool {
        let Some(stated) = &self.classifier else { return true };
        let mut pipelines = lineup.pipelines.iter().map(|&own| &experiment.pipelines[own]);
        pipelines.all(|own| [&own.classifier.name, &own.classifier_label].contains(&stated))
    }

    pub fn has_noise(&self, experiment: &Experiment, condition: usize) -> bool {
        let condition = experiment.noise.conditions()[condition];
        let is_same_kind = experiment.noise.kind == self.noise_kind.unwrap_or(NoiseKind::Uniform)
            && condition.classes == self.noisy_classes;
        self.noise.is_none_or(|level| level == condition.level && (level == 0.0 || is_same_kind))
    }
}

/// Reads a corner cell such as `metric=avacc; datasets=wine, zoo`. One without `=` says nothing.
impl std::str::FromStr for PublishedScope {
    type Err = Error;

    fn from_str(corner: &str) -> Result<Self> {
        fn named<'a, T: Deserialize<'a>>(name: &str) -> Result<T> {
            T::deserialize(StrDeserializer::<serde::de::value::Error>::new(name))
                .map_err(|cause| Error::Input(cause.to_string()))
        }
        let mut scope = Self::default();
        if !corner.contains('=') {
            return Ok(scope);
        }
        for part in corner.split(';').map(str::trim).filter(|part| !part.is_empty()) {
            let Some((key, value)) = part.split_once('=') else {
                refuse!("`{part}` must have the form key=value");
            };
            let value = value.trim();
            let list = || value.split(',').map(|name| name.trim().to_owned()).collect();
            let not_a_number = || Error::Input(format!("`{part}` needs a number"));
            match key.trim() {
                "metric" => scope.metric = Some(named(value)?),
                "classifier" => scope.classifier = Some(value.to_owned()),
                "noise" => scope.noise = Some(value.parse().map_err(|_| not_a_number())?),
                "noise_kind" => scope.noise_kind = Some(named(value)?),
                "noisy_classes" => {
                    scope.noisy_classes = Some(value.parse().map_err(|_| not_a_number())?)
                }
                "datasets" => scope.datasets = Some(list()),
                "methods" => scope.methods = Some(list()),
                "reference" => scope.reference = Some(value.to_owned()),
                key => return Err(unknown("key", key, Self::KEYS)),
            }
        }
        Ok(scope)
    }
}
