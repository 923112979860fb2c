//! An unknown name gets a suggestion only if one is close in meaning or in spelling.

mod common;

use common::{Desk, SMALL};

#[test]
fn the_fields_synonyms_lead_to_our_names() {
    let desk = Desk::with(&[]);
    for (from, typed, meant) in [
        ("auc", "pr-auc", "average-precision"),
        ("auc", "roc_auc", "auc"),
        ("auc", "Balanced Accuracy", "avacc"),
        ("auc", "sensitivity", "recall"),
        ("auc", "F1", "f-measure"),
        ("mc-ccr", "RandomOverSampler", "random-over"),
        ("mc-ccr", "borderline", "borderline-smote"),
        ("knn", "rf", "random-forest"),
        ("knn", "J48", "c5.0"),
        ("folds", "n_splits", "folds"),
        ("classifiers", "models", "classifiers"),
        ("k =", "n_neighbors =", "k"),
    ] {
        desk.write("e.toml", &SMALL.replace(from, typed));
        desk.fails("status e.toml", 2, &[&format!("did you mean `{meant}`?")]);
    }
}

#[test]
fn nothing_is_suggested_when_nothing_is_close() {
    let known = ["auc", "mcc", "precision", "recall", "wine", "enn", "smote-enn", "k"];
    for typed in ["specificity", "@keel", "acc", "cnn", "smote-nc", "p", "", "?"] {
        let message = base::unknown("name", typed, known).to_string();
        assert!(!message.contains("did you mean") && message.contains("recall"), "{message}");
    }
    let many = (0..1000).map(|number| format!("column{number}"));
    let message = base::unknown("column", "age", many).to_string();
    assert!(message.ends_with("column29, and 970 more"), "{message}");
}
