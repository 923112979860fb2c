//! A results folder read back: the only input of reports.

use crate::sheets::{self, SEPARATOR, SERIES_COLUMNS};
use crate::{Experiment, Run, Scoring};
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
    /// The same for paired tests: for pooled metrics, see [`Confusion::pseudo_values`].
    pub paired_scores: BTreeMap<Metric, Vec<f64>>,
    /// Those of the repeat that is being read.
    confusions: Vec<Confusion>,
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
            self.fold_scores.entry(*metric).or_default().push(if score.is_empty() {
                f64::NAN
            } else {
                finite(score)?
            });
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
            list.split(SEPARATOR).for_each(|item| count(counts, item));
        }
        count(&mut self.errors, error);
        self.folds += 1;
        self.confusions.push(Confusion::parse(confusion, dataset.classes.len())?);
        if self.confusions.len() == dataset.folds {
            self.end_repeat(experiment.scoring(id.sampler), dataset.positive);
        }
        Some(())
    }

    fn end_repeat(&mut self, scoring: Scoring, positive: Option<usize>) {
        let folds = std::mem::take(&mut self.confusions);
        for (&metric, own) in &self.fold_scores {
            let pooled = Confusion::pseudo_values(&folds, metric, positive)
                .filter(|_| scoring == Scoring::Pooled);
            self.paired_scores
                .entry(metric)
                .or_default()
                .extend(pooled.as_deref().unwrap_or(&own[own.len() - folds.len()..]));
        }
    }

    fn take_recall(&mut self, _: &Experiment, _: SeriesId, cells: &[&str]) -> Option<()> {
        self.recalls.insert(cells[0].to_owned(), finite(cells[1])?);
        Some(())
    }
}
