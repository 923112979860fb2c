use base::{Seed, math};

/// How probable it is that each outcome is the most common one on new data sets.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Posterior {
    pub worse: f64,
    pub equivalent: f64,
    pub better: f64,
}

/// Benavoli et al.'s Bayesian signed-rank test, by sampling. Differences within `rope` of zero
/// count as practically equivalent. The prior is half an observation at zero.
pub fn bayesian_signed_rank(differences: &[f64], rope: f64, samples: usize) -> Posterior {
    let mut sorted = [differences, &[0.0]].concat();
    sorted.sort_by(f64::total_cmp);
    let prior = sorted.partition_point(|&difference| difference < 0.0);
    // Per difference, the partners that put the pair's mean below a bound, and those that do not
    // put it above. Pairs on the bound count half.
    let reaches = |bound: f64| -> Vec<[usize; 2]> {
        let reach = |own: &f64| {
            [
                sorted.partition_point(|other| own + other < 2.0 * bound),
                sorted.partition_point(|other| own + other <= 2.0 * bound),
            ]
        };
        sorted.iter().map(reach).collect()
    };
    let (lower, upper) = (reaches(-rope), reaches(rope));

    let (mut rng, mut wins) = (Seed(0).rng(), [0_u32; 3]);
    let mut totals = vec![0.0; sorted.len() + 1];
    for _ in 0..samples {
        // Gamma draws make Dirichlet weights; their common divisor would cancel.
        for position in 0..sorted.len() {
            let weight = if position == prior {
                rng.normal().powi(2) / 2.0
            } else {
                -libm::log(1.0 - rng.unit())
            };
            totals[position + 1] = totals[position] + weight;
        }
        let mass_below = |reaches: &[[usize; 2]]| -> f64 {
            totals
                .windows(2)
                .zip(reaches)
                .map(|(own, &[below, up_to])| {
                    (own[1] - own[0]) * (totals[below] + totals[up_to]) / 2.0
                })
                .sum()
        };
        let (worse, not_better, all) =
            (mass_below(&lower), mass_below(&upper), totals[sorted.len()].powi(2));
        wins[math::argmax(&[not_better - worse, worse, all - not_better])] += 1;
    }
    let [equivalent, worse, better] = wins.map(|wins| f64::from(wins) / samples as f64);
    Posterior { worse, equivalent, better }
}
