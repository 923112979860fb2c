//! `compare`, and published values beside ours.

mod common;

use common::{Desk, table};
use itertools::Itertools;

#[test]
fn a_few_data_sets_get_exact_p_values() {
    let wins = |sets| table("set,A,B", sets, |row| format!("d{row},0.9,0.{row}"));
    let desk = Desk::with(&[("two.csv", &wins(2)), ("four.csv", &wins(4))]);
    let two = desk.run("compare two.csv").stdout;
    assert!(two.contains("Iman–Davenport F = ∞, p = 0.5000"), "{two}");
    desk.run("compare four.csv --out r");
    assert_eq!(desk.rows("r/pairs.csv")[0]["p_shaffer"], "0.125");
    assert!(desk.read("r/index.html").contains("A is not significantly ahead"));
}

#[test]
fn a_blank_score_in_the_first_row_is_named() {
    let desk = Desk::with(&[("t.csv", "set,A,B,C\na,0.1,0.2,\nb,0.3,0.4,0.5\nc,0.6,0.7,0.8\n")]);
    desk.fails("compare t.csv", 2, &["t.csv", "line 2, column `C`: the score is missing"]);
}

#[test]
fn latex_spells_out_any_text() {
    let scores = "set,γ ≥ 1,k−NN,Ça--ą,中文\na,0.1,0.2,0.3,0.4\nb,0.3,0.2,0.1,0.5\n";
    let desk = Desk::with(&[("t.csv", scores)]);
    desk.run("compare t.csv --out r");
    let latex = desk.read("r/tables/ranks.tex");
    let guarded = r"{\ifdefined\Umathchar{}中文\else{}[U+4E2D]\allowbreak{}[U+6587]\fi}";
    for spelt in [r"$\gamma$ $\geq$ 1", "k$-$NN", r"\c{C}a-{}-", r"\k{a}", guarded] {
        assert!(latex.contains(spelt), "{spelt} in {latex}");
    }
    assert!(latex.replace(guarded, "").is_ascii());
}

#[test]
fn a_long_latex_table_comes_in_parts() {
    let header = format!("set,{}", (0..12).map(|method| format!("m{method}")).join(","));
    let row = |row| format!("d{row},{}", (0..12).map(|method| method + row).join(","));
    let desk = Desk::with(&[("t.csv", &table(&header, 12, row))]);
    desk.run("compare t.csv --out r");
    let latex = desk.read("r/tables/tests.tex");
    assert_eq!(latex.matches(r"\begin{tabular}").count(), 2);
    assert_eq!(latex.matches(" vs. ").count(), 66);
}

const EXPERIMENT: &str = r#"
datasets = ["wine", "zoo", "glass"]
metrics = ["avacc"]
validation = { folds = 2, repeats = 1 }
samplers = [{ name = "none" }, { name = "random-over" }]
classifiers = [{ name = "cart" }]
tables = [{ kind = "scores", name = "t", published = "p.csv" }]
"#;
const SCORES: &str = "metric=avacc; classifier=cart; noise=0,none,random-over
wine,90,91\nzoo,80,81\nglass,70,71\nMean,80,81\nAverage rank,2,1\n";

/// The labels of the rows of `sheet` that have a published value, and all the sheet's text.
fn beside(published: &str, experiment: &str, sheet: &str) -> (Vec<String>, String) {
    let desk = Desk::with(&[("e.toml", experiment), ("p.csv", published)]);
    desk.run("e.toml --out r");
    // The manifest must be enough.
    std::fs::remove_file(desk.path("p.csv")).unwrap();
    desk.run("report r");
    let text = desk.read(&format!("r/tables/{sheet}.md"));
    let rows = text.lines().filter(|line| line.starts_with("| ")).skip(1);
    let label = |row: &str| row.split('|').nth(1).unwrap().trim().to_owned();
    let has_published = |row: &&str| [", +", ", -", " ["].iter().any(|mark| row.contains(mark));
    (rows.filter(has_published).map(label).collect(), text)
}

#[test]
fn published_scores_need_the_same_metric_classifier_and_noise() {
    assert_eq!(beside(SCORES, EXPERIMENT, "t").0, ["wine", "zoo", "glass", "Mean", "Average rank"]);
    for (own, other) in
        [("avacc", "mcc"), ("cart", "knn"), ("validation", "noise.levels = [0.1]\nvalidation")]
    {
        let (rows, text) = beside(SCORES, &EXPERIMENT.replace(own, other), "t");
        assert!(rows.is_empty() && text.contains("another metric, classifier or noise"), "{text}");
    }
    let two_metrics = EXPERIMENT.replace(r#""avacc""#, r#""mcc", "avacc""#);
    assert_eq!(beside(SCORES, &two_metrics, "t-avacc").0.len(), 5);
    assert_eq!(beside(SCORES, &two_metrics, "t-mcc").0.len(), 0);
}

#[test]
fn published_means_and_ranks_need_the_same_data_sets_and_methods() {
    let (rows, text) = beside(SCORES, &EXPERIMENT.replace(r#", "glass""#, ""), "t");
    assert_eq!(rows, ["wine", "zoo"]);
    assert!(text.contains("ranks are over other data sets"), "{text}");

    let third = |entry| EXPERIMENT.replace("samplers = [", &format!("samplers = [{entry}, "));
    let (rows, text) = beside(SCORES, &third(r#"{ name = "smote" }"#), "t");
    assert_eq!(rows, ["wine", "zoo", "glass", "Mean"]);
    assert!(text.contains("ranks are among other methods"), "{text}");
    assert_eq!(beside(SCORES, &third(r#"{ name = "smote", ranked = false }"#), "t").0.len(), 5);
}

#[test]
fn a_published_summary_can_state_what_it_covers() {
    let rows = |kind: &str, corner: &str, rest: &str| {
        let experiment = EXPERIMENT.replace(r#""scores""#, &format!("{kind:?}"));
        beside(&format!("{corner:?},{rest}\n"), &experiment, "t").0.len()
    };
    let means = "AvAcc (%)\nnone,80";
    assert_eq!(rows("means", "Method", means), 1);
    assert_eq!(rows("means", "datasets=glass, wine, zoo", means), 1);
    assert_eq!(rows("means", "datasets=@mc-ccr", means), 0);
    let tests = "AvAcc\n\"cart, vs. random-over\",0.01";
    assert_eq!(rows("shaffer", "methods=none, random-over; reference=none", tests), 1);
    assert_eq!(rows("shaffer", "methods=none, random-over, smote", tests), 0);
    assert_eq!(rows("shaffer", "reference=smote", tests), 0);
}

#[test]
fn an_unclear_published_file_is_refused() {
    let two_metrics = EXPERIMENT.replace(r#""avacc""#, r#""mcc", "avacc""#);
    let desk = Desk::with(&[("e.toml", &two_metrics), ("p.csv", "Data set,none\nwine,90\n")]);
    desk.fails("e.toml", 2, &["e.toml", "more than one metric", "corner cell"]);
    desk.write("p.csv", "metrik=avacc,none\nwine,90\n");
    desk.fails("e.toml", 2, &["p.csv", "corner cell", "did you mean `metric`"]);
}

#[test]
fn folds_are_not_data_sets_and_a_mean_is_not_a_method() {
    let desk = Desk::with(&[
        ("folds.csv", "set,A,B\nd1,.7,.6\nd1,.8,.6\nd1,.8,.7\n"),
        ("mean.csv", "set,A,B,Mean\nd1,.7,.5,.6\nd2,.8,.6,.7\n"),
        ("gaps.csv", "set,A,B,C\nd1,-,NA,.3\nd2,.7,.6,.5\nd3,.9,.61,.4\n"),
    ]);
    desk.fails("compare folds.csv", 2, &["folds.csv", "\"d1\" has several rows"]);
    desk.fails("compare mean.csv", 2, &["\"Mean\" looks like a summary"]);
    desk.run("compare mean.csv --ignore Mean");
    desk.fails("compare gaps.csv", 2, &["line 2, column `A`: the score is missing"]);
}
