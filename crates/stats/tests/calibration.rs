//! On noise, at most about 5% of comparisons are significant.

use base::{Rng, Seed};
use itertools::{Itertools, iproduct};
use statrs::distribution::{Binomial, Discrete};
use stats::{ALPHA, Comparison};

const DATASETS: [usize; 10] = [2, 3, 4, 5, 6, 8, 11, 16, 21, 30];
const METHODS: [usize; 6] = [2, 3, 4, 5, 6, 10];
const TRIALS: usize = 200;

/// Friedman's test, Iman and Davenport's, the opening sentence (whether the first method is
/// significantly ahead of any other), and any pair by Shaffer's or by Holm's p-value.
fn verdicts(scores: Vec<Vec<f64>>) -> [bool; 5] {
    let methods = vec![String::new(); scores[0].len()];
    let comparison = Comparison::new(methods, scores, false, Comparison::ROPE).unwrap();
    let order = comparison.order();
    [
        comparison.friedman.chi_squared.p < ALPHA,
        comparison.friedman.iman_davenport.p < ALPHA,
        order[1..].iter().any(|&other| comparison.pair(order[0], other).p_shaffer < ALPHA),
        comparison.pairs.iter().any(|pair| pair.p_shaffer < ALPHA),
        comparison.pairs.iter().any(|pair| pair.p_holm < ALPHA),
    ]
}

fn assert_calibrated(draw: fn(&mut Rng) -> f64) {
    let mut rng = Seed(1).rng();
    let mut designs = Vec::new();
    for (datasets, methods) in iproduct!(DATASETS, METHODS) {
        let mut significant = [0; 5];
        for _ in 0..TRIALS {
            let row = |_| (0..methods).map(|_| draw(&mut rng)).collect();
            let verdicts = verdicts((0..datasets).map(row).collect());
            for (count, verdict) in significant.iter_mut().zip(verdicts) {
                *count += usize::from(verdict);
            }
        }
        designs.push((datasets, methods, significant));
    }
    // Each design alone, and then those of one size together, which is the sharper check.
    let alone = designs.iter().map(|design| vec![design]);
    let by_datasets = designs.iter().into_group_map_by(|design| design.0).into_values();
    let by_methods = designs.iter().into_group_map_by(|design| design.1).into_values();
    for group in alone.chain(by_datasets).chain(by_methods) {
        let expected = ALPHA * (TRIALS * group.len()) as f64;
        let most = expected + 3.5 * (expected * (1.0 - ALPHA)).sqrt();
        for verdict in 0..5 {
            let count: usize = group.iter().map(|design| design.2[verdict]).sum();
            assert!(count as f64 <= most, "verdict {verdict} of {group:?}");
        }
    }
}

#[test]
fn on_continuous_noise() {
    assert_calibrated(Rng::normal);
}

#[test]
fn on_noise_with_many_ties() {
    assert_calibrated(|rng| rng.below(3) as f64);
}

#[test]
fn two_methods_never_pass_the_level_at_any_number_of_sets() {
    for datasets in 2..=30 {
        let chances = Binomial::new(0.5, datasets).unwrap();
        let is_significant = |&wins: &u64| {
            let row = |dataset| vec![f64::from(dataset < wins), 0.5];
            verdicts((0..datasets).map(row).collect()).contains(&true)
        };
        let level: f64 = (0..=datasets).filter(is_significant).map(|wins| chances.pmf(wins)).sum();
        assert!(level <= ALPHA, "{datasets}: {level}");
        assert_eq!(level > 0.0, datasets > 5, "six wins in six are the first to count");
    }
}

#[test]
fn a_real_lead_is_found() {
    let mut rng = Seed(2).rng();
    for (datasets, methods) in [(12, 2), (12, 4), (12, 10)] {
        let lead = |method: usize| if method == 0 { 4.0 } else { 0.0 };
        let row = |_| (0..methods).map(|method| rng.normal() + lead(method)).collect();
        assert_eq!(verdicts((0..datasets).map(row).collect()), [true; 5]);
    }
}
