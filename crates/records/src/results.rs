//! A results folder read back: the only input of reports.

use crate::sheets::{Reader, Repeat, SEPARATOR, Scores};
use crate::{DatasetInfo, Design, Experiment, Run, Scoring, SeriesId};
use base::Result;
use metrics::{ConfusionMatrix, Histogram, Metric};
use std::collections::{BTreeMap, HashMap};
use std::path::Path;

/// How many folds had each text.
pub type Tally = BTreeMap<String, usize>;

/// All repeats of one pipeline on one data set under one noise setting.
#[derive(Debug, Clone, Default)]
pub struct Series {
    /// Per metric, the scores of the repeats that have one.
    scores: BTreeMap<Metric, Vec<f64>>,
    /// Per metric, pseudo-values for tests: each fold of each repeat in turn, with NaN where there
    /// is none. Their mean in a repeat is that repeat's score. A hold-out has one for each block.
    pub paired_scores: BTreeMap<Metric, Vec<f64>>,
    /// Per repeat, all its folds together.
    pub pooled: Vec<Pooled>,
    /// Over all repeats, if a plot needs them.
    pub histograms: Vec<Histogram>,
    /// A class that one fold held whole, so that it was tested without being trained on.
    pub untrained_class: Option<usize>,
    pub folds: usize,
    /// Of `name=value`.
    pub sampler_choices: Tally,
    pub classifier_choices: Tally,
    pub fallbacks: Tally,
    pub errors: Tally,
}

pub struct Results {
    pub run: Run,
    series: HashMap<SeriesId, Series>,
}

impl Results {
    pub fn read(folder: &Path, run: Run) -> Result<Self> {
        let mut series = HashMap::new();
        Reader::for_each(folder, &run.experiment, |id, repeats| {
            series.insert(id, Series::new(&run.experiment, id, &repeats));
            Ok(())
        })?;
        Ok(Self { run, series })
    }

    pub fn experiment(&self) -> &Experiment {
        &self.run.experiment
    }

    pub fn series(&self, id: SeriesId) -> &Series {
        &self.series[&id]
    }

    /// A score per repeat. `None` if any repeat lacks one, as the rest would be a biased sample.
    pub fn scores(&self, id: SeriesId, metric: Metric) -> Option<&[f64]> {
        let scores = self.series(id).scores.get(&metric)?;
        (scores.len() == self.experiment().repeats(id.pipeline)).then_some(scores)
    }
}

impl Series {
    fn new(experiment: &Experiment, id: SeriesId, repeats: &[Repeat]) -> Self {
        let dataset = &experiment.datasets[id.dataset];
        let scoring = experiment.pipelines[id.pipeline].scoring;
        let histograms = Histogram::pool(repeats.iter().flat_map(|repeat| &repeat.histograms));
        let mut series = Self { histograms, ..Self::default() };
        for repeat in repeats {
            series.tally(repeat);
            let folds: Vec<_> = repeat.folds.iter().map(|fold| fold.confusion.clone()).collect();
            let pooled = Pooled::new(&folds, dataset.classes.len());
            if dataset.design.is_rotation() && !repeat.has_failed() {
                series.untrained_class = series.untrained_class.or(pooled.confined_class(&folds));
            }
            series.pooled.push(pooled);
            for &metric in &experiment.metrics {
                let score = repeat.scores.get(&metric).copied();
                series.scores.entry(metric).or_default().extend(score);
                let values = pseudo_values(repeat, &folds, dataset, scoring, metric);
                series.paired_scores.entry(metric).or_default().extend(centred(&values, score));
            }
        }
        series
    }

    fn tally(&mut self, repeat: &Repeat) {
        fn count<'a>(tally: &mut Tally, items: impl IntoIterator<Item = &'a str>) {
            for item in items.into_iter().filter(|item| !item.is_empty()) {
                *tally.entry(item.to_owned()).or_default() += 1;
            }
        }
        for fold in &repeat.folds {
            count(&mut self.sampler_choices, fold.sampler_parameters.split(SEPARATOR));
            count(&mut self.classifier_choices, fold.classifier_parameters.split(SEPARATOR));
            count(&mut self.fallbacks, fold.fallbacks.split(SEPARATOR));
            count(&mut self.errors, [fold.error.as_str()]);
            self.folds += 1;
        }
    }

    /// Over all repeats. `None` if a fold failed.
    pub fn recall(&self, class: usize) -> Option<f64> {
        let all = ConfusionMatrix::pool(self.pooled.iter().map(|repeat| &repeat.confusion));
        all.recall(class).filter(|_| self.errors.is_empty())
    }
}

/// One repeat's predictions, counted.
#[derive(Debug, Clone)]
pub struct Pooled {
    pub confusion: ConfusionMatrix,
    /// Per class, the rows that are of it and those that were predicted as it.
    pub actual: Vec<u64>,
    pub predicted: Vec<u64>,
}

impl Pooled {
    fn new(folds: &[ConfusionMatrix], classes: usize) -> Self {
        let confusion = ConfusionMatrix::pool(folds);
        let mut actual = vec![0; classes];
        let mut predicted = vec![0; classes];
        for (truth, answer, count) in confusion.cells() {
            actual[truth] += count;
            predicted[answer] += count;
        }
        Self { confusion, actual, predicted }
    }

    /// The first class whose rows were all tested in one of these, its folds.
    fn confined_class(&self, folds: &[ConfusionMatrix]) -> Option<usize> {
        let in_fold = |fold: &ConfusionMatrix| {
            let own = Self::new(std::slice::from_ref(fold), self.actual.len());
            own.actual.iter().zip(&self.actual).position(|(&own, &all)| own == all && all > 0)
        };
        folds.iter().filter_map(in_fold).min()
    }
}

/// A value per fold or block that spreads as the jackknife says that the score does.
fn pseudo_values(
    repeat: &Repeat,
    folds: &[ConfusionMatrix],
    dataset: &DatasetInfo,
    scoring: Scoring,
    metric: Metric,
) -> Vec<f64> {
    let score_or_gap = |scores: &Scores| scores.get(&metric).copied().unwrap_or(f64::NAN);
    if let Design::HoldOut { blocks } = dataset.design {
        // A score that needs one of the blocks has no jackknife, so one gap spoils them all.
        let without: Vec<f64> = repeat.blocks.iter().map(|row| score_or_gap(&row.scores)).collect();
        let mean = without.iter().sum::<f64>() / blocks as f64;
        return without.iter().map(|score| (blocks - 1) as f64 * (mean - score)).collect();
    }
    let of_pooled = ConfusionMatrix::pseudo_values(folds, metric, dataset.stakes());
    let own = || repeat.folds.iter().map(|row| score_or_gap(&row.scores)).collect();
    of_pooled.filter(|_| scoring == Scoring::Pooled).unwrap_or_else(own)
}

/// The values shifted so that those which are numbers have `score` as their mean.
fn centred(values: &[f64], score: Option<f64>) -> impl Iterator<Item = f64> {
    let known = || values.iter().filter(|value| !value.is_nan());
    let mean = known().sum::<f64>() / known().count() as f64;
    let shift = score.unwrap_or(f64::NAN) - mean;
    values.iter().map(move |value| value + shift)
}
