//! Against recorded answers of SciPy, mlxtend and baycomp (see scripts/peers/fixtures.py), and
//! values from the literature.

use itertools::Itertools;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value as Json, from_value};
use stats::*;

fn cases(test: &str) -> Vec<Json> {
    let all = include_str!("fixtures/peers.jsonl")
        .lines()
        .map(|line| serde_json::from_str::<Json>(line).unwrap());
    let cases: Vec<Json> = all.filter(|case| case["test"] == test).collect();
    assert!(!cases.is_empty());
    cases
}

#[track_caller]
fn assert_near(ours: f64, theirs: &Json, tolerance: f64) {
    assert!((ours - theirs.as_f64().unwrap()).abs() < tolerance, "{ours} against {theirs}");
}

#[test]
fn tests_of_differences() {
    for case in cases("differences") {
        let values: Vec<f64> = from_value(case["values"].clone()).unwrap();
        // With ties among more than 13 differences, SciPy approximates what we count.
        let has_ties = !values.iter().map(|value| value.abs().to_bits()).all_unique();
        let tolerance = if has_ties && values.len() > 13 { 0.01 } else { 1e-9 };
        assert_near(wilcoxon(&values), &case["wilcoxon"], tolerance);
        assert_near(corrected_t(&values, 2).unwrap().p, &case["corrected-t-two-folds"], 1e-9);
        let estimate = Estimate::of(&values).unwrap();
        assert_near(estimate.mean + estimate.margin, &case["interval"][1], 1e-9);
        let Posterior { better, equivalent, worse } = bayesian_signed_rank(&values, 0.0101, 50_000);
        for (outcome, ours) in [better, equivalent, worse].into_iter().enumerate() {
            assert_near(ours, &case["better-same-worse"][outcome], 0.012);
        }
    }
}

fn table(case: &Json) -> Vec<Vec<f64>> {
    from_value(case["values"].clone()).unwrap()
}

#[test]
fn friedmans_test() {
    for case in cases("friedman") {
        let friedman = Friedman::new(&table(&case)).unwrap();
        assert_near(friedman.chi_squared.statistic, &case["statistic"], 1e-9);
        // SciPy's p-value is asymptotic at any size.
        let is_asymptotic = friedman.mean_ranks.len() > 5;
        assert_near(friedman.chi_squared.p, &case["p"], if is_asymptotic { 1e-9 } else { 2e-3 });
    }
}

#[test]
fn the_combined_f_test() {
    for case in cases("combined-f") {
        let Test { statistic, p } = combined_f(&table(&case)).unwrap();
        assert_near(statistic, &case["statistic"], 1e-9);
        assert_near(p, &case["p"], 1e-9);
    }
}

#[test]
fn iman_davenport_on_a_worked_table() {
    // Mean ranks 1.25, 2 and 2.75 give χ² = 4.5 and F = 3·4.5 / (8 − 4.5). Of the 6⁴ tables of
    // ranks, 162 reach that.
    let rows = [[3.0, 2.0, 1.0], [3.0, 2.0, 1.0], [2.0, 3.0, 1.0], [3.0, 1.0, 2.0]];
    let friedman = Friedman::new(&rows.map(Vec::from)).unwrap();
    assert_eq!(friedman.mean_ranks, [1.25, 2.0, 2.75]);
    assert!((friedman.iman_davenport.statistic - 27.0 / 7.0).abs() < 1e-12);
    assert_eq!(friedman.iman_davenport.p, 0.125);
}

#[test]
fn large_tables_get_the_textbook_approximations() {
    // Six rotations cancel out, and six equal rows leave mean ranks of 2.25, 2.75, … 4.75.
    let row = |turn: usize| (0..6).map(|method| -(((method + turn) % 6) as f64)).collect();
    let rows = [0, 1, 2, 3, 4, 5, 0, 0, 0, 0, 0, 0].map(row);
    let friedman = Friedman::new(&rows).unwrap();
    assert_eq!(friedman.distribution, NullDistribution::Asymptotic);
    // SciPy's f.sf(11 / 3, 5, 55) and 2 * norm.sf(2.5 / sqrt(42 / 72)).
    assert!((friedman.iman_davenport.p - 0.0061931904).abs() < 1e-9);
    assert!((friedman.pair(0, 5) - 0.0010631149).abs() < 1e-9);
}

#[test]
fn shaffers_multipliers_are_those_of_his_table() {
    let expected: [&[f64]; 3] = [
        &[6., 3., 3., 3., 2., 1.],
        &[10., 6., 6., 6., 6., 4., 4., 3., 2., 1.],
        &[15., 10., 10., 10., 10., 10., 7., 7., 7., 6., 4., 4., 3., 2., 1.],
    ];
    for (methods, multipliers) in (4..).zip(expected) {
        let p: Vec<f64> = (0..multipliers.len() as i32).map(|i| 4.0_f64.powi(i - 20)).collect();
        assert_eq!(
            shaffer(&p, methods)
                .iter()
                .zip(&p)
                .map(|(adjusted, p)| adjusted / p)
                .collect::<Vec<_>>(),
            multipliers
        );
    }
    assert_eq!(holm(&[0.25, 0.0625, 0.125, 0.5]), [0.5, 0.25, 0.375, 0.5]);
}

#[test]
fn no_variation_gives_a_verdict_and_not_nan() {
    assert_eq!([0.0, 0.5].map(|gap| combined_f(&vec![vec![gap; 2]; 5]).unwrap().p), [1.0, 0.0]);
    assert_eq!([0.0, 0.5].map(|gap| corrected_t(&[gap; 4], 2).unwrap().p), [1.0, 0.0]);
    assert_eq!(
        (wilcoxon(&[0.0; 3]), Friedman::new(&vec![vec![1.0; 3]; 4]).unwrap().iman_davenport.p),
        (1.0, 1.0)
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn bars_never_join_methods_that_differ(differ in prop::collection::vec(prop::bool::weighted(0.3), 49)) {
        let bars = cliques(7, |a, b| if differ[a * 7 + b] { 0.01 } else { 0.5 });
        for (a, b) in (0..7).flat_map(|b| (0..b).map(move |a| (a, b))) {
            let none_differ_between = (a..=b).all(|low| (low + 1..=b).all(|high| !differ[low * 7 + high]));
            prop_assert_eq!(bars.iter().any(|bar| bar.contains(&a) && bar.contains(&b)), none_differ_between);
        }
    }

    #[test]
    fn shaffer_lies_between_no_adjustment_and_holm(p in prop::collection::vec(0.0..1.0, 10)) {
        prop_assert!(shaffer(&p, 5).into_iter().zip(holm(&p)).zip(&p).all(|((shaffer, holm), &p)| p <= shaffer && shaffer <= holm));
    }
}
