//! Target encoding: when it is chosen, what it gives, and what it must not learn from.

use base::{Matrix, Scale, Seed};
use data::{CategoryEncoding, Dataset, Encoder, Source, Table, Training, builtin};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value as Json, json};

fn try_read(text: &str, source: &Source) -> base::Result<Dataset> {
    Dataset::from_table(&Table::parse(text.as_bytes(), source)?, source)
}

fn forcing(encoding: CategoryEncoding) -> Source {
    Source { category_encoding: Some(encoding), ..Source::default() }
}

/// A category of each of these sizes, and a class.
fn table(rows: usize, sizes: &[usize], classes: usize) -> String {
    let mut text: String = (0..sizes.len()).map(|column| format!("c{column},")).collect();
    text += "y\n";
    for row in 0..rows {
        text.extend(sizes.iter().map(|size| format!("v{},", row % size)));
        text += &format!("k{}\n", row / 3 % classes);
    }
    text
}

fn target_encoded(dataset: &Dataset) -> Vec<bool> {
    dataset.features.iter().map(|feature| feature.is_target_encoded).collect()
}

#[test]
fn only_the_widest_categories_of_a_large_table_are_target_encoded() {
    let read = |rows, sizes| try_read(&table(rows, sizes, 2), &Source::default()).unwrap();
    assert_eq!(target_encoded(&read(2_000, &[901, 301, 901, 3])), [false; 4]);
    // One column of 901 would fit, but which one would depend on their order.
    let large = read(12_000, &[901, 301, 901, 3]);
    assert_eq!(target_encoded(&large), [true, false, true, false]);
    assert_eq!(large.encoded_width(), 306);
    assert!(large.summary().contains("c0: 901 levels, target-encoded, c1: 301 levels, "));

    for name in builtin::SUITES.iter().flat_map(|suite| suite.sets).map(|set| set.name) {
        assert!(!target_encoded(&builtin::load(name).unwrap()).contains(&true), "{name}");
    }
}

#[test]
fn the_limit_on_columns_refuses_only_what_no_encoding_can_narrow() {
    let text = table(40, &[12; 900], 3);
    assert_eq!(try_read(&text, &Source::default()).unwrap().encoded_width(), 2_700);
    let message = try_read(&text, &forcing(CategoryEncoding::OneHot)).unwrap_err().to_string();
    assert!(
        message.contains("10800 columns") && message.contains("`category_encoding`"),
        "{message}"
    );
    let message = try_read(&table(40, &[12; 900], 12), &Source::default()).unwrap_err().to_string();
    assert!(message.contains("10800 columns") && message.contains("`ignore`"), "{message}");
}

#[test]
fn the_checksum_changes_only_with_the_encoding_in_effect() {
    let checksum = |source| try_read(&table(40, &[5], 2), &source).unwrap().checksum();
    assert_eq!(checksum(Source::default()), checksum(forcing(CategoryEncoding::OneHot)));
    assert_ne!(checksum(Source::default()), checksum(forcing(CategoryEncoding::Target)));
}

/// The recorded cases come from scripts/peers/fixtures.py.
#[test]
fn rates_equal_those_of_scikit_learn() {
    for line in include_str!("fixtures/target-encoding.jsonl").lines() {
        let case: Json = serde_json::from_str(line).unwrap();
        let source = forcing(CategoryEncoding::Target);
        let mut dataset = try_read(case["csv"].as_str().unwrap(), &source).unwrap();
        let rows: Vec<usize> = (0..case["trained"].as_u64().unwrap() as usize).collect();
        let all = dataset.values.all_rows();
        // With five groups, each is a fold, as in the recorded cross-fitting.
        dataset.groups = Some(all.iter().map(|row| row % 5).collect());
        let (encoder, x) = Encoder::learn(&Training::new(&dataset, &rows, Seed(1)), Scale::None);
        let tested = encoder.encode(&dataset.values, &all[rows.len()..]);
        for (ours, key) in [(x, "cross_fitted"), (tested, "tested")] {
            let theirs: Vec<f64> = serde_json::from_value(case[key].clone()).unwrap();
            assert_eq!(ours.values().len(), theirs.len());
            assert!(ours.values().iter().zip(theirs).all(|(a, b)| (a - b).abs() < 1e-9), "{key}");
        }
    }
}

#[test]
fn a_new_level_gets_the_overall_rate_and_a_gap_its_own() {
    let source = forcing(CategoryEncoding::Target);
    let dataset = try_read("c,y\na,no\na,no\nb,no\n?,yes\n", &source).unwrap();
    let (encoder, _) =
        Encoder::learn(&Training::new(&dataset, &[0, 1, 2, 3], Seed(1)), Scale::None);
    let encoded = encoder.encode(&Matrix::new(vec![0.0, 2.0, 9.0, f64::NAN], 1), &[0, 1, 2, 3]);
    assert_eq!(encoded.values(), [5.0 / 22.0, 0.25, 0.25, 6.0 / 21.0]);
}

#[test]
fn a_stored_encoder_works_again_unless_it_is_damaged() {
    let mut dataset = try_read("n,a,b,y\n1,p,r,x\n2,q,s,y\n4,p,t,x\n", &Source::default()).unwrap();
    dataset.features[2].is_target_encoded = true;
    let rows = [0, 1, 2];
    let (encoder, _) = Encoder::learn(&Training::new(&dataset, &rows, Seed(1)), Scale::MinMax);
    let stored = serde_json::to_value(&encoder).unwrap();
    let restored: Encoder = serde_json::from_value(stored.clone()).unwrap();
    restored.check(&dataset.features).unwrap();
    assert_eq!(restored.encode(&dataset.values, &rows), encoder.encode(&dataset.values, &rows));
    assert!(restored.check(&dataset.features[..2]).is_err());

    for (place, value) in [
        ("/width", json!(3)),
        ("/columns/1/start", json!(9)),
        ("/columns/0/coding/number/median", json!(1e300)),
        ("/columns/1/coding/one-hot/levels", json!([1, 0])),
        ("/columns/1/coding/one-hot/levels", json!([0, 7])),
        ("/columns/1/coding/one-hot/usual", json!(5)),
        ("/columns/2/coding", json!({ "number": { "median": 0.0 } })),
        ("/columns/2/coding/target/by_level/values", json!([])),
        ("/columns/2/coding/target/by_level/columns", json!(2)),
        ("/columns/2/coding/target/overall", json!([1.5])),
        ("/scaler/shifts", json!([0.0])),
        ("/scaler/divisors/0", json!(0.0)),
    ] {
        let mut damaged = stored.clone();
        *damaged.pointer_mut(place).unwrap() = value;
        let damaged: Encoder = serde_json::from_value(damaged).unwrap();
        assert!(damaged.check(&dataset.features).is_err(), "{place}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 64, ..Default::default() })]

    #[test]
    fn nothing_is_learnt_from_other_rows_or_other_labels(classes in 2..5_usize, trained in 1..50_usize, seed: u64) {
        let dataset = try_read(&table(60, &[7, 11], classes), &forcing(CategoryEncoding::Target)).unwrap();
        let rows: Vec<usize> = (0..trained).collect();
        let all = dataset.values.all_rows();
        let learn = |training: Training| {
            let (encoder, x) = Encoder::learn(&training, Scale::Standard);
            (x, encoder.encode(&dataset.values, &all))
        };
        let mut rng = Seed(seed).rng();
        let noisy: Vec<usize> = all.iter().map(|_| rng.below(classes)).collect();
        let given = learn(Training { labels: &noisy, ..Training::new(&dataset, &rows, Seed(seed)) });
        prop_assert!(given.0.is_finite() && given.1.is_finite());

        let mut other = Dataset { labels: noisy.clone(), ..dataset.clone() };
        for row in trained..60 {
            other.labels[row] = rng.below(classes);
            other.values.row_mut(row).fill(0.0);
        }
        prop_assert_eq!(learn(Training::new(&other, &rows, Seed(seed))), given);
    }

    /// A level that only one group has can tell of nothing but that group's own labels.
    #[test]
    fn a_groups_labels_never_reach_its_own_rows(seed: u64) {
        let mut dataset = try_read(&table(200, &[20], 2), &forcing(CategoryEncoding::Target)).unwrap();
        let rows = dataset.values.all_rows();
        dataset.labels = rows.iter().map(|row| row % 2).collect();
        dataset.groups = Some(rows.iter().map(|row| row % 20).collect());
        let (_, x) = Encoder::learn(&Training::new(&dataset, &rows, Seed(seed)), Scale::None);
        prop_assert!(x.values().iter().all(|&rate| rate == 0.5));
    }
}
