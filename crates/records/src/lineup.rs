//! The pipelines that one table or plot compares.

use crate::{Experiment, Pipeline, View};
use itertools::Itertools;

#[derive(Debug, Clone, PartialEq)]
pub struct Lineup {
    /// The label of the classifier, if all its pipelines have the same.
    pub classifier: Option<String>,
    /// Positions in the experiment.
    pub pipelines: Vec<usize>,
    /// What each is called here. A classifier that they share is left out of their labels.
    pub labels: Vec<String>,
    /// The places in this lineup that ranks and tests cover.
    pub ranked: Vec<usize>,
}

impl Lineup {
    /// One for each classifier that the view names, or else one of all the pipelines that it takes.
    pub fn of_view<Kind>(experiment: &Experiment, view: &View<Kind>) -> Vec<Self> {
        let is_taken = |pipeline: &Pipeline| {
            view.pipelines.is_empty() || view.pipelines.contains(&pipeline.label)
        };
        if view.classifiers.is_empty() {
            return vec![Self::new(experiment, is_taken)];
        }
        let labels =
            experiment.classifier_labels().filter(|label| view.classifiers.contains(label));
        let of_classifier = |label: &String| {
            Self::new(experiment, |own| is_taken(own) && own.classifier_label == *label)
        };
        labels.map(of_classifier).filter(|lineup| !lineup.pipelines.is_empty()).collect()
    }

    pub fn new(experiment: &Experiment, is_member: impl Fn(&Pipeline) -> bool) -> Self {
        let pipelines = experiment.pipelines.iter().positions(is_member).collect_vec();
        let members = || pipelines.iter().map(|&pipeline| &experiment.pipelines[pipeline]);
        let classifier = members().map(|own| own.classifier_label.clone()).all_equal_value().ok();
        let suffix = classifier.as_ref().map(|label| format!(" + {label}")).unwrap_or_default();
        let shortened =
            |own: &Pipeline| own.label.strip_suffix(&suffix).unwrap_or(&own.label).into();
        let mut labels: Vec<String> = members().map(shortened).collect();
        if !labels.iter().all_unique() {
            labels = members().map(|own| own.label.clone()).collect();
        }
        let ranked = members().positions(|own| own.ranked).collect();
        Self { classifier, labels, ranked, pipelines }
    }

    pub fn places(&self) -> std::ops::Range<usize> {
        0..self.pipelines.len()
    }

    /// The place of the pipeline with this label, shortened or whole.
    pub fn find(&self, experiment: &Experiment, label: &str) -> Option<usize> {
        let whole =
            || self.pipelines.iter().position(|&own| experiment.pipelines[own].label == label);
        self.labels.iter().position(|own| own == label).or_else(whole)
    }

    /// Its classifier's label, for telling it from the other lineups of a view.
    pub fn name(&self) -> &str {
        self.classifier.as_deref().unwrap_or("all")
    }
}
