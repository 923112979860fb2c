//! Calibration and thresholds, against recorded answers of scikit-learn (see
//! scripts/peers/decisions.py) and against invariants.

use base::{Matrix, Scale, Scaler};
use data::{Dataset, Source, Table};
use itertools::Itertools;
use metrics::{ConfusionMatrix, Metric, Stakes};
use pipeline::{Calibration, Decision, Model, Pipeline, Registry, Rule, Seed, Stage, Training};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use records::Scoring;
use serde::de::DeserializeOwned;
use serde_json::Value;

fn cases(text: &str) -> impl Iterator<Item = Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap())
}

fn field<T: DeserializeOwned>(case: &Value, key: &str) -> T {
    serde_json::from_value(case[key].clone()).unwrap()
}

/// Scaled as the peer had it, in three groups that become the three inner folds.
fn as_for_the_peer(name: &str) -> Dataset {
    let mut dataset = data::builtin::load(name).unwrap();
    Scaler::fit(Scale::MinMax, &dataset.values).apply(&mut dataset.values);
    dataset.groups = Some((0..dataset.labels.len()).map(|row| row % 3).collect());
    dataset.positive = dataset.positive.map(|_| 1);
    dataset.costs = Some(vec![vec![0.0, 1.0], vec![3.0, 0.0]]);
    dataset
}

fn bare(classifier: &str) -> Pipeline {
    Pipeline { scale: Scale::None, ..Pipeline::new(Vec::new(), Stage::new(classifier)) }
}

fn fit(pipeline: &Pipeline, dataset: &Dataset, rows: &[usize]) -> Model {
    let training = Training::new(dataset, rows, Seed(1));
    pipeline::fit(pipeline, &training, &Registry::builtin()).unwrap().model
}

/// One measurement, on which the classes lie `gap` apart.
fn drawn(rows: usize, shares: &[f64], gap: f64, seed: u64) -> Dataset {
    let mut rng = Seed(seed).rng();
    let totals = base::math::running_totals(shares.iter().copied());
    let line = |_| {
        let class = rng.weighted(&totals);
        format!("{:.6},{:.6},c{class}\n", rng.normal() + gap * class as f64, rng.normal())
    };
    let text = format!("a,b,y\n{}", (0..rows).map(line).join(""));
    let source = Source::default();
    Dataset::from_table(&Table::parse(text.as_bytes(), &source).unwrap(), &source).unwrap()
}

/// Fits to the first half of the rows, and gives the rest's confusion matrix and scores.
fn tested(pipeline: &Pipeline, dataset: &Dataset) -> (ConfusionMatrix, Matrix) {
    let rows = dataset.values.all_rows();
    let (train, test) = rows.split_at(rows.len() / 2);
    let prediction = fit(pipeline, dataset, train).predict(&dataset.values, test).unwrap();
    (ConfusionMatrix::new(&dataset.labels[train.len()..], &prediction.labels), prediction.scores)
}

#[test]
fn calibrated_probabilities_equal_scikit_learns() {
    for case in cases(include_str!("fixtures/calibrations.jsonl")) {
        let dataset = as_for_the_peer(&field::<String>(&case, "data"));
        let classifier: String = field(&case, "classifier");
        let pipeline = Pipeline { calibration: field(&case, "method"), ..bare(&classifier) };
        let rows = dataset.values.all_rows();
        let ours = fit(&pipeline, &dataset, &rows).predict(&dataset.values, &rows[..20]).unwrap();
        let theirs: Vec<f64> = field(&case, "chances");
        let gaps =
            ours.scores.values().iter().zip_eq(theirs).map(|(ours, theirs)| (ours - theirs).abs());
        let widest = gaps.fold(0.0, f64::max);
        // The two logistic regressions stop at slightly different weights.
        let tolerance = if classifier == "logistic" { 2e-3 } else { 1e-5 };
        assert!(widest < tolerance, "{} {classifier} {}: {widest}", case["data"], case["method"]);
    }
}

#[test]
fn a_tuned_threshold_parts_the_rows_as_scikit_learns_does() {
    for case in cases(include_str!("fixtures/thresholds.jsonl")) {
        let dataset = as_for_the_peer(&field::<String>(&case, "data"));
        let mut pipeline = bare("naive-bayes");
        pipeline.decision = Some(Decision::Tuned);
        pipeline.scoring = Scoring::PerFold;
        pipeline.tuning.metric = field(&case, "metric");
        let model = fit(&pipeline, &dataset, &dataset.values.all_rows());
        let Some(&Rule::Threshold { threshold, .. }) = model.rule() else { panic!("no threshold") };
        let is_between =
            threshold > field::<f64>(&case, "above") && threshold < field::<f64>(&case, "up_to");
        assert!(is_between, "{case}: {threshold}");
    }
}

#[test]
fn periods_equal_scikit_learns_time_series_split() {
    for case in cases(include_str!("fixtures/time-folds.jsonl")) {
        let starts: Vec<usize> = field(&case, "starts");
        let periods =
            data::time::periods(&Vec::from_iter(0..field(&case, "rows")), starts.len() + 1);
        assert_eq!(
            (1..periods.len()).filter(|&row| periods[row] != periods[row - 1]).collect_vec(),
            starts
        );
    }
}

#[test]
fn calibration_undoes_the_bias_of_resampling() {
    let dataset = drawn(20_000, &[0.95, 0.05], 1.0, 1);
    let mean_score = |calibration| {
        let pipeline =
            Pipeline { samplers: vec![Stage::new("smote")], calibration, ..bare("logistic") };
        let (_, scores) = tested(&pipeline, &dataset);
        scores.iter().map(|scores| scores[1]).sum::<f64>() / scores.rows() as f64
    };
    assert!(mean_score(None) > 0.35);
    for calibration in [Calibration::Sigmoid, Calibration::Isotonic] {
        assert!((mean_score(Some(calibration)) - 0.05).abs() < 0.008, "{calibration:?}");
    }
}

#[test]
fn the_least_cost_is_a_threshold_of_one_in_twenty_one() {
    let mut dataset = drawn(4_000, &[0.95, 0.05], 1.5, 2);
    dataset.costs = Some(vec![vec![0.0, 1.0], vec![20.0, 0.0]]);
    let with =
        |decision| tested(&Pipeline { decision: Some(decision), ..bare("logistic") }, &dataset).0;
    let least_cost = with(Decision::Cost);
    assert_eq!(least_cost, with(Decision::Threshold(1.0 / 21.0)));
    assert_eq!(least_cost, with(Decision::Thresholds([("c1".to_owned(), 1.0 / 21.0)].into())));
    assert_ne!(least_cost, with(Decision::Threshold(0.5)));
}

#[test]
fn with_three_classes_a_tuned_decision_nears_the_best_possible() {
    let mut dataset = drawn(12_000, &[0.85, 0.1, 0.05], 1.2, 3);
    dataset.costs = Some(vec![vec![0.0, 1.0, 1.0], vec![9.0, 0.0, 9.0], vec![20.0, 20.0, 0.0]]);
    let stakes = Stakes { positive: None, costs: dataset.costs.as_deref() };
    let cost = |decision| {
        let mut pipeline = Pipeline { decision, ..bare("naive-bayes") };
        pipeline.tuning.metric = Metric::Cost;
        tested(&pipeline, &dataset).0.score(Metric::Cost, stakes).unwrap()
    };
    // Naive Bayes is the true model here, so the least expected cost is the best that can be done.
    let best = cost(Some(Decision::Cost));
    assert!(cost(None) > 1.3 * best);
    assert!(cost(Some(Decision::Tuned)) < 1.04 * best);
}

#[test]
fn weights_by_name_equal_balanced_ones_where_they_balance() {
    let dataset = drawn(600, &[0.8, 0.2], 1.0, 4);
    let counts = base::class_counts(&dataset.labels[..300], 2);
    let class_weights = [("c1".to_owned(), counts[0] as f64 / counts[1] as f64)].into();
    let named = tested(&Pipeline { class_weights, ..bare("logistic") }, &dataset).0;
    let classifier = Stage::new("logistic").with("class_weight", ["balanced"]);
    assert_eq!(named, tested(&Pipeline { classifier, ..bare("logistic") }, &dataset).0);
    assert_ne!(named, tested(&bare("logistic"), &dataset).0);
}

/// A tree knows its own training rows by heart, so anything learnt on those would be far too sure.
#[test]
fn on_random_labels_calibration_learns_that_scores_say_nothing() {
    let dataset = drawn(6_000, &[0.8, 0.2], 0.0, 5);
    for calibration in [Calibration::Sigmoid, Calibration::Isotonic] {
        let samplers = vec![Stage::new("random-over")];
        let pipeline = Pipeline { samplers, calibration: Some(calibration), ..bare("cart") };
        let (_, scores) = tested(&pipeline, &dataset);
        assert!(scores.iter().all(|scores| (scores[1] - 0.2).abs() < 0.05), "{calibration:?}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn no_inner_or_outer_fold_learns_from_its_own_time_or_later(
        times in prop::collection::vec(0..12_usize, 60),
        groups in prop::option::of(prop::collection::vec(0..40_usize, 60)),
        count in 2..6_usize,
    ) {
        let dataset = Dataset { times: Some(times.clone()), groups: groups.clone(), ..drawn(60, &[0.5, 0.5], 1.0, 6) };
        let is_sound = |train: &[usize], test: &[usize]| {
            let apart = |(&a, &b): (&usize, &usize)| times[a] < times[b] && groups.as_ref().is_none_or(|of| of[a] != of[b]);
            train.iter().cartesian_product(test).all(apart)
        };
        let mut tested = Vec::new();
        for fold in 0..count {
            let (train, test) = data::folds::outer_split(&dataset, count, Seed(1), fold);
            prop_assert!(!test.is_empty() && is_sound(&train, &test));
            tested.extend(test);
            for (inner_train, inner_test) in Training::new(&dataset, &train, Seed(1)).splits(3, Seed(1)) {
                let rows = |places: Vec<usize>| places.into_iter().map(|place| train[place]).collect_vec();
                prop_assert!(is_sound(&rows(inner_train), &rows(inner_test)));
            }
        }
        prop_assert!(tested.iter().all_unique());
    }
}
