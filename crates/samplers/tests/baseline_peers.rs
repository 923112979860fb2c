//! The standard baselines against recorded answers of imbalanced-learn and smote-variants (see
//! scripts/peers/fixtures_samplers.py).

use base::params::Settings;
use base::{Labelled, Scale, Seed};
use neighbors::{ColumnMajor, Rows};
use samplers::{Fallback, Origin, SamplerEntry, Train, registry};
use serde_json::Value as Json;
use std::ops::Range;

struct Case {
    entry: SamplerEntry,
    settings: Settings,
    record: Json,
}

fn cases(fixture: &str) -> impl Iterator<Item = Case> {
    fixture.lines().map(|line| {
        let record: Json = serde_json::from_str(line).unwrap();
        let is_named = |entry: &SamplerEntry| record["method"] == *entry.about.name;
        let entry = registry().into_iter().find(is_named).unwrap();
        let given = serde_json::from_value(record["settings"].clone()).unwrap();
        Case { settings: entry.about.resolve(&given).unwrap(), entry, record }
    })
}

/// One-hot and scaled, with the columns of each category.
fn load(name: &str) -> (Labelled, Vec<Range<usize>>) {
    let dataset = data::builtin::load(name).unwrap();
    let rows = dataset.values.all_rows();
    let training = data::Training::new(&dataset, &rows, Seed(0));
    let (encoder, x) = data::Encoder::learn(&training, Scale::MinMax);
    (Labelled { x, classes: dataset.classes.len(), y: dataset.labels }, encoder.categories())
}

#[test]
fn deterministic_methods_keep_imbalanced_learns_rows() {
    for Case { entry, settings, record } in cases(include_str!("fixtures/kept-rows.jsonl")) {
        let (mut data, _) = load(record["dataset"].as_str().unwrap());
        for (place, value) in (0_u64..).zip(data.x.iter_mut().flatten()) {
            *value += ((7919 * place * place + place) % 1_000_003) as f64 / 1e9;
        }
        let digits = record["kept"].as_str().unwrap().chars().map(|hex| hex.to_digit(16).unwrap());
        let flags = digits.flat_map(|digit| [8, 4, 2, 1].map(|bit| digit & bit != 0));
        let theirs = (0..).zip(flags).filter(|&(_, is_kept)| is_kept);
        let theirs: Vec<Origin> = theirs.map(|(row, _)| Origin::Original(row)).collect();

        let output = entry.resample(&settings, &Train::new(&data), Seed(0)).unwrap();
        // imbalanced-learn lets a class vanish, and we do not.
        let is_spared =
            |class| output.fallbacks.contains(&Fallback { class, what: Fallback::NOT_EMPTIED });
        let ours =
            output.origins.iter().zip(&output.data.y).filter(|&(_, &class)| !is_spared(class));
        let ours: Vec<Origin> = ours.map(|(&origin, _)| origin).collect();
        let case = format!("{} {} on {}", record["method"], record["settings"], record["dataset"]);
        assert!(ours == theirs, "{case}: {} rows for {}", ours.len(), theirs.len());
    }
}

/// Of a vote of the three nearest rows and all that tie with them.
fn balanced_accuracy(train: &Labelled, test: &Labelled) -> f64 {
    let points = ColumnMajor::new(Rows::new(&train.x, &train.x.all_rows()));
    let sizes = test.class_counts();
    let mut squares = vec![0.0; train.y.len()];
    let mut accuracy = 0.0;
    for (row, &truth) in test.x.iter().zip(&test.y) {
        points.squared_distances(row, &mut squares);
        let reach = *squares.clone().select_nth_unstable_by(2, f64::total_cmp).1 + 1e-9;
        let mut votes = [0, 0];
        for (_, &class) in squares.iter().zip(&train.y).filter(|&(&square, _)| square <= reach) {
            votes[class] += 1;
        }
        if usize::from(votes[1] > votes[0]) == truth {
            accuracy += 0.5 / sizes[truth] as f64;
        }
    }
    accuracy
}

/// The sum over the classes of their rows' root mean square distance from their mean.
fn spread(data: &Labelled) -> f64 {
    let of =
        |rows: &Vec<usize>| data.x.variance(rows, &data.x.mean(rows)).iter().sum::<f64>().sqrt();
    data.rows_by_class().iter().map(of).sum()
}

/// The mean score, rows and spread after resampling every other row of each class.
fn outcome(case: &Case, name: &str) -> [f64; 3] {
    let is_slow = ["instance-hardness", "smote-nc"].contains(&&*case.entry.about.name);
    let seeds = if is_slow { 1 } else { 2 };
    let (data, categories) = load(name);
    let half = |first: usize| {
        let classes = data.rows_by_class().into_iter();
        let mut rows: Vec<usize> =
            classes.flat_map(|rows| rows.into_iter().skip(first).step_by(2)).collect();
        rows.sort_unstable();
        data.select(&rows)
    };
    let training = half(0);
    let test = half(1);
    let mut train = Train::new(&training);
    train.categories = categories;
    let mut means = [0.0; 3];
    for seed in 0..seeds {
        let output = case.entry.resample(&case.settings, &train, Seed(seed)).unwrap().data;
        let values = [balanced_accuracy(&output, &test), output.y.len() as f64, spread(&output)];
        for (mean, value) in means.iter_mut().zip(values) {
            *mean += value / seeds as f64;
        }
    }
    means
}

fn mean_and_standard_error(values: &[f64]) -> (f64, f64) {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
    (mean, (squares / (count - 1.0) / count).sqrt())
}

/// Whether the mean differences from the peer over the sets are within three standard errors. Rows
/// and spread get 1% more, as they may hardly vary and the peers round their amounts.
fn agrees(case: &Case) -> bool {
    let sets = case.record["score, rows, spread"].as_object().unwrap();
    assert_eq!(sets.len(), 20);
    let mut gaps = [const { Vec::new() }; 3];
    for (name, theirs) in sets {
        let theirs: [f64; 3] = serde_json::from_value(theirs.clone()).unwrap();
        let ours = outcome(case, name);
        gaps[0].push(ours[0] - theirs[0]);
        gaps[1].push(ours[1] / theirs[1] - 1.0);
        gaps[2].push(ours[2] / theirs[2] - 1.0);
    }
    let found = gaps.map(|gaps| mean_and_standard_error(&gaps));
    println!("{} {}: {found:.4?}", case.entry.about.name, case.record["settings"]);
    let is_within = |((gap, error), slack): ((f64, f64), f64)| gap.abs() <= 3.0 * error + slack;
    // Large differences of both signs would pass that, by making the error large.
    let [.., (_, error_of_spread)] = found;
    found.into_iter().zip([0.0, 0.01, 0.01]).all(is_within) && error_of_spread < 0.01
}

const SCORES: &str = include_str!("fixtures/keel-scores.jsonl");

#[test]
fn random_methods_score_as_their_peers_do_over_twenty_keel_sets() {
    for case in cases(SCORES) {
        assert!(agrees(&case), "{} {}", case.record["method"], case.record["settings"]);
    }
}

#[test]
fn that_comparison_tells_a_method_from_its_relatives() {
    for (method, relative) in [
        ("cnn", SamplerEntry::of::<samplers::Oss>("")),
        ("cluster-centroids", SamplerEntry::of::<samplers::RandomUnder>("")),
        ("prowsyn", SamplerEntry::of::<samplers::Smote>("")),
    ] {
        let case = cases(SCORES).find(|case| case.entry.about.name == method).unwrap();
        let posing = Case { settings: relative.about.defaults(), entry: relative, ..case };
        assert!(!agrees(&posing), "{method}");
    }
}
