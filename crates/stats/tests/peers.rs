//! Against recorded answers of SciPy, mlxtend and baycomp (see scripts/peers/fixtures.py), and
//! values from the literature.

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
        assert_near(wilcoxon(&values), &case["wilcoxon"], 1e-9);
        assert_near(corrected_t(&values, 2).unwrap().p, &case["corrected-t-two-folds"], 1e-9);
        let estimate = Estimate::of(&values).unwrap();
        assert_near(estimate.mean + estimate.margin, &case["interval"][1], 1e-9);
        let Posterior { better, equivalent, worse } = bayesian_signed_rank(&values, 0.0101, 50_000);
        [better, equivalent, worse].into_iter().enumerate().for_each(|(outcome, ours)| {
            assert_near(ours, &case["better-same-worse"][outcome], 0.012)
        });
    }
}

#[test]
fn friedman_and_combined_f() {
    let friedman = |table: &[Vec<f64>]| Friedman::new(table).map(|friedman| friedman.chi_squared);
    for (name, test) in [("friedman", friedman as fn(&[Vec<f64>]) -> _), ("combined-f", combined_f)]
    {
        for case in cases(name) {
            let Test { statistic, p } =
                test(&from_value::<Vec<Vec<f64>>>(case["values"].clone()).unwrap()).unwrap();
            assert_near(statistic, &case["statistic"], 1e-9);
            assert_near(p, &case["p"], 1e-9);
        }
    }
}

#[test]
fn iman_davenport_on_a_worked_table() {
    // Mean ranks 1.25, 2 and 2.75 give χ² = 4.5 and F = 3·4.5 / (8 − 4.5), for which p = (1 + F/3)⁻³.
    let friedman = Friedman::new(&[
        vec![3.0, 2.0, 1.0],
        vec![3.0, 2.0, 1.0],
        vec![2.0, 3.0, 1.0],
        vec![3.0, 1.0, 2.0],
    ])
    .unwrap();
    assert_eq!(friedman.mean_ranks, [1.25, 2.0, 2.75]);
    assert!(
        (friedman.iman_davenport.statistic - 27.0 / 7.0).abs() < 1e-12
            && (friedman.iman_davenport.p - (7.0_f64 / 16.0).powi(3)).abs() < 1e-10
    );
    assert!((friedman.pair(0, 2) - 0.033895).abs() < 1e-6);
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
