//! Cuts each column into at most 255 bins of about equal weight.

use super::edges::{Edges, MOST_BINS};
use super::quantiles::{self, sort};
use super::two_valued;
use crate::Fit;
use crate::threads::Threads;
use base::math;
use base::progress::Task;

/// The quantiles of a longer table come from a sample of this size.
const SAMPLE_ROWS: usize = 200_000;
/// The values of a column that are looked at first.
const GLANCE_ROWS: usize = 2048;
/// The values in a cache line.
pub const COLUMNS_AT_ONCE: usize = 8;

pub struct Column {
    pub edges: Edges,
    /// The median's bin, which is the commonest if any holds most rows.
    pub usual_bin: u8,
    /// About the share of the rows that are in other bins.
    pub unusual_share: f64,
}

pub fn learn(fit: Fit, threads: Threads, task: &Task) -> Vec<Column> {
    let x = &fit.data.x;
    let sample = Sample::of(fit);
    let mut columns = two_valued::find(x, &sample.rows, threads, task);
    let others: Vec<usize> = (0..x.columns()).filter(|&column| columns[column].is_none()).collect();
    let batches = threads.map(others.chunks(COLUMNS_AT_ONCE), |batch| {
        task.advance(0);
        let mut columns = vec![vec![0.0; sample.rows.len()]; batch.len()];
        for (place, &row) in sample.rows.iter().enumerate() {
            let row = x.row(row);
            for (values, &column) in columns.iter_mut().zip(batch) {
                values[place] = row[column];
            }
        }
        threads.map(columns, |values| Column::new(values, sample.weights))
    });
    for (&number, column) in others.iter().zip(batches.into_iter().flatten()) {
        columns[number] = Some(column);
    }
    columns.into_iter().flatten().collect()
}

struct Sample<'a> {
    rows: Vec<usize>,
    weights: Option<&'a [f64]>,
}

impl<'a> Sample<'a> {
    fn of(fit: Fit<'a>) -> Self {
        let x = &fit.data.x;
        if x.rows() <= SAMPLE_ROWS {
            return Self { rows: x.all_rows(), weights: fit.weights };
        }
        let mut rng = fit.seed.child("bins", 0).rng();
        let totals = fit.weights.map(|weights| math::running_totals(weights.iter().copied()));
        let draw = |_| match &totals {
            Some(totals) => rng.weighted(totals),
            None => rng.below(x.rows()),
        };
        let mut rows: Vec<usize> = (0..SAMPLE_ROWS).map(draw).collect();
        rows.sort_unstable();
        Self { rows, weights: None }
    }
}

impl Column {
    fn new(values: Vec<f64>, weights: Option<&[f64]>) -> Self {
        // Some of the values are enough to show that there are too many for a bin each.
        let mut sorted = sort(values.iter().step_by(values.len().div_ceil(GLANCE_ROWS)));
        if sorted.len() < values.len() && distinct(&sorted).is_some() {
            sorted = sort(&values);
        }
        let edges = match (distinct(&sorted), weights) {
            (Some(distinct), _) => distinct.windows(2).map(|two| two[0].midpoint(two[1])).collect(),
            (None, Some(weights)) => quantiles::weighted(&values, weights),
            (None, None) => quantiles::plain(&values, &sorted),
        };
        let edges = Edges::new(edges);
        let usual_bin = edges.bin(sorted[sorted.len() / 2]);
        let below = sorted.partition_point(|&value| edges.bin(value) < usual_bin);
        let above = sorted.len() - sorted.partition_point(|&value| edges.bin(value) <= usual_bin);
        Self { edges, usual_bin, unusual_share: (below + above) as f64 / sorted.len() as f64 }
    }
}

/// `None` if there are more than bins.
fn distinct(sorted: &[f64]) -> Option<Vec<f64>> {
    let runs = sorted.chunk_by(|a, b| a == b);
    let distinct: Vec<f64> = runs.map(|run| run[0]).take(MOST_BINS + 1).collect();
    (distinct.len() <= MOST_BINS).then_some(distinct)
}
