//! The part of the results that one table or plot shows.

mod paired;

pub use paired::PairGap;

use crate::selection::{self, at_noise, with_classifier};
use crate::text;
use metrics::Metric;
use records::{Experiment, Lineup, Pipeline, Results, Series, SeriesId};
use stats::{Comparison, Estimate};

/// One metric and noise setting: a score for each data set and each place in a lineup.
#[derive(Clone, Copy)]
pub struct Slice<'a> {
    pub results: &'a Results,
    pub metric: Metric,
    pub lineup: &'a Lineup,
    pub condition: usize,
}

impl<'a> Slice<'a> {
    pub fn experiment(&self) -> &'a Experiment {
        self.results.experiment()
    }

    pub fn pipeline(&self, place: usize) -> &'a Pipeline {
        &self.experiment().pipelines[self.lineup.pipelines[place]]
    }

    pub fn label(&self, place: usize) -> &'a String {
        &self.lineup.labels[place]
    }

    /// What a sentence calls one of its pipelines.
    pub fn noun(&self) -> &'static str {
        selection::noun(self.experiment(), self.lineup)
    }

    fn id(&self, dataset: usize, place: usize) -> SeriesId {
        SeriesId { dataset, pipeline: self.lineup.pipelines[place], condition: self.condition }
    }

    pub fn series(&self, dataset: usize, place: usize) -> &'a Series {
        self.results.series(self.id(dataset, place))
    }

    pub fn scores(&self, dataset: usize, place: usize) -> Option<&'a [f64]> {
        self.results.scores(self.id(dataset, place), self.metric)
    }

    pub fn mean(&self, dataset: usize, place: usize) -> Option<f64> {
        self.scores(dataset, place).map(stats::mean)
    }

    /// The value with the sign that makes higher better.
    pub fn merit(&self, value: f64) -> f64 {
        if self.metric.lower_is_better() { -value } else { value }
    }

    /// The ranked place with the best score on a data set; in a tie, the first.
    pub fn best(&self, dataset: usize) -> Option<usize> {
        let merit = |&place: &usize| Some((place, self.merit(self.mean(dataset, place)?)));
        let scored = self.lineup.ranked.iter().filter_map(merit);
        scored
            .reduce(|best, next| if next.1 > best.1 { next } else { best })
            .map(|(place, _)| place)
    }

    /// ` with C5.0 at 5% noise`, as far as that applies.
    pub fn setting(&self) -> String {
        with_classifier(self.lineup) + &at_noise(self.experiment(), self.condition)
    }

    /// `AvAcc with C5.0`.
    pub fn measure(&self) -> String {
        self.metric.title().to_owned() + &self.setting()
    }

    /// The same with the metric's unit.
    pub fn describe(&self) -> String {
        text::metric_with_unit(self.metric) + &self.setting()
    }

    /// The data sets on which all these have a score.
    pub fn shared_datasets(&self, places: &[usize]) -> Vec<usize> {
        let is_whole =
            |&dataset: &usize| places.iter().all(|&place| self.scores(dataset, place).is_some());
        (0..self.experiment().datasets.len()).filter(is_whole).collect()
    }

    /// The ranked pipelines over their [`Self::shared_datasets`].
    pub fn ranking(&self) -> Option<Comparison> {
        self.comparison(&self.lineup.ranked)
    }

    pub fn comparison(&self, places: &[usize]) -> Option<Comparison> {
        self.comparison_on(&self.shared_datasets(places), places)
    }

    /// `None` unless there are two pipelines and two data sets, with every score.
    pub fn comparison_on(&self, datasets: &[usize], places: &[usize]) -> Option<Comparison> {
        let row = |&dataset: &usize| -> Option<Vec<f64>> {
            places.iter().map(|&place| self.mean(dataset, place)).collect()
        };
        let scores = datasets.iter().map(row).collect::<Option<_>>()?;
        let labels = places.iter().map(|&place| self.label(place).clone()).collect();
        Comparison::new(labels, scores, self.metric.lower_is_better(), Comparison::ROPE)
    }

    /// The first one's score minus the second's: over the data sets, or within the only one.
    pub fn difference(&self, pair: [usize; 2]) -> Option<Estimate> {
        self.difference_on(&Vec::from_iter(0..self.experiment().datasets.len()), pair)
    }

    /// The same over those of `datasets` that have both scores.
    pub fn difference_on(&self, datasets: &[usize], pair: [usize; 2]) -> Option<Estimate> {
        if let &[only] = datasets {
            return self.paired_t(only, pair);
        }
        let mut shared = self.shared_datasets(&pair);
        shared.retain(|own| datasets.contains(own));
        Some(self.comparison_on(&shared, &pair)?.mean_difference(0, 1))
    }
}
