//! Against recorded answers of R's C50 and scikit-learn (see scripts/peers/fixtures.py), and
//! against LIBSVM and linfa.

mod common;

use base::params::{Settings, Value};
use base::{Labelled, Matrix, Seed};
use classifiers::{Fit, Prediction};
use common::{load_whole as load, split};
use serde_json::Value as Json;

fn cases(text: &str) -> impl Iterator<Item = Json> {
    text.lines().map(|line| serde_json::from_str(line).unwrap())
}

fn scikit_learn() -> impl Iterator<Item = (Json, Labelled, Labelled)> {
    cases(include_str!("fixtures/scikit-learn.jsonl")).map(|case| {
        let (train, test) = split(&load(case["dataset"].as_str().unwrap()), 0, 3);
        (case, train, test)
    })
}

fn oversample(data: &mut Labelled) {
    let largest = data.class_counts().into_iter().max().unwrap();
    for (class, own) in
        data.rows_by_class().into_iter().enumerate().filter(|(_, own)| !own.is_empty())
    {
        for j in 0..largest - own.len() {
            let seed = data.x.row(own[j % own.len()]);
            let partner = data.x.row(own[(7 * j + 3) % own.len()]);
            let fraction = ((37 * j + 11) % 101) as f64 / 101.0;
            let row: Vec<f64> = seed
                .iter()
                .zip(partner)
                .map(|(seed, partner)| seed + fraction * (partner - seed))
                .collect();
            data.x.push(&row);
            data.y.push(class);
        }
    }
}

fn predict(
    name: &str,
    given: &[(&str, Value)],
    train: &Labelled,
    x: &Matrix,
    seed: u64,
) -> Prediction {
    let entry = classifiers::registry().into_iter().find(|entry| entry.about.name == name).unwrap();
    let given: Settings =
        given.iter().map(|(name, value)| (name.to_string(), value.clone())).collect();
    entry
        .predict_each(&[entry.about.resolve(&given).unwrap()], Fit::new(train, Seed(seed)), x)
        .remove(0)
        .unwrap()
}

/// Of labels. A `?` stands for a tie.
#[derive(Default, Debug)]
struct Tally {
    differing: usize,
    compared: usize,
}

impl Tally {
    fn add(&mut self, ours: &Prediction, theirs: &Json) {
        assert_eq!(ours.labels.len(), theirs.as_str().unwrap().len());
        for (&ours, theirs) in ours.labels.iter().zip(theirs.as_str().unwrap().chars()) {
            if let Some(theirs) = theirs.to_digit(10) {
                self.differing += usize::from(ours != theirs as usize);
                self.compared += 1;
            }
        }
    }
}

fn confidence(prediction: &Prediction) -> f64 {
    prediction.scores.iter().map(|scores| scores.iter().copied().fold(0.0, f64::max)).sum::<f64>()
        / prediction.labels.len() as f64
}

fn accuracy(prediction: &Prediction, truth: &[usize]) -> f64 {
    prediction.labels.iter().zip(truth).filter(|(ours, truth)| ours == truth).count() as f64
        / truth.len() as f64
}

/// The labels, and the largest gap in a fit's mean confidence.
fn against_r(kind: &str) -> (Tally, f64) {
    let mut tally = Tally::default();
    let mut gap = 0.0_f64;
    for case in cases(include_str!("fixtures/r-c50.jsonl")).filter(|case| case["kind"] == kind) {
        let data = load(case["dataset"].as_str().unwrap());
        let before = tally.differing;
        for fold in 0..10 {
            let (mut train, test) = split(&data, fold, 10);
            if kind == "oversampled" {
                oversample(&mut train);
            }
            let weights =
                [("class_weight", if kind == "weighted" { "balanced" } else { "none" }.into())];
            let ours = predict("c5.0", &weights, &train, &test.x, 0);
            tally.add(&ours, &case["labels"][fold]);
            gap = gap.max((confidence(&ours) - case["confidence"][fold].as_f64().unwrap()).abs());
        }
        if tally.differing > before {
            println!("{} {kind}: {} labels differ", case["dataset"], tally.differing - before);
        }
    }
    println!("{kind}: {tally:?}, confidence gap {gap:e}");
    (tally, gap)
}

#[test]
fn c50_gives_the_labels_and_confidences_of_r() {
    for kind in ["raw", "oversampled"] {
        let (Tally { differing, compared }, gap) = against_r(kind);
        assert!(differing == 0 && compared > 24_000 && gap < 1e-5);
    }
}

#[test]
fn weighted_c50_gives_nearly_all_labels_of_r() {
    let (Tally { differing, compared }, _) = against_r("weighted");
    assert!(differing * 500 < compared);
}

#[test]
fn labels_agree_with_scikit_learn() {
    let c = ("c", Value::Real(10.0));
    let methods = [
        ("knn", "knn", &[][..]),
        ("naive-bayes", "naive-bayes", &[]),
        ("svm", "svm", std::slice::from_ref(&c)),
        ("svm-balanced", "svm", &[c.clone(), ("class_weight", "balanced".into())]),
    ];
    for (recorded, name, settings) in methods {
        let mut tally = Tally::default();
        for (case, train, test) in scikit_learn() {
            tally.add(&predict(name, settings, &train, &test.x, 0), &case[recorded]);
        }
        println!("{recorded}: {tally:?}");
        assert!(
            tally.differing * 500 <= tally.compared && tally.compared > 6000,
            "{recorded}: {tally:?}"
        );
    }
}

#[test]
fn cart_is_as_accurate_as_scikit_learns() {
    let mut gaps = Vec::new();
    for (case, train, test) in scikit_learn() {
        let fitted = accuracy(&predict("cart", &[], &train, &train.x, 0), &train.y);
        assert!(
            (fitted - case["cart-train"].as_f64().unwrap()).abs() < 1e-12,
            "{}",
            case["dataset"]
        );
        let held_out: f64 = (0..10)
            .map(|seed| accuracy(&predict("cart", &[], &train, &test.x, seed), &test.y) / 10.0)
            .sum();
        gaps.push(held_out - case["cart-test"].as_f64().unwrap());
    }
    let mean = gaps.iter().sum::<f64>() / gaps.len() as f64;
    println!("cart: mean gap {mean}, gaps {gaps:.4?}");
    assert!(mean.abs() < 0.005 && gaps.iter().all(|gap| gap.abs() < 0.03));
}

#[test]
fn svm_decision_values_are_those_of_libsvm() {
    use libsvm_rs::{SvmNode, SvmParameter, SvmProblem};
    let (train, test) = split(&load("liver"), 0, 3);
    let nodes = |row: &[f64]| {
        (1..).zip(row).map(|(index, &value)| SvmNode { index, value }).collect::<Vec<_>>()
    };
    let problem = SvmProblem {
        labels: train.y.iter().map(|&class| class as f64).collect(),
        instances: train.x.iter().map(nodes).collect(),
    };
    libsvm_rs::set_quiet(true);
    let model = libsvm_rs::train::svm_train(
        &problem,
        &SvmParameter { c: 10.0, gamma: 2.0, ..Default::default() },
    );
    let ours = predict(
        "svm",
        &[("c", Value::Real(10.0)), ("gamma", Value::Real(2.0))],
        &train,
        &test.x,
        0,
    );
    for (row, scores) in test.x.iter().zip(ours.scores.iter()) {
        let mut theirs = [0.0];
        let first = model.label[0] as usize;
        libsvm_rs::predict::predict_values(&model, &nodes(row), &mut theirs);
        assert!(((scores[first] / scores[1 - first]).ln() - theirs[0]).abs() < 0.01);
    }
}

#[test]
fn naive_bayes_scores_are_those_of_linfa() {
    use linfa::prelude::Fit as _;
    use linfa_bayes::NaiveBayes;
    let (train, test) = split(&load("wine"), 0, 3);
    let ours = predict("naive-bayes", &[], &train, &test.x, 0);
    let model = linfa_bayes::GaussianNb::params()
        .fit(&linfa::Dataset::new(train.x.into(), ndarray::Array1::from(train.y)))
        .unwrap();
    let x = ndarray::Array2::from(test.x);
    let theirs = model.joint_log_likelihood(x.view());
    for (row, scores) in ours.scores.iter().enumerate() {
        assert!(((scores[0] / scores[1]).ln() - (theirs[&0][row] - theirs[&1][row])).abs() < 1e-8);
    }
}

#[test]
fn logistic_regression_reaches_scikit_learns_optimum() {
    let mut tally = Tally::default();
    for (case, train, test) in scikit_learn() {
        let ours = predict("logistic", &[], &train, &test.x, 0);
        tally.add(&ours, &case["logistic"]);
        assert!(
            (confidence(&ours) - case["logistic-confidence"].as_f64().unwrap()).abs() < 1e-4,
            "{}",
            case["dataset"]
        );
    }
    println!("logistic: {tally:?}");
    assert!(tally.differing * 500 <= tally.compared);
}

#[test]
fn the_forest_is_as_accurate_as_scikit_learns() {
    let gap = |(case, train, test): (Json, Labelled, Labelled)| {
        accuracy(&predict("random-forest", &[], &train, &test.x, 0), &test.y)
            - case["forest-test"].as_f64().unwrap()
    };
    let gaps: Vec<f64> = scikit_learn().map(gap).collect();
    println!("forest: {gaps:.4?}");
    assert!(
        (gaps.iter().sum::<f64>() / gaps.len() as f64).abs() < 0.01
            && gaps.iter().all(|gap| gap.abs() < 0.08)
    );
}
