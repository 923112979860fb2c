//! Gathers finished cells into the CSV files of a results folder, a series at a time.

use super::{Evaluator, Plan, Progress, Task};
use base::{Error, Result};
use itertools::Itertools;
use metrics::{Confusion, Evidence};
use rayon::prelude::*;
use records::sheets::{self, SEPARATOR, Writer};
use records::{Experiment, Outcome, SeriesId};
use std::collections::BTreeMap;
use std::path::Path;

type Cell = std::result::Result<Outcome, String>;

/// `experiment` is the plan's, possibly with fewer repeats. Returns a line per kind of failure.
pub fn write_sheets(
    plan: &Plan,
    experiment: &Experiment,
    progress: &mut Progress,
    folder: &Path,
    with_predictions: bool,
) -> Result<Vec<String>> {
    let create = |file| Writer::create(folder, file, experiment);
    let (mut scores, mut folds, mut recalls) =
        (create(sheets::SCORES)?, create(sheets::FOLDS)?, create(sheets::RECALLS)?);
    let mut predictions = with_predictions.then(|| create(sheets::PREDICTIONS)).transpose()?;
    let mut blocks = experiment.has_hold_out().then(|| create(sheets::BLOCKS)).transpose()?;
    let mut failures = Vec::new();
    for id in experiment.series() {
        let series = SeriesWriter { plan, id, names: sheets::series_cells(experiment, id) };
        let (mut pooled, mut errors) = (Confusion::default(), BTreeMap::<String, usize>::new());
        for repeat in 0..experiment.repeats(id.classifier) {
            let cell = |fold| {
                let key = plan.key(Task::of(id, repeat, fold), id.classifier);
                progress
                    .failures
                    .get(&key)
                    .cloned()
                    .map_or_else(|| progress.cache.get(key).map(Ok), |cause| Ok(Err(cause)))
            };
            let cells: Vec<Cell> =
                (0..experiment.datasets[id.dataset].folds).map(cell).try_collect()?;
            for (fold, cell) in cells.iter().enumerate() {
                folds.row(&series.names, &series.fold_row(repeat, fold, cell))?;
            }
            if let (Some(blocks), [Ok(outcome)]) = (&mut blocks, &cells[..]) {
                series.write_blocks(repeat, outcome, blocks)?;
            }
            if let Some(predictions) = &mut predictions {
                series.write_predictions(repeat, &cells, predictions)?;
            }
            cells
                .iter()
                .filter_map(|cell| cell.as_ref().err())
                .for_each(|cause| *errors.entry(cause.clone()).or_default() += 1);
            let evidence: Vec<&Evidence> =
                cells.iter().flatten().map(|outcome| &outcome.evidence).collect();
            if evidence.len() == cells.len() {
                pooled =
                    Confusion::pool(evidence.iter().map(|fold| &fold.confusion).chain([&pooled]));
                for &metric in &experiment.metrics {
                    if let Some(score) = experiment.scoring(id.sampler).score(
                        &evidence,
                        metric,
                        plan.datasets[id.dataset].positive,
                    ) {
                        scores.row(
                            &series.names,
                            &[repeat.to_string(), metric.name().to_owned(), score.to_string()],
                        )?;
                    }
                }
            }
        }
        for (class, name) in
            experiment.datasets[id.dataset].classes.iter().enumerate().filter(|_| errors.is_empty())
        {
            recalls.row(
                &series.names,
                &[name.clone(), pooled.recall(class).unwrap_or(0.0).to_string()],
            )?;
        }
        let [dataset, sampler, classifier, noise, _] = &series.names;
        failures.extend(errors.iter().map(|(cause, count)| {
            format!("{dataset}, {sampler}, {classifier}, noise {noise}: {count} cells: {cause}")
        }));
    }
    [scores, folds, recalls]
        .into_iter()
        .chain(blocks)
        .chain(predictions)
        .try_for_each(Writer::finish)?;
    Ok(failures)
}

struct SeriesWriter<'a> {
    plan: &'a Plan,
    id: SeriesId,
    names: [String; 5],
}

impl SeriesWriter<'_> {
    /// A cell per metric, empty where there is no score.
    fn score_cells(&self, evidence: Option<&Evidence>) -> Vec<String> {
        let positive = self.plan.datasets[self.id.dataset].positive;
        let cell = |&metric| Some(evidence?.score(metric, positive)?.to_string());
        self.plan.experiment.metrics.iter().map(cell).map(Option::unwrap_or_default).collect()
    }

    fn write_blocks(&self, repeat: usize, outcome: &Outcome, writer: &mut Writer) -> Result<()> {
        for (block, evidence) in outcome.without_block.iter().enumerate() {
            let mut row = vec![repeat.to_string(), block.to_string()];
            row.extend(self.score_cells(Some(evidence)));
            writer.row(&self.names, &row)?;
        }
        Ok(())
    }

    fn fold_row(&self, repeat: usize, fold: usize, cell: &Cell) -> Vec<String> {
        let (Self { plan, id, .. }, dataset) = (self, &self.plan.datasets[self.id.dataset]);
        let mut row = vec![repeat.to_string(), fold.to_string()];
        row.extend(self.score_cells(cell.as_ref().ok().map(|outcome| &outcome.evidence)));
        let mut details: [String; 7] = Default::default();
        match cell {
            Err(cause) => details[6].clone_from(cause),
            Ok(Outcome { chosen, evidence, before, after, fallbacks, .. }) => {
                let sampler = &plan.samplers[id.sampler];
                let describe = |(class, what): &(Option<usize>, String)| {
                    class
                        .map_or(what.clone(), |class| {
                            format!("class {}: {what}", dataset.classes[class])
                        })
                        .replace(SEPARATOR, ", ")
                };
                details[0]
                    .clone_from(&sampler.candidates[sampler.tried[id.classifier][chosen.0]].shown);
                details[1].clone_from(&plan.classifiers[id.classifier].shown[chosen.1]);
                (details[2], details[3]) = (before.iter().join(" "), after.iter().join(" "));
                details[4] = evidence.confusion.to_string();
                details[5] = fallbacks.iter().map(describe).join(SEPARATOR);
            }
        }
        row.extend(details);
        row
    }

    /// Predictions are too large to cache for every run, so the chosen candidates are fitted again.
    fn write_predictions(&self, repeat: usize, cells: &[Cell], writer: &mut Writer) -> Result<()> {
        let (Self { plan, id, .. }, dataset) = (self, &self.plan.datasets[self.id.dataset]);
        let refit = |(fold, cell): (usize, &Cell)| {
            let (outcome, evaluator) =
                (cell.as_ref().ok()?, Evaluator::new(plan, Task::of(*id, repeat, fold)));
            let prediction = evaluator.refit(id.classifier, outcome).and_then(|prediction| {
                let truth: Vec<usize> =
                    evaluator.fold.test_rows.iter().map(|&row| dataset.labels[row]).collect();
                let is_same =
                    Confusion::new(&truth, &prediction.labels) == outcome.evidence.confusion;
                is_same.then_some(prediction).ok_or_else(|| {
                    Error::Failed(
                        "a second fit predicts differently, so a method ignores its seed"
                            .to_owned(),
                    )
                })
            });
            Some(
                prediction
                    .map(|prediction| (fold, evaluator.fold.test_rows, prediction))
                    .map_err(|error| error.at(self.names[..3].join(", "))),
            )
        };
        let columns: Vec<Option<usize>> = sheets::all_classes(&plan.experiment)
            .into_iter()
            .map(|class| dataset.classes.binary_search(class).ok())
            .collect();
        for (fold, rows, prediction) in
            cells.par_iter().enumerate().filter_map(refit).collect::<Result<Vec<_>>>()?
        {
            for ((row, &label), scores) in
                rows.into_iter().zip(&prediction.labels).zip(prediction.scores.iter())
            {
                let mut cells = vec![
                    repeat.to_string(),
                    fold.to_string(),
                    row.to_string(),
                    dataset.classes[dataset.labels[row]].clone(),
                    dataset.classes[label].clone(),
                ];
                cells.extend(columns.iter().map(|class| {
                    class.map(|class| format!("{:?}", scores[class])).unwrap_or_default()
                }));
                writer.row(&self.names, &cells)?;
            }
        }
        Ok(())
    }
}
