//! Ways to share a number of new rows among seeds.

use base::Rng;

/// Equal shares, with the remainder going to distinct random seeds.
pub fn spread(total: usize, seeds: usize, rng: &mut Rng) -> Vec<usize> {
    let mut quotas = vec![total / seeds; seeds];
    rng.sample(&(0..seeds).collect::<Vec<_>>(), total % seeds)
        .into_iter()
        .for_each(|seed| quotas[seed] += 1);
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
    order
        .sort_by_cached_key(|&seed| std::cmp::Reverse((shares[seed].fract() * 1e9).round() as u64));
    let remainder = total - quotas.iter().sum::<usize>();
    order[..remainder].iter().for_each(|&seed| quotas[seed] += 1);
    quotas
}
