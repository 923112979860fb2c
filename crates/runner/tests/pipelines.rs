//! `[[pipelines]]`, `include`, and the flags that narrow or reuse a run.

mod common;

use common::{Desk, Row, SMALL};

const HEAD: &str = r#"
datasets = ["glass", "wine", "zoo"]
metrics = ["avacc", "brier"]
[validation]
folds = 3
repeats = 2
"#;

const MIXED: &str = r#"
[[pipelines]]
label = "SMOTE + tree"
sampler = { name = "smote", k = [1, 3] }
classifier = "cart"
[[pipelines]]
label = "Weighted forest"
classifier = { name = "random-forest", trees = 10 }
class_weight = "balanced"
[[pipelines]]
classifier = "naive-bayes"
"#;

/// A sheet's rows without the columns that only name them.
fn unnamed(desk: &Desk, sheet: &str) -> Vec<Row> {
    let mut rows = desk.rows(sheet);
    for row in &mut rows {
        row.retain(|column, _| !["pipeline", "sampler", "classifier"].contains(&column.as_str()));
    }
    rows
}

#[test]
fn pipelines_are_ranked_across_classifiers() {
    let desk = Desk::with(&[("e.toml", &format!("{HEAD}{MIXED}"))]);
    let printed = desk.run("e.toml --out r").stdout;
    assert!(printed.contains("By AvAcc over 3 data sets"), "{printed}");
    let ranks = desk.rows("r/tables/scores-avacc.csv").pop().unwrap();
    let labels = ["SMOTE + tree", "Weighted forest", "naive-bayes"];
    assert_eq!(
        labels.map(|label| ranks[label].parse::<f64>().unwrap()).iter().sum::<f64>().round(),
        6.0
    );

    let pairs = desk.rows("r/pairs.csv");
    assert_eq!(pairs.len(), 3 * 2);
    assert_eq!(
        [&pairs[0]["a"], &pairs[0]["b"], &pairs[0]["metric"]],
        [labels[0], labels[1], "avacc"]
    );
    let first = &desk.rows("r/scores.csv")[0];
    assert_eq!(
        [&first["pipeline"], &first["sampler"], &first["classifier"]],
        [labels[0], "smote", "cart"]
    );
    let papers = desk.read("r/references.bib");
    assert!(papers.contains("% smote\n@article{chawla2002smote") && !papers.contains("koziarski"));
    desk.run("verify r --sample 99");
}

#[test]
fn the_shorthand_is_the_pipelines_that_it_stands_for() {
    let short = r#"
        [[samplers]]
        name = "smote"
        k = [1, 3]
        then = { name = "enn", k = [1, 3] }
        with = { scale = "standard", decision = "prior" }
        [[classifiers]]
        name = "knn"
        k = [1, 5]
    "#;
    let long = r#"
        [[pipelines]]
        sampler = [{ name = "smote", k = [1, 3] }, { name = "enn", k = [1, 3] }]
        classifier = { name = "knn", k = [1, 5] }
        scale = "standard"
        decision = "prior"
    "#;
    let desk = Desk::with(&[
        ("short.toml", &format!("{HEAD}{short}")),
        ("long.toml", &format!("{HEAD}{long}")),
    ]);
    desk.run("short.toml");
    assert_eq!(desk.missing_cells("long.toml"), 0);
    desk.run("long.toml --cache fresh --predictions");
    assert_eq!(unnamed(&desk, "results/short/folds.csv"), unnamed(&desk, "results/long/folds.csv"));
    assert!(desk.rows("results/long/folds.csv")[0]["sampler_parameters"].contains("; enn.k="));
}

#[test]
fn a_view_takes_chosen_pipelines_or_each_classifiers() {
    let more = r#"
        [[classifiers]]
        name = "cart"
        label = "Tree"
        [[pipelines]]
        label = "Weights + Tree"
        classifier = "cart"
        class_weight = "balanced"
        [[tables]]
        kind = "means"
        name = "chosen"
        pipelines = ["mc-ccr + knn", "Weights + Tree"]
        [[tables]]
        kind = "means"
        name = "trees"
        classifiers = ["Tree"]
    "#;
    let desk = Desk::with(&[("e.toml", &format!("{SMALL}{more}"))]);
    desk.run("e.toml --out r");
    let methods = |table: &str| -> Vec<String> {
        desk.rows(&format!("r/tables/{table}.csv"))
            .iter()
            .map(|row| row["Method"].clone())
            .collect()
    };
    assert_eq!(methods("chosen"), ["mc-ccr + knn", "Weights + Tree"]);
    assert_eq!(methods("trees"), ["none", "mc-ccr", "Weights"]);
}

#[test]
fn a_bad_pipeline_is_refused_with_its_line() {
    let desk = Desk::with(&[]);
    for (from, to, line, cause) in [
        ("\"cart\"", "\"crat\"", 11, "did you mean `cart`"),
        ("classifier = \"cart\"", "", 8, "needs one `classifier`"),
        ("classifier = \"cart\"", "classifer = \"cart\"", 11, "did you mean `classifier`"),
        ("k = [1, 3]", "k = [0, 3]", 10, "`k` must be"),
        ("\"Weighted forest\"", "\"SMOTE + tree\"", 13, "own `label`"),
        ("\"balanced\"", "\"balance\"", 15, "did you mean `balanced`"),
        ("\"naive-bayes\"", "\"svm\"\ndecision = \"prior\"", 18, "`decision`"),
        ("\"naive-bayes\"", "\"svm\"\n[[samplers]]\nname = \"smote\"", 18, "[[classifiers]]"),
    ] {
        desk.write("e.toml", &format!("{HEAD}{}", MIXED.replace(from, to)));
        desk.fails("e.toml", 2, &[&format!("e.toml, line {line}:"), cause]);
    }
}

#[test]
fn own_keys_win_over_included_ones_and_methods_add_up() {
    let desk = Desk::with(&[]);
    std::fs::create_dir(desk.path("shared")).unwrap();
    desk.write(
        "shared/d.csv",
        &common::table("a,y", 40, |row| format!("{}.5,{}", row * row % 17, row % 4 == 0)),
    );
    let common = "datasets = [{ path = \"d.csv\" }]\ninclude = \"presets.toml\"\n[validation]\nfolds = 4\nrepeats = 3\n\
                  [[samplers]]\npreset = \"tuned\"\n[[classifiers]]\nname = \"cart\"";
    desk.write("shared/common.toml", common);
    desk.write("shared/presets.toml", "[presets.tuned]\nname = \"smote\"\nk = [1, 2]");
    let own = "include = [\"shared/presets.toml\", \"shared/common.toml\"]\n[validation]\nrepeats = 1\n\
               [[samplers]]\npreset = \"tuned\"\nlabel = \"fixed\"\nk = 3";
    desk.write("e.toml", own);
    desk.run("e.toml --out r");
    let folds = desk.rows("r/folds.csv");
    let tuned: Vec<_> = folds
        .iter()
        .map(|own| (own["sampler"].as_str(), !own["sampler_parameters"].is_empty()))
        .collect();
    assert_eq!(tuned, [[("smote", true); 4], [("fixed", false); 4]].concat());
    desk.run("verify r");

    desk.write("shared/presets.toml", "[presets.tuned]\nname = \"smote\"\nk = [1, -2]");
    desk.fails("e.toml", 2, &["presets.toml, line 3:", "`k` must be"]);
    desk.write("shared/presets.toml", "include = \"../e.toml\"");
    desk.fails("e.toml", 2, &["presets.toml, line 1:", "includes itself"]);
    desk.write("e.toml", "include = \"@grids/mccr.toml\"");
    desk.fails("e.toml", 2, &["e.toml, line 1:", "grids/mc-ccr.toml"]);
}

#[test]
fn a_narrowed_run_has_the_same_cells_and_skips_what_it_cannot_draw() {
    let views = "[[plots]]\nkind = \"critical-difference\"\n";
    let text = format!("{HEAD}{MIXED}{views}");
    let desk = Desk::with(&[("e.toml", &text), ("seeded.toml", &format!("seed = 7{text}"))]);
    desk.run("seeded.toml");
    let narrowed = desk.run("e.toml --seed 7 --dataset wine --cache fresh");
    assert!(narrowed.stderr.contains("`critical-difference` is skipped"), "{narrowed:?}");
    let mut whole = desk.rows("results/seeded/folds.csv");
    whole.retain(|row| row["dataset"] == "wine");
    assert_eq!(whole, desk.rows("results/e-seed7-dataset-wine/folds.csv"));
    desk.fails("e.toml --dataset vine", 2, &["did you mean `wine`"]);
    desk.fails("seeded.toml --dataset wine --out results/seeded", 2, &["fuller run"]);
}

#[test]
fn reuse_computes_only_what_is_new_and_gives_the_same_bytes() {
    let old = format!("{}{MIXED}", HEAD.replace("repeats = 2", "repeats = 4"));
    let new = old
        .replace("repeats = 4", "repeats = 5")
        .replace("\"brier\"", "\"mcc\", \"brier\"")
        .replace("SMOTE + tree", "Renamed")
        + "[[pipelines]]\nclassifier = \"knn\"\n";
    let desk = Desk::with(&[("old.toml", &old), ("new.toml", &new)]);
    desk.run("old.toml --out old --cache elsewhere");
    let (new_pipeline, new_repeat) = (3 * 3 * 5, 3 * 3 * 3);
    assert_eq!(desk.missing_cells("new.toml --reuse old"), new_pipeline + new_repeat);
    desk.run("new.toml --reuse old --out reused --predictions");
    // Three cells of each reused pipeline were checked, and no others entered the cache.
    assert_eq!(desk.missing_cells("new.toml"), 3 * 3 * 3 * 4 - 3 * 3);
    desk.run("new.toml --out computed --cache fresh --predictions");
    desk.assert_same("reused", "computed");

    desk.write("auc.toml", &old.replace("\"brier\"", "\"auc\""));
    assert_eq!(desk.missing_cells("auc.toml --reuse old --cache empty"), 3 * 3 * 3 * 4);
    assert_eq!(desk.missing_cells("old.toml --seed 2 --reuse old --cache empty"), 3 * 3 * 3 * 4);
}

/// A copy of the stored folder of format 1, and the experiment that made it.
fn with_format_1() -> Desk {
    let experiment = r#"
        datasets = ["glass", "wine"]
        metrics = ["avacc", "auc"]
        validation = { folds = 2, repeats = 2 }
        samplers = [{ name = "mc-ccr", energy = [0.1, 1.0] }, { name = "smote", then = "enn", k = 9 }]
        classifiers = [{ name = "knn", k = [1, 5] }]
    "#;
    let desk = Desk::with(&[("sample.toml", experiment)]);
    std::fs::create_dir(desk.path("old")).unwrap();
    let stored = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/1/run");
    for (name, bytes) in common::files_under(&stored) {
        std::fs::write(desk.path("old").join(name), bytes).unwrap();
    }
    desk
}

#[test]
fn a_folder_of_format_1_is_verified_reused_and_upgraded() {
    let desk = with_format_1();
    // MC-CCR's random rows have changed since, as the changelog says. Nothing else has.
    let verify = || {
        let verdict = desk.try_run("verify old --sample 99").stderr;
        let mut differing = verdict.lines().filter(|line| line.contains("is stored as"));
        assert!(verdict.contains("8 of 8 results") && verdict.contains("An earlier release"));
        assert!(differing.all(|line| line.contains("mc-ccr + knn")), "{verdict}");
    };
    verify();
    let notes = desk.run("sample.toml --reuse old --out reused").stderr;
    assert!(notes.contains("reusing 8 cells"), "{notes}");
    desk.run("sample.toml --cache fresh --out computed");
    desk.assert_same("reused", "computed");

    let values =
        || desk.rows("old/scores.csv").into_iter().map(|row| row["value"].clone()).collect();
    let stored: Vec<String> = values();
    desk.run("report old");
    assert_eq!(values(), stored);
    for sheet in ["scores.csv", "folds.csv", "recalls.csv"] {
        let unchanged = |folder: &str| {
            let mut rows = desk.rows(&format!("{folder}/{sheet}"));
            rows.retain(|row| row["sampler"] != "mc-ccr");
            rows
        };
        assert!(!unchanged("old").is_empty() && unchanged("old") == unchanged("computed"));
    }
    verify();
}

#[test]
fn format_1_implies_each_data_sets_design_and_names_its_second_sampler() {
    use records::Design;
    let desk = with_format_1();
    let manifest =
        desk.read("old/manifest.toml").replace("\"then.k\" = [3]", "\"then.k\" = [3, 5]");
    for (key, design) in
        [("fold", Design::FixedFolds), ("group", Design::GroupFolds { overlap: 1.0 })]
    {
        let file = format!("name = \"wine\"\nfile = {{ path = \"w.csv\", {key} = \"part\" }}");
        desk.write("old/manifest.toml", &manifest.replace("name = \"wine\"", &file));
        let datasets =
            records::Manifest::read(&desk.path("old")).unwrap().run.unwrap().experiment.datasets;
        assert_eq!([datasets[0].design, datasets[1].design], [Design::RandomFolds, design]);
    }
    desk.write("old/folds.csv", &desk.read("old/folds.csv").replace(",,k=", ",then.k=5,k="));
    desk.run("report old");
    assert_eq!(desk.rows("old/folds.csv").pop().unwrap()["sampler_parameters"], "enn.k=5");
}

#[test]
fn a_pipeline_whose_stored_cells_differ_is_recomputed() {
    // As if the folder came from a program whose MC-CCR reads its energies differently.
    let desk = with_format_1();
    desk.write(
        "old/manifest.toml",
        &desk.read("old/manifest.toml").replace("[0.1, 1.0]", "[5.0, 9.0]"),
    );
    desk.write("sample.toml", &desk.read("sample.toml").replace("[0.1, 1.0]", "[5.0, 9.0]"));
    let notes = desk.run("sample.toml --reuse old --out reused").stderr;
    assert!(
        notes.contains("mc-ccr + knn, so that pipeline is recomputed") && notes.contains("reusing"),
        "{notes}"
    );
    desk.run("sample.toml --cache fresh --out computed");
    desk.assert_same("reused", "computed");
}

#[test]
fn report_adds_a_metric_of_labels_without_fitting() {
    let table = "[[tables]]\nkind = \"scores\"\nmetrics = [\"avacc\"]\n";
    let text = format!("{HEAD}{MIXED}{table}");
    let desk = Desk::with(&[
        ("e.toml", &text),
        ("more.toml", &text.replace("\"brier\"", "\"brier\", \"mcc\"")),
    ]);
    desk.run("e.toml --out r");
    assert!(desk.rows("r/tables/means.csv")[0].contains_key("Brier score"));
    desk.run("more.toml --out more");
    std::fs::remove_dir_all(desk.path("results/.cache")).unwrap();
    desk.run("report r --metric mcc");
    for sheet in ["scores.csv", "folds.csv"] {
        assert_eq!(desk.read(&format!("r/{sheet}")), desk.read(&format!("more/{sheet}")));
    }
    assert!(desk.rows("r/tables/means2.csv")[0].contains_key("MCC"));
    desk.fails("report r --metric auc", 2, &["needs class scores"]);
}

#[test]
fn a_pipeline_added_to_a_papers_table_leaves_its_views_alone() {
    let with_cart =
        |table: &str| format!("include = '@{table}.toml'\n[[pipelines]]\nclassifier = 'cart'");
    let desk =
        Desk::with(&[("four.toml", &with_cart("table4")), ("eight.toml", &with_cart("table8"))]);
    desk.run("status eight.toml --quick");
    desk.run("four.toml --quick --dataset wine --dataset zoo --out r");
    let all = &desk.rows("r/tables/all.csv")[0];
    assert!(all.contains_key("cart") && all.contains_key("MC-CCR + C5.0"), "{all:?}");
    assert_eq!(desk.rows("r/tables/table4.csv")[1]["MC-CCR published"], "85.92");
}

#[test]
fn classifiers_without_samplers_are_compared() {
    let classifiers =
        "datasets = ['wine', 'glass']\nclassifiers = [{ name = 'knn' }, { name = 'cart' }]";
    let with_none = format!("{classifiers}\nsamplers = [{{ name = 'none' }}]");
    let desk = Desk::with(&[("a.toml", classifiers), ("b.toml", &with_none)]);
    for name in ["a", "b"] {
        let verdict = desk.run(&format!("{name}.toml --quick --out {name}")).stdout;
        assert!(verdict.contains("average rank") && !verdict.contains("nothing"), "{verdict}");
    }
    assert_eq!(desk.read("a/scores.csv"), desk.read("b/scores.csv"));
}

#[test]
fn doing_nothing_is_never_another_classifier() {
    let file = "datasets = ['glass']
        pipelines = [{ classifier = 'naive-bayes' }, { sampler = 'smote', classifier = 'cart' }]";
    let verdict = Desk::with(&[("e.toml", file)]).run("e.toml --quick").stdout.replace('\n', " ");
    assert!(verdict.contains("Its lead over") && !verdict.contains("doing nothing"), "{verdict}");
}

#[test]
fn reuse_passes_over_a_method_whose_code_has_changed() {
    let file =
        "datasets = ['wine', 'zoo', 'glass', 'ecoli']\nvalidation = { folds = 2, repeats = 2 }
        pipelines = [{ classifier = 'knn' }, { sampler = 'smote', classifier = 'knn' }]";
    let desk = Desk::with(&[("e.toml", file)]);
    desk.run("e.toml --out old --cache other");
    let manifest = desk.read("old/manifest.toml");
    desk.write("old/manifest.toml", &manifest.replacen("\nsmote = \"", "\nsmote = \"0", 1));
    assert_eq!(desk.missing_cells("e.toml --reuse old"), 4 * 2 * 2);

    // Three cells of the unchanged pipeline are checked, and one per data set of the other.
    let notes = desk.run("e.toml --reuse old --reuse-edited --out new").stderr;
    assert!(notes.contains("reusing 32 cells; 7 were recomputed"), "{notes}");
}

#[test]
fn predictions_stay_while_the_fits_are_the_same() {
    let file =
        |k: usize| format!("datasets = ['wine']\nclassifiers = [{{ name = 'knn', k = {k} }}]");
    let desk = Desk::with(&[("e.toml", &file(3))]);
    desk.run("e.toml --repeats 1 --predictions --out r");
    let predictions = desk.read("r/predictions.csv");
    desk.run("report r --metric mcc");
    desk.run("e.toml --repeats 1 --out r");
    assert_eq!(desk.read("r/predictions.csv"), predictions);

    desk.write("e.toml", &file(5));
    assert!(desk.run("e.toml --repeats 1 --out r").stderr.contains("so it is removed"));
    assert!(!desk.path("r/predictions.csv").exists());
}
