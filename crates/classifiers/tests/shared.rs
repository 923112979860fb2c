//! Sharing work between the fits of a search changes no bit.

mod common;

use base::params::Value;
use base::{Labelled, Rng, Seed};
use classifiers::{Fit, Reuse, Shared, registry};
use common::{assert_same_bits, random_data, seeded, settings};
use proptest::prelude::*;

/// Removes, moves, copies, relabels and swaps rows, each with probability `change`, and adds some.
fn resample(
    original: &Labelled,
    change: f64,
    levels: usize,
    rng: &mut Rng,
) -> (Labelled, Vec<u32>) {
    let size = original.y.len();
    let mut rows: Vec<usize> = (0..size).filter(|&row| row == 0 || rng.unit() >= change).collect();
    for _ in 0..(change * size as f64) as usize {
        let place = rng.below(rows.len());
        rows.insert(place, rows[place]);
        rows.swap(place, place.saturating_sub(2));
    }
    let kept = rows.len();
    rows.extend((0..rng.below(size)).map(|_| rng.below(size)));
    let mut data = original.select(&rows);
    let mut sources: Vec<u32> = rows.iter().map(|&row| row as u32).collect();
    for (row, values) in data.x.iter_mut().enumerate() {
        if rng.unit() < if row < kept { change } else { 0.9 } {
            values[0] = rng.below(levels) as f64 / levels as f64 - 0.5;
            sources[row] = Reuse::NEW;
        }
        if rng.unit() < change {
            data.y[row] = rng.below(data.classes);
        }
    }
    (data, sources)
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn shared_and_unshared_fits_are_identical(
        seed: u64,
        rows in prop_oneof![1..20_usize, 20..300_usize],
        columns in 1..5_usize,
        levels in prop::sample::select(vec![1, 2, 6, 1000]),
        class_weight in prop::sample::select(vec!["none", "balanced"]),
    ) {
        let original = random_data(seed, rows, columns, 3, levels);
        let test = random_data(!seed, 40, columns, 3, levels).x;
        let shared = Shared::new(&original);
        let mut rng = Seed(seed).child("samplers", 0).rng();
        for change in [0.0, 0.1, 0.0, 0.02, 0.2, 0.6] {
            let (data, sources) = resample(&original, change, levels, &mut rng);
            let alone = Fit::new(&data, Seed(seed));
            let sharing = Fit { shared: Some(Reuse { shared: &shared, sources: &sources }), ..alone };
            for entry in registry() {
                let candidates = [3, 1, 1 + rng.below(12) as i64].map(|stage| {
                    let [k, trees, iterations] =
                        ["k", "trees", "iterations"].map(|name| (name, Value::Integer(stage)));
                    settings(&entry, &[k, trees, iterations, ("class_weight", class_weight.into())])
                });
                let ours = entry.predict_each(&candidates, sharing, &test);
                for (ours, expected) in ours.into_iter().zip(entry.predict_each(&candidates, alone, &test)) {
                    assert_same_bits(&ours.unwrap(), &expected.unwrap(), &entry.about.name);
                }
                let saved = |fit| entry.fit(&candidates[0], fit).unwrap().save().unwrap();
                assert!(saved(sharing) == saved(alone), "{}", entry.about.name);
            }
        }
    }
}

/// Test rows there lose all their neighbours, and the last column loses its largest values.
#[test]
fn sharing_is_right_when_a_region_is_only_removed_and_for_other_test_rows() {
    let original = random_data(1, 400, 2, 3, 1000);
    let rows: Vec<usize> = (0..400).filter(|&row| original.x.at(row, 1) < 0.2).collect();
    let sources: Vec<u32> = rows.iter().map(|&row| row as u32).collect();
    let data = original.select(&rows);
    let shared = Shared::new(&original);
    let alone = Fit::new(&data, Seed(1));
    let sharing = Fit { shared: Some(Reuse { shared: &shared, sources: &sources }), ..alone };
    for entry in registry() {
        for seed in 2..5 {
            let test = random_data(seed, 100, 2, 3, 1000).x;
            let candidates = [entry.about.defaults()];
            let predict = |fit| entry.predict_each(&candidates, fit, &test).remove(0).unwrap();
            assert_same_bits(&predict(sharing), &predict(alone), &entry.about.name);
        }
    }
}
