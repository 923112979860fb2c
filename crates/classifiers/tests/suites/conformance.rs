//! What every registered classifier must do. The test that includes this file names the registry.

use crate::common::{load, random_data, seeded};
use crate::registry;
use base::params::{Settings, Value};
use base::progress::{self, Cancelled};
use base::{Labelled, Matrix, Seed};
use classifiers::{ClassifierEntry, Fit, Prediction};
use proptest::prelude::*;
use std::time::{Duration, Instant};

pub fn with(entry: &ClassifierEntry, changes: &[(&str, Value)]) -> Settings {
    entry
        .about
        .resolve(&changes.iter().map(|(name, value)| (name.to_string(), value.clone())).collect())
        .unwrap()
}

pub fn predict(
    entry: &ClassifierEntry,
    changes: &[(&str, Value)],
    train: &Labelled,
    x: &Matrix,
) -> Prediction {
    entry
        .predict_each(&[with(entry, changes)], Fit::new(train, Seed(1)), x)
        .remove(0)
        .unwrap_or_else(|error| panic!("{}: {error}", entry.about.name))
}

fn recall(prediction: &Prediction, truth: &[usize], class: usize) -> f64 {
    let own: Vec<usize> = (0..truth.len()).filter(|&row| truth[row] == class).collect();
    own.iter().filter(|&&row| prediction.labels[row] == class).count() as f64 / own.len() as f64
}

proptest! {
    #![proptest_config(seeded(80))]

    #[test]
    fn scores_are_probabilities_on_any_data(seed: u64, rows in 1..60_usize, columns in 1..5_usize, classes in 2..6_usize, levels in prop::sample::select(vec![1, 2, 3, 1000]), weighted: bool) {
        let data = random_data(seed, rows, columns, classes, levels);
        let weights = [("class_weight", if weighted { "balanced" } else { "none" }.into())];
        for entry in registry() {
            let prediction = predict(&entry, &weights, &data, &data.x);
            assert_eq!((prediction.labels.len(), prediction.scores.columns()), (rows, classes));
            assert!(prediction.scores.iter().all(|scores| scores.iter().all(|&score| score >= 0.0) && (scores.iter().sum::<f64>() - 1.0).abs() < 1e-9), "{}", entry.about.name);
            assert!(prediction.labels.iter().all(|label| data.y.contains(label)), "{}", entry.about.name);
            assert_eq!(predict(&entry, &weights, &data, &data.x), prediction, "{}", entry.about.name);
        }
    }
}

#[test]
fn every_classifier_learns_an_easy_set() {
    let (train, test) = load("wine");
    for entry in registry() {
        let prediction = predict(&entry, &[], &train, &test.x);
        assert!(
            (0..3).all(|class| recall(&prediction, &test.y, class) > 0.75),
            "{}",
            entry.about.name
        );
    }
}

#[test]
fn stages_equal_separate_fits_on_one_thread() {
    let (train, test) = load("vehicle");
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    for entry in registry() {
        let changes: Vec<Vec<(&str, Value)>> = entry.staged_by.map_or(vec![vec![]], |stage| {
            [9, 1, 4].map(|value| vec![(stage, Value::Integer(value))]).into()
        });
        let together = entry.predict_each(
            &changes.iter().map(|changes| with(&entry, changes)).collect::<Vec<_>>(),
            Fit::new(&train, Seed(1)),
            &test.x,
        );
        for (changes, together) in changes.iter().zip(together) {
            assert!(
                one_thread.install(|| predict(&entry, changes, &train, &test.x))
                    == together.unwrap(),
                "{}",
                entry.about.name
            );
        }
    }
}

#[test]
fn every_parameter_matters() {
    let sets = [load("yeast"), load("flare"), load("page-blocks"), load("vehicle")];
    for entry in registry() {
        for param in &entry.about.params {
            let differs = |(train, test): &(Labelled, Labelled)| {
                let usual = predict(&entry, &[], train, &test.x);
                param
                    .alternatives()
                    .into_iter()
                    .any(|value| predict(&entry, &[(&param.name, value)], train, &test.x) != usual)
            };
            assert!(sets.iter().any(differs), "{} ignores `{}`", entry.about.name, param.name);
        }
    }
}

#[test]
fn weights_and_prior_decisions_favour_the_small_class() {
    // Rows repeat here, so even an unpruned tree has mixed leaves.
    let (train, test) = load("lev");
    for entry in registry() {
        // RUSBoost's early stop leaves it a tree or two, too few for weights to act on.
        let stop = entry.about.param("early_stop").map(|_| ("early_stop", Value::Flag(false)));
        let recall_with = |option: Option<(&str, Value)>| {
            let changes: Vec<_> = stop.iter().cloned().chain(option).collect();
            recall(&predict(&entry, &changes, &train, &test.x), &test.y, 1)
        };
        let plain = recall_with(None);
        for (name, value) in [("class_weight", "balanced"), ("decision", "prior")] {
            if entry.about.param(name).is_ok() {
                assert!(
                    recall_with(Some((name, value.into()))) > plain,
                    "{} {name}",
                    entry.about.name
                );
            }
        }
    }
}

#[test]
fn every_classifier_has_a_reference() {
    for entry in registry() {
        assert!(entry.about.reference.is_some(), "{}", entry.about.name);
    }
}

#[test]
fn a_long_fit_reports_progress_and_can_be_cancelled() {
    let data = random_data(1, 50_000, 20, 5, 1000);
    // Naive Bayes only passes over the rows.
    for entry in registry().into_iter().filter(|entry| entry.about.name != "naive-bayes") {
        let deadline = Instant::now() + Duration::from_secs(60);
        let mut has_reported = false;
        let work = || {
            while Instant::now() < deadline {
                predict(&entry, &[], &data, &data.x);
            }
        };
        let outcome = progress::supervise(Duration::from_millis(1), work, |progress| {
            if progress.status().is_some() {
                has_reported = true;
                progress.cancel();
            }
        });
        assert!(has_reported && Instant::now() < deadline, "{}", entry.about.name);
        assert_eq!(outcome, Err(Cancelled));
    }
}
