//! Wilcoxon's signed-rank test.

use crate::rank_sum::{common_divisor, normal_p};
use crate::ranks::doubled_ranks;
use itertools::Itertools;

const MOST_EXACT: usize = 50;

/// The two-sided p-value of the signed-rank test. Zero differences are dropped.
///
/// It is exact for up to 50 other differences, tied or not, and normal beyond that.
pub fn wilcoxon(differences: &[f64]) -> f64 {
    let nonzero = differences.iter().copied().filter(|&difference| difference != 0.0).collect_vec();
    let ranks = doubled_ranks(&nonzero.iter().map(|difference| -difference.abs()).collect_vec());
    let total: usize = ranks.iter().sum();
    let gains = ranks.iter().zip(&nonzero).filter(|&(_, &difference)| difference > 0.0);
    let positive: usize = gains.map(|(rank, _)| rank).sum();
    let smaller = positive.min(total - positive);
    let step = common_divisor(ranks.iter().copied()).max(1);
    if ranks.len() <= MOST_EXACT {
        let steps = ranks.iter().map(|rank| rank / step);
        return (2.0 * chance_of_at_most(smaller / step, steps)).min(1.0);
    }
    let variance: f64 = ranks.iter().map(|&rank| (rank * rank) as f64).sum();
    // The usual test has no correction for continuity. It needs one only where ties spread the
    // possible sums further apart than whole ranks do.
    let spacing = if step > 2 { 2 * step } else { 0 };
    normal_p(total - 2 * smaller, variance.sqrt(), spacing)
}

/// The chance that the ranks sum to at most `limit`, when a coin toss decides whether each counts.
fn chance_of_at_most(limit: usize, ranks: impl Iterator<Item = usize>) -> f64 {
    let mut ways = vec![0_u64; limit + 1];
    ways[0] = 1;
    let mut without = ways.clone();
    let mut all_ways = 1_u64;
    for rank in ranks {
        without.copy_from_slice(&ways);
        for (ways, without) in ways[rank.min(limit + 1)..].iter_mut().zip(&without) {
            *ways += without;
        }
        all_ways *= 2;
    }
    ways.iter().sum::<u64>() as f64 / all_ways as f64
}
