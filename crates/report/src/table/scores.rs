//! Tables of scores.

use super::{Cell, Row, Sheet, significance};
use crate::selection::Selection;
use crate::slice::Slice;
use crate::text::{self, Units};
use itertools::{Itertools, iproduct};
use records::Lineup;

pub const AVERAGE_RANK: &str = "Average rank";

/// The mean over `datasets`, and its spread from repeat to repeat.
fn cell(slice: Slice, datasets: &[usize], place: usize) -> Cell {
    let units = Units::of(slice.metric);
    let scores: Option<Vec<&[f64]>> =
        datasets.iter().map(|&own| slice.scores(own, place)).collect();
    let Some(scores) = scores else { return Cell { decimals: units.decimals, ..Cell::default() } };
    let repeats = stats::mean_of_lists(&scores).iter().map(|own| units.factor * own).collect_vec();
    Cell {
        sd: stats::standard_deviation(&repeats),
        had_fallback: datasets.iter().any(|&own| !slice.series(own, place).fallbacks.is_empty()),
        ..Cell::number(stats::mean(&repeats), units.decimals)
    }
}

/// Marks the best of the ranked pipelines, and any that tie with it.
fn mark_best(mut cells: Vec<Cell>, ranked: &[usize], merit: impl Fn(f64) -> f64) -> Vec<Cell> {
    let (present, merits): (Vec<usize>, Vec<f64>) =
        ranked.iter().filter_map(|&place| Some((place, merit(cells[place].value?)))).unzip();
    let ranks = stats::ranks(&merits);
    let top = ranks.iter().copied().fold(f64::INFINITY, f64::min);
    for (place, rank) in present.into_iter().zip(ranks) {
        cells[place].best = rank == top && ranked.len() > 1;
    }
    cells
}

pub fn per_pipeline(slice: Slice, datasets: &[usize]) -> Vec<Cell> {
    let cells = slice.lineup.places().map(|place| cell(slice, datasets, place)).collect();
    mark_best(cells, &slice.lineup.ranked, |value| slice.merit(value))
}

fn notes<'a>(selection: &Selection, lineups: impl IntoIterator<Item = &'a Lineup>) -> Vec<String> {
    let spread = match selection.experiment().validation.repeats {
        1 => "One repeat, so no spread",
        _ => "Mean ± standard deviation over repeats",
    };
    let mut notes = vec![format!("{spread}; the best is marked.")];
    let unranked = |lineup: &'a Lineup| {
        lineup.places().filter(|own| !lineup.ranked.contains(own)).map(|own| &lineup.labels[own])
    };
    let noun = selection.noun();
    let labels = lineups.into_iter().flat_map(unranked).unique();
    let outside = labels.map(|label| format!("the {noun} “{label}”")).join(", ");
    if !outside.is_empty() {
        notes.push(format!("Outside the ranks and tests: {outside}."));
    }
    notes
}

pub fn by_dataset(selection: &Selection, slice: Slice) -> Sheet {
    let datasets = &slice.experiment().datasets;
    let Lineup { labels, ranked, .. } = slice.lineup;
    let all = (0..datasets.len()).collect_vec();
    let row = |&dataset: &usize| Row::new(&datasets[dataset].name, per_pipeline(slice, &[dataset]));
    let mut rows = all.iter().map(row).collect_vec();
    let mut notes = notes(selection, [slice.lineup]);
    if all.len() > 1 {
        let cells = per_pipeline(slice, &all).into_iter();
        let unmarked = cells.map(|cell| Cell { had_fallback: false, ..cell }).collect();
        rows.push(Row { ruled: true, ..Row::new("Mean", unmarked) });
    }
    if let Some(ranking) = slice.ranking() {
        let mut cells = vec![Cell::text(""); labels.len()];
        for (&place, &rank) in ranked.iter().zip(&ranking.friedman.mean_ranks) {
            cells[place] = Cell::number(rank, 2);
        }
        rows.push(Row::new(AVERAGE_RANK, mark_best(cells, ranked, |rank| -rank)));
        notes.push(significance::friedman_note(&ranking));
    }
    Sheet {
        name: selection.slice_stem(slice),
        caption: selection.caption(&slice.describe(), [slice.lineup]),
        corner: "Data set".to_owned(),
        columns: labels.clone(),
        rows,
        notes,
    }
}

pub fn means(selection: &Selection) -> Sheet {
    let all = (0..selection.experiment().datasets.len()).collect_vec();
    // Classifiers and noise settings stack downwards, so that the table keeps a page's width.
    let mut rows = Vec::new();
    for (lineup, &condition) in iproduct!(&selection.lineups, &selection.conditions) {
        let column = |&metric| per_pipeline(selection.slice(metric, lineup, condition), &all);
        let columns = selection.metrics.iter().map(column).collect_vec();
        for (place, label) in lineup.labels.iter().enumerate() {
            let cells = columns.iter().map(|cells| cells[place].clone()).collect();
            rows.push(Row {
                ruled: place == 0 && !rows.is_empty(),
                ..Row::new(selection.row_label(lineup, condition, label), cells)
            });
        }
    }
    Sheet {
        name: selection.name.clone(),
        caption: selection.summary_caption("Scores"),
        corner: "Method".to_owned(),
        columns: selection.metrics.iter().map(|&metric| text::metric_with_unit(metric)).collect(),
        rows,
        notes: notes(selection, &selection.lineups),
    }
}
