//! The scores that one part of a claim rests on.

use crate::selection::Selection;
use crate::slice::Slice;
use crate::text::{self, Units};
use itertools::{Itertools, iproduct};
use metrics::Metric;
use records::{Claim, Experiment, Lineup, Measure};
use stats::{Estimate, mean_of_lists};
use std::fmt;

/// A value per data set, or per fold of the only one.
pub type Values = Vec<f64>;

pub struct Sample<'a> {
    claim: &'a Claim,
    pub metric: Metric,
    lineups: Vec<&'a Lineup>,
    /// Each lineup under each noise setting.
    pub slices: Vec<Slice<'a>>,
    /// Those on which everyone has a score.
    pub datasets: Vec<usize>,
    pub claimants: &'a [String],
    pub rivals: Vec<String>,
}

/// A mean difference with its interval, and over data sets also its median.
#[derive(Clone, Copy)]
pub struct Gap {
    pub estimate: Estimate,
    median: Option<f64>,
    units: Units,
    /// Whether a higher value is a gain.
    rises: bool,
}

impl Gap {
    /// Of ranks or counts, over the data sets.
    pub fn of(values: &[f64], rises: bool) -> Option<Self> {
        let units = Units { factor: 1.0, decimals: 2 };
        Some(Self { estimate: Estimate::of_discrete(values)?, median: None, units, rises })
    }

    /// The mean, with the sign that makes a gain positive.
    pub fn gain(self) -> f64 {
        if self.rises { self.estimate.mean } else { -self.estimate.mean }
    }

    /// Its p-value if it is a gain, and otherwise 1.
    pub fn p_of_gain(self) -> f64 {
        if self.gain() > 0.0 { self.estimate.p } else { 1.0 }
    }

    /// The same for a loss.
    pub fn p_of_loss(self) -> f64 {
        if self.gain() < 0.0 { self.estimate.p } else { 1.0 }
    }
}

impl fmt::Display for Gap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.units.with_median(self.estimate, self.median))
    }
}

pub fn minus(first: &[f64], second: &[f64]) -> Values {
    first.iter().zip(second).map(|(a, b)| a - b).collect()
}

impl<'a> Sample<'a> {
    pub fn new(
        selection: &'a Selection,
        claim: &'a Claim,
        metric: Metric,
        lineups: Vec<&'a Lineup>,
        dataset: Option<&String>,
    ) -> Self {
        let experiment = selection.experiment();
        let slices = iproduct!(&lineups, &selection.conditions)
            .map(|(lineup, &condition)| selection.slice(metric, lineup, condition))
            .collect_vec();
        let mut rivals = claim.against.clone();
        if rivals.is_empty() {
            let lineup = lineups[0];
            let taken =
                claim.of.iter().filter_map(|own| lineup.find(experiment, own)).collect_vec();
            let others = lineup.ranked.iter().filter(|place| !taken.contains(place));
            rivals.extend(others.map(|&place| lineup.labels[place].clone()));
        }
        let has_scores = |&number: &usize| {
            iproduct!(&slices, claim.of.iter().chain(&rivals)).all(|(slice, label)| {
                let place = slice.lineup.find(experiment, label);
                place.is_some_and(|place| slice.scores(number, place).is_some())
            })
        };
        let named = experiment.datasets.iter();
        let named = named.positions(|info| dataset.is_none_or(|name| *name == info.name));
        let datasets = named.filter(has_scores).collect();
        Self { claim, metric, lineups, slices, datasets, claimants: &claim.of, rivals }
    }

    fn experiment(&self) -> &'a Experiment {
        self.slices[0].experiment()
    }

    /// `AvAcc with C5.0 on wine`.
    pub fn setting(&self) -> String {
        let title = self.metric.title();
        let mut text = match self.claim.measure {
            Measure::Score => title.to_owned(),
            Measure::Change => format!("Change in {title}"),
            Measure::Bend => format!("Bend of {title}"),
        };
        let classifiers =
            self.lineups.iter().filter_map(|own| own.classifier.as_ref()).collect_vec();
        if !classifiers.is_empty() {
            text += &format!(" with {}", text::list(&classifiers));
        }
        if let [only] = self.datasets[..] {
            text += &format!(" on {}", self.experiment().datasets[only].name);
        }
        text
    }

    /// A label's place in a slice. With any data set in the sample, every slice has it.
    pub fn place(&self, slice: Slice, label: &str) -> Option<usize> {
        slice.lineup.find(self.experiment(), label)
    }

    /// The claim's measure for one pipeline.
    pub fn values(&self, label: &str) -> Option<Values> {
        let noise = &self.experiment().noise;
        let conditions = noise.conditions();
        let amount = |slice: &Slice| match conditions[slice.condition] {
            own if noise.classes.len() > 1 => own.classes.unwrap_or(0) as f64,
            own => own.level,
        };
        let mut slices = self.slices.clone();
        slices.sort_by(|a, b| amount(a).total_cmp(&amount(b)));
        let at_step = |alike: &[Slice]| {
            let scores = alike.iter().map(|&slice| self.scores(slice, label));
            Some(mean_of_lists(&scores.collect::<Option<Vec<_>>>()?))
        };
        let steps = slices.chunk_by(|a, b| amount(a) == amount(b)).map(at_step);
        let steps: Vec<Values> = steps.collect::<Option<_>>()?;
        let last = steps.len() - 1;
        let change = |from: usize, to: usize| minus(&steps[to], &steps[from]);
        match self.claim.measure {
            Measure::Score => Some(mean_of_lists(&steps)),
            Measure::Change => (last > 0).then(|| change(0, last)),
            Measure::Bend => {
                (last > 1).then(|| minus(&change(last.div_ceil(2), last), &change(0, last / 2)))
            }
        }
    }

    fn scores(&self, slice: Slice, label: &str) -> Option<Values> {
        let place = self.place(slice, label)?;
        match self.datasets[..] {
            [] => None,
            [only] => Some(slice.pseudo_values(only, place)?.to_vec()),
            _ => self.datasets.iter().map(|&dataset| slice.mean(dataset, place)).collect(),
        }
    }

    /// For each of these labels.
    pub fn each(&self, labels: &[String]) -> Option<Vec<Values>> {
        labels.iter().map(|label| self.values(label)).collect()
    }

    /// The claimants minus all their rivals.
    pub fn lead(&self) -> Option<Gap> {
        self.lead_over(&self.rivals)
    }

    /// The claimants' mean minus that of `others`.
    pub fn lead_over(&self, others: &[String]) -> Option<Gap> {
        let values =
            minus(&mean_of_lists(&self.each(self.claimants)?), &mean_of_lists(&self.each(others)?));
        let estimate = match (&self.datasets[..], &self.slices[..], self.claimants, others) {
            // As in the table of tests.
            (&[only], &[slice], [own], [other]) => {
                slice.paired_t(only, [self.place(slice, own)?, self.place(slice, other)?])?
            }
            (&[only], [slice, ..], ..) => slice.estimate(only, &values)?,
            _ => Estimate::of(&values)?,
        };
        Some(Gap {
            estimate,
            median: (self.datasets.len() > 1).then(|| stats::median(&values)),
            units: Units::of(self.metric),
            rises: !self.metric.lower_is_better(),
        })
    }

    /// Per data set, the ranks of the claimants and then of the rivals.
    pub fn ranks(&self) -> Option<Vec<Vec<f64>>> {
        let values = self.each(&[self.claimants, &self.rivals].concat())?;
        let ranks = |dataset: usize| {
            stats::ranks(&values.iter().map(|own| self.slices[0].merit(own[dataset])).collect_vec())
        };
        (self.datasets.len() > 1).then(|| (0..self.datasets.len()).map(ranks).collect())
    }
}
