//! Ranks, and the groups of methods that they cannot tell apart.

use crate::ALPHA;
use std::ops::Range;

/// Equal means can differ by the order of their sums, so values within a relative 10⁻¹² tie.
pub(crate) fn is_tie(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-12 * a.abs().max(b.abs())
}

/// Twice the [`ranks`], which makes whole numbers of shared ones.
pub(crate) fn doubled_ranks(values: &[f64]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..values.len()).collect();
    order.sort_unstable_by(|&a, &b| values[b].total_cmp(&values[a]));
    let mut ranks = vec![0; values.len()];
    let mut ahead = 0;
    for tied in order.chunk_by(|&a, &b| is_tie(values[a], values[b])) {
        for &position in tied {
            ranks[position] = 2 * ahead + tied.len() + 1;
        }
        ahead += tied.len();
    }
    ranks
}

/// Ranks from 1 for the highest value. Values that are equal but for rounding error share the mean
/// of their ranks.
pub fn ranks(values: &[f64]) -> Vec<f64> {
    doubled_ranks(values).into_iter().map(|rank| rank as f64 / 2.0).collect()
}

/// The longest runs of neighbouring methods in which no pair differs significantly: the bars of a
/// critical-difference diagram. `p` takes two positions in rank order.
pub fn cliques(methods: usize, p: impl Fn(usize, usize) -> f64) -> Vec<Range<usize>> {
    let mut runs = Vec::new();
    let mut end = 0;
    for start in 0..methods {
        // What is left of the last run is still free of differences.
        let known = end.max(start + 1);
        let differs = |&next: &usize| (start..next).any(|member| p(member, next) < ALPHA);
        end = (known..methods).find(differs).unwrap_or(methods);
        if end > known {
            runs.push(start..end);
        }
    }
    runs
}
