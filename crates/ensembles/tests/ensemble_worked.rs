//! Worked examples, and what sets each ensemble apart from plain bagging or boosting.

#[path = "../../classifiers/tests/common/mod.rs"]
mod common;

use base::params::{Settings, Value};
use base::{Labelled, Matrix, Seed, math};
use classifiers::saved::Json;
use classifiers::{ClassifierEntry, Fit, Fitted, Prediction};
use common::{random_data, seeded};
use ensembles::MemberSampler;
use proptest::prelude::*;

type Changes<'a> = &'a [(&'a str, Value)];

fn entry(method: &str) -> ClassifierEntry {
    ensembles::registry().into_iter().find(|entry| entry.about.name == method).unwrap()
}

fn given(changes: Changes) -> Settings {
    changes.iter().map(|(name, value)| (name.to_string(), value.clone())).collect()
}

fn fit_with(method: &str, changes: Changes, fit: Fit) -> Fitted {
    let entry = entry(method);
    entry.fit(&entry.about.resolve(&given(changes)).unwrap(), fit).unwrap()
}

fn predict(method: &str, changes: Changes, data: &Labelled) -> Prediction {
    fit_with(method, changes, Fit::new(data, Seed(1))).predict(&data.x).unwrap()
}

/// One column.
fn line(values: impl IntoIterator<Item = f64>, class_sizes: &[usize]) -> Labelled {
    let y = class_sizes.iter().enumerate().flat_map(|(class, &size)| vec![class; size]).collect();
    Labelled { x: Matrix::new(values.into_iter().collect(), 1), y, classes: class_sizes.len() }
}

/// The saved rounds of a booster, or the members of any other ensemble.
fn parts(fitted: &Fitted) -> Vec<Json> {
    let model = &fitted.save().unwrap()["model"];
    model.get("rounds").unwrap_or(&model["trees"]).as_array().unwrap().clone()
}

fn votes(fitted: &Fitted) -> Vec<f64> {
    parts(fitted).iter().map(|round| round["vote"].as_f64().unwrap()).collect()
}

fn assert_near(ours: &[f64], expected: &[f64]) {
    let is_near = ours.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-9);
    assert!(is_near && ours.len() == expected.len(), "{ours:?} is not {expected:?}");
}

#[test]
fn adaboost_gives_worked_votes_and_scores() {
    // The first stump misses the last row, 1/5 of the weight. That row then weighs 4 of 8, and the
    // second stump misses 2 of 8.
    let data = Labelled { y: vec![0, 0, 1, 1, 0], ..line([1.0, 2.0, 3.0, 4.0, 5.0], &[3, 2]) };
    let fitted = fit_with("adaboost", &[("trees", 2.into())], Fit::new(&data, Seed(1)));
    assert_near(&votes(&fitted), &[4_f64.ln(), 3_f64.ln()]);
    let margin = 2.0 * (4_f64.ln() - 3_f64.ln()) / 12_f64.ln();
    let score = fitted.predict(&data.x).unwrap().scores.at(4, 1);
    assert_near(&[score], &[1.0 / (1.0 + (-margin).exp())]);
}

/// The labels of the stump with the least Gini impurity, by trying every cut.
fn best_stump(data: &Labelled, weights: &[f64]) -> Vec<usize> {
    let mut most = 0.0;
    let mut labels = Vec::new();
    for column in 0..data.x.columns() {
        for cut in data.x.iter().map(|row| row[column]) {
            let side = |row: usize| usize::from(data.x.at(row, column) > cut);
            let mut sides = vec![vec![0.0; data.classes]; 2];
            for (row, weight) in weights.iter().enumerate() {
                sides[side(row)][data.y[row]] += weight;
            }
            let purity = |side: &Vec<f64>| {
                side.iter().map(|weight| weight * weight).sum::<f64>() / side.iter().sum::<f64>()
            };
            // An empty side gives NaN, which never wins.
            let purity = sides.iter().map(purity).sum::<f64>();
            if purity > most {
                most = purity;
                labels = (0..weights.len()).map(|row| math::argmax(&sides[side(row)])).collect();
            }
        }
    }
    labels
}

/// Each reweighting booster's votes, row by row from the formulas in docs/ensembles.md.
fn votes_by_definition(method: &str, data: &Labelled, start: &[f64], trees: usize) -> Vec<f64> {
    let sizes: Vec<f64> = data.class_counts().into_iter().map(|size| size as f64).collect();
    let ratio = |row: usize| sizes[math::argmax(&sizes)] / sizes[data.y[row]];
    let rows = 0..data.y.len();
    let starts_heavier = matches!(method, "adacost" | "adauboost");
    let first = |row: usize| start[row] * if starts_heavier { ratio(row) } else { 1.0 };
    let mut weights: Vec<f64> = rows.clone().map(first).collect();
    let mut votes = Vec::new();
    for _ in 0..trees {
        let labels = best_stump(data, &weights);
        let is_wrong = |row: usize| labels[row] != data.y[row];
        let beta = |row: usize| {
            let cost = if method == "adacost" { 0.5 * (1.0 - 1.0 / ratio(row)) } else { 0.0 };
            if is_wrong(row) { 0.5 + 0.5 * cost } else { 0.5 - 0.5 * cost }
        };
        let mass = |wrong: bool| -> f64 {
            let rows = rows.clone().filter(|&row| is_wrong(row) == wrong);
            rows.map(|row| weights[row] * beta(row)).sum()
        };
        let vote = (mass(false) / mass(true)).ln() + (data.classes as f64 - 1.0).ln();
        if vote <= 0.0 {
            return if votes.is_empty() { vec![1.0] } else { votes };
        }
        for row in rows.clone() {
            let cost = sizes[labels[row]] / sizes[data.y[row]];
            weights[row] *= match (method, is_wrong(row)) {
                ("adacost", true) => (vote * beta(row)).exp(),
                ("adacost", false) => (-vote * beta(row)).exp(),
                (_, false) => 1.0,
                ("adauboost", true) => (vote / ratio(row).powf(1.0 / trees as f64)).exp(),
                ("asymboost", true) => vote.exp() * cost.sqrt().powf(1.0 / trees as f64),
                (_, true) => vote.exp(),
            };
        }
        votes.push(vote);
    }
    votes
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn reweighting_boosters_follow_their_definitions(
        seed: u64,
        classes in 2..5_usize,
        levels in prop::sample::select(vec![4, 1000]),
    ) {
        let data = random_data(seed, 60, 3, classes, levels);
        // Unequal weights leave no two cuts tied.
        let mut rng = Seed(!seed).rng();
        let weights: Vec<f64> = (0..60).map(|_| 0.5 + rng.unit()).collect();
        let fit = Fit { weights: Some(&weights), ..Fit::new(&data, Seed(seed)) };
        for method in ["adaboost", "adacost", "adauboost", "asymboost"] {
            let ours = votes(&fit_with(method, &[("trees", 4.into())], fit));
            assert_near(&ours, &votes_by_definition(method, &data, &weights, 4));
        }
    }
}

#[test]
fn bagged_members_see_equal_classes() {
    // With nothing to split on, a tree's scores are its sample's class shares.
    let data = line([0.0; 200], &[140, 40, 20, 0]);
    let bagged = ["balanced-forest", "under-bagging", "over-bagging", "smote-bagging"];
    for method in bagged.into_iter().chain(["balance-cascade", "self-paced"]) {
        let third = 1.0 / 3.0;
        assert_near(predict(method, &[], &data).scores.row(0), &[third, third, third, 0.0]);
    }
    let plain = predict("under-bagging", &[("sampler", "none".into())], &data);
    assert!((plain.scores.at(0, 0) - 0.7).abs() < 0.02);
}

#[test]
fn members_learn_from_as_many_distinct_rows_as_their_samplers_leave() {
    let data = Labelled { x: random_data(1, 200, 3, 2, 1000).x, ..line([], &[180, 20]) };
    let each_round = [("resample", "each-round".into())];
    // A bootstrap holds about 63% of its rows. A copy only adds weight; SMOTE adds rows.
    let cases: [(&str, Changes, &str, _); 9] = [
        ("balanced-forest", &[], "/member", 25..=39),
        ("under-bagging", &[], "/member", 15..=60),
        ("over-bagging", &[], "/member", 110..=145),
        ("smote-bagging", &[("k", 10.into())], "/member", 220..=320),
        ("easy-ensemble", &[], "/member/rounds/0/tree", 40..=40),
        ("rusboost", &[], "/tree", 40..=40),
        ("overboost", &[], "/tree", 200..=200),
        ("smoteboost", &[], "/tree", 360..=360),
        ("smoteboost", &each_round, "/tree", 360..=360),
    ];
    for (method, changes, tree, expected) in cases {
        let parts = parts(&fit_with(method, changes, Fit::new(&data, Seed(1))));
        for part in &parts {
            let rows = part.pointer(tree).unwrap()["nodes"][0]["rows"].as_u64().unwrap();
            assert!(expected.contains(&rows), "{method}: {rows}");
        }
        let weights = &parts[0].pointer(tree).unwrap()["counts"];
        let [first, second] = [0, 1].map(|class| weights[class].as_f64().unwrap());
        assert_near(&[first / second], &[1.0]);
    }
}

#[test]
fn a_booster_that_resamples_each_round_is_judged_on_the_training_rows() {
    // Any stump cuts at the gap, and misses the 10 rows of the large class that lie beyond it.
    let data = line([vec![0.0; 70], vec![1.0; 30]].concat(), &[80, 20]);
    let first_vote =
        |method, changes| votes(&fit_with(method, changes, Fit::new(&data, Seed(1))))[0];
    let each_round = [("resample", "each-round".into())];
    assert_near(&[first_vote("rusboost", &[])], &[9_f64.ln()]);
    for method in ["overboost", "smoteboost"] {
        assert_near(&[first_vote(method, &each_round)], &[9_f64.ln()]);
        assert_near(&[first_vote(method, &[])], &[15_f64.ln()]);
    }
}

#[test]
fn cascade_and_self_paced_trees_turn_to_the_hard_rows() {
    // Of the large class, 20 rows lie just below the small class and 1,980 far below it.
    let values = [vec![0.0; 1980], vec![0.9; 20], vec![1.0; 10]].concat();
    let data = line(values, &[2000, 10]);
    let score = |method| predict(method, &[], &data).scores.at(1990, 0);
    // A random sample of ten holds a hard row one time in ten.
    assert!(score("under-bagging") < 0.25);
    // The pool shrinks by a tenth per tree, so hard rows are a tenth of it after 22 trees.
    assert!((0.45..0.8).contains(&score("balance-cascade")));
    // The hard rows have a bin to themselves from the second tree on.
    assert!(score("self-paced") >= 0.98 - 1e-9);
}

#[test]
fn rusboost_stops_at_a_tree_that_is_no_better_than_chance() {
    // Its leaf is tied, so it predicts the first class, which is the small one.
    let data = line([0.0; 10], &[2, 8]);
    let stopped = predict("rusboost", &[], &data);
    assert!(stopped.fallback.unwrap().contains("no better than chance"));
    let changes = [("early_stop", Value::Flag(false))];
    let votes = votes(&fit_with("rusboost", &changes, Fit::new(&data, Seed(1))));
    assert_eq!(votes.len(), 50);
    assert_near(&votes[..1], &[0.25_f64.ln()]);
}

#[test]
fn the_highest_learning_rate_overflows_nothing() {
    let data = common::load_whole("glass");
    for entry in ensembles::registry() {
        if entry.about.param("learning_rate").is_ok() {
            let changes = [("learning_rate", 10.into()), ("max_depth", 3.into())];
            let fitted = fit_with(&entry.about.name, &changes, Fit::new(&data, Seed(1)));
            let loaded = entry.load(&fitted.save().unwrap()).unwrap();
            assert!(loaded.predict(&data.x).is_ok(), "{}", entry.about.name);
        }
    }
}

#[test]
fn both_loops_take_every_built_in_sampler() {
    let data = common::load_whole("newthyroid");
    for sampler in samplers::registry().iter().filter(|own| own.about.name != "smote-nc") {
        let name = sampler.about.name.as_str();
        let changes = [("sampler", name.into()), ("trees", 3.into()), ("max_depth", 3.into())];
        for method in ["under-bagging", "rusboost"] {
            let labels = predict(method, &changes, &data).labels;
            let sizes = data.class_counts();
            let right = labels.iter().zip(&data.y).filter(|(a, b)| a == b);
            let recalls: f64 = right.map(|(_, &class)| 1.0 / sizes[class] as f64).sum();
            // Chance gives a third. Samplers that keep only the border mislead a tree elsewhere.
            assert!(recalls / 3.0 > 0.55, "{method} with {name}: {recalls}");
        }
    }
    let unsampled = predict("smoteboost", &[("sampler", "none".into())], &data);
    assert_eq!(unsampled, predict("adaboost", &[], &data));
}

#[test]
fn a_samplers_fallback_is_passed_on() {
    let data = line((0..23).map(f64::from), &[20, 3]);
    assert!(predict("smoteboost", &[], &data).fallback.unwrap().contains("sampler"));
    assert_eq!(predict("smoteboost", &[("k", 2.into())], &data).fallback, None);
    assert!(predict("smote-bagging", &[("k", 5.into())], &data).fallback.is_some());
}

#[test]
fn an_unknown_sampler_is_refused_with_a_hint() {
    let in_a_file = entry("rusboost").about.resolve(&given(&[("sampler", "smoet".into())]));
    let in_rust = MemberSampler::named("smoet").err();
    for error in [in_a_file.err(), in_rust].map(|error| error.unwrap().to_string()) {
        assert!(error.contains("sampler `smoet`") && error.contains("`smote`"), "{error}");
    }
}

#[test]
fn no_path_is_longer_than_the_depth_allows() {
    // On noise, every node has something to split.
    let data = random_data(1, 2000, 3, 2, 1000);
    for (method, tree) in [("over-bagging", "/member"), ("adaboost", "/tree")] {
        for depth in 1..4 {
            let changes = [("trees", 5.into()), ("max_depth", depth.into())];
            let parts = parts(&fit_with(method, &changes, Fit::new(&data, Seed(1))));
            let nodes =
                |part: &Json| part.pointer(tree).unwrap()["nodes"].as_array().unwrap().len();
            assert_eq!(parts.iter().map(nodes).max(), Some((2 << depth) - 1), "{method}");
        }
    }
}
