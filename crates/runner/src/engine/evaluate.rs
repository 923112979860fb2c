//! Computes cells: fits their pipelines on an outer fold's training rows, and tests them on the rest.

use super::outer_fold::OuterFold;
use super::{Cell, Plan, jackknife};
use base::Result;
use itertools::Itertools;
use metrics::{FoldResult, Histogram, Metric};
use pipeline::Tuned;
use records::Outcome;
use std::time::Instant;

/// An outcome for each of `cells`, which are all of one task.
pub fn evaluate(plan: &Plan, cells: &[Cell]) -> Vec<Result<Outcome>> {
    let task = plan.task_of(cells[0]);
    let fold = OuterFold::new(plan, task);
    let members = cells.iter().map(|cell| plan.member(cell.series.pipeline)).collect_vec();
    let fitted = plan.set(task).fit(&fold.training(), &members);
    fitted.into_iter().map(|tuned| test(plan, task.dataset, &fold, tuned?)).collect()
}

/// The seconds that one cell takes to fit, and to predict, with no other to share its work.
pub fn time_alone(plan: &Plan, cell: Cell) -> Result<[f64; 2]> {
    let task = plan.task_of(cell);
    let fold = OuterFold::new(plan, task);
    let training = fold.training();
    let started = Instant::now();
    let tuned = plan.set(task).fit(&training, &[plan.member(cell.series.pipeline)]).remove(0)?;
    let fitted = Instant::now();
    tuned.model.predict(training.values, &fold.test_rows)?;
    Ok([fitted - started, fitted.elapsed()].map(|time| time.as_secs_f64()))
}

fn test(plan: &Plan, dataset: usize, fold: &OuterFold, tuned: Tuned) -> Result<Outcome> {
    let training = fold.training();
    let prediction = tuned.model.predict(training.values, &fold.test_rows)?;
    let truth = training.labels_of(&fold.test_rows);
    let result = FoldResult::try_new(
        &truth,
        &prediction.labels,
        prediction.scores.values(),
        training.dataset.positive,
        Metric::ALL,
    )?;
    let mut fallbacks =
        tuned.fallbacks.iter().map(|own| (own.class(), own.to_string())).collect_vec();
    fallbacks.extend(prediction.fallback.map(|what| (None, what.to_owned())));
    let charted = match training.dataset.positive {
        Some(positive) => positive..positive + 1,
        None if plan.experiment.has_curves() => 0..training.dataset.classes.len(),
        None => 0..0,
    };
    let histogram = |class: usize| {
        let scores = prediction.scores.iter().map(|scores| scores[class]);
        Histogram::new(class, truth.iter().copied().zip(scores))
    };
    Ok(Outcome {
        histograms: charted.map(histogram).collect(),
        chosen: (tuned.chosen.branch, tuned.chosen.classifier),
        result,
        without_block: jackknife::without_each_block(plan, dataset, &fold.test_rows, &prediction),
        before: tuned.counts_before,
        after: tuned.counts_after,
        fallbacks,
    })
}
