//! Against recorded answers of scikit-learn, imbalanced-learn and imbalanced-ensemble (see
//! scripts/peers/fixtures_ensembles.py). `--nocapture` shows the figures of docs/ensembles.md.

#[path = "../../classifiers/tests/common/mod.rs"]
mod common;

use base::params::Settings;
use base::{Labelled, Seed};
use classifiers::{Fit, Prediction};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use std::collections::BTreeMap;

fn cases<T: DeserializeOwned>(files: [&str; 2]) -> Vec<T> {
    files.into_iter().flat_map(str::lines).map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Training and test rows.
fn halves(name: &str) -> (Labelled, Labelled) {
    common::split(&common::load_whole(name), 0, 2)
}

fn predict(method: &str, given: &Settings, fit: Fit, test: &Labelled) -> Prediction {
    let entry = ensembles::registry().into_iter().find(|entry| entry.about.name == method).unwrap();
    let fitted = entry.fit(&entry.about.resolve(given).unwrap(), fit);
    fitted.unwrap().predict(&test.x).unwrap()
}

fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let values: Vec<f64> = values.into_iter().collect();
    values.iter().sum::<f64>() / values.len() as f64
}

#[derive(Deserialize)]
struct Labels {
    method: String,
    dataset: String,
    weighted: bool,
    labels: String,
    /// The mean of the rows' highest scores.
    confidence: f64,
}

#[test]
fn boosters_that_draw_no_rows_give_the_peers_labels_and_scores() {
    let cases: Vec<Labels> = cases([
        include_str!("fixtures/imbalanced-learn-labels.jsonl"),
        include_str!("fixtures/imbalanced-ensemble-labels.jsonl"),
    ]);
    for method in ["adaboost", "adauboost", "asymboost"] {
        let mut agreements = Vec::new();
        let mut same_scores = 0;
        for case in cases.iter().filter(|case| case.method == method) {
            let (train, test) = halves(&case.dataset);
            let uneven = |row: usize| 0.95 + (37 * row % 101) as f64 / 1000.0;
            let weights: Vec<f64> = (0..train.y.len()).map(uneven).collect();
            let fit =
                Fit { weights: case.weighted.then_some(&weights), ..Fit::new(&train, Seed(1)) };
            let ours = predict(method, &Settings::new(), fit, &test);
            let theirs = case.labels.bytes().map(|digit| usize::from(digit - b'0'));
            agreements.push(mean(theirs.zip(&ours.labels).map(|(a, &b)| f64::from(a == b))));
            let highest = ours.scores.iter().zip(&ours.labels).map(|(row, &label)| row[label]);
            same_scores += usize::from((mean(highest) - case.confidence).abs() < 1e-5);
        }
        assert_eq!(agreements.len(), 40);
        let least = agreements.iter().copied().fold(1.0, f64::min);
        let agreement = mean(agreements);
        println!("{method}: labels {agreement:.4}, least {least:.4}; scores on {same_scores} sets");
        assert!(agreement >= 0.99 && same_scores >= 25, "{method}");
    }
}

/// Per data set, a score for each seed.
type BySet = BTreeMap<String, Vec<f64>>;

#[derive(Deserialize)]
struct Scores {
    method: String,
    settings: Settings,
    auc: BySet,
    balanced_accuracy: BySet,
}

fn auc(prediction: &Prediction, test: &Labelled) -> f64 {
    let rows = test.rows_by_class();
    let score = |row: usize| prediction.scores.at(row, 1);
    let win = |a: f64, b: f64| if a == b { 0.5 } else { f64::from(a > b) };
    mean(rows[1].iter().map(|&a| mean(rows[0].iter().map(|&b| win(score(a), score(b))))))
}

fn balanced_accuracy(prediction: &Prediction, test: &Labelled) -> f64 {
    let is_right = |&row: &usize| f64::from(prediction.labels[row] == test.y[row]);
    mean(test.rows_by_class().iter().map(|rows| mean(rows.iter().map(is_right))))
}

/// The mean over sets and seeds, with its variance from seed to seed.
struct Estimate {
    mean: f64,
    variance: f64,
}

impl Estimate {
    fn of(sets: &BySet) -> Self {
        let variance_of_mean = |scores: &Vec<f64>| {
            let centre = mean(scores.clone());
            mean(scores.iter().map(|score| (score - centre).powi(2))) / (scores.len() - 1) as f64
        };
        Self {
            mean: mean(sets.values().flatten().copied()),
            variance: mean(sets.values().map(variance_of_mean)) / sets.len() as f64,
        }
    }
}

#[test]
fn random_methods_land_within_sampling_error_of_their_peers() {
    let cases: Vec<Scores> = cases([
        include_str!("fixtures/imbalanced-learn-scores.jsonl"),
        include_str!("fixtures/imbalanced-ensemble-scores.jsonl"),
    ]);
    let sets: Vec<_> = cases[0].auc.keys().map(|name| (name, halves(name))).collect();
    assert_eq!((cases.len(), sets.len()), (11, 20));
    let mut apart = Vec::new();
    for case in &cases {
        let mut aucs = BySet::new();
        let mut accuracies = BySet::new();
        for &(name, (ref train, ref test)) in &sets {
            let fits = (0..100).map(|seed| Fit::new(train, Seed(seed)));
            let fits = fits.map(|fit| predict(&case.method, &case.settings, fit, test));
            // The peer has no score where its first tree is no better than chance.
            let fits = fits.filter(|ours| !ours.fallback.is_some_and(|why| why.contains("chance")));
            for ours in fits.take(case.auc[name].len()) {
                let accuracy = balanced_accuracy(&ours, test);
                aucs.entry(name.clone()).or_default().push(auc(&ours, test));
                accuracies.entry(name.clone()).or_default().push(accuracy);
            }
        }
        let metrics = [("AUC", &aucs, &case.auc), ("BA", &accuracies, &case.balanced_accuracy)];
        for (metric, ours, theirs) in metrics {
            let [ours, theirs] = [ours, theirs].map(Estimate::of);
            let error = (ours.variance + theirs.variance).sqrt();
            let figures = format!("{:.4} against {:.4} ± {error:.4}", ours.mean, theirs.mean);
            let line = format!("{} {:?} {metric}: {figures}", case.method, case.settings);
            println!("{line}");
            if (ours.mean - theirs.mean).abs() > 3.0 * error {
                apart.push(line);
            }
        }
    }
    assert!(apart.is_empty(), "{apart:#?}");
}
