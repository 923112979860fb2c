//! Scores from a results folder, in a form that can be averaged, subtracted and given an interval.
//!
//! The labels that callers pass are constants of this crate, so an unknown one panics.

use base::{Result, refuse};
use itertools::{Itertools, iproduct};
use metrics::Metric;
use records::{Condition, Experiment, Manifest, Method, Results};
use report::{Comparison, Slice, Units};
use stats::Estimate;

/// The least budget on which a claim is judged.
pub const FAIR_BUDGET: usize = 16;

/// One folder under `results/`, with a score in every cell.
pub struct Study(pub Results);

impl Study {
    pub fn open(name: &str) -> Result<Self> {
        let folder = crate::checkout("results").join(name);
        let Some(run) = Manifest::read(&folder)?.run.filter(|run| run.partial_of.is_none()) else {
            refuse!("results/{name} is not a finished run; run scripts/reproduce")
        };
        let results = Results::read(&folder, run)?;
        let experiment = results.experiment();
        let lacks_scores =
            |id| experiment.metrics.iter().any(|&metric| results.scores(id, metric).is_none());
        if experiment.series().any(lacks_scores) {
            refuse!("results/{name} has missing scores; run scripts/reproduce");
        }
        Ok(Self(results))
    }

    pub fn experiment(&self) -> &Experiment {
        self.0.experiment()
    }

    pub fn classifiers(&self) -> Vec<&str> {
        self.experiment().classifiers.iter().map(|method| method.label.as_str()).collect()
    }

    pub fn is_fair(&self, classifier: &str) -> bool {
        let experiment = self.experiment();
        experiment.budget(position(&experiment.classifiers, classifier)) >= FAIR_BUDGET
    }

    pub fn fair_classifiers(&self) -> Vec<&str> {
        self.classifiers().into_iter().filter(|classifier| self.is_fair(classifier)).collect()
    }

    /// One metric with these classifiers, under every noise setting.
    pub fn view(&self, metric: Metric, classifiers: &[&str]) -> View<'_> {
        let experiment = self.experiment();
        let slice = |(label, condition): (&&str, usize)| Slice {
            results: &self.0,
            metric,
            classifier: position(&experiment.classifiers, label),
            condition,
        };
        let slices = iproduct!(classifiers, 0..experiment.noise.conditions().len()).map(slice);
        View { slices: slices.collect(), dataset: (experiment.datasets.len() == 1).then_some(0) }
    }
}

fn position(methods: &[Method], label: &str) -> usize {
    let found = methods.iter().position(|method| method.label == label);
    found.unwrap_or_else(|| panic!("no method is labelled `{label}`"))
}

/// Slices of a study that are averaged.
#[derive(Clone)]
pub struct View<'a> {
    slices: Vec<Slice<'a>>,
    dataset: Option<usize>,
}

/// Where a sampler stands among the ranked ones.
pub struct Standing {
    /// 1 for the best average rank, shared or not.
    pub place: usize,
    pub rank: f64,
    /// The others that it ranks significantly above, and below.
    pub beats: usize,
    pub loses_to: usize,
    pub best_other: String,
}

impl View<'_> {
    fn experiment(&self) -> &Experiment {
        self.slices[0].experiment()
    }

    pub fn noise(&self, keep: impl Fn(Condition) -> bool) -> Self {
        let (conditions, mut view) = (self.experiment().noise.conditions(), self.clone());
        view.slices.retain(|slice| keep(conditions[slice.condition]));
        view
    }

    pub fn level(&self, level: f64) -> Self {
        self.noise(|condition| condition.level == level)
    }

    pub fn on(&self, dataset: &str) -> Self {
        let found = self.experiment().datasets.iter().position(|info| info.name == dataset);
        Self { dataset: Some(found.expect("a data set of this study")), ..self.clone() }
    }

    pub fn of(&self, sampler: &str) -> Scores {
        let (experiment, sampler) =
            (self.experiment(), position(&self.experiment().samplers, sampler));
        let scores = |slice: &Slice| {
            let values = match self.dataset {
                Some(dataset) => slice.results.series(slice.id(dataset, sampler)).paired_scores
                    [&slice.metric]
                    .clone(),
                None => (0..experiment.datasets.len())
                    .flat_map(|dataset| slice.mean(dataset, sampler))
                    .collect(),
            };
            let folds = self.dataset.map(|dataset| experiment.datasets[dataset].folds);
            Scores { values, folds, metric: slice.metric }
        };
        Scores::average(self.slices.iter().map(scores))
    }

    pub fn of_all(&self, samplers: &[&str]) -> Scores {
        Scores::average(samplers.iter().map(|sampler| self.of(sampler)))
    }

    /// The first sampler's scores minus the mean of the others'.
    pub fn lead(&self, sampler: &str, others: &[&str]) -> Scores {
        self.of(sampler) - self.of_all(others)
    }

    /// From the highest mean to the lowest.
    pub fn by_mean<'s>(&self, samplers: &[&'s str]) -> Vec<&'s str> {
        let mean = |sampler: &str| self.of(sampler).mean();
        samplers.iter().copied().sorted_by(|a, b| mean(b).total_cmp(&mean(a))).collect()
    }

    /// One for each slice.
    pub fn standings(&self, sampler: &str) -> Vec<Standing> {
        let standing = |comparison: Comparison| {
            let own = comparison
                .methods
                .iter()
                .position(|label| label == sampler)
                .expect("a ranked sampler");
            let ranks = &comparison.friedman.mean_ranks;
            let others = comparison.order().into_iter().filter(|&other| other != own).collect_vec();
            let is_above = |other: &&usize| ranks[**other] < ranks[own];
            let differing = || {
                others.iter().filter(|&&other| comparison.pair(own, other).p_shaffer < stats::ALPHA)
            };
            Standing {
                place: 1 + others.iter().filter(is_above).count(),
                rank: ranks[own],
                beats: differing().filter(|other| !is_above(other)).count(),
                loses_to: differing().filter(is_above).count(),
                best_other: comparison.methods[others[0]].clone(),
            }
        };
        let ranked = self.experiment().ranked();
        self.slices.iter().flat_map(|slice| slice.comparison(&ranked)).map(standing).collect()
    }
}

/// A value per data set, or per fold of one data set. Shown as a mean with its interval.
#[derive(Clone)]
pub struct Scores {
    pub values: Vec<f64>,
    folds: Option<usize>,
    metric: Metric,
}

impl Scores {
    pub fn average(all: impl IntoIterator<Item = Scores>) -> Scores {
        let all = all.into_iter().collect_vec();
        let mean =
            |unit: usize| stats::mean(&all.iter().map(|scores| scores.values[unit]).collect_vec());
        Scores { values: (0..all[0].values.len()).map(mean).collect(), ..all[0] }
    }

    pub fn mean(&self) -> f64 {
        stats::mean(&self.values)
    }

    fn estimate(&self) -> Estimate {
        let estimate = match self.folds {
            Some(folds) => stats::corrected_t(&self.values, folds),
            None => Estimate::of(&self.values),
        };
        estimate.expect("at least two values")
    }

    /// Whether the whole interval is above zero.
    pub fn is_above_zero(&self) -> bool {
        self.mean() > self.estimate().margin
    }
}

impl std::ops::Sub for Scores {
    type Output = Scores;

    fn sub(self, other: Scores) -> Scores {
        Scores {
            values: self.values.iter().zip_eq(&other.values).map(|(a, b)| a - b).collect(),
            ..self
        }
    }
}

impl std::fmt::Display for Scores {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&Units::of(self.metric).with_interval(self.estimate()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_difference_has_the_interval_of_a_paired_t_test() {
        let scores =
            |values: &[f64], folds| Scores { values: values.into(), folds, metric: Metric::AvAcc };
        let gap = |folds| {
            let others = [scores(&[0.4, 0.5, 0.6], folds), scores(&[0.6, 0.7, 0.8], folds)];
            scores(&[0.53, 0.64, 0.75], folds) - Scores::average(others)
        };
        // The gaps are 3, 4 and 5 points, and t(0.975, 2) is 4.303: 4.303 / √3, then 4.303 · √(1/3 + 1/2).
        assert_eq!(gap(None).to_string(), "+4.00 (+1.52 to +6.48)");
        assert_eq!(gap(Some(3)).to_string(), "+4.00 (+0.07 to +7.93)");
        assert!(gap(None).is_above_zero() && !gap(Some(2)).is_above_zero());
    }
}
