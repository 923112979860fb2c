//! Whether a pipeline's class weights and decision make sense for its classifier and its data.

use crate::Search;
use base::{Result, refuse};
use data::Dataset;
use metrics::Metric;
use records::Decision;

/// Each class takes a sweep over the rows, and each step of it a confusion matrix.
const MOST_TUNED_CLASSES: usize = 100;

impl Search {
    /// What can be told without the data.
    pub(crate) fn check_rule(&self) -> Result<()> {
        let pipeline = &self.pipeline;
        let name = &pipeline.classifier.name;
        if !pipeline.class_weights.is_empty() && !self.classifier.takes_weights {
            refuse!("{name} takes no class weights");
        }
        if !pipeline.class_weights.values().all(|weight| (1e-9..=1e9).contains(weight)) {
            refuse!("a class's weight must be from 1e-9 to 1e9");
        }
        let is_inside = |threshold: &f64| *threshold > 0.0 && *threshold < 1.0;
        let metric = pipeline.tuning.metric;
        match &pipeline.decision {
            Some(Decision::Tuned) if metric.needs_scores() => refuse!(
                "`decision = \"tuned\"` serves the tuning metric, and no threshold changes {}; set `tuning_metric` to a metric of labels, such as avacc or cost",
                metric.title()
            ),
            Some(Decision::Cost)
                if !self.classifier.is_probabilistic && pipeline.calibration.is_none() =>
            {
                refuse!(
                    "`decision = \"cost\"` needs probabilities, which {name} does not give; add `calibration`"
                )
            }
            Some(Decision::Threshold(threshold)) if !is_inside(threshold) => {
                refuse!("a threshold must be between 0 and 1, such as 0.05; it is {threshold}")
            }
            Some(Decision::Thresholds(named)) if !named.values().all(is_inside) => {
                refuse!("each threshold must be between 0 and 1, such as 0.05")
            }
            _ => Ok(()),
        }
    }

    /// Refuses data that the pipeline cannot be fitted to.
    pub fn check_data(&self, dataset: &Dataset) -> Result<()> {
        let pipeline = &self.pipeline;
        let classes = &dataset.classes;
        data::by_class(classes, &pipeline.class_weights, 1.0)?;
        if pipeline.uses_costs() && dataset.costs.is_none() {
            let metric = Metric::Cost.name();
            refuse!(
                "tuning or deciding by `{metric}` needs `costs`, such as {{ fn = 20, fp = 1 }}, among the data set's keys"
            );
        }
        match &pipeline.decision {
            Some(Decision::Threshold(_)) if classes.len() > 2 => refuse!(
                "one threshold needs two classes, and there are {}; give a table by class name",
                classes.len()
            ),
            Some(Decision::Tuned) if classes.len() > MOST_TUNED_CLASSES => {
                refuse!("a tuned decision is limited to {MOST_TUNED_CLASSES} classes")
            }
            Some(Decision::Thresholds(named)) => {
                data::by_class(classes, named, 0.0)?;
                if named.len() < classes.len() && named.values().sum::<f64>() >= 1.0 {
                    refuse!("the thresholds leave nothing for the other classes; name them all");
                }
                Ok(())
            }
            _ => Ok(()),
        }
    }
}
