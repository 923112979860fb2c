//! The sampler inside an ensemble.

mod common;

use common::Desk;

const HEAD: &str =
    "datasets = ['automobile']\nmetrics = ['brier']\nvalidation = { folds = 3, repeats = 1 }\n";

fn with(classifiers: &[&str]) -> Desk {
    let pipeline = |(number, keys)| {
        format!("[[pipelines]]\nlabel = 'p{number}'\nclassifier = {{ trees = 5, {keys} }}\n")
    };
    let pipelines: String = classifiers.iter().enumerate().map(pipeline).collect();
    Desk::with(&[("e.toml", &format!("{HEAD}{pipelines}"))])
}

fn scores(desk: &Desk) -> Vec<String> {
    desk.run("e.toml --out r");
    desk.rows("r/scores.csv").iter().map(|row| row["value"].clone()).collect()
}

#[test]
fn its_parameters_and_the_categories_reach_it() {
    let desk = with(&[
        "name = 'smote-bagging', k = 3",
        "name = 'over-bagging', sampler = { name = 'smote', k = 3 }",
        "name = 'over-bagging', sampler = 'smote'",
        "name = 'over-bagging', sampler = 'smote-nc'",
    ]);
    let scores = scores(&desk);
    assert_eq!(scores[0], scores[1]);
    assert_ne!(scores[1], scores[2]);
    // Without categories it would be plain SMOTE.
    assert_ne!(scores[2], scores[3]);
    assert!(desk.read("r/references.bib").contains("smote-nc"));
}

#[test]
fn it_is_tuned_and_swept_as_the_ensembles_own_parameters_are() {
    let desk = with(&[
        "name = 'over-bagging', sampler = { name = 'smote', k = [1, 3] }",
        "name = 'under-bagging', sampler = ['near-miss', 'tomek']",
        "name = 'over-bagging', sampler = { name = 'smote', k = [1, 3] }, sweep = 'sampler.k'",
        // One of these four is invalid.
        "name = 'over-bagging', sampler = { name = 'mdo', k1 = [1, 9], k2 = [3, 9] }",
    ]);
    assert_eq!(scores(&desk).len(), 5);
    let chosen = |pipeline: &str, start: &str| {
        let rows = desk.rows("r/folds.csv");
        let mut own = rows.iter().filter(|row| row["pipeline"] == pipeline);
        own.next().unwrap()["classifier_parameters"].starts_with(start)
    };
    assert!(chosen("p0", "sampler.k=") && chosen("p1", "sampler="));
    desk.run("verify r");
}

#[test]
fn a_bad_one_is_refused_with_its_line() {
    for (keys, cause) in [
        ("name = 'rusboost', sampler = 'smoet'", "did you mean `smote`"),
        ("name = 'rusboost', sampler = { name = 'smote', kk = 3 }", "smote parameter `kk`"),
        ("name = 'rusboost', sampler = { name = 'smote', k = 0 }", "`k` must be"),
        ("name = 'smote-bagging', sampler = 'agnes-smote'", "`k` must be a whole number from 2"),
        ("name = 'rusboost', sampler = []", "at least one value"),
        ("name = 'rusboost', sampler = ['enn', { name = 'smote', k = 3 }]", "names alone"),
        ("name = 'smoteboost', sampler = { name = 'smote', k = 3 }", "write `k` beside"),
        ("name = 'rusboost', sampler = { name = 'smote', ratio = 50, proportion = 1 }", "`ratio`"),
    ] {
        with(&[keys]).fails("e.toml", 2, &["e.toml, line 6:", cause]);
    }
}

#[test]
fn a_swept_pipeline_is_limited_by_its_own_label() {
    let desk = with(&[
        "name = 'over-bagging', sampler = { name = 'smote', k = [1, 3] }, sweep = 'sampler.k'",
    ]);
    desk.run("e.toml --repeats 2 --repeats-for p0=1 --out r");
    assert_eq!(desk.rows("r/scores.csv").len(), 2);
}
