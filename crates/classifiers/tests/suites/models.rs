//! Saving and loading the models of every classifier. The test that includes this file names the
//! registry.

use crate::common::{assert_same_bits, random_data, seeded, settings};
use crate::registry;
use base::params::{Settings, Value};
use base::{Matrix, Seed};
use classifiers::saved::Json;
use classifiers::{ClassifierEntry, Fit};
use proptest::prelude::*;
use serde_json::json;

pub fn small(entry: &ClassifierEntry, class_weight: &str, decision: &str) -> Settings {
    let changes = [
        ("trees", Value::Integer(3)),
        ("boosters", Value::Integer(2)),
        ("iterations", Value::Integer(5)),
        ("class_weight", class_weight.into()),
        ("decision", decision.into()),
    ];
    settings(entry, &changes)
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_model_predicts_the_same_in_a_search_when_fitted_and_when_loaded(
        seed: u64,
        rows in 1..80_usize,
        columns in 1..5_usize,
        classes in 2..6_usize,
        levels in prop::sample::select(vec![1, 3, 1000]),
        class_weight in prop::sample::select(vec!["none", "balanced"]),
    ) {
        let train = random_data(seed, rows, columns, classes, levels);
        let x = random_data(!seed, 30, columns, classes, 1000).x;
        let fit = Fit::new(&train, Seed(seed));
        for entry in registry() {
            let candidates = ["prior", "plain"].map(|rule| small(&entry, class_weight, rule));
            for (candidate, searched) in candidates.iter().zip(entry.predict_each(&candidates, fit, &x)) {
                let fitted = entry.fit(candidate, fit).unwrap();
                let text = fitted.save().unwrap().to_string();
                let loaded = entry.load(&serde_json::from_str(&text).unwrap()).unwrap();
                let expected = fitted.predict(&x).unwrap();
                assert_same_bits(&searched.unwrap(), &expected, &entry.about.name);
                assert_same_bits(&loaded.predict(&x).unwrap(), &expected, &entry.about.name);
                assert_eq!(loaded.save().unwrap().to_string(), text);
            }
        }
    }
}

/// The JSON pointers of all parts of a value, bar the middle of long lists.
fn pointers(value: &Json, here: &str, found: &mut Vec<String>) {
    found.push(here.to_owned());
    match value {
        Json::Object(fields) => {
            for (name, field) in fields {
                pointers(field, &format!("{here}/{name}"), found);
            }
        }
        Json::Array(items) => {
            for place in (0..items.len()).filter(|&place| place < 3 || place + 1 == items.len()) {
                pointers(&items[place], &format!("{here}/{place}"), found);
            }
        }
        _ => {}
    }
}

#[test]
fn a_damaged_model_never_panics_or_hangs() {
    let train = random_data(1, 40, 3, 3, 1000);
    for entry in registry() {
        let fitted = entry.fit(&small(&entry, "balanced", "prior"), Fit::new(&train, Seed(1)));
        let saved = fitted.unwrap().save().unwrap();
        let mut places = Vec::new();
        pointers(&saved, "", &mut places);
        for place in places {
            let mut damages = [0, 1, 2, 1000, u64::MAX].map(Json::from).to_vec();
            damages.extend([json!(null), json!(-1), json!(1e308), json!([]), json!("text")]);
            let list = saved.pointer(&place).unwrap().as_array();
            damages.extend(list.map(|items| json!(items[1..])));
            damages.extend(list.map(|items| json!([&items[..], &items[..1]].concat())));
            for damage in damages {
                let mut damaged = saved.clone();
                *damaged.pointer_mut(&place).unwrap() = damage;
                // Another weight or threshold makes another model, which must still be usable.
                if let Ok(prediction) = entry.load(&damaged).and_then(|m| m.predict(&train.x)) {
                    assert!(prediction.labels.iter().all(|&label| label < 3), "{place}");
                    assert!(prediction.scores.is_finite(), "{place}");
                }
            }
        }
        for (field, wrong) in [("columns", 0), ("classes", 2), ("classes", 4)] {
            let mut damaged = saved.clone();
            damaged["shape"][field] = json!(wrong);
            damaged["priors"] = Json::Null;
            let error = entry.load(&damaged).unwrap_err().to_string();
            assert!(error.starts_with("the saved model is damaged"), "{error}");
        }
    }
}

#[test]
fn rows_of_another_width_and_models_of_another_classifier_are_refused() {
    let train = random_data(1, 40, 3, 3, 1000);
    let entries = registry();
    for (entry, other) in entries.iter().zip(entries.iter().cycle().skip(1)) {
        let fitted = entry.fit(&small(entry, "none", "plain"), Fit::new(&train, Seed(1))).unwrap();
        let error = fitted.predict(&Matrix::zeros(1, 4)).unwrap_err().to_string();
        assert_eq!(error, "the model was fitted to 3 columns, but these rows have 4");
        let error = other.load(&fitted.save().unwrap()).unwrap_err().to_string();
        assert!(error.contains(&format!("is one of {}", entry.about.name)), "{error}");
    }
}
