//! A results folder read back: the only input of reports.

use crate::sheets::{self, SEPARATOR, SERIES_COLUMNS};
use crate::{DatasetInfo, Design, Experiment, Pooled, Run, Scoring};
use base::{Error, Result};
use metrics::{Confusion, Metric};
use std::collections::{BTreeMap, HashMap};
use std::path::Path;

/// One sampler and classifier on one data set under one noise setting, by positions in the experiment.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SeriesId {
    pub dataset: usize,
    pub sampler: usize,
    pub classifier: usize,
    pub condition: usize,
}

#[derive(Debug, Clone, Default)]
pub struct Series {
    /// Per metric, the repeats that have a score.
    pub scores: BTreeMap<Metric, BTreeMap<usize, f64>>,
    /// Per metric, each fold of each repeat in turn, with NaN where there is no score.
    pub fold_scores: BTreeMap<Metric, Vec<f64>>,
    /// The same for tests: pseudo-values, whose mean in each repeat is that repeat's score. A
    /// hold-out has one for each block.
    pub paired_scores: BTreeMap<Metric, Vec<f64>>,
    /// Per repeat, all its folds together.
    pub pooled: Vec<Pooled>,
    /// A class that one fold held whole, so that it was tested without being trained on.
    pub untrained_class: Option<usize>,
    /// Those of the repeat that is being read.
    confusions: Vec<Confusion>,
    /// Per metric, a hold-out's scores without each block, for the repeat that is being read.
    without_block: BTreeMap<Metric, Vec<f64>>,
    pub folds: usize,
    /// The rest count folds. Choices are `name=value`, for the sampler and for the classifier.
    pub choices: [BTreeMap<String, usize>; 2],
    pub fallbacks: BTreeMap<String, usize>,
    pub errors: BTreeMap<String, usize>,
    pub recalls: BTreeMap<String, f64>,
}

pub struct Results {
    pub run: Run,
    series: HashMap<SeriesId, Series>,
}

impl Results {
    pub fn read(folder: &Path, run: Run) -> Result<Self> {
        let experiment = &run.experiment;
        let ids: HashMap<Vec<String>, SeriesId> = experiment
            .series()
            .map(|id| (sheets::series_cells(experiment, id).to_vec(), id))
            .collect();
        let mut series: HashMap<SeriesId, Series> =
            experiment.series().map(|id| (id, Series::default())).collect();
        let mut read =
            |file: &str, take: fn(&mut Series, &Experiment, SeriesId, &[&str]) -> Option<()>| {
                let (path, mut reader) = sheets::open(folder, file)?;
                let expected = sheets::columns(file, experiment);
                let found = reader.headers().map_err(|cause| Error::reading(&path, cause))?;
                if !found.iter().skip(SERIES_COLUMNS.len()).eq(&expected) {
                    return Err(Error::reading(
                        &path,
                        "its columns do not match the manifest; run the experiment again",
                    ));
                }
                for record in reader.records() {
                    let record = record.map_err(|cause| Error::reading(&path, cause))?;
                    let cells: Vec<&str> = record.iter().collect();
                    let (names, rest) = cells.split_at(SERIES_COLUMNS.len());
                    let id =
                        ids.get(&names.iter().map(|&name| name.to_owned()).collect::<Vec<_>>());
                    id.and_then(|&id| take(series.get_mut(&id)?, experiment, id, rest))
                        .ok_or_else(|| {
                            let line = record.position().map_or(0, csv::Position::line);
                            Error::reading(
                                &path,
                                format!("line {line} is damaged or does not match the manifest"),
                            )
                        })?;
                }
                Ok(())
            };
        read(sheets::SCORES, Series::take_score)?;
        read(sheets::FOLDS, Series::take_fold)?;
        if experiment.has_hold_out() {
            read(sheets::BLOCKS, Series::take_block)?;
        }
        read(sheets::RECALLS, Series::take_recall)?;
        Ok(Self { run, series })
    }

    pub fn experiment(&self) -> &Experiment {
        &self.run.experiment
    }

    pub fn series(&self, id: SeriesId) -> &Series {
        &self.series[&id]
    }

    /// A score per repeat. `None` if any repeat lacks one, as the rest would be a biased sample.
    pub fn scores(&self, id: SeriesId, metric: Metric) -> Option<Vec<f64>> {
        let scores = self.series(id).scores.get(&metric)?;
        (scores.len() == self.experiment().repeats(id.classifier))
            .then(|| scores.values().copied().collect())
    }
}

fn finite(cell: &str) -> Option<f64> {
    cell.parse().ok().filter(|value: &f64| value.is_finite())
}

/// NaN for an empty cell.
fn score_or_gap(cell: &str) -> Option<f64> {
    if cell.is_empty() { Some(f64::NAN) } else { finite(cell) }
}

/// The values shifted so that those which are numbers have `score` as their mean.
fn centred(values: &[f64], score: Option<f64>) -> impl Iterator<Item = f64> {
    let known = || values.iter().filter(|value| !value.is_nan());
    let mean = known().sum::<f64>() / known().count() as f64;
    let shift = score.unwrap_or(f64::NAN) - mean;
    values.iter().map(move |value| value + shift)
}

impl Series {
    fn take_score(&mut self, experiment: &Experiment, _: SeriesId, cells: &[&str]) -> Option<()> {
        let metric = experiment.metrics.iter().find(|metric| metric.name() == cells[1])?;
        self.scores.entry(*metric).or_default().insert(cells[0].parse().ok()?, finite(cells[2])?);
        Some(())
    }

    fn take_fold(&mut self, experiment: &Experiment, id: SeriesId, cells: &[&str]) -> Option<()> {
        let dataset = &experiment.datasets[id.dataset];
        let (scores, details) = cells[2..].split_at(experiment.metrics.len());
        for (metric, score) in experiment.metrics.iter().zip(scores) {
            self.fold_scores.entry(*metric).or_default().push(score_or_gap(score)?);
        }
        let &[sampler, classifier, _, _, confusion, fallbacks, error] = details else {
            return None;
        };
        let count = |counts: &mut BTreeMap<String, usize>, item: &str| {
            if !item.is_empty() {
                *counts.entry(item.to_owned()).or_default() += 1;
            }
        };
        let [sampler_choices, classifier_choices] = &mut self.choices;
        for (counts, list) in [
            (sampler_choices, sampler),
            (classifier_choices, classifier),
            (&mut self.fallbacks, fallbacks),
        ] {
            for item in list.split(SEPARATOR) {
                count(counts, item);
            }
        }
        count(&mut self.errors, error);
        self.folds += 1;
        self.confusions.push(Confusion::parse(confusion, dataset.classes.len())?);
        if self.confusions.len() == dataset.folds {
            self.end_repeat(experiment.scoring(id.sampler), dataset);
        }
        Some(())
    }

    fn end_repeat(&mut self, scoring: Scoring, dataset: &DatasetInfo) {
        let folds = std::mem::take(&mut self.confusions);
        let repeat = self.pooled.len();
        let pooled = Pooled::new(&folds, dataset.classes.len());
        if !dataset.design().is_hold_out() {
            if self.errors.is_empty() {
                self.untrained_class = self.untrained_class.or(pooled.confined_class(&folds));
            }
            for (&metric, own) in &self.fold_scores {
                let pseudo_values = Confusion::pseudo_values(&folds, metric, dataset.positive)
                    .filter(|_| scoring == Scoring::Pooled);
                let values = pseudo_values.as_deref().unwrap_or(&own[own.len() - folds.len()..]);
                let centred = centred(values, self.score(metric, repeat));
                self.paired_scores.entry(metric).or_default().extend(centred);
            }
        }
        self.pooled.push(pooled);
    }

    fn score(&self, metric: Metric, repeat: usize) -> Option<f64> {
        self.scores.get(&metric)?.get(&repeat).copied()
    }

    fn take_block(&mut self, experiment: &Experiment, id: SeriesId, cells: &[&str]) -> Option<()> {
        let Design::HoldOut { blocks } = experiment.datasets[id.dataset].design() else {
            return None;
        };
        let repeat = cells[0].parse().ok()?;
        for (&metric, cell) in experiment.metrics.iter().zip(&cells[2..]) {
            let scores = self.without_block.entry(metric).or_default();
            scores.push(score_or_gap(cell)?);
            if scores.len() < blocks {
                continue;
            }
            // A score that needs one of the blocks has no jackknife, so one gap spoils them all.
            let total: f64 = scores.iter().sum();
            let spread = |score: f64| (blocks - 1) as f64 * (total / blocks as f64 - score);
            let values: Vec<f64> = scores.drain(..).map(spread).collect();
            let centred = centred(&values, self.score(metric, repeat));
            self.paired_scores.entry(metric).or_default().extend(centred);
        }
        Some(())
    }

    fn take_recall(&mut self, _: &Experiment, _: SeriesId, cells: &[&str]) -> Option<()> {
        self.recalls.insert(cells[0].to_owned(), finite(cells[1])?);
        Some(())
    }
}
