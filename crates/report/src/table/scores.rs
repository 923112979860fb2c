//! Tables of scores.

use super::{Cell, Row, Sheet, significance};
use crate::slice::{Selection, Slice};
use crate::text::Units;
use itertools::{Itertools, iproduct};
use stats::Friedman;

pub const AVERAGE_RANK: &str = "Average rank";

/// The mean over `datasets`, and its spread from repeat to repeat.
fn cell(slice: Slice, datasets: &[usize], sampler: usize) -> Cell {
    let units = Units::of(slice.metric);
    let scores: Option<Vec<Vec<f64>>> =
        datasets.iter().map(|&dataset| slice.scores(dataset, sampler)).collect();
    let Some(scores) = scores else { return Cell { decimals: units.decimals, ..Cell::default() } };
    let mean_of = |repeat: usize| {
        units.factor * scores.iter().map(|scores| scores[repeat]).sum::<f64>() / scores.len() as f64
    };
    let repeats: Vec<f64> = (0..scores[0].len()).map(mean_of).collect();
    let had_fallback = datasets
        .iter()
        .any(|&dataset| !slice.results.series(slice.id(dataset, sampler)).fallbacks.is_empty());
    Cell {
        sd: stats::standard_deviation(&repeats),
        had_fallback,
        ..Cell::number(stats::mean(&repeats), units.decimals)
    }
}

/// Marks the best of the ranked samplers, and any that tie with it.
fn mark_best(mut cells: Vec<Cell>, ranked: &[usize], merit: impl Fn(f64) -> f64) -> Vec<Cell> {
    let (present, merits): (Vec<usize>, Vec<f64>) =
        ranked.iter().filter_map(|&sampler| Some((sampler, merit(cells[sampler].value?)))).unzip();
    let ranks = stats::ranks(&merits);
    let top = ranks.iter().copied().fold(f64::INFINITY, f64::min);
    present
        .iter()
        .zip(&ranks)
        .for_each(|(&sampler, &rank)| cells[sampler].best = rank == top && ranked.len() > 1);
    cells
}

fn per_sampler(slice: Slice, datasets: &[usize]) -> Vec<Cell> {
    let experiment = slice.experiment();
    let cells =
        (0..experiment.samplers.len()).map(|sampler| cell(slice, datasets, sampler)).collect();
    mark_best(cells, &experiment.ranked(), |value| slice.merit(value))
}

fn notes(selection: &Selection) -> Vec<String> {
    let experiment = selection.experiment();
    let spread = if experiment.validation.repeats > 1 {
        "Mean ± standard deviation over repeats"
    } else {
        "One repeat, so no spread"
    };
    let unranked = experiment
        .samplers
        .iter()
        .filter(|sampler| !sampler.ranked)
        .map(|sampler| format!("the sampler “{}”", sampler.label))
        .join(", ");
    let outside =
        (!unranked.is_empty()).then(|| format!("Outside the ranks and tests: {unranked}."));
    [format!("{spread}; the best is marked.")].into_iter().chain(outside).collect()
}

pub fn by_dataset(selection: &Selection, slice: Slice) -> Sheet {
    let (experiment, ranked) = (slice.experiment(), slice.experiment().ranked());
    let all: Vec<usize> = (0..experiment.datasets.len()).collect();
    let mut rows: Vec<Row> = all
        .iter()
        .map(|&dataset| {
            Row::new(&experiment.datasets[dataset].name, per_sampler(slice, &[dataset]))
        })
        .collect();
    let mut notes = notes(selection);
    if all.len() > 1 {
        let cells = per_sampler(slice, &all)
            .into_iter()
            .map(|cell| Cell { had_fallback: false, ..cell })
            .collect();
        rows.push(Row { ruled: true, ..Row::new("Mean", cells) });
    }
    if let Some(comparison) = slice.comparison(&ranked) {
        let Friedman { mean_ranks, .. } = &comparison.friedman;
        let mut cells = vec![Cell::text(""); experiment.samplers.len()];
        ranked
            .iter()
            .zip(mean_ranks)
            .for_each(|(&sampler, &rank)| cells[sampler] = Cell::number(rank, 2));
        rows.push(Row::new(AVERAGE_RANK, mark_best(cells, &ranked, |rank| -rank)));
        notes.push(significance::friedman_note(&comparison));
    }
    Sheet {
        name: selection.slice_stem(slice),
        caption: selection.caption(&slice.describe(), &[slice.classifier]),
        corner: "Data set".to_owned(),
        columns: experiment.samplers.iter().map(|sampler| sampler.label.clone()).collect(),
        rows,
        notes,
    }
}

pub fn means(selection: &Selection) -> Sheet {
    let experiment = selection.experiment();
    let all: Vec<usize> = (0..experiment.datasets.len()).collect();
    // Classifiers and noise settings stack downwards, so that the table keeps a page's width.
    let mut rows = Vec::new();
    for (&classifier, &condition) in iproduct!(&selection.classifiers, &selection.conditions) {
        let columns: Vec<Vec<Cell>> = selection
            .metrics
            .iter()
            .map(|&metric| per_sampler(selection.slice(metric, classifier, condition), &all))
            .collect();
        for (sampler, method) in experiment.samplers.iter().enumerate() {
            let label = selection.row_label(classifier, condition, &method.label);
            rows.push(Row {
                ruled: sampler == 0 && !rows.is_empty(),
                ..Row::new(label, columns.iter().map(|cells| cells[sampler].clone()).collect())
            });
        }
    }
    Sheet {
        name: selection.name.clone(),
        caption: selection.summary_caption("Scores"),
        corner: "Method".to_owned(),
        columns: selection
            .metrics
            .iter()
            .map(|&metric| crate::text::metric_with_unit(metric))
            .collect(),
        rows,
        notes: notes(selection),
    }
}
