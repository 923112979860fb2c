//! Scores from a results folder, in a form that can be averaged, subtracted and given an interval.
//!
//! The labels that callers pass are constants of this crate, so an unknown one panics.

use base::{Result, refuse};
use itertools::{Itertools, iproduct};
use metrics::Metric;
use records::{Condition, Experiment, Folder, Lineup, Results};
use report::{Slice, Units};
use stats::{Comparison, Estimate};

/// The least budget on which a claim is judged.
pub const FAIR_BUDGET: usize = 16;

/// One folder under `results/`, with a score in every cell.
pub struct Study {
    pub results: Results,
    /// One for each classifier.
    pub lineups: Vec<Lineup>,
}

impl Study {
    pub fn open(name: &str) -> Result<Self> {
        let results = Folder::open(&crate::checkout("results").join(name))?.results()?;
        let experiment = results.experiment();
        let lacks_scores =
            |id| experiment.metrics.iter().any(|&metric| results.scores(id, metric).is_none());
        if results.run.partial_of.is_some() || experiment.series().any(lacks_scores) {
            refuse!("results/{name} is not a finished run; run scripts/reproduce");
        }
        let lineup = |label: &String| Lineup::new(experiment, |own| own.classifier_label == *label);
        Ok(Self { lineups: experiment.classifier_labels().map(lineup).collect(), results })
    }

    pub fn experiment(&self) -> &Experiment {
        self.results.experiment()
    }

    pub fn classifiers(&self) -> Vec<&str> {
        self.lineups.iter().map(Lineup::name).collect()
    }

    fn lineup(&self, classifier: &str) -> &Lineup {
        let found = self.lineups.iter().find(|lineup| lineup.name() == classifier);
        found.unwrap_or_else(|| panic!("no classifier is labelled `{classifier}`"))
    }

    pub fn is_fair(&self, classifier: &str) -> bool {
        let mut pipelines = self.lineup(classifier).pipelines.iter();
        pipelines.all(|&own| self.experiment().pipelines[own].tuning.budget >= FAIR_BUDGET)
    }

    pub fn fair_classifiers(&self) -> Vec<&str> {
        self.classifiers().into_iter().filter(|classifier| self.is_fair(classifier)).collect()
    }

    /// One metric with these classifiers, under every noise setting.
    pub fn view(&self, metric: Metric, classifiers: &[&str]) -> View<'_> {
        let experiment = self.experiment();
        let slice = |(label, condition): (&&str, usize)| Slice {
            results: &self.results,
            metric,
            lineup: self.lineup(label),
            condition,
        };
        let slices = iproduct!(classifiers, 0..experiment.noise.conditions().len()).map(slice);
        View { slices: slices.collect(), dataset: (experiment.datasets.len() == 1).then_some(0) }
    }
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
        let conditions = self.experiment().noise.conditions();
        let mut view = self.clone();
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
        let experiment = self.experiment();
        let scores = |slice: &Slice| {
            let place = slice.lineup.find(experiment, sampler);
            let place = place.unwrap_or_else(|| panic!("no sampler is labelled `{sampler}`"));
            let values = match self.dataset {
                Some(dataset) => slice.series(dataset, place).paired_scores[&slice.metric].clone(),
                None => {
                    (0..experiment.datasets.len()).flat_map(|own| slice.mean(own, place)).collect()
                }
            };
            let info = self.dataset.map(|dataset| &experiment.datasets[dataset]);
            let folds = info.map(|info| Folds { count: info.folds, overlap: info.overlap() });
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
        self.slices.iter().flat_map(Slice::ranking).map(standing).collect()
    }
}

/// A value per data set, or per fold of one data set. Shown as a mean with its interval.
#[derive(Clone)]
pub struct Scores {
    pub values: Vec<f64>,
    folds: Option<Folds>,
    metric: Metric,
}

#[derive(Clone, Copy)]
struct Folds {
    count: usize,
    /// How alike the splits of two repeats are.
    overlap: f64,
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
            Some(Folds { count, overlap }) => {
                let repeats = self.values.chunks(count).map(<[f64]>::to_vec).collect_vec();
                Estimate::of_folds(&repeats, count, overlap)
            }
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
        let gap = |count: Option<usize>| {
            let folds = count.map(|count| Folds { count, overlap: 0.0 });
            let others = [scores(&[0.4, 0.5, 0.6], folds), scores(&[0.6, 0.7, 0.8], folds)];
            scores(&[0.53, 0.64, 0.75], folds) - Scores::average(others)
        };
        // The gaps are 3, 4 and 5 points, and t(0.975, 2) is 4.303: 4.303 / √3, then 4.303 · √(1/3 + 1/2).
        assert_eq!(gap(None).to_string(), "+4.00 (+1.52 to +6.48)");
        assert_eq!(gap(Some(3)).to_string(), "+4.00 (+0.07 to +7.93)");
        assert!(gap(Some(3)).is_above_zero());
        assert!(!scores(&[0.03, -0.01, 0.05], None).is_above_zero());
    }
}
