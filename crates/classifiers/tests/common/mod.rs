// Each test file uses some of these.
#![allow(dead_code)]

use base::params::{Settings, Value};
use base::{Labelled, Matrix, Scale, Seed};
use classifiers::{ClassifierEntry, Prediction};
use proptest::test_runner::{Config, RngSeed};

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// A built-in set, scaled.
pub fn load_whole(name: &str) -> Labelled {
    let dataset = data::builtin::load(name).unwrap();
    let rows = dataset.values.all_rows();
    let (_, x) =
        data::Encoder::learn(&data::Training::new(&dataset, &rows, Seed(0)), Scale::MinMax);
    Labelled { x, classes: dataset.classes.len(), y: dataset.labels }
}

/// Training and test rows.
pub fn split(data: &Labelled, fold: usize, folds: usize) -> (Labelled, Labelled) {
    let (test, train): (Vec<usize>, Vec<usize>) =
        (0..data.y.len()).partition(|row| row % folds == fold);
    (data.select(&train), data.select(&test))
}

/// Two thirds of a built-in set to train on, and the rest.
pub fn load(name: &str) -> (Labelled, Labelled) {
    split(&load_whole(name), 0, 3)
}

/// One level makes every column constant; few rows leave classes empty or with one row.
pub fn random_data(
    seed: u64,
    rows: usize,
    columns: usize,
    classes: usize,
    levels: usize,
) -> Labelled {
    let mut rng = Seed(seed).rng();
    let values = (0..rows * columns).map(|_| rng.below(levels) as f64 / levels as f64 - 0.5);
    let x = Matrix::new(values.collect(), columns);
    Labelled { x, y: (0..rows).map(|_| rng.below(classes)).collect(), classes }
}

/// The defaults, with those of `changes` that the classifier has a parameter for.
pub fn settings(entry: &ClassifierEntry, changes: &[(&str, Value)]) -> Settings {
    let known = changes.iter().filter(|(name, _)| entry.about.param(name).is_ok());
    let given = known.map(|(name, value)| (name.to_string(), value.clone())).collect();
    entry.about.resolve(&given).unwrap()
}

pub fn assert_same_bits(a: &Prediction, b: &Prediction, context: &str) {
    let bits = |prediction: &Prediction| -> Vec<u64> {
        prediction.scores.values().iter().map(|score| score.to_bits()).collect()
    };
    assert!(a == b && bits(a) == bits(b), "{context}");
}
