//! The conformance suite on this crate's classifiers, and the limits of single ones.

mod common;
#[path = "suites/conformance.rs"]
mod suite;

use base::params::Value;
use base::{Labelled, Matrix, Seed};
use classifiers::{ClassifierEntry, Fit, Mlp, registry};
use common::random_data;
use suite::{predict, with};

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

#[test]
fn the_networks_automatic_size_is_held_back_only_on_wide_data() {
    let entry = ClassifierEntry::of::<Mlp>("");
    let hidden = |data: &Labelled, changes: &[(&str, Value)]| {
        let settings = with(&entry, &[changes, &[("iterations", Value::Integer(1))]].concat());
        let saved = entry.fit(&settings, Fit::new(data, Seed(1))).unwrap().save().unwrap();
        saved["model"]["layers"]["hidden"].as_u64().unwrap() as usize - 1
    };
    let suites = data::builtin::SUITES.iter();
    for name in suites.flat_map(|suite| data::builtin::expand(suite.name).unwrap()) {
        let data = common::load_whole(name);
        assert_eq!(hidden(&data, &[]), (data.x.columns() + data.classes) / 2, "{name}");
    }
    let wide = random_data(1, 5, 500, 2, 10);
    assert_eq!(hidden(&wide, &[]), 100);
    assert_eq!(hidden(&wide, &[("max_hidden", Value::Integer(10_000))]), 251);
    assert_eq!(hidden(&wide, &[("hidden", Value::Integer(300))]), 300);
}
