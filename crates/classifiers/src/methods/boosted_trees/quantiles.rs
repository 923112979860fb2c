//! The values that cut a column into bins of equal weight.

use super::edges::MOST_BINS;
use base::math;

/// Maps the bits of a float to an integer of the same order, which sorts faster, and back.
fn flip(bits: i64) -> i64 {
    bits ^ ((bits >> 63) & i64::MAX)
}

pub fn sort<'a>(values: impl IntoIterator<Item = &'a f64>) -> Vec<f64> {
    let mut keys = Vec::from_iter(values.into_iter().map(|value| flip(value.to_bits() as i64)));
    keys.sort_unstable();
    keys.into_iter().map(|key| f64::from_bits(flip(key) as u64)).collect()
}

/// The share of the weight that lies below each edge. It passes through percentages to be rounded
/// as scikit-learn's is, since that decides whether a quantile falls on a row or between two.
fn levels() -> impl Iterator<Item = f64> {
    (1..MOST_BINS).map(|edge| edge as f64 * (100.0 / MOST_BINS as f64) / 100.0)
}

/// `sorted` holds all of the values, or an even sample.
pub fn plain(values: &[f64], sorted: &[f64]) -> Vec<f64> {
    // Per quantile, the two ranks that it lies between. They are mostly the same.
    let ranks = levels().flat_map(|level| {
        let rank = level * values.len() as f64;
        [rank.ceil() as usize - 1, rank as usize]
    });
    let ranked: Vec<f64> = if sorted.len() == values.len() {
        ranks.map(|rank| sorted[rank]).collect()
    } else {
        let outliers = sorted.len() / MOST_BINS;
        select(values, ranks.collect(), sorted[outliers], sorted[sorted.len() - 1 - outliers])
    };
    ranked.as_chunks().0.iter().map(|[lower, upper]| upper - (upper - lower) / 2.0).collect()
}

/// The values of these ranks, which ascend. It counts the values in even buckets from `low` to
/// `high`, and sorts only those of the buckets that hold a rank.
fn select(values: &[f64], mut ranks: Vec<usize>, low: f64, high: f64) -> Vec<f64> {
    const BUCKETS: usize = 1 << 14;
    let density = (BUCKETS as f64 / (high - low)).min(f64::MAX);
    let bucket = |value: f64| (((value - low) * density) as u32 as usize).min(BUCKETS - 1);
    let mut counts = vec![0_u32; BUCKETS];
    for &value in values {
        counts[bucket(value)] += 1;
    }
    let mut is_kept = vec![false; BUCKETS];
    let mut waiting = ranks.iter_mut().peekable();
    let mut seen = 0;
    let mut dropped = 0;
    for (is_kept, count) in is_kept.iter_mut().zip(counts) {
        seen += count as usize;
        while let Some(rank) = waiting.next_if(|rank| **rank < seen) {
            *rank -= dropped;
            *is_kept = true;
        }
        if !*is_kept {
            dropped += count as usize;
        }
    }
    let kept = sort(values.iter().filter(|&&value| is_kept[bucket(value)]));
    ranks.into_iter().map(|rank| kept[rank]).collect()
}

pub fn weighted(values: &[f64], weights: &[f64]) -> Vec<f64> {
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
