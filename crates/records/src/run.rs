//! A run as its manifest records it, and how it compares with another.

use crate::sheets::{FoldRow, Repeat};
use crate::{Experiment, Pipeline, Scoring, SeriesId};
use metrics::Metric;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Run {
    /// The experiment file's name and the flags that changed its protocol.
    pub arguments: Vec<String>,
    /// For a run that was cut short, the repeats that were meant. The experiment has those finished.
    pub partial_of: Option<usize>,
    /// Of the code that computed the scores. It goes up when a score's definition changes.
    pub version: u32,
    /// Format 1 has none.
    #[serde(default, skip_serializing_if = "Fingerprints::is_empty")]
    pub methods: Fingerprints,
    pub experiment: Experiment,
}

/// The fingerprint of each method's code, by name.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Fingerprints {
    pub samplers: BTreeMap<String, String>,
    pub classifiers: BTreeMap<String, String>,
}

impl Fingerprints {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Those of a pipeline's stages in turn, if it has them all, and then of an ensemble's samplers.
    pub fn of(&self, pipeline: &Pipeline) -> Option<Vec<&String>> {
        let samplers = pipeline.samplers.iter().map(|stage| self.samplers.get(&stage.name));
        let classifier = self.classifiers.get(&pipeline.classifier.name);
        let inside = pipeline.classifier.sampler_names().filter_map(|name| self.samplers.get(name));
        samplers.chain([classifier]).chain(inside.map(Some)).collect()
    }
}

impl Run {
    /// Whether a repeat's stored score follows an earlier definition of `metric`. Version 1 gave a
    /// class less weight in AUC and average precision if some folds lacked it.
    pub fn is_outdated(&self, metric: Metric, series: SeriesId, repeat: &Repeat) -> bool {
        let classes = self.experiment.datasets[series.dataset].classes.len();
        let lacks_a_class =
            |fold: &FoldRow| (0..classes).any(|class| fold.confusion.recall(class).is_none());
        self.version == 1
            && metric.is_ranking()
            && self.experiment.pipelines[series.pipeline].scoring == Scoring::Pooled
            && classes > 2
            && repeat.folds.iter().any(lacks_a_class)
    }

    /// Whether both fit the same models to the same rows, whatever they report of them.
    pub fn has_fits_of(&self, other: &Run) -> bool {
        let fits = |run: &Run| {
            let Experiment { seed, scale, validation, noise, datasets, pipelines, .. } =
                run.experiment.clone();
            let data =
                datasets.into_iter().map(|own| (own.name, own.checksum, own.folds, own.costs));
            (seed, scale, validation, noise, Vec::from_iter(data), pipelines)
        };
        let is_same_code = self.methods.is_empty() || self.methods == other.methods;
        is_same_code && fits(self) == fits(other)
    }

    /// Whether this has more data sets than `other`, or a pipeline with more repeats or a larger budget.
    pub fn is_fuller_than(&self, other: &Run) -> bool {
        let own = &self.experiment;
        let other = &other.experiment;
        let has_more = |(number, pipeline): (usize, &Pipeline)| {
            let same = other.pipelines.iter().position(|own| own.label == pipeline.label);
            let counterparts = same.map_or(0..other.pipelines.len(), |same| same..same + 1);
            let repeats = counterparts.clone().map(|own| other.repeats(own)).max();
            let budget = other.pipelines[counterparts].iter().map(|own| own.tuning.budget).max();
            Some(own.repeats(number)) > repeats
                || (pipeline.has_budget() && Some(pipeline.tuning.budget) > budget)
        };
        own.datasets.len() > other.datasets.len() || own.pipelines.iter().enumerate().any(has_more)
    }
}
