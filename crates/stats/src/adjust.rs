//! Corrections for making many comparisons. Both keep the order of their input.

use std::collections::BTreeSet;

pub fn holm(p_values: &[f64]) -> Vec<f64> {
    step_down(p_values, |remaining| remaining)
}

/// Shaffer's static correction, for the p-values of all pairs among `methods`.
///
/// Equality is transitive, so only some numbers of the pairwise hypotheses can be true at once.
pub fn shaffer(p_values: &[f64], methods: usize) -> Vec<f64> {
    let mut possible: Vec<BTreeSet<usize>> = vec![[0].into()];
    for count in 1..=methods {
        let with_group = |equal: usize| {
            possible[count - equal].iter().map(move |others| equal * (equal - 1) / 2 + others)
        };
        possible.push((1..=count).flat_map(with_group).collect());
    }
    step_down(p_values, |remaining| {
        possible[methods].range(..=remaining).next_back().copied().unwrap_or(remaining)
    })
}

fn step_down(p_values: &[f64], factor: impl Fn(usize) -> usize) -> Vec<f64> {
    let mut order: Vec<usize> = (0..p_values.len()).collect();
    order.sort_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
    let (mut adjusted, mut highest) = (vec![0.0; p_values.len()], 0.0_f64);
    for (rejected, position) in order.into_iter().enumerate() {
        highest = highest.max(factor(p_values.len() - rejected) as f64 * p_values[position]);
        adjusted[position] = highest.min(1.0);
    }
    adjusted
}
