//! What every registered sampler must do.

use base::params::{About, Parameters, Settings, Value};
use base::progress::Progress;
use base::{Labelled, Matrix, Scale, Seed};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use samplers::methods::mc_ccr::Allocation;
use samplers::{
    Amount, Effect, Origin, Request, Resampled, Sampler, SamplerEntry, SmoteNc, Train, Transformer,
};

/// The registry with small forests, and SMOTE-NC twice more: with one category, and with no number.
fn registry() -> Vec<SamplerEntry> {
    let mut entries = samplers::registry();
    for param in entries.iter_mut().flat_map(|entry| &mut entry.about.params) {
        if param.name == "trees" {
            param.default = Value::Integer(8);
        }
    }
    for (name, categories) in [("smote-nc-mixed", 1), ("smote-nc-nominal", usize::MAX)] {
        let about = About::of::<SmoteNc>(name, name, "", |_| Ok(()));
        let mut entry =
            SamplerEntry::new(about, Effect::Adds, move |settings, plain, targets, seed| {
                let mut train = Train::new(plain.data);
                let columns = (0..plain.data.x.columns()).take(categories);
                train.categories = columns.map(|column| column..column + 1).collect();
                SmoteNc::from_settings(settings).resample(&train, targets, seed)
            });
        entry.meets_targets = |_| true;
        entries.push(entry);
    }
    entries
}

/// Gaussian classes of these sizes, with centres `gap` apart.
fn blobs(sizes: &[usize], columns: usize, gap: f64, seed: u64) -> Labelled {
    let y: Vec<usize> =
        sizes.iter().enumerate().flat_map(|(class, &size)| vec![class; size]).collect();
    let mut rng = Seed(seed).rng();
    let values = (0..y.len() * columns)
        .map(|i| 0.2 * (rng.normal() + gap * y[i / columns] as f64))
        .collect();
    Labelled { x: Matrix::new(values, columns), y, classes: sizes.len() }
}

fn changed(mut data: Labelled, change: impl Fn(usize, f64) -> f64) -> Labelled {
    for row in data.x.iter_mut() {
        for (column, value) in row.iter_mut().enumerate() {
            *value = change(column, *value);
        }
    }
    data
}

fn hard_inputs() -> Vec<(&'static str, Labelled)> {
    vec![
        ("three classes", blobs(&[60, 30, 15], 3, 1.0, 1)),
        ("fewer rows than k", blobs(&[20, 3], 3, 1.0, 2)),
        ("one-row classes", blobs(&[20, 1, 1], 3, 1.0, 3)),
        ("one row each", blobs(&[1, 1], 2, 1.0, 4)),
        ("far apart", blobs(&[20, 8], 2, 100.0, 5)),
        ("nearly balanced", blobs(&[31, 30], 2, 2.0, 6)),
        ("swamped", blobs(&[100, 8], 2, 0.0, 7)),
        ("an empty class", blobs(&[20, 0, 7], 2, 1.0, 8)),
        ("one class", blobs(&[9, 0], 2, 1.0, 9)),
        ("more columns than rows", blobs(&[12, 6], 40, 1.0, 10)),
        ("duplicates", changed(blobs(&[40, 12], 2, 0.5, 11), |_, value| (2.0 * value).round())),
        (
            "a constant column",
            changed(
                blobs(&[40, 15], 3, 1.5, 12),
                |column, value| if column == 1 { 0.1 } else { value },
            ),
        ),
        ("all rows equal", changed(blobs(&[15, 6], 2, 0.0, 13), |_, _| 0.7)),
    ]
}

/// The setting without which a parameter means nothing.
fn companion(entry: &SamplerEntry, param: &str) -> Settings {
    match (&*entry.about.name, param) {
        (_, "past_balance") => [("ratio".to_owned(), Value::Real(700.0))].into(),
        ("near-miss", "m") => [("version".to_owned(), Value::Integer(3))].into(),
        ("polynom-fit", "degree") => [("topology".to_owned(), "poly".into())].into(),
        _ => Settings::new(),
    }
}

/// The defaults, then each parameter changed on its own.
fn variants(entry: &SamplerEntry) -> Vec<(String, Settings)> {
    let changes = entry.about.params.iter().flat_map(|param| {
        param.alternatives().into_iter().map(|value| (param.name.clone(), value))
    });
    let resolve = |(name, value): (String, Value)| {
        let mut given = Settings::from([(name.clone(), value)]);
        given.extend(companion(entry, &name));
        Some((name, entry.about.resolve(&given).ok()?))
    };
    [(String::new(), entry.about.defaults())]
        .into_iter()
        .chain(changes.filter_map(resolve))
        .collect()
}

fn run(entry: &SamplerEntry, settings: &Settings, data: &Labelled) -> Resampled {
    entry
        .resample(settings, &Train::new(data), Seed(1))
        .unwrap_or_else(|error| panic!("{}: {error}", entry.about.name))
}

fn assert_sound(entry: &SamplerEntry, settings: &Settings, data: &Labelled, case: &str) {
    let output = run(entry, settings, data);
    let case = format!("{} {settings:?} on {case}", entry.about.name);
    let before = data.class_counts();
    let after = output.data.class_counts();
    assert!(output.data.x.is_finite(), "{case}");
    assert!(
        output.origins.len() == output.data.y.len() && output.data.x.rows() == output.data.y.len(),
        "{case}"
    );
    let targets = entry.targets(settings, &before);
    for class in 0..data.classes {
        assert_eq!(after[class] == 0, before[class] == 0, "{case}: a class appeared or vanished");
        let gave_up = after[class] == before[class]
            && output.fallbacks.iter().any(|fallback| fallback.class == class);
        assert!(
            !(entry.meets_targets)(settings) || after[class] == targets[class] || gave_up,
            "{case}: {after:?}"
        );
        assert!(entry.effect != Effect::Cleans || after[class] <= before[class], "{case}");
    }
    for (row, origin) in output.origins.iter().enumerate() {
        assert!(
            origin.parents().count() > 0
                && origin.parents().all(|parent| data.y[parent] == output.data.y[row]),
            "{case}"
        );
        if let Origin::Original(source) = origin {
            assert_eq!(output.data.x.row(row), data.x.row(*source as usize), "{case}");
        }
    }
    let (least, most) = data.x.extremes();
    let (new_least, new_most) = output.data.x.extremes();
    for column in (0..least.len()).filter(|&column| least[column] == most[column]) {
        assert_eq!(
            (new_least[column], new_most[column]),
            (least[column], most[column]),
            "{case}: a constant column changed"
        );
    }
    assert_eq!(run(entry, settings, data), output, "{case}: the same seed gave other bytes");
}

#[test]
fn hard_inputs_give_sound_output() {
    for entry in registry() {
        for (_, settings) in variants(&entry) {
            for (case, data) in hard_inputs() {
                assert_sound(&entry, &settings, &data, case);
            }
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn random_inputs_give_sound_output(seed: u64, first in 1..40_usize, others in prop::collection::vec(0..25_usize, 1..5), columns in 1..6_usize, grid in prop::sample::select(vec![1.0, 4.0, 1e6])) {
        let data = changed(blobs(&[vec![first], others].concat(), columns, 0.7, seed), |_, value| (value * grid).round() / grid);
        for entry in registry() {
            assert_sound(&entry, &entry.about.defaults(), &data, "random data");
        }
    }
}

#[test]
fn shared_work_and_threads_change_nothing() {
    let data = blobs(&[900, 250, 40], 20, 0.3, 1);
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let warm = Train::new(&data);
    for entry in registry() {
        for (_, settings) in variants(&entry).into_iter().rev().step_by(3) {
            let cold = one_thread.install(|| run(&entry, &settings, &data));
            assert!(
                entry.resample(&settings, &warm, Seed(1)).unwrap() == cold,
                "{} {settings:?}",
                entry.about.name
            );
        }
    }
}

#[test]
fn every_parameter_matters() {
    let load = |name| data::Encoder::unscaled(&data::builtin::load(name).unwrap()).1;
    let sets = [
        load("ecoli"),
        load("yeast"),
        blobs(&[80, 40, 20], 2, 1.5, 1),
        blobs(&[90, 60], 2, 5.0, 1),
        blobs(&[200, 30], 2, 1.0, 1),
    ];
    for entry in registry() {
        let variants = variants(&entry);
        for param in &entry.about.params {
            let unchanged = entry.about.resolve(&companion(&entry, &param.name)).unwrap();
            let differs = |data: &Labelled| {
                let usual = run(&entry, &unchanged, data).data;
                variants.iter().any(|(name, settings)| {
                    *name == param.name && run(&entry, settings, data).data != usual
                })
            };
            assert!(sets.iter().any(differs), "{} ignores `{}`", entry.about.name, param.name);
        }
    }
}

#[test]
fn oversamplers_grow_every_smaller_class() {
    let data = blobs(&[60, 30, 15], 2, 3.0, 1);
    for entry in registry().iter().filter(|entry| entry.effect == Effect::Adds) {
        let after = run(entry, &entry.about.defaults(), &data).data.class_counts();
        assert!(after[1] > 30 && after[2] > 15, "{}: {after:?}", entry.about.name);
    }
}

#[test]
fn a_single_missing_row_is_added() {
    let data = blobs(&[31, 30], 2, 100.0, 1);
    for entry in registry().iter().filter(|entry| entry.effect == Effect::Adds) {
        let request = Request { amount: Amount::Counts(vec![31, 31]), ..Request::default() };
        let output = entry.resample_in_units(&Settings::new(), &data, &request).unwrap();
        assert_eq!(output.data.class_counts(), [31, 31], "{}", entry.about.name);
    }
}

#[test]
fn a_count_for_the_largest_class_is_met_or_refused() {
    let data = blobs(&[40, 20], 2, 100.0, 1);
    let request = Request { amount: Amount::Counts(vec![55, 50]), ..Request::default() };
    for entry in registry().iter().filter(|entry| entry.effect == Effect::Adds) {
        let name = &entry.about.name;
        match entry.resample_in_units(&Settings::new(), &data, &request) {
            Ok(output) => assert_eq!(output.data.class_counts(), [55, 50], "{name}"),
            Err(error) => assert!(name == "mc-ccr", "{error}"),
        }
    }
    // These settings miss their targets by design, so no check of the result would notice.
    let inexact = samplers::McCcr { allocation: Allocation::Round, ..Default::default() };
    let error = inexact.resample(&Train::new(&data), &[55, 50], Seed(1)).unwrap_err();
    assert!(error.to_string().contains("class number 0 from 40 rows to 55"), "{error}");
}

#[test]
fn cleaners_edit_exactly_the_classes_that_targets_name() {
    // Rows 3 and 4 are each other's nearest, and no other row's nearest is of another class.
    let x = Matrix::new(vec![0.0, 1.0, 2.0, 10.0, 10.5, 20.0, 21.0], 1);
    let data = Labelled { x, y: vec![0, 0, 0, 0, 1, 1, 1], classes: 2 };
    let cleaners = [
        (SamplerEntry::of::<samplers::Enn>(""), [("k".to_owned(), Value::Integer(1))].into()),
        (SamplerEntry::of::<samplers::Tomek>(""), Settings::new()),
    ];
    for (entry, settings) in cleaners {
        let after = |amount| {
            let request = Request { amount, ..Request::default() };
            entry.resample_in_units(&settings, &data, &request).unwrap().data.class_counts()
        };
        assert_eq!(after(Amount::Own), [3, 3]);
        assert_eq!(after(Amount::Counts(vec![0, 0])), [3, 2]);
        assert_eq!(after(Amount::Counts(vec![4, 0])), [4, 2]);
        assert_eq!(after(Amount::Counts(vec![0, 3])), [3, 3]);
    }
}

#[test]
fn a_following_sampler_learns_the_positive_class() {
    let data = blobs(&[20, 8], 2, 1.0, 1);
    let mut train = Train::new(&data);
    train.positive = Some(1);
    let about = About::foreign("outside:Copy", &[], "");
    let outside = SamplerEntry::new(about, Effect::Nothing, |_, train, _, _| {
        let origins = (0..train.data.y.len() as u32).map(Origin::Original).collect();
        Ok(Resampled::new(train.data.clone(), origins))
    });
    let output = outside.resample(&Settings::new(), &train, Seed(1)).unwrap();
    let next = |train: &Train, _| {
        assert_eq!(train.positive, Some(1));
        Ok(Resampled::start(train, &[]))
    };
    output.then(Seed(1), next).unwrap().then(Seed(1), next).unwrap();
}

#[test]
fn fallbacks_are_reported_with_their_class() {
    let cases: [(&[&str], Labelled, &str); _] = [
        (
            &[
                "smote",
                "s-smote",
                "smom",
                "adasyn",
                "borderline-smote",
                "smote-ipf",
                "smote-enn",
                "smote-tomek",
                "cluster-smote",
                "kmeans-smote",
                "svm-smote",
                "smote-nc",
            ],
            blobs(&[20, 3], 2, 9.0, 1),
            "k clamped",
        ),
        (
            &[
                "smote",
                "s-smote",
                "smom",
                "adasyn",
                "borderline-smote",
                "smote-ipf",
                "agnes-smote",
                "cluster-smote",
                "kmeans-smote",
                "svm-smote",
                "smote-nc",
                "prowsyn",
                "polynom-fit",
            ],
            blobs(&[20, 1], 2, 1.0, 1),
            "copied",
        ),
        (&["adasyn"], blobs(&[20, 8], 2, 100.0, 1), "weigh the same"),
        (&["kmeans-smote"], blobs(&[100, 8], 2, 0.0, 1), "no usable cluster"),
        (&["smote-nc"], blobs(&[20, 8], 2, 1.0, 1), "no column is a category"),
        (&["svm-smote"], blobs(&[100, 1], 2, 0.0, 1), "every support vector is noise"),
        (&["mdo"], blobs(&[100, 8], 2, 0.0, 1), "none was added"),
    ];
    for (names, data, expected) in cases {
        for name in names {
            let entry = registry().into_iter().find(|entry| entry.about.name == *name).unwrap();
            let fallbacks = run(&entry, &entry.about.defaults(), &data).fallbacks;
            assert!(
                fallbacks
                    .iter()
                    .any(|fallback| fallback.class == 1 && fallback.what.contains(expected)),
                "{name}: {fallbacks:?}"
            );
        }
    }
}

#[test]
fn the_callers_units_do_not_matter() {
    let data = blobs(&[50, 20, 12], 3, 1.0, 1);
    let stretched = changed(data.clone(), |_, value| value * 10.0 + 1000.0);
    for entry in registry() {
        let request = Request { scale: Scale::MinMax, ..Request::default() };
        let [plain, other] = [&data, &stretched]
            .map(|data| entry.resample_in_units(&Settings::new(), data, &request).unwrap().data);
        assert_eq!(plain.y, other.y, "{}", entry.about.name);
        assert!(
            plain.x.values().iter().zip(other.x.values()).all(|(plain, other)| (plain * 10.0
                + 1000.0
                - other)
                .abs()
                < 1e-6),
            "{}",
            entry.about.name
        );
    }
}

#[test]
fn the_library_refuses_bad_input_and_takes_linfa_data() {
    use samplers::Smote;
    let (mut x, y) = samplers::example();
    let dataset =
        linfa::Dataset::new(x.clone(), y.clone().into()).with_feature_names(vec!["u", "v"]);
    let balanced = Smote::default().resample_dataset(&dataset, &Request::default()).unwrap();
    assert_eq!(
        (balanced.records.nrows(), balanced.feature_names().join(" ")),
        (80, "u v".to_owned())
    );

    let message = |sampler: Smote, x: &ndarray::Array2<f64>, y: &[&str], amount| {
        sampler
            .fit_resample(x.view(), y, &Request { amount, ..Request::default() })
            .unwrap_err()
            .to_string()
    };
    assert!(message(Smote { k: 0 }, &x, &y, Amount::Own).contains("`k` must be"));
    assert!(message(Smote::default(), &x, &y[1..], Amount::Own).contains("50 rows but 49 labels"));
    assert!(
        message(Smote::default(), &x, &y, Amount::Counts(vec![40, 3]))
            .contains("from 10 rows to 3")
    );
    assert!(
        message(Smote::default(), &x, &y, Amount::Counts(vec![40, usize::MAX]))
            .contains("past the limit")
    );
    x[[7, 1]] = f64::NAN;
    assert!(message(Smote::default(), &x, &y, Amount::Own).contains("row 7, column 1"));
}

#[test]
fn a_sampler_transforms_a_linfa_data_set_as_it_does_arrays() {
    let (x, y) = samplers::example();
    let dataset = linfa::Dataset::new(x.clone(), y.clone().into());
    let sampler = samplers::McCcr::default();
    let expected = |request| sampler.fit_resample(x.view(), &y, &request).unwrap();

    let plain = sampler.transform(dataset.view()).unwrap();
    assert_eq!(plain.records, expected(Request::default()).x);
    assert_eq!(plain.targets.to_vec(), expected(Request::default()).y);

    let request = Request { seed: 7, ..Request::default() };
    let seeded = sampler.clone().with_request(request.clone()).transform(dataset).unwrap();
    assert_eq!(seeded.records, expected(request).x);
    assert_ne!(seeded.records, plain.records);
}

#[test]
fn every_sampler_that_searches_can_be_cancelled() {
    let data = blobs(&[60, 30, 15], 3, 1.0, 1);
    let only_copy = ["global-cs", "none", "random-over", "random-under"];
    for entry in registry().iter().filter(|entry| !only_copy.contains(&&*entry.about.name)) {
        let progress = Progress::default();
        progress.cancel();
        let mut has_finished = false;
        let outcome = progress.watch(|| {
            run(entry, &entry.about.defaults(), &data);
            has_finished = true;
        });
        assert!(outcome.is_err() && !has_finished, "{}", entry.about.name);
    }
}

/// A grid's candidates reuse each other's work, in whatever order they come.
#[test]
fn candidates_give_the_same_rows_together_as_alone() {
    let data = blobs(&[60, 45, 25, 8], 3, 0.8, 1);
    let mut rng = Seed(2).rng();
    for entry in registry() {
        let shared = Train::new(&data);
        let mut given = Settings::new();
        for _ in 0..8 * entry.about.params.len().pow(2).min(25) {
            // One change at a time, so that a parameter that a key lacks is noticed.
            let param = &entry.about.params[rng.below(entry.about.params.len())];
            let values = [param.alternatives(), vec![param.default.clone()]].concat();
            given.insert(param.name.clone(), values[rng.below(values.len())].clone());
            let Ok(settings) = entry.about.resolve(&given) else { continue };
            let seed = Seed(u64::from(rng.below(8) == 0));
            let together = entry.resample(&settings, &shared, seed);
            let alone = entry.resample(&settings, &Train::new(&data), seed);
            assert!(together == alone, "{} {settings:?}", entry.about.name);
        }
    }
}

/// Committed scores rest on these bits. Faster code must give the same ones; a deliberate change of
/// a method needs its new value here, and its results regenerated.
#[test]
fn outputs_equal_recorded_bits() {
    let gridded = changed(blobs(&[50, 30, 12], 3, 1.0, 2), |_, value| (8.0 * value).round() / 8.0);
    let sets = [blobs(&[60, 45, 25, 8], 5, 0.8, 1), gridded];
    let mix =
        |hash: u64, word: u64| (hash.rotate_left(23) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let hash_of = |name: &str| {
        let entry = registry().into_iter().find(|entry| entry.about.name == name).unwrap();
        let mut hash = 0;
        for (_, settings) in variants(&entry) {
            for data in &sets {
                let output = run(&entry, &settings, data).data;
                hash = output.x.values().iter().map(|value| value.to_bits()).fold(hash, mix);
                hash = output.y.iter().map(|&class| class as u64).fold(hash, mix);
            }
        }
        format!("{name} {hash:016x}")
    };
    let recorded = include_str!("fixtures/outputs.txt");
    let line = |recorded: &str| hash_of(recorded.split(' ').next().unwrap()) + "\n";
    let now: String = recorded.lines().map(line).collect();
    assert!(now == recorded, "the outputs are now:\n{now}");
}
