//! The evaluation protocol, seen from outside.

mod common;

use base::Seed;
use common::{Desk, SMALL, table};
use std::collections::{BTreeMap, BTreeSet};

fn on_file(entry: &str, rest: &str) -> String {
    format!("datasets = [{{ path = \"d.csv\"{entry} }}]\nmetrics = [\"avacc\", \"auc\"]\n{rest}")
}

const SMOTE_AND_KNN: &str = "[[samplers]]\nname = \"smote\"\nratio = [100, 400]\n[[classifiers]]\nname = \"knn\"\nk = [1, 3]\n";

#[test]
fn threads_shards_and_the_cache_do_not_change_a_byte() {
    let desk = Desk::with(&[("e.toml", SMALL)]);
    desk.run("e.toml --jobs 1 --out one --cache c1 --predictions");
    desk.run("e.toml --jobs 2 --out two --cache c2 --predictions");
    desk.run("e.toml --out warm --cache c2 --predictions");
    for (shard, left) in [(1, 1..32), (3, 1..16), (2, 0..1)] {
        desk.run(&format!("e.toml --shard {shard}/3 --cache c3"));
        assert!(left.contains(&desk.missing_cells("e.toml --cache c3")));
    }
    desk.run("e.toml --collect --out sharded --cache c3 --predictions");
    ["two", "warm", "sharded"].iter().for_each(|other| desk.assert_same("one", other));

    std::fs::remove_dir_all(desk.path("two/tables")).unwrap();
    desk.run("report two");
    desk.assert_same("one", "two");
    assert!(!desk.read("one/manifest.toml").contains(desk.path("").to_str().unwrap()));
}

#[test]
fn adding_methods_and_data_changes_and_recomputes_nothing_else() {
    let more = SMALL
        .replace("[\"glass\"", "[\"zoo\", \"glass\"")
        .replace("name = \"none\"", "name = \"smote\"\n[[samplers]]\nname = \"none\"")
        + "[[classifiers]]\nname = \"cart\"\nbudget = 1\n";
    let desk = Desk::with(&[("e.toml", SMALL), ("more.toml", &more)]);
    desk.run("e.toml");
    assert_eq!(desk.missing_cells("more.toml"), 3 * 3 * 2 * 8 - 32);
    desk.run("more.toml --cache fresh");
    let all = desk.rows("results/more/folds.csv");
    assert!(desk.rows("results/e/folds.csv").iter().all(|row| all.contains(row)));
}

#[test]
fn whatever_a_cell_depends_on_is_in_its_key() {
    let desk = Desk::with(&[("e.toml", SMALL)]);
    desk.run("e.toml");
    for (from, to, missing) in [
        ("0.1, 1.0", "0.1, 2.0", 16),
        ("k = [1, 5]", "k = [1, 3]", 32),
        ("metrics =", "seed = 2\nmetrics =", 32),
        ("metrics =", "scale = \"standard\"\nmetrics =", 32),
        ("\"avacc\", \"auc\"", "\"auc\"", 32),
        ("[validation]", "[tuning]\nfolds = 2\n[validation]", 32),
        ("[validation]", "[noise]\nlevels = [0, 0.1]\n[validation]", 32),
        ("\"avacc\", \"auc\"", "\"avacc\", \"brier\"", 0),
        ("0.1, 1.0]", "0.1, 1.0]\nwith = { scale = \"none\" }", 16),
        ("0.1, 1.0]", "0.1, 1.0]\nwith = { scoring = \"per-fold\" }", 16),
        ("0.1, 1.0]", "0.1, 1.0]\nwith = { decision = \"prior\" }", 16),
        ("0.1, 1.0]", "0.1, 1]\nlabel = \"renamed\"", 0),
    ] {
        desk.write("other.toml", &SMALL.replace(from, to));
        assert_eq!(desk.missing_cells("other.toml"), missing, "{to}");
    }
}

#[test]
fn random_labels_score_at_chance_and_changed_labels_are_recomputed() {
    let desk = Desk::with(&[(
        "e.toml",
        &on_file(
            "",
            &format!(
                "[validation]\nrepeats = 2\n[[samplers]]\nname = \"mc-ccr\"\n[[samplers]]\nname = \"random-over\"\n{SMOTE_AND_KNN}"
            ),
        ),
    )]);
    for informative in [true, false] {
        let mut rng = Seed(1).rng();
        desk.write(
            "d.csv",
            &table("a,b,y", 1500, |row| {
                let (a, b) = (rng.unit(), rng.unit());
                format!("{a},{b},{}", if informative { a < 0.2 } else { row % 5 == 0 })
            }),
        );
        desk.run("e.toml");
        for (sampler, metric) in
            [("smote", "avacc"), ("smote", "auc"), ("mc-ccr", "avacc"), ("random-over", "auc")]
        {
            let score = desk.mean_score("results/e", sampler, metric);
            assert!(
                if informative { score > 0.95 } else { (score - 0.5).abs() < 0.04 },
                "{sampler} {metric}: {score}"
            );
        }
    }
}

#[test]
fn the_units_of_features_do_not_matter() {
    let desk = Desk::with(&[("e.toml", &on_file("", SMOTE_AND_KNN))]);
    let score = |factor: f64, shift: f64| {
        let mut rng = Seed(1).rng();
        desk.write(
            "d.csv",
            &table("a,b,y", 200, |row| {
                format!(
                    "{},{},{}",
                    (rng.normal() + f64::from(row % 5 == 0)) * factor + shift,
                    rng.normal() * factor + shift,
                    row % 5 == 0
                )
            }),
        );
        desk.run("e.toml");
        desk.mean_score("results/e", "smote", "auc")
    };
    assert!((score(1.0, 0.0) - score(10.0, 1000.0)).abs() < 1e-9);
}

#[test]
fn groups_stop_a_leak_in_outer_and_inner_folds() {
    // Each patient's six rows are nearly equal. Only one neighbour can cheat, and only by recognising the patient.
    let mut rng = Seed(1).rng();
    let patients: Vec<(f64, f64)> = (0..200).map(|_| (rng.unit(), rng.unit())).collect();
    let data = table("patient,a,b,y", 1200, |row| {
        let (a, b) = patients[row / 6];
        format!("p{},{},{b},{}", row / 6, a + 1e-6 * rng.unit(), (a < 0.5) != (row / 6 % 4 == 0))
    });
    let methods = "[validation]\nrepeats = 1\n[[samplers]]\nname = \"none\"\n[[classifiers]]\nname = \"knn\"\nk = [1, 120]\n";
    let desk = Desk::with(&[
        ("d.csv", &data),
        ("leaky.toml", &on_file(", ignore = [\"patient\"]", methods)),
        ("e.toml", &on_file(", group = \"patient\"", methods)),
    ]);
    for (name, scores, chosen) in [("leaky", 0.99..1.01, "k=1"), ("e", 0.6..0.8, "k=120")] {
        desk.run(&format!("{name}.toml"));
        assert!(scores.contains(&desk.mean_score(&format!("results/{name}"), "none", "avacc")));
        assert!(
            desk.rows(&format!("results/{name}/folds.csv"))
                .iter()
                .all(|fold| fold["classifier_parameters"] == chosen)
        );
    }
}

#[test]
fn predictions_follow_fixed_folds_and_give_the_scores() {
    let mut rng = Seed(1).rng();
    let data = table("a,part,y", 90, |row| {
        format!("{},{},c{}", rng.normal() + (row % 3) as f64, [2, 10, 1][row / 30], row % 3)
    });
    let desk =
        Desk::with(&[("d.csv", &data), ("e.toml", &on_file(", fold = \"part\"", SMOTE_AND_KNN))]);
    desk.run("e.toml --repeats 1 --predictions --out r");
    let rows = desk.rows("r/predictions.csv");
    for row in &rows {
        let number: usize = row["row"].parse().unwrap();
        assert_eq!(
            (row["fold"].as_str(), &row["truth"]),
            (["1", "2", "0"][number / 30], &format!("c{}", number % 3))
        );
    }
    let accuracy = rows.iter().filter(|row| row["truth"] == row["predicted"]).count() as f64 / 90.0;
    assert!(rows.len() == 90 && (desk.mean_score("r", "smote", "avacc") - accuracy).abs() < 1e-12);
}

#[test]
fn noise_reaches_training_labels_only_and_alike_for_all_methods() {
    // One class is noisy, so the class sizes show how many labels left it.
    let data = table("a,y", 200, |row| format!("{},{}", row % 2, row % 2));
    let noise = "[validation]\nrepeats = 1\n[noise]\nlevels = [0, 0.2]\nclasses = [1]\n[[samplers]]\nname = \"none\"\n";
    let desk = Desk::with(&[
        ("d.csv", &data),
        ("e.toml", &on_file("", &format!("{noise}{SMOTE_AND_KNN}"))),
    ]);
    desk.run("e.toml --predictions");
    let mut seen: BTreeMap<_, BTreeSet<String>> = BTreeMap::new();
    for fold in desk.rows("results/e/folds.csv") {
        let expected: &[&str] =
            if fold["noise"] == "0" { &["90 90"] } else { &["72 108", "108 72"] };
        assert!(expected.contains(&fold["counts_before"].as_str()), "{fold:?}");
        seen.entry((fold["noise"].clone(), fold["fold"].clone()))
            .or_default()
            .insert(fold["counts_before"].clone());
    }
    assert!(seen.len() == 20 && seen.values().all(|counts| counts.len() == 1));
    assert!(
        desk.rows("results/e/predictions.csv")
            .iter()
            .all(|row| row["truth"] == (row["row"].parse::<usize>().unwrap() % 2).to_string())
    );
}

#[test]
fn every_kind_of_noise_lowers_the_score() {
    for kind in [
        "kind = \"uniform\"",
        "kind = \"feature\"",
        "kind = \"gaussian\"",
        "kind = \"class\"\nmatrix = [[0, 1, 0], [0, 0, 1], [1, 0, 0]]",
    ] {
        let level = if kind.contains("gaussian") { "3" } else { "0.3" };
        let desk = Desk::with(&[(
            "e.toml",
            &format!(
                "datasets = [\"wine\"]\nmetrics = [\"avacc\"]\n[noise]\nlevels = [0, {level}]\n{kind}\n[[samplers]]\nname = \"none\"\n[[classifiers]]\nname = \"cart\""
            ),
        )]);
        desk.run("e.toml");
        let total = |level: &str| {
            desk.rows("results/e/scores.csv")
                .iter()
                .filter(|row| row["noise"] == level)
                .map(|row| row["value"].parse::<f64>().unwrap())
                .sum::<f64>()
        };
        assert!(total(level) < total("0") - 0.3, "{kind}");
    }
}

#[test]
fn a_fallback_in_an_inner_fold_alone_is_reported() {
    // Seven training rows are enough for k = 5, but two thirds of them are not.
    let data =
        table("a,y", 88, |row| format!("{row}.5,{}", if row < 8 { "rare" } else { "usual" }));
    let desk = Desk::with(&[("d.csv", &data), ("e.toml", &on_file("", SMOTE_AND_KNN))]);
    assert!(desk.run("e.toml").stdout.contains('†'));
    assert!(desk.rows("results/e/folds.csv").iter().all(|fold| fold["fallbacks"]
        == "class rare: k clamped to the rows available (in an inner fold)"));
}

#[test]
fn paired_tests_agree_with_the_table_when_folds_lack_a_class() {
    let mut rng = Seed(1).rng();
    let data =
        table("a,y", 200, |row| format!("{},{}", rng.normal() + 1.5 * f64::from(row < 5), row < 5));
    let methods = "[[samplers]]\nname = \"random-under\"\n[[samplers]]\nname = \"none\"\n[[classifiers]]\nname = \"knn\"\nk = 9";
    let desk = Desk::with(&[("d.csv", &data), ("e.toml", &on_file("", methods))]);
    desk.run("e.toml --out r");
    let gap = 100.0
        * (desk.mean_score("r", "random-under", "avacc") - desk.mean_score("r", "none", "avacc"));
    assert!(
        (desk.rows("r/tables/tests-avacc.csv")[0]["Difference"].parse::<f64>().unwrap() - gap)
            .abs()
            < 1e-6
    );
    // Undersampling leaves eight rows in the folds that test a rare one.
    assert!(desk.read("r/folds.csv").contains("the classifier's k was clamped"));
}

#[test]
fn then_is_all_that_smote_enn_is() {
    let text = "datasets = [\"glass\"]\n[[samplers]]\nname = \"smote-enn\"\n[[samplers]]\nname = \"smote\"\nthen = { name = \"enn\", k = 3 }\n[[classifiers]]\nname = \"cart\"";
    let desk = Desk::with(&[("e.toml", text)]);
    desk.run("e.toml");
    assert_eq!(
        desk.mean_score("results/e", "smote-enn", "cen"),
        desk.mean_score("results/e", "smote+enn", "cen")
    );
}

#[test]
fn an_override_gives_one_sampler_what_the_setting_gives_all() {
    let desk = Desk::with(&[("e.toml", SMALL)]);
    desk.run("e.toml");
    let folds = |name: &str, sampler: &str| {
        let mut rows = desk.rows(&format!("results/{name}/folds.csv"));
        rows.retain(|row| row["sampler"] == sampler);
        rows
    };
    for (setting, before) in [
        ("scale = \"none\"", "metrics ="),
        ("scoring = \"per-fold\"", "folds ="),
        ("class_weight = \"balanced\"", "k ="),
        ("decision = \"prior\"", "k ="),
    ] {
        desk.write("all.toml", &SMALL.replace(before, &format!("{setting}\n{before}")));
        let with = format!("name = \"none\"\nwith = {{ {setting} }}");
        desk.write("one.toml", &SMALL.replace("name = \"none\"", &with));
        desk.run("all.toml --cache all");
        desk.run("one.toml --cache one");
        let score = |name: &str| desk.mean_score(&format!("results/{name}"), "none", "avacc");
        assert!(score("one") == score("all") && score("one") != score("e"), "{setting}");
        assert_eq!(folds("one", "none"), folds("all", "none"), "{setting}");
        assert_eq!(folds("one", "mc-ccr"), folds("e", "mc-ccr"), "{setting}");
        desk.run("verify results/one --sample 99");
    }
}

#[test]
fn a_budget_for_one_classifier_leaves_the_others_alone() {
    let desk = Desk::with(&[("e.toml", &format!("{SMALL}[[classifiers]]\nname = \"cart\""))]);
    ["e.toml", "e.toml --budget 1"].iter().for_each(|arguments| drop(desk.run(arguments)));
    desk.run("e.toml --budget-for knn=1 --cache fresh");
    assert!(desk.read("results/e-budget-for-knn-1/index.html").contains("(1 for knn)"));
    let folds = |name: &str, classifier: &str| {
        let mut rows = desk.rows(&format!("results/{name}/folds.csv"));
        rows.retain(|row| row["classifier"] == classifier);
        rows
    };
    assert_eq!(folds("e-budget-for-knn-1", "cart"), folds("e", "cart"));
    assert_eq!(folds("e-budget-for-knn-1", "knn"), folds("e-budget1", "knn"));
    assert_ne!(folds("e", "knn"), folds("e-budget1", "knn"));
    desk.fails("e.toml --budget-for knn=1 --out results/e", 2, &["fuller run"]);
    desk.fails("e.toml --budget-for kn=1", 2, &["did you mean `knn`"]);
    desk.fails("e.toml --budget-for knn=161", 2, &["raise that with --budget"]);
    desk.fails("e.toml --budget-for knn", 2, &["such as MLP=4"]);
}

#[test]
fn a_difference_has_the_t_interval_over_the_data_sets() {
    let table = "[[tables]]\nkind = \"differences\"\npairs = [[\"mc-ccr\", \"none\"]]";
    let desk = Desk::with(&[("e.toml", &format!("{SMALL}{table}"))]);
    desk.run("e.toml --out r");
    let gap = |dataset: &str| -> f64 {
        let rows = desk.rows("r/scores.csv").into_iter();
        rows.filter(|row| row["dataset"] == dataset && row["metric"] == "avacc")
            .map(|row| {
                let sign = if row["sampler"] == "none" { -1.0 } else { 1.0 };
                sign * 100.0 * row["value"].parse::<f64>().unwrap() / 2.0
            })
            .sum()
    };
    let (glass, wine, row) = (gap("glass"), gap("wine"), &desk.rows("r/tables/differences.csv")[0]);
    let shown = |column: &str| row[column].parse::<f64>().unwrap();
    assert!((shown("AvAcc (%)") - (glass + wine) / 2.0).abs() < 1e-6);
    // Two values have a standard error of half their distance, and t(0.975, 1) is 12.7062.
    assert!((shown("AvAcc (%) margin") - 12.7062 * (glass - wine).abs() / 2.0).abs() < 1e-3);
}

#[test]
fn verify_finds_a_changed_score() {
    let desk = Desk::with(&[("e.toml", SMALL)]);
    desk.run("e.toml --out r");
    assert!(desk.run("verify r --sample 99").stdout.starts_with("8 results"));
    let value = &desk.rows("r/scores.csv")[0]["value"];
    desk.forge("r", &[("scores.csv", desk.read("r/scores.csv").replacen(value, "0.5", 1))]);
    desk.fails("verify r --sample 99", 1, &["glass, none + knn", "stored as 0.5"]);
}
