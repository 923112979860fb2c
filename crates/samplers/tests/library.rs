//! Resampling in the caller's own units and kinds of column.

use base::params::Settings;
use base::{Labelled, Matrix, NumberKind, Seed};
use samplers::{Amount, Effect, Origin, Request, Resampled, SamplerEntry, registry};

/// Overlapping classes of 60, 25 and 12 rows: a flag, a count from 0 to 9, and a measurement.
fn mixed(seed: u64) -> Labelled {
    let mut rng = Seed(seed).rng();
    let y = [vec![0; 60], vec![1; 25], vec![2; 12]].concat();
    let mut x = Matrix::with_capacity(y.len(), 3);
    for &class in &y {
        let flag = if rng.normal() > 0.0 { 1.0 } else { 0.0 };
        let count = (3.0 * rng.normal().abs()).floor().min(9.0);
        x.push(&[flag, count, rng.normal() + class as f64]);
    }
    Labelled { x, y, classes: 3 }
}

fn named(name: &str) -> SamplerEntry {
    registry().into_iter().find(|entry| entry.about.name == name).unwrap()
}

fn run(entry: &SamplerEntry, data: &Labelled, request: &Request) -> Resampled {
    entry.resample_in_units(&Settings::new(), data, request).unwrap()
}

fn raw() -> Request {
    Request { raw: true, ..Request::default() }
}

#[test]
fn flags_and_counts_are_the_nearest_to_the_methods_own_values() {
    for seed in 0..4 {
        let data = mixed(seed);
        let most = data.x.extremes().1[1];
        for entry in registry() {
            let snapped = run(&entry, &data, &Request::default()).data;
            let own = run(&entry, &data, &raw()).data;
            assert_eq!(snapped.y, own.y, "{}", entry.about.name);
            for (row, own) in snapped.x.iter().zip(own.x.iter()) {
                let flag = if own[0] > 0.5 { 1.0 } else { 0.0 };
                let count = own[1].round_ties_even().clamp(0.0, most);
                assert_eq!(row, [flag, count, own[2]], "{}", entry.about.name);
            }
        }
    }
}

#[test]
fn raw_values_leave_their_columns_kind() {
    let output = run(&named("mc-ccr"), &mixed(1), &raw());
    assert!(output.data.x.iter().any(|row| row[0] < 0.0));
    assert!(output.data.x.iter().any(|row| row[1].fract() != 0.0));
}

#[test]
fn a_column_that_starts_constant_can_be_two_valued() {
    let mut data = mixed(1);
    for (number, row) in data.x.iter_mut().enumerate() {
        row[0] = if number > 50 && number % 2 == 0 { 2.5 } else { 0.5 };
    }
    let output = run(&named("mc-ccr"), &data, &Request::default());
    assert!(output.data.x.iter().all(|row| row[0] == 0.5 || row[0] == 2.5));
}

#[test]
fn the_callers_kinds_win() {
    let data = mixed(1);
    let count = NumberKind::Count { least: 0.0, most: 1.0 };
    let kinds = vec![NumberKind::Measurement, NumberKind::Measurement, count];
    let request = Request { kinds: Some(kinds), ..Request::default() };
    let output = run(&named("mc-ccr"), &data, &request).data;
    let new = || output.x.iter().skip(data.y.len());
    assert!(new().any(|row| row[0].fract() != 0.0));
    assert!(new().all(|row| row[2] == 0.0 || row[2] == 1.0));

    // A copy is exact even where its parent is not of that kind.
    let copies = run(&named("random-over"), &data, &request);
    assert!((0..copies.origins.len()).all(|row| copies.copy_of(row, &data).is_some()));

    let too_few = Request { kinds: Some(vec![count]), ..Request::default() };
    let error = named("smote").resample_in_units(&Settings::new(), &data, &too_few).unwrap_err();
    assert_eq!(error.to_string(), "there are 3 columns but 1 kinds");
}

#[test]
fn copies_are_told_from_new_rows() {
    let data = mixed(2);
    let copied = run(&named("global-cs"), &data, &Request::default());
    assert_eq!(copied.copy_of(5, &data), Some(5));
    assert_eq!(copied.copy_of(97, &data), Some(60));
    let interpolated = run(&named("smote"), &data, &Request::default());
    assert!((97..180).all(|row| interpolated.copy_of(row, &data).is_none()));
}

#[test]
fn a_row_that_snaps_back_has_not_moved() {
    let mut data = mixed(3);
    for row in data.x.iter_mut() {
        row[2] = (10.0 * row[2]).round();
    }
    let moved = |request: &Request| {
        let output = run(&named("mc-ccr"), &data, request);
        let rows =
            (0..data.y.len()).filter(|&row| output.origins[row] == Origin::Moved(row as u32));
        rows.inspect(|&row| assert_eq!(output.copy_of(row, &data), None)).count()
    };
    assert!(moved(&Request::default()) < moved(&raw()));
}

#[test]
fn explicit_counts_are_met_or_refused() {
    let data = mixed(1);
    let targets = vec![75, 40, 13];
    let request = Request { amount: Amount::Counts(targets.clone()), ..Request::default() };
    for entry in registry().iter().filter(|entry| entry.effect == Effect::Adds) {
        let name = &entry.about.name;
        match entry.resample_in_units(&Settings::new(), &data, &request) {
            Ok(output) if (entry.meets_targets)(&entry.about.defaults()) => {
                assert_eq!(output.data.class_counts(), targets, "{name}");
            }
            Ok(_) => {}
            Err(error) => assert!(error.to_string().contains("class"), "{name}: {error}"),
        }
    }
}
