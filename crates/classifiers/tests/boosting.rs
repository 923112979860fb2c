//! Boosted trees, against recorded answers of scikit-learn (see scripts/peers/fixtures_boosting.py),
//! a worked example and a booster written the slow way.

mod common;

use base::params::Value;
use base::{Labelled, Matrix, Seed, math};
use classifiers::saved::Json;
use classifiers::{BoostedTrees, Classifier, ClassifierEntry, Fit, Model, Prediction};
use common::{assert_same_bits, load_whole, random_data, seeded, settings, split};
use proptest::prelude::*;
use serde_json::json;

fn entry() -> ClassifierEntry {
    ClassifierEntry::of::<BoostedTrees>("")
}

fn largest_against_rest(data: Labelled) -> Labelled {
    let largest = math::argmax(&data.class_counts());
    let y = data.y.iter().map(|&class| usize::from(class == largest)).collect();
    Labelled { x: data.x, y, classes: 2 }
}

/// As in the fixtures' script.
fn long_table() -> Labelled {
    let mut data = Labelled { x: Matrix::with_capacity(30_000, 17), y: Vec::new(), classes: 2 };
    for row in 0..30_000_u32 {
        let draw = |prime: u32| f64::from(row * row % prime) / f64::from(prime);
        let [a, b, c, d, noise] = [30011, 30013, 30029, 30047, 30059].map(draw);
        let level = row % 13;
        let mut values = vec![a, 1.0 / (b + 1e-6), (c - 0.9).max(0.0), -d * d];
        values.extend((0..13).map(|other| f64::from(other == level)));
        data.x.push(&values);
        data.y.push(usize::from(a + b * d + c / 2.0 + f64::from(level) / 20.0 + noise > 2.3));
    }
    data
}

fn recorded(kind: &str) -> impl Iterator<Item = Json> {
    let lines = include_str!("fixtures/boosting.jsonl").lines();
    let cases = lines.map(|line| serde_json::from_str::<Json>(line).unwrap());
    cases.filter(move |case| case["kind"] == kind)
}

struct Agreement {
    compared: usize,
    differing: usize,
    /// Whether the mean of each row's highest score is within 10⁻⁶.
    has_same_confidence: bool,
}

fn compare(case: &Json, data: &Labelled, changes: &[(&str, Value)]) -> Agreement {
    let (train, test) = split(data, 0, 3);
    let fitted = entry().fit(&settings(&entry(), changes), Fit::new(&train, Seed(1)));
    let ours = fitted.unwrap().predict(&test.x).unwrap();
    let theirs = case["labels"].as_str().unwrap().bytes().map(|digit| usize::from(digit - b'0'));
    assert_eq!(theirs.len(), ours.labels.len());
    let highest = ours.scores.iter().map(|scores| scores[math::argmax(scores)]);
    let confidence = highest.sum::<f64>() / test.y.len() as f64;
    Agreement {
        compared: test.y.len(),
        differing: theirs.zip(&ours.labels).filter(|(theirs, ours)| theirs != *ours).count(),
        has_same_confidence: (confidence - case["confidence"].as_f64().unwrap()).abs() < 1e-6,
    }
}

/// Checks the recorded fits of one kind to the built-in sets.
fn agrees_with_scikit_learn(kind: &str, changes: &[(&str, Value)]) {
    let mut compared = 0;
    let mut same_confidence = 0;
    for case in recorded(kind).filter(|case| case["dataset"] != "long") {
        let data = load_whole(case["dataset"].as_str().unwrap());
        let data = if kind.starts_with("two-class") { largest_against_rest(data) } else { data };
        let agreement = compare(&case, &data, changes);
        assert_eq!(agreement.differing, 0, "{} {kind}", case["dataset"]);
        compared += agreement.compared;
        same_confidence += usize::from(agreement.has_same_confidence);
    }
    assert_eq!(compared, 8059);
    // Where cuts tie, rounding decides, and scikit-learn's sums round.
    assert!(same_confidence >= 18, "{kind}: {same_confidence}");
}

#[test]
fn labels_agree_with_scikit_learn() {
    agrees_with_scikit_learn("plain", &[]);
    agrees_with_scikit_learn("two-class", &[]);
}

#[test]
fn weighted_labels_agree_with_scikit_learn() {
    let balanced = [("class_weight", "balanced".into())];
    agrees_with_scikit_learn("weighted", &balanced);
    agrees_with_scikit_learn("two-class-weighted", &balanced);
}

#[test]
fn every_parameter_means_what_it_does_in_scikit_learn() {
    let tuned = [
        ("trees", Value::Integer(40)),
        ("learning_rate", Value::Real(0.3)),
        ("leaves", Value::Integer(8)),
        ("min_leaf", Value::Integer(5)),
        ("l2", Value::Real(1.5)),
    ];
    agrees_with_scikit_learn("tuned", &tuned);
}

#[test]
fn a_long_table_agrees_with_scikit_learn() {
    for (kind, class_weight) in [("plain", "none"), ("weighted", "balanced")] {
        let case = recorded(kind).find(|case| case["dataset"] == "long").unwrap();
        let agreement = compare(&case, &long_table(), &[("class_weight", class_weight.into())]);
        assert_eq!(agreement.differing, 0, "{kind}");
        assert!(agreement.has_same_confidence, "{kind}");
    }
}

fn predict(booster: &BoostedTrees, fit: Fit, x: &Matrix) -> Prediction {
    booster.fit(fit).unwrap().predict(x).unwrap().remove(0)
}

#[test]
fn one_stump_by_hand() {
    // All start at p = 1/2, so each side has a gradient of ±1 and a hessian of 1/2.
    let x = Matrix::new(vec![0.0, 1.0, 3.0, 4.0], 1);
    let train = Labelled { x, y: vec![0, 0, 1, 1], classes: 2 };
    let stump = BoostedTrees { trees: 1, learning_rate: 0.75, leaves: 2, min_leaf: 1, l2: 1.0 };
    let found = predict(&stump, Fit::new(&train, Seed(1)), &Matrix::new(vec![2.0, 2.01], 1));
    let expected = 1.0 / (1.0 + libm::exp(-0.75 / (0.5 + 1.0)));
    assert_eq!(found.labels, [0, 1]);
    assert!((found.scores.at(0, 0) - expected).abs() < 1e-12);
    assert!((found.scores.at(1, 1) - expected).abs() < 1e-12);
}

/// The rows' log-odds after boosting by the definition, with every cut of every leaf tried.
fn boost_slowly(booster: &BoostedTrees, data: &Labelled, weights: &[f64]) -> Vec<f64> {
    let rows = data.x.all_rows();
    let weight_of = |class| -> f64 {
        rows.iter().filter(|&&row| data.y[row] == class).map(|&row| weights[row]).sum()
    };
    let mut scores = vec![libm::log(weight_of(1) / weight_of(0)); rows.len()];
    for _ in 0..booster.trees {
        let p: Vec<f64> = scores.iter().map(|score| 1.0 / (1.0 + libm::exp(-score))).collect();
        let gradient = |rows: &[usize]| -> f64 {
            rows.iter().map(|&row| weights[row] * (p[row] - data.y[row] as f64)).sum()
        };
        let curvature = |rows: &[usize]| -> f64 {
            booster.l2 + rows.iter().map(|&row| weights[row] * p[row] * (1.0 - p[row])).sum::<f64>()
        };
        let fall = |rows: &[usize]| gradient(rows) * gradient(rows) / curvature(rows);
        let mut leaves = vec![rows.clone()];
        while leaves.len() < booster.leaves {
            let mut best = None;
            let mut best_gain = 0.0;
            for (number, leaf) in leaves.iter().enumerate() {
                // The root's value is zero, not its Newton step.
                let before = if leaves.len() == 1 { 0.0 } else { fall(leaf) };
                for column in 0..data.x.columns() {
                    let mut sorted = leaf.clone();
                    let value = |row| data.x.at(row, column);
                    sorted.sort_by(|&a, &b| value(a).total_cmp(&value(b)));
                    for size in booster.min_leaf..=leaf.len().saturating_sub(booster.min_leaf) {
                        let (left, right) = sorted.split_at(size);
                        if value(left[size - 1]) == value(right[0]) {
                            continue;
                        }
                        let gain = fall(left) + fall(right) - before;
                        if gain > best_gain {
                            best_gain = gain;
                            best = Some((number, left.to_vec(), right.to_vec()));
                        }
                    }
                }
            }
            let Some((number, left, right)) = best else { break };
            leaves[number] = left;
            leaves.push(right);
        }
        for leaf in leaves.iter().filter(|leaf| leaf.len() < rows.len()) {
            let step = -booster.learning_rate * gradient(leaf) / curvature(leaf);
            for &row in leaf {
                scores[row] += step;
            }
        }
    }
    scores
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn it_boosts_by_the_definition(
        seed: u64,
        rows in 30..120_usize,
        columns in prop::sample::select(vec![1, 3, 6, 13, 70]),
        levels in prop::sample::select(vec![2, 5, 1000]),
        zeroed_share in prop::sample::select(vec![0.0, 0.8]),
        leaves in 2..9_usize,
        min_leaf in 1..20_usize,
        l2 in 0.1..2.0,
    ) {
        let mut data = random_data(seed, rows, columns, 2, levels);
        let mut rng = Seed(!seed).rng();
        for value in data.x.iter_mut().flatten() {
            if rng.unit() < zeroed_share {
                *value = 0.0;
            }
        }
        // Unequal weights leave no two partitions with the same gain.
        let weights: Vec<f64> = (0..rows).map(|_| 0.5 + rng.unit()).collect();
        let booster = BoostedTrees { trees: 3, learning_rate: 0.5, leaves, min_leaf, l2 };
        let fit = Fit { weights: Some(&weights), ..Fit::new(&data, Seed(1)) };
        let found = predict(&booster, fit, &data.x);
        for (scores, expected) in found.scores.iter().zip(boost_slowly(&booster, &data, &weights)) {
            assert!((libm::log(scores[1] / scores[0]) - expected).abs() < 1e-5);
        }
    }
}

#[test]
fn any_number_of_threads_gives_the_same_bytes() {
    let sampled = random_data(1, 210_000, 2, 2, 100_000);
    let many_classes = random_data(2, 25_000, 9, 5, 1000);
    let wide = random_data(3, 700, 300, 2, 1000);
    let long_and_wide = random_data(4, 58_000, 64, 2, 1000);
    let booster = BoostedTrees { trees: 3, ..BoostedTrees::default() };
    for data in [long_table(), sampled, many_classes, wide, long_and_wide] {
        let weights: Vec<f64> =
            (0..data.y.len()).map(|row| 0.7 + (row % 7) as f64 / 10.0).collect();
        for weights in [None, Some(&weights[..])] {
            let on = |threads| {
                let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
                pool.install(|| {
                    let model = booster.fit(Fit { weights, ..Fit::new(&data, Seed(1)) }).unwrap();
                    (model.save().unwrap().to_string(), model.predict(&data.x).unwrap().remove(0))
                })
            };
            let (saved, prediction) = on(1);
            assert_eq!(prediction.fallback, None);
            for threads in [2, 7] {
                let (other_saved, other_prediction) = on(threads);
                assert!(other_saved == saved, "{threads} threads");
                assert_same_bits(&other_prediction, &prediction, "threads");
            }
        }
    }
}

#[test]
fn bins_from_a_sample_follow_the_weights() {
    let rows = 210_000;
    let x = Matrix::new((0..rows).map(|row| row as f64).collect(), 1);
    let data = Labelled { x, y: (0..rows).map(|row| row % 2).collect(), classes: 2 };
    let weights: Vec<f64> = (0..rows).map(|row| if row < rows / 2 { 1.5 } else { 0.5 }).collect();
    let booster = BoostedTrees { trees: 1, ..BoostedTrees::default() };
    for (weights, share) in [(None, 0.5), (Some(&weights[..]), 0.75)] {
        let model = booster.fit(Fit { weights, ..Fit::new(&data, Seed(1)) }).unwrap();
        let saved = model.save().unwrap();
        let edges = saved["edges"][0].as_array().unwrap();
        let lower = edges.iter().filter(|edge| edge.as_f64().unwrap() < 105_000.0).count();
        assert_eq!(edges.len(), 254);
        assert!((lower as f64 / 255.0 - share).abs() < 0.01, "{lower}");
    }
}

#[test]
fn without_a_split_it_reports_that_it_gives_the_classes_shares() {
    let too_few = random_data(1, 39, 3, 3, 1000);
    let constant = random_data(1, 200, 3, 2, 1);
    for data in [too_few, constant] {
        let fit = Fit::new(&data, Seed(1));
        let found = predict(&BoostedTrees::default(), fit, &data.x);
        assert!(found.fallback.unwrap().contains("no split"));
        for (score, share) in found.scores.row(0).iter().zip(fit.class_shares()) {
            assert!((score - share).abs() < 1e-12);
        }
    }
}

#[test]
fn extreme_settings_and_weights_give_probabilities() {
    let reckless =
        BoostedTrees { trees: 20, learning_rate: 10.0, leaves: 10_000, min_leaf: 1, l2: 0.0 };
    for classes in [2, 4] {
        let data = random_data(1, 600, 4, classes, 1000);
        let weights: Vec<f64> =
            (0..600).map(|row| if row % 100 == 0 { 100.0 } else { 1e-12 }).collect();
        for weights in [None, Some(&weights[..])] {
            let found = predict(&reckless, Fit { weights, ..Fit::new(&data, Seed(1)) }, &data.x);
            assert!(found.scores.iter().all(|row| (row.iter().sum::<f64>() - 1.0).abs() < 1e-9));
        }
    }
}

#[test]
fn a_tree_of_hundreds_of_leaves_fits_every_row() {
    let data = random_data(1, 2000, 4, 2, 200);
    let booster =
        BoostedTrees { trees: 1, learning_rate: 1.0, leaves: 10_000, min_leaf: 1, l2: 0.0 };
    let model = booster.fit(Fit::new(&data, Seed(1))).unwrap();
    assert!(model.save().unwrap()["trees"][0]["values"].as_array().unwrap().len() > 256);
    assert_eq!(model.predict(&data.x).unwrap()[0].labels, data.y);
}

#[test]
fn damaged_trees_are_refused() {
    let data = random_data(1, 200, 3, 3, 1000);
    let fit = Fit::new(&data, Seed(1));
    let booster = BoostedTrees { trees: 2, ..BoostedTrees::default() };
    let saved = booster.fit(fit).unwrap().save().unwrap();
    assert!(BoostedTrees::load(&saved, fit.shape()).is_ok());
    for (place, damage) in [
        ("/trees/0/branches/0/leaf", json!(1)),
        ("/trees/0/branches/0/column", json!(3)),
        ("/trees/0/branches/0/bin", json!(254)),
        ("/trees/0/branches", json!([])),
        ("/trees/0/values/0", json!(1e308)),
        ("/edges/0/0", json!(9.0)),
        ("/edges/0", json!(vec![0.0; 255])),
        ("/baseline", json!([0.0])),
        ("/stages", json!([3])),
        ("/stages", json!([0, 2])),
        ("/stages", json!([])),
    ] {
        let mut damaged = saved.clone();
        *damaged.pointer_mut(place).unwrap() = damage;
        let error = BoostedTrees::load(&damaged, fit.shape()).err().expect(place).to_string();
        assert!(error.starts_with("the saved model is damaged"), "{error}");
    }
}
