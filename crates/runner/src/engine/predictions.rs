//! `predictions.csv`. They are too large to cache for every run, so the winners are fitted again.

use super::outer_fold::OuterFold;
use super::{Cell, Plan};
use base::{Error, Result};
use classifiers::Prediction;
use itertools::Itertools;
use metrics::ConfusionMatrix;
use rayon::prelude::*;
use records::SeriesId;
use records::sheets::{self, FoldRow, Repeat, SeriesName, Sheet};

struct Refitted {
    fold: usize,
    rows: Vec<usize>,
    prediction: Prediction,
}

pub fn write(plan: &Plan, series: SeriesId, repeats: &[Repeat], sheet: &mut Sheet) -> Result<()> {
    let name = SeriesName::of(&plan.experiment, series);
    let dataset = &plan.datasets[series.dataset];
    let all_classes = sheets::all_classes(&plan.experiment).into_iter();
    let columns = all_classes.map(|class| dataset.classes.binary_search(class).ok()).collect_vec();
    for (repeat, Repeat { folds, .. }) in repeats.iter().enumerate() {
        let finished = folds.par_iter().enumerate().filter(|(_, row)| row.error.is_empty());
        let refitted: Result<Vec<Refitted>> =
            finished.map(|(fold, row)| refit(plan, Cell { series, repeat, fold }, row)).collect();
        for Refitted { fold, rows, prediction } in refitted.map_err(|error| error.at(&name))? {
            for (position, row) in rows.into_iter().enumerate() {
                let truth = &dataset.classes[dataset.labels[row]];
                let predicted = &dataset.classes[prediction.labels[position]];
                let score = |class: &Option<usize>| Some(prediction.scores.at(position, (*class)?));
                let scores = columns.iter().map(score).collect_vec();
                sheet.row(
                    &name,
                    (repeat, fold, dataset.table_rows[row], truth, predicted, scores),
                )?;
            }
        }
    }
    Ok(())
}

fn refit(plan: &Plan, cell: Cell, row: &FoldRow) -> Result<Refitted> {
    let pipeline = cell.series.pipeline;
    let chosen = plan.search(pipeline).find(&row.sampler_parameters, &row.classifier_parameters);
    let chosen = chosen.ok_or_else(|| Error::Failed("its winner is not in its grid".to_owned()))?;
    let task = plan.task_of(cell);
    let fold = OuterFold::new(plan, task);
    let training = fold.training();
    let tuned = plan.set(task).refit(&training, plan.member(pipeline), chosen)?;
    let prediction = tuned.model.predict(training.values, &fold.test_rows)?;
    let truth = training.labels_of(&fold.test_rows);
    if ConfusionMatrix::try_new(&truth, &prediction.labels)? != row.confusion {
        let cause = "a second fit predicts differently, so a method ignores its seed";
        return Err(Error::Failed(cause.to_owned()));
    }
    Ok(Refitted { fold: cell.fold, rows: fold.test_rows, prediction })
}
