//! Fixed folds, groups and hold-outs, and what the findings say of them.

mod common;

use base::Seed;
use common::{Desk, table};
use metrics::Metric;

const METHODS: &str = r#"
[[samplers]]
name = "none"
[[samplers]]
name = "none"
label = "weights"
with = { class_weight = "balanced" }
[[classifiers]]
name = "knn"
"#;

/// A desk with `e.toml` on `d.csv`, whose column `part` has the role `key`.
fn desk(key: &str, settings: &str, rows: usize, cells: impl Fn(usize) -> (String, u8)) -> Desk {
    let mut rng = Seed(1).rng();
    let data = table("a,b,part,y", rows, |row| {
        let (part, class) = cells(row);
        format!("{},{},{part},{class}", rng.normal() + f64::from(class), rng.normal())
    });
    let experiment = format!("datasets = [{{ path = 'd.csv', {key} }}]\n{settings}\n{METHODS}");
    Desk::with(&[("d.csv", &data), ("e.toml", &experiment)])
}

fn side(is_test: bool) -> String {
    if is_test { "test" } else { "train" }.to_owned()
}

fn verdict(desk: &Desk, arguments: &str) -> String {
    desk.run(arguments).stdout.replace('\n', " ")
}

#[test]
fn repeats_of_one_split_add_no_evidence() {
    for key in ["fold = 'part'", "group = 'part'"] {
        let settings = "metrics = ['avacc']\nvalidation.folds = 3";
        let desk = desk(key, settings, 150, |row| ((row % 3).to_string(), u8::from(row % 5 == 0)));
        let test = |folder: &str| {
            let row = desk.rows(&format!("{folder}/tables/tests.csv")).remove(0);
            let p = |column: &str| format!("{:.6}", row[column].parse::<f64>().unwrap());
            [row["95% interval"].clone(), p("Corrected t p"), p("Combined F p")]
        };
        desk.run("e.toml --repeats 1 --out one");
        desk.run("e.toml --repeats 10 --out ten");
        assert_eq!(test("one"), test("ten"), "{key}");
    }
}

#[test]
fn a_hold_out_never_trains_on_its_test_rows() {
    let cells = |row| (side(row % 3 == 0), u8::from(row % 5 == 0));
    let desk = desk("fold = 'part'", "validation.repeats = 2", 300, cells);
    let verdict = verdict(&desk, "e.toml --out r --predictions");
    assert!(verdict.contains("2 repeats of a hold-out") && verdict.contains("jackknife t-test"));
    let folds = desk.rows("r/folds.csv");
    assert_eq!(folds.len(), 4);
    assert!(folds.iter().all(|row| row["fold"] == "0" && row["counts_before"] == "160 40"));
    let tested = desk.rows("r/predictions.csv");
    assert_eq!(tested.len(), 400);
    assert!(tested.iter().all(|row| row["row"].parse::<usize>().unwrap() % 3 == 0));
    desk.run("verify r --sample 9");
}

#[test]
fn the_jackknife_of_a_recall_is_its_textbook_t_interval() {
    // Twenty rare test rows make twenty blocks with one each.
    let cells = |row| (side(row % 3 == 0), u8::from(row % 5 == 0));
    let desk = desk("fold = 'part'", "metrics = ['recall']", 300, cells);
    desk.run("e.toml --out r");
    let folder = desk.path("r");
    let run = records::Manifest::read(&folder).unwrap().run.unwrap();
    let results = records::Results::read(&folder, run).unwrap();
    let lineup = &records::Lineup::new(results.experiment(), |_| true);
    let slice = report::Slice { results: &results, metric: Metric::Recall, lineup, condition: 0 };
    let recall = desk.mean_score("r", "weights", "recall");
    let margin = 2.093024 * (recall * (1.0 - recall) / 19.0).sqrt();
    assert!(margin > 0.0 && (slice.interval(0, 1).unwrap().margin - margin).abs() < 1e-5);
}

#[test]
fn a_tested_difference_is_that_of_the_table_for_every_metric() {
    let names: Vec<&str> = Metric::ALL.iter().map(|metric| metric.name()).collect();
    let settings = format!(
        "metrics = {names:?}\nvalidation.repeats = 2\nplots = []\ntables = [{{ kind = 'differences' }}]"
    );
    // The third class has four rows, so most folds lack it.
    let class = |row: usize| if row < 4 { 2 } else { u8::from(row.is_multiple_of(5)) };
    for desk in [
        desk("ignore = ['part']", &settings, 200, |row| (String::new(), class(row))),
        desk("group = 'part'", &settings, 200, |row| ((row % 23).to_string(), class(row))),
        desk("fold = 'part'", &settings, 200, |row| ((row % 7).to_string(), class(row))),
        desk("fold = 'part'", &settings, 200, |row| (side(row % 2 == 0), class(row))),
    ] {
        desk.write("e.toml", &desk.read("e.toml").replace("'d.csv'", "'d.csv', costs = { 1 = 4 }"));
        desk.run("e.toml --out r");
        let row = desk.rows("r/tables/differences.csv").remove(0);
        for &metric in Metric::ALL {
            let score = |sampler| desk.mean_score("r", sampler, metric.name());
            let gap = (score("weights") - score("none")) * report::Units::of(metric).factor;
            let column = metric.title().to_owned() + if metric.in_percent() { " (%)" } else { "" };
            assert!((row[&column].parse::<f64>().unwrap() - gap).abs() < 1e-6, "{column}");
        }
    }
}

#[test]
fn a_class_that_cannot_be_both_trained_on_and_tested_is_named() {
    let refused = |key: &str, cause: &str, cells: &dyn Fn(usize) -> (String, u8)| {
        let parts = ["class \"1\" of `d` cannot be both trained on and tested", cause];
        desk(key, "", 200, cells).fails("e.toml", 2, &parts);
    };
    let in_one_part = |row: usize| ((row / 10).to_string(), u8::from(row < 8));
    refused("group = 'part'", "one group", &in_one_part);
    refused("fold = 'part'", "one fold", &in_one_part);
    refused("fold = 'part'", "needs training rows", &|row| (side(row < 50), u8::from(row < 8)));
    refused("fold = 'part'", "needs test rows", &|row| (side(row > 50), u8::from(row < 8)));
    refused("ignore = ['part']", "only one row", &|row| (String::new(), u8::from(row == 0)));

    // Each pair of three groups shares a class, and two folds must join one pair.
    let cells = |row: usize| ((row % 3).to_string(), ((row % 3 + row % 2) % 3) as u8);
    desk("group = 'part'", "validation.folds = 2", 60, cells).fails(
        "e.toml",
        2,
        &["Raise `folds`"],
    );

    let two_rows = desk("ignore = ['part']", "", 100, |row| (String::new(), u8::from(row < 2)));
    assert!(verdict(&two_rows, "e.toml --repeats 1").contains("doing nothing"));
}

#[test]
fn a_stored_run_with_such_a_class_has_no_verdict() {
    let cells = |row: usize| ((row % 2).to_string(), u8::from(row < 10));
    let desk = desk("fold = 'part'", "metrics = ['avacc']", 100, cells);
    desk.run("e.toml --repeats 1 --out r");
    let mut folds = desk.read("r/folds.csv");
    for row in desk.rows("r/folds.csv") {
        let moved = if row["fold"] == "0" { "0>0:45 1>0:10" } else { "0>0:45" };
        folds = folds.replacen(&format!(",{},", row["confusion"]), &format!(",{moved},"), 1);
    }
    desk.forge("r", &[("folds.csv", folds)]);
    let verdict = verdict(&desk, "report r");
    assert!(verdict.contains("no verdict on d: class \"1\"") && !verdict.contains("doing nothing"));
}

#[test]
fn a_hold_out_of_one_group_has_scores_and_no_test() {
    let mut rng = Seed(1).rng();
    let data = table("a,site,part,y", 120, |row| {
        format!("{},{},{},{}", rng.normal(), row / 40, side(row < 40), row % 4 == 0)
    });
    let entry = "datasets = [{ path = 'd.csv', group = 'site', fold = 'part' }]";
    let desk = Desk::with(&[("d.csv", &data), ("e.toml", &format!("{entry}{METHODS}"))]);
    assert!(verdict(&desk, "e.toml --repeats 1").contains("No difference can be tested"));
}

#[test]
fn a_missing_score_leaves_its_data_set_out_of_every_sentence() {
    let datasets = "datasets = ['glass', 'wine', 'ecoli', 'cleveland']\nmetrics = ['avacc']";
    let weak = "[[samplers]]\nname = 'enn'";
    let desk = Desk::with(&[("e.toml", &format!("{datasets}{METHODS}{weak}"))]);
    desk.run("e.toml --repeats 1 --out r");
    let is_failed = |line: &str| line.starts_with("wine,enn,");
    let without = |sheet: &str| -> String {
        let text = desk.read(&format!("r/{sheet}"));
        text.split_inclusive('\n').filter(|line| !is_failed(line)).collect()
    };
    let fail = |line: &str| match is_failed(line) {
        true => line.replace(",enn + knn", "gave up,enn + knn"),
        false => line.to_owned(),
    };
    let folds = desk.read("r/folds.csv").split_inclusive('\n').map(fail).collect();
    let [scores, recalls] = ["scores.csv", "recalls.csv"].map(|sheet| (sheet, without(sheet)));
    desk.forge("r", &[("folds.csv", folds), scores, recalls]);
    let verdict = verdict(&desk, "report r");
    for words in ["over 3 data sets", "of 3 data sets", "1 data set with no score for enn"] {
        assert!(verdict.contains(words), "{words}: {verdict}");
    }
    assert!(!verdict.contains("Wilcoxon"), "{verdict}");
}

#[test]
fn the_lead_of_a_winner_has_the_adjusted_p_value_of_the_table() {
    let cells = |row| (String::new(), u8::from(row % 10 == 0));
    let desk = desk("ignore = ['part']", "metrics = ['avacc']", 1000, cells);
    desk.write("e.toml", &(desk.read("e.toml") + "[[samplers]]\nname = 'random-under'"));
    let verdict = verdict(&desk, "e.toml --repeats 2 --out r");
    let tests = desk.rows("r/tables/tests.csv");
    let lead = tests.iter().find(|row| row["Pair"] == "weights vs. random-under").unwrap();
    let p: f64 = lead["Holm p"].parse().unwrap();
    assert!(verdict.contains(&format!("t-test, p = {p:.4}, adjusted for 3 pairs")), "{verdict}");
}
