//! Corrections for making many comparisons. Both keep the order of their input.

/// Holm's step-down correction.
pub fn holm(p_values: &[f64]) -> Vec<f64> {
    step_down(p_values, |remaining| remaining)
}

/// Shaffer's static correction, for the p-values of all pairs among `methods`.
pub fn shaffer(p_values: &[f64], methods: usize) -> Vec<f64> {
    let possible = possibly_true(methods);
    step_down(p_values, |remaining| {
        // No pair at all is always possible, so the search finds something.
        possible[possible.partition_point(|&pairs| pairs <= remaining) - 1]
    })
}

/// Equality is transitive, so only these numbers of the pairwise hypotheses can be true at once.
fn possibly_true(methods: usize) -> Vec<usize> {
    let pairs_among = |methods: usize| methods * (methods - 1) / 2;
    // Per number of methods, whether each number of equal pairs can occur.
    let mut can_occur = vec![vec![true]];
    for count in 1..=methods {
        let mut own = vec![false; pairs_among(count) + 1];
        for equal in 1..=count {
            let among_others = &can_occur[count - equal];
            for (own, others) in own[pairs_among(equal)..].iter_mut().zip(among_others) {
                *own |= others;
            }
        }
        can_occur.push(own);
    }
    (0..can_occur[methods].len()).filter(|&pairs| can_occur[methods][pairs]).collect()
}

/// `factor` gives the multiplier of a p-value from the number of hypotheses not yet rejected.
fn step_down(p_values: &[f64], factor: impl Fn(usize) -> usize) -> Vec<f64> {
    let mut order: Vec<usize> = (0..p_values.len()).collect();
    order.sort_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
    let mut adjusted = vec![0.0; p_values.len()];
    let mut highest = 0.0_f64;
    for (rejected, position) in order.into_iter().enumerate() {
        highest = highest.max(factor(p_values.len() - rejected) as f64 * p_values[position]);
        adjusted[position] = highest.min(1.0);
    }
    adjusted
}
