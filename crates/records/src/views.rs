//! The tables and plots that an experiment file asks for.

use metrics::Metric;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum TableKind {
    /// A row per data set and a column per sampler.
    Scores,
    /// A row per sampler, averaged over the data sets.
    Means,
    /// One sampler against each other, by Shaffer's test.
    Shaffer,
    /// Every pair of samplers, by every test that applies.
    Tests,
    /// Chosen pairs of samplers: each difference with its interval.
    Differences,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum PlotKind {
    CriticalDifference,
    /// One sampler's wins, ties and losses against each other.
    Wins,
    /// Score against noise level, a panel per data set.
    Noise,
    /// Score against the number of noisy classes, a panel per metric.
    NoisyClasses,
    /// Each sampler's score with its interval, a panel per data set.
    Intervals,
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
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub metrics: Vec<Metric>,
    /// Labels.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub classifiers: Vec<String>,
    /// Levels.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub noise: Vec<f64>,
    /// The label of the sampler to compare with the others; by default the first ranked one.
    pub reference: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tests: Vec<PairedTest>,
    /// Labels of samplers, for a table of differences; by default each other one and `reference`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pairs: Vec<[String; 2]>,
    /// A CSV file with the table's row and column labels.
    pub published: Option<String>,
    /// Its contents, so that a results folder needs no other file.
    pub published_values: Option<Published>,
}

/// Rows of text, the first being the column labels and each beginning with its own label.
pub type Published = Vec<Vec<String>>;

impl<Kind> View<Kind> {
    pub fn new(kind: Kind) -> Self {
        let (metrics, classifiers, noise, tests, pairs) = Default::default();
        Self {
            kind,
            name: String::new(),
            title: None,
            metrics,
            classifiers,
            noise,
            reference: None,
            tests,
            pairs,
            published: None,
            published_values: None,
        }
    }
}
