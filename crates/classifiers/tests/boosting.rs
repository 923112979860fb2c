//! Boosted trees, against recorded answers of scikit-learn (see scripts/peers/fixtures_boosting.py),
//! a worked example and a booster written the slow way.

mod common;

use base::params::Value;
use base::{Labelled, Seed, math};
use classifiers::saved::Json;
use classifiers::{BoostedTrees, ClassifierEntry, Fit};
use common::{load_whole, settings, split};

fn entry() -> ClassifierEntry {
    ClassifierEntry::of::<BoostedTrees>("")
}

fn largest_against_rest(data: Labelled) -> Labelled {
    let largest = math::argmax(&data.class_counts());
    let y = data.y.iter().map(|&class| usize::from(class == largest)).collect();
    Labelled { x: data.x, y, classes: 2 }
}

/// Checks all recorded fits of one kind.
fn agrees_with_scikit_learn(kind: &str, changes: &[(&str, Value)]) {
    let lines = include_str!("fixtures/boosting.jsonl").lines();
    let cases = lines.map(|line| serde_json::from_str::<Json>(line).unwrap());
    let mut compared = 0;
    let mut differing = 0;
    let mut same_confidence = 0;
    for case in cases.filter(|case| case["kind"] == kind) {
        let data = load_whole(case["dataset"].as_str().unwrap());
        let data = if kind.starts_with("two-class") { largest_against_rest(data) } else { data };
        let (train, test) = split(&data, 0, 3);
        let fitted = entry().fit(&settings(&entry(), changes), Fit::new(&train, Seed(1)));
        let ours = fitted.unwrap().predict(&test.x).unwrap();
        let theirs = case["labels"].as_str().unwrap().bytes().map(|digit| digit - b'0');
        assert_eq!(theirs.len(), ours.labels.len());
        let wrong = theirs.zip(&ours.labels).filter(|&(a, &b)| usize::from(a) != b).count();
        let highest = ours.scores.iter().map(|scores| scores[math::argmax(scores)]);
        let confidence = highest.sum::<f64>() / test.y.len() as f64;
        let gap = (confidence - case["confidence"].as_f64().unwrap()).abs();
        if gap < 1e-6 {
            same_confidence += 1;
        } else {
            println!("{} {kind}: {wrong} labels differ, confidence by {gap:e}", case["dataset"]);
        }
        compared += test.y.len();
        differing += wrong;
    }
    println!("{kind}: {differing} of {compared} labels differ; {same_confidence} sets agree fully");
    assert!(compared > 8000 && differing * 100 <= compared);
    assert!(same_confidence >= 15);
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
