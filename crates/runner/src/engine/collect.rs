//! Turns finished cells into the rows of a results folder.

use super::{Plan, Store, predictions};
use base::Result;
use itertools::Itertools;
use metrics::{FoldResult, Histogram, Metric};
use pipeline::Candidate;
use records::sheets::{
    self, BlockRow, FoldRow, Repeat, SEPARATOR, Scores, SeriesName, Sheet, Writer,
};
use records::{Experiment, Outcome, SeriesId};
use std::path::Path;

/// `experiment` is the plan's, possibly with fewer repeats. Returns a line per kind of failure.
pub fn write_sheets(
    plan: &Plan,
    experiment: &Experiment,
    store: &mut Store,
    folder: &Path,
    with_predictions: bool,
) -> Result<Vec<String>> {
    let mut writer = Writer::create(folder, experiment)?;
    let create_predictions = || Sheet::create(folder, sheets::PREDICTIONS, experiment);
    let mut predictions = with_predictions.then(create_predictions).transpose()?;
    let mut failures = Vec::new();
    for id in experiment.series() {
        let numbers = 0..experiment.repeats(id.pipeline);
        let repeats: Vec<Repeat> = numbers.map(|own| store.repeat(plan, id, own)).try_collect()?;
        writer.series(id, &repeats)?;
        if let Some(sheet) = &mut predictions {
            predictions::write(plan, id, &repeats, sheet)?;
        }
        let errors = repeats.iter().flat_map(|repeat| &repeat.folds).map(|fold| &fold.error);
        for (count, cause) in errors.filter(|cause| !cause.is_empty()).sorted().dedup_with_count() {
            failures.push(format!("{}: {count} cells: {cause}", SeriesName::of(experiment, id)));
        }
    }
    writer.finish()?;
    predictions.map(Sheet::finish).transpose()?;
    Ok(failures)
}

/// `outcomes` has each fold's, or why it failed.
pub fn repeat_of(plan: &Plan, id: SeriesId, outcomes: &[Result<Outcome, String>]) -> Repeat {
    let folds = outcomes.iter().map(|outcome| fold_row(plan, id, outcome)).collect();
    let mut repeat = Repeat { folds, ..Repeat::default() };
    let Ok(outcomes) = outcomes.iter().map(Result::as_ref).collect::<Result<Vec<_>, _>>() else {
        return repeat;
    };
    let results = outcomes.iter().map(|outcome| &outcome.result).collect_vec();
    let scoring = plan.experiment.pipelines[id.pipeline].scoring;
    let stakes = plan.experiment.datasets[id.dataset].stakes();
    repeat.scores = scores(plan, |metric| scoring.score(&results, metric, stakes));
    let block = |result: &FoldResult| BlockRow {
        scores: scores(plan, |metric| result.score(metric, stakes)),
        confusion: result.confusion.clone(),
    };
    repeat.blocks = outcomes.iter().flat_map(|own| &own.without_block).map(block).collect();
    repeat.histograms = Histogram::pool(outcomes.iter().flat_map(|own| &own.histograms));
    repeat
}

fn scores(plan: &Plan, score: impl Fn(Metric) -> Option<f64>) -> Scores {
    plan.experiment.metrics.iter().filter_map(|&metric| Some((metric, score(metric)?))).collect()
}

pub(super) fn fold_row(plan: &Plan, id: SeriesId, outcome: &Result<Outcome, String>) -> FoldRow {
    let Outcome { chosen, result, before, after, fallbacks, .. } = match outcome {
        Ok(outcome) => outcome,
        // An empty cell would read as no error.
        Err(cause) if cause.is_empty() => return failed("no cause was given"),
        Err(cause) => return failed(cause),
    };
    let dataset = &plan.experiment.datasets[id.dataset];
    let search = plan.search(id.pipeline);
    let &(branch, classifier) = chosen;
    let describe = |(class, what): &(Option<usize>, String)| {
        let class = class.map(|class| format!("class {}: ", dataset.classes[class]));
        (class.unwrap_or_default() + what).replace(SEPARATOR, ", ")
    };
    FoldRow {
        scores: scores(plan, |metric| result.score(metric, dataset.stakes())),
        sampler_parameters: search.sampler_parameters(Candidate { branch, classifier }),
        classifier_parameters: search.classifier_parameters(Candidate { branch, classifier }),
        counts_before: before.iter().join(" "),
        counts_after: after.iter().join(" "),
        confusion: result.confusion.clone(),
        fallbacks: fallbacks.iter().map(describe).join(SEPARATOR),
        error: String::new(),
    }
}

fn failed(cause: &str) -> FoldRow {
    FoldRow { error: cause.to_owned(), ..FoldRow::default() }
}

/// How stored scores differ from computed ones, by these metrics.
pub fn differences(metrics: &[Metric], stored: &Scores, computed: &Scores) -> Vec<String> {
    let difference = |metric: &Metric| {
        // A Python method's class scores come from the platform's maths.
        let tolerance = if metric.needs_scores() { 1e-9 } else { 0.0 };
        let values = [stored.get(metric), computed.get(metric)];
        let agree = match values {
            [Some(stored), Some(computed)] => (stored - computed).abs() <= tolerance,
            [stored, computed] => stored == computed,
        };
        let [stored, computed] = values.map(|own| own.map_or("missing".into(), f64::to_string));
        (!agree)
            .then(|| format!("{} is stored as {stored} but computes to {computed}", metric.name()))
    };
    metrics.iter().filter_map(difference).collect()
}
