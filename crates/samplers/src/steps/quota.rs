//! Ways to share a number of new rows among seeds.

use base::Rng;
use std::cmp::Reverse;

/// Equal shares, with the remainder going to distinct random seeds.
pub fn spread(total: usize, seeds: usize, rng: &mut Rng) -> Vec<usize> {
    let mut quotas = vec![total / seeds; seeds];
    let all: Vec<usize> = (0..seeds).collect();
    for seed in rng.sample(&all, total % seeds) {
        quotas[seed] += 1;
    }
    quotas
}

/// Fractional shares in proportion to weights, or equal ones if all weights are zero.
///
/// They are snapped to 10⁻⁹, because equal weights put many exactly on a rounding boundary.
pub fn shares(total: usize, weights: &[f64]) -> Vec<f64> {
    let sum: f64 = weights.iter().sum();
    let share = |weight: &f64| if sum > 0.0 { weight / sum } else { 1.0 / weights.len() as f64 };
    weights.iter().map(|weight| (share(weight) * total as f64 * 1e9).round() / 1e9).collect()
}

/// Whole shares that add up to `total`: the floors, then one more for the largest fractions.
///
/// Equal fractions are served in random order, so that the order of a file favours no rows.
pub fn apportion(total: usize, weights: &[f64], rng: &mut Rng) -> Vec<usize> {
    let shares = shares(total, weights);
    let mut quotas: Vec<usize> = shares.iter().map(|&share| share as usize).collect();
    let mut order: Vec<usize> = (0..weights.len()).collect();
    rng.shuffle(&mut order);
    let billionths = |seed: usize| (shares[seed].fract() * 1e9).round() as u64;
    order.sort_by_cached_key(|&seed| Reverse(billionths(seed)));
    let remainder = total - quotas.iter().sum::<usize>();
    for &seed in &order[..remainder] {
        quotas[seed] += 1;
    }
    quotas
}
