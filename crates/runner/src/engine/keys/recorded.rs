//! A key must never stand for two results. This holds the code to what each key stood for before.

use crate::config::{self, Document, Scaling};
use crate::engine::{Plan, evaluate};
use itertools::Itertools;
use pipeline::Registry;
use rayon::prelude::*;
use records::Key;
use std::collections::BTreeMap;
use std::path::Path;

const RECORD: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/recorded-scores.txt");

/// Every method on numbers and on categories, and then every part of the protocol.
fn experiments(registry: &Registry) -> Vec<String> {
    let head =
        |datasets: &str| format!("datasets = [{datasets}]\n[validation]\nfolds = 2\nrepeats = 1\n");
    let pipeline = |keys: &str| format!("[[pipelines]]\n{keys}\n");
    let mut methods = head("'ecoli', 'lymphography', 'haberman'");
    for sampler in &registry.samplers {
        methods +=
            &pipeline(&format!("sampler = '{}'\nclassifier = 'naive-bayes'", sampler.about.name));
    }
    for classifier in &registry.classifiers {
        let name = &classifier.about.name;
        methods += &pipeline(&format!("classifier = '{name}'"));
        methods += &pipeline(&format!(
            "label = 'weighted {name}'\nclassifier = '{name}'\nclass_weight = 'balanced'"
        ));
    }
    let tuned = "sampler = [{ name = 'smote', k = [1, 3, 5], ratio = [50, 300] }, { name = 'enn', k = [1, 3] }]\n\
                 classifier = { name = 'knn', k = [1, 5] }\nbudget = 5";
    let mut protocol = head("'glass', 'haberman'");
    for (number, setting) in [
        "scale = 'standard'",
        "scale = 'robust'",
        "scoring = 'per-fold'",
        "tuning_metric = 'auc'",
        "decision = 'prior'",
        "decision = 'tuned'",
        "calibration = 'sigmoid'",
        "calibration = 'isotonic'\ndecision = 'prior'",
    ]
    .iter()
    .enumerate()
    {
        protocol += &pipeline(&format!("label = '{number}'\n{tuned}\n{setting}"));
    }
    let noises = [
        "classes = [2]",
        "kind = 'feature'",
        "kind = 'gaussian'",
        "kind = 'class'\nmatrix = [[0, 1], [3, 0]]",
    ];
    let noisy = |noise| {
        format!("{}{}[noise]\nlevels = [0.2]\n{noise}", head("'haberman'"), pipeline(tuned))
    };
    let on_file = |keys| {
        let file = format!("{{ path = 'tests/visits.csv', target = 'outcome', {keys} }}");
        head(&file) + &pipeline(tuned)
    };
    let designs = [
        "group = 'patient', ignore = ['part']",
        "fold = 'part', ignore = ['patient']",
        "time = 'age', ignore = ['patient', 'part']",
    ];
    [methods, protocol].into_iter().chain(noises.map(noisy)).chain(designs.map(on_file)).collect()
}

/// A hash of each series' outcomes, by its key.
fn outcomes(plan: &Plan) -> Vec<(String, String)> {
    let of_series = |id| {
        let outcomes =
            plan.cells_of_repeat(id, 0).map(|cell| evaluate(plan, &[cell]).remove(0).unwrap());
        let json = serde_json::to_string(&outcomes.collect_vec()).unwrap();
        (plan.series_key(id).to_string(), Key::of(json).to_string()[..8].to_owned())
    };
    plan.experiment.series().collect_vec().into_par_iter().map(of_series).collect()
}

#[test]
fn a_key_stands_for_the_scores_that_were_recorded_for_it() {
    let registry = Registry::builtin();
    let mut now = BTreeMap::new();
    for text in experiments(&registry) {
        let document = Document::new(&Path::new(env!("CARGO_MANIFEST_DIR")).join("e.toml"), text);
        now.extend(outcomes(&config::load(&document, &registry, &Scaling::default()).unwrap()));
    }
    let text = std::fs::read_to_string(RECORD).unwrap();
    let recorded: BTreeMap<&str, &str> =
        text.lines().filter_map(|line| line.split_once(' ')).collect();
    let moved =
        now.iter().filter(|(key, hash)| recorded.get(key.as_str()).is_some_and(|old| old != hash));
    assert_eq!(moved.count(), 0, "scores have moved under unchanged keys; raise `keys::VERSION`");

    if std::env::var_os("RECORD_SCORES").is_some() {
        let lines: String = now.iter().map(|(key, hash)| format!("{key} {hash}\n")).collect();
        return std::fs::write(RECORD, lines).unwrap();
    }
    assert!(
        now.keys().all(|key| recorded.contains_key(key.as_str())),
        "some keys are new; record them with `RECORD_SCORES=1 cargo test --lib recorded`"
    );
}
