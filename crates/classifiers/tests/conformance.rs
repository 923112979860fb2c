//! What every registered classifier must do.

use base::params::{Settings, Value};
use base::{Labelled, Matrix, Scale, Seed};
use classifiers::{ClassifierEntry, Prediction, registry};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn load(name: &str) -> (Labelled, Labelled) {
    let dataset = data::builtin::load(name).unwrap();
    let (_, x) =
        data::Encoder::fit(&dataset, &dataset.values, &dataset.values.all_rows(), Scale::MinMax);
    let all = Labelled { x, classes: dataset.classes.len(), y: dataset.labels };
    let (test, train): (Vec<usize>, Vec<usize>) = (0..all.y.len()).partition(|row| row % 3 == 0);
    (all.select(&train), all.select(&test))
}

fn with(entry: &ClassifierEntry, changes: &[(&str, Value)]) -> Settings {
    entry
        .about
        .resolve(&changes.iter().map(|(name, value)| (name.to_string(), value.clone())).collect())
        .unwrap()
}

fn predict(
    entry: &ClassifierEntry,
    changes: &[(&str, Value)],
    train: &Labelled,
    x: &Matrix,
) -> Prediction {
    entry
        .predict_all(&[with(entry, changes)], train, x, Seed(1))
        .remove(0)
        .unwrap_or_else(|error| panic!("{}: {error}", entry.about.name))
}

fn recall(prediction: &Prediction, truth: &[usize], class: usize) -> f64 {
    let own: Vec<usize> = (0..truth.len()).filter(|&row| truth[row] == class).collect();
    own.iter().filter(|&&row| prediction.labels[row] == class).count() as f64 / own.len() as f64
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 80, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    /// One level makes every column constant; few rows leave classes empty or with one row.
    #[test]
    fn scores_are_probabilities_on_any_data(seed: u64, rows in 1..60_usize, columns in 1..5_usize, classes in 2..6_usize, levels in prop::sample::select(vec![1, 2, 3, 1000]), weighted: bool) {
        let mut rng = Seed(seed).rng();
        let x = Matrix::new((0..rows * columns).map(|_| rng.below(levels) as f64 / levels as f64 - 0.5).collect(), columns);
        let data = Labelled { x, y: (0..rows).map(|_| rng.below(classes)).collect(), classes };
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
        let together = entry.predict_all(
            &changes.iter().map(|changes| with(&entry, changes)).collect::<Vec<_>>(),
            &train,
            &test.x,
            Seed(1),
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
        let plain = recall(&predict(&entry, &[], &train, &test.x), &test.y, 1);
        for option in [("class_weight", "balanced".into()), ("decision", "prior".into())]
            .into_iter()
            .filter(|(name, _)| entry.about.param(name).is_ok())
        {
            assert!(
                recall(
                    &predict(&entry, std::slice::from_ref(&option), &train, &test.x),
                    &test.y,
                    1
                ) > plain,
                "{} {option:?}",
                entry.about.name
            );
        }
    }
}

#[test]
fn a_very_deep_tree_does_not_overflow_the_stack() {
    let rows = 12_000;
    let data = Labelled {
        x: Matrix::new((0..rows).map(f64::from).collect(), 1),
        y: (0..rows as usize).map(|row| row % 2).collect(),
        classes: 2,
    };
    let cart = registry().into_iter().find(|entry| entry.about.name == "cart").unwrap();
    assert_eq!(predict(&cart, &[], &data, &data.x).labels, data.y);
}
