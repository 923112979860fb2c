//! Cuts each column into at most 255 bins of about equal weight.

use super::threads::Threads;
use crate::Fit;
use base::progress::Task;
use base::{Matrix, math};
use serde::{Deserialize, Serialize};

pub const MOST_BINS: usize = 255;
/// The quantiles of a longer table come from a sample of this size.
const SAMPLE_ROWS: usize = 200_000;
/// The values in a cache line.
const COLUMNS_AT_ONCE: usize = 8;

/// The highest value of each bin but the last, in ascending order.
#[derive(Serialize, Deserialize)]
pub struct Edges(Vec<f64>);

impl Edges {
    pub fn bins(&self) -> usize {
        self.0.len() + 1
    }

    pub fn are_valid(&self) -> bool {
        self.bins() <= MOST_BINS && self.0.is_sorted()
    }

    #[inline]
    fn bin(&self, value: f64) -> u8 {
        self.0.partition_point(|&edge| edge < value) as u8
    }

    /// Fills `bins` with those of one column of `x`, from row `first` on.
    pub fn bin_column(&self, x: &Matrix, column: usize, first: usize, bins: &mut [u8]) {
        let rows = x.values()[first * x.columns()..].chunks_exact(x.columns());
        for (bin, row) in bins.iter_mut().zip(rows) {
            *bin = self.bin(row[column]);
        }
    }
}

pub struct Column {
    pub edges: Edges,
    /// The median's bin, which is the commonest if any holds most rows.
    pub usual_bin: u8,
    /// The share of the rows that are in other bins.
    pub unusual_share: f64,
}

pub fn learn(fit: Fit, threads: Threads, task: &Task) -> Vec<Column> {
    let x = &fit.data.x;
    let sample = Sample::of(fit);
    let batches = threads.map((0..x.columns()).step_by(COLUMNS_AT_ONCE), |first| {
        task.advance(0);
        let width = COLUMNS_AT_ONCE.min(x.columns() - first);
        let mut columns = vec![vec![0.0; sample.rows.len()]; width];
        for (place, &row) in sample.rows.iter().enumerate() {
            for (column, &value) in columns.iter_mut().zip(&x.row(row)[first..]) {
                column[place] = value;
            }
        }
        threads.map(columns, |values| Column::new(values, sample.weights))
    });
    batches.into_iter().flatten().collect()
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
        let sorted = sort(&values);
        let runs = sorted.chunk_by(|a, b| a == b);
        let distinct: Vec<f64> = runs.map(|run| run[0]).take(MOST_BINS + 1).collect();
        let mut edges: Vec<f64> = if distinct.len() <= MOST_BINS {
            distinct.windows(2).map(|pair| pair[0].midpoint(pair[1])).collect()
        } else if let Some(weights) = weights {
            weighted_quantiles(&values, weights)
        } else {
            quantiles(&sorted)
        };
        edges.dedup();
        let edges = Edges(edges);
        let usual_bin = sorted.get(sorted.len() / 2).map_or(0, |&median| edges.bin(median));
        let below = sorted.partition_point(|&value| edges.bin(value) < usual_bin);
        let above = sorted.len() - sorted.partition_point(|&value| edges.bin(value) <= usual_bin);
        Self { edges, usual_bin, unusual_share: (below + above) as f64 / sorted.len() as f64 }
    }
}

/// Maps the bits of a float to an integer of the same order, which sorts faster, and back.
fn flip(bits: i64) -> i64 {
    bits ^ ((bits >> 63) & i64::MAX)
}

fn sort(values: &[f64]) -> Vec<f64> {
    let mut keys: Vec<i64> = values.iter().map(|value| flip(value.to_bits() as i64)).collect();
    keys.sort_unstable();
    keys.into_iter().map(|key| f64::from_bits(flip(key) as u64)).collect()
}

/// The share of the weight that lies below each edge. It passes through percentages to be rounded
/// as scikit-learn's is, since that decides whether a quantile falls on a row or between two.
fn levels() -> impl Iterator<Item = f64> {
    (1..MOST_BINS).map(|edge| edge as f64 * (100.0 / MOST_BINS as f64) / 100.0)
}

fn quantiles(sorted: &[f64]) -> Vec<f64> {
    let quantile = |level: f64| {
        let rank = level * sorted.len() as f64;
        let upper = sorted[rank as usize];
        let is_between = rank.fract() == 0.0;
        if is_between { upper - (upper - sorted[rank as usize - 1]) / 2.0 } else { upper }
    };
    levels().map(quantile).collect()
}

fn weighted_quantiles(values: &[f64], weights: &[f64]) -> Vec<f64> {
    let mut rows: Vec<(f64, f64)> = values.iter().copied().zip(weights.iter().copied()).collect();
    radsort::sort_by_key(&mut rows, |&(value, _)| value);
    let totals = math::running_totals(rows.iter().map(|&(_, weight)| weight));
    let last = rows.len() - 1;
    let value_at = |place: usize| rows[place.min(last)].0;
    let quantile = |level: f64| {
        let rank = level * totals[last];
        let place = totals.partition_point(|&total| total < rank);
        let is_between = totals[place] - rank <= f64::EPSILON;
        if is_between { value_at(place).midpoint(value_at(place + 1)) } else { value_at(place) }
    };
    levels().map(quantile).collect()
}
