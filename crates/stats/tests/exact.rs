//! The quick ways of counting and sampling, against slow and plain ones.

use base::{Rng, Seed};
use itertools::Itertools;
use stats::{Comparison, Friedman, NullDistribution, bayesian_signed_rank, ranks, wilcoxon};

/// Few `levels` make many ties.
fn table(datasets: usize, methods: usize, levels: usize, rng: &mut Rng) -> Vec<Vec<f64>> {
    (0..datasets).map(|_| (0..methods).map(|_| rng.below(levels) as f64).collect()).collect()
}

/// Each method's sum of ranks, in every order of every row.
fn every_order(scores: &[Vec<f64>]) -> Vec<Vec<f64>> {
    let mut all = vec![vec![0.0; scores[0].len()]];
    for row in scores {
        let orders = ranks(row).into_iter().permutations(row.len()).collect_vec();
        let add = |(sums, order): (&Vec<f64>, &Vec<f64>)| {
            sums.iter().zip(order).map(|(sum, rank)| sum + rank).collect()
        };
        all = all.iter().cartesian_product(&orders).map(add).collect();
    }
    all
}

fn share_reaching(all: &[Vec<f64>], observed: &[f64], statistic: fn(&[f64]) -> f64) -> f64 {
    let reaching = all.iter().filter(|sums| statistic(sums) >= statistic(observed) - 1e-9);
    reaching.count() as f64 / all.len() as f64
}

#[test]
fn a_few_wins_are_as_likely_as_coin_tosses() {
    for (wins, ties, p) in [(2, 0, 0.5), (4, 0, 0.125), (4, 30, 0.125), (6, 1, 0.03125)] {
        let scores = [vec![vec![0.9, 0.8]; wins], vec![vec![0.5, 0.5]; ties]].concat();
        let comparison = Comparison::new(vec![String::new(); 2], scores, false, 0.01).unwrap();
        let Friedman { chi_squared, iman_davenport, .. } = comparison.friedman;
        let pair = comparison.pair(0, 1);
        assert_eq!([chi_squared.p, iman_davenport.p, pair.p_shaffer, pair.p_holm], [p; 4]);
    }
}

#[test]
fn rank_tests_equal_a_count_of_every_order() {
    let mut rng = Seed(1).rng();
    for (datasets, methods) in [(2, 2), (9, 2), (2, 3), (5, 3), (3, 4), (2, 5)] {
        for levels in [2, 3, 1000] {
            let scores = table(datasets, methods, levels, &mut rng);
            let friedman = Friedman::new(&scores).unwrap();
            let sums = friedman.mean_ranks.iter().map(|rank| rank * datasets as f64).collect_vec();
            let all = every_order(&scores);
            let omnibus = share_reaching(&all, &sums, |sums| sums.iter().map(|s| s * s).sum());
            let pair = share_reaching(&all, &sums, |sums| (sums[0] - sums[1]).abs());
            assert!((friedman.chi_squared.p - omnibus).abs() < 1e-12, "{scores:?}");
            assert!((friedman.pair(0, 1) - pair).abs() < 1e-12, "{scores:?}");
        }
    }
}

#[test]
fn a_sampled_p_value_is_near_the_exact_one_in_any_order_of_the_table() {
    let rows = [[3, 2, 1], [3, 2, 1], [3, 2, 1], [3, 1, 2], [3, 1, 2], [2, 3, 1], [2, 2, 3]];
    let mut scores = rows.map(|row| row.map(f64::from).to_vec());
    let friedman = Friedman::new(&scores).unwrap();
    assert_eq!(friedman.distribution, NullDistribution::Permutation);
    let sums = friedman.mean_ranks.iter().map(|rank| rank * 7.0).collect_vec();
    let exact =
        share_reaching(&every_order(&scores), &sums, |sums| sums.iter().map(|s| s * s).sum());
    assert!((friedman.chi_squared.p / exact - 1.0).abs() < 0.1, "{friedman:?} against {exact}");

    scores.reverse();
    for row in &mut scores {
        row.rotate_left(1);
    }
    assert_eq!(Friedman::new(&scores).unwrap().chi_squared.p, friedman.chi_squared.p);
}

#[test]
fn two_methods_on_very_many_sets_get_the_sign_test() {
    let scores =
        [vec![vec![1.0, 0.0]; 4_090], vec![vec![0.0, 1.0]; 3_910], vec![vec![0.0; 2]; 999]];
    let friedman = Friedman::new(&scores.concat()).unwrap();
    // SciPy's binomtest(4090, 8000).
    assert!((friedman.pair(0, 1) - 0.0453553854).abs() < 1e-5, "{}", friedman.pair(0, 1));
    assert!((friedman.chi_squared.p - 0.0453553854).abs() < 2e-3);
}

#[test]
fn wilcoxons_test_equals_a_count_of_every_sign() {
    let mut rng = Seed(2).rng();
    for levels in [3, 7, 1001] {
        let draw = |_| rng.below(levels) as f64 - (levels / 2) as f64;
        let differences = (0..16).map(draw).collect_vec();
        let nonzero = differences.iter().filter(|&&difference| difference != 0.0).collect_vec();
        let ranks = ranks(&nonzero.iter().map(|difference| -difference.abs()).collect_vec());
        let observed: f64 = ranks.iter().zip(&nonzero).map(|(rank, d)| rank * d.signum()).sum();
        let signs = ranks.iter().map(|&rank| [rank, -rank]).multi_cartesian_product();
        let exact = share_reaching(&signs.collect_vec(), &[observed], |signed| {
            signed.iter().sum::<f64>().abs()
        });
        assert!((wilcoxon(&differences) - exact).abs() < 1e-12, "{differences:?}");
    }
    // Differences of one size make it the sign test: SciPy's binomtest(40, 64).
    let p = wilcoxon(&[vec![1.0; 40], vec![-1.0; 24]].concat());
    assert!((p - 0.0599411896).abs() < 1e-3, "{p}");
}

/// Better, equivalent and worse, from the definition: every pair of differences, in every sample.
fn plain_posterior(differences: &[f64], rope: f64, rng: &mut Rng) -> [f64; 3] {
    const SAMPLES: usize = 20_000;
    let values = [&[0.0], differences].concat();
    let mut shares = [0.0; 3];
    for _ in 0..SAMPLES {
        let mut weights = values.iter().map(|_| -libm::log(1.0 - rng.unit())).collect_vec();
        weights[0] = rng.normal().powi(2) / 2.0;
        let mut masses = [0.0; 3];
        for (i, j) in (0..values.len()).cartesian_product(0..values.len()) {
            let mean = (values[i] + values[j]) / 2.0;
            let step = |excess: f64| if excess == 0.0 { 0.5 } else { f64::from(excess > 0.0) };
            let better = step(mean - rope);
            let worse = step(-rope - mean);
            for (mass, part) in masses.iter_mut().zip([better, 1.0 - better - worse, worse]) {
                *mass += weights[i] * weights[j] * part;
            }
        }
        shares[base::math::argmax(&masses)] += 1.0 / SAMPLES as f64;
    }
    shares
}

#[test]
fn shared_draws_and_early_stops_keep_the_posteriors_accuracy() {
    let mut rng = Seed(3).rng();
    // Whole numbers put many means right on the bounds.
    let mut scores = table(7, 3, 6, &mut rng);
    for row in &mut scores {
        row[2] += 2.0;
    }
    for rope in [0.0, 1.0, 1.25] {
        let comparison = Comparison::new(vec![String::new(); 3], scores.clone(), false, rope);
        let comparison = comparison.unwrap();
        for (a, b) in [(0, 1), (2, 0), (1, 2)] {
            let differences = scores.iter().map(|row| row[a] - row[b]).collect_vec();
            let plain = plain_posterior(&differences, rope, &mut rng);
            let ours = comparison.posterior(a, b);
            for (ours, plain) in [ours.better, ours.equivalent, ours.worse].iter().zip(plain) {
                assert!((ours - plain).abs() < 0.02, "{differences:?}: {ours} against {plain}");
            }
        }
    }
    assert_eq!(bayesian_signed_rank(&[0.0; 5], 0.0, 100).equivalent, 1.0);
}

#[test]
fn copies_of_a_method_make_no_pair_more_significant() {
    let p_with = |copies: usize| {
        let row = |set: usize| {
            let first = if set < 5 { 0.7 } else { 0.8 };
            [vec![first, 0.6], vec![0.8; 1 + copies]].concat()
        };
        let methods = (0..3 + copies).map(|number| number.to_string()).collect();
        let comparison =
            stats::Comparison::checked(methods, (0..20).map(row).collect(), false, None);
        comparison.unwrap().pair(0, 2).p_rank
    };
    assert!(p_with(0) > 0.05);
    assert!(p_with(80) >= p_with(0));
}
