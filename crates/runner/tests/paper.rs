//! What a paper's experiments section needs: sweeps, wins and losses, run times and files for LaTeX.

mod common;

use common::Desk;
use itertools::Itertools;

const SWEPT: &str = r#"
datasets = ["glass", "wine", "ecoli"]
metrics = ["avacc", "cen"]
validation = { folds = 3, repeats = 2 }
[[samplers]]
name = "none"
[[samplers]]
name = "smote"
k = [5, 1, 3]
sweep = "k"
[[classifiers]]
name = "cart"
"#;

#[test]
fn a_sweep_is_a_pipeline_for_each_value_with_a_plot() {
    let written_out = SWEPT.replace("[5, 1, 3]\nsweep = \"k\"", "3");
    let desk = Desk::with(&[("e.toml", SWEPT), ("one.toml", &written_out)]);
    desk.run("e.toml");
    assert_eq!(desk.missing_cells("one.toml"), 0);
    let labels = desk.rows("results/e/scores.csv").into_iter().map(|row| row["pipeline"].clone());
    let expected = ["none + cart", "smote, k=5 + cart", "smote, k=1 + cart", "smote, k=3 + cart"];
    assert_eq!(labels.unique().collect_vec(), expected);
    let plot = desk.read("results/e/plots/parameter.svg");
    let steps = plot.lines().filter(|line| ["1", "3", "5"].contains(line));
    assert_eq!(steps.format("").to_string(), "135135");

    for (from, to, cause) in [
        ("sweep = \"k\"", "sweep = \"kk\"", "did you mean `k`"),
        ("sweep = \"k\"", "sweep = \"ratio\"", "a list or a range"),
        ("name = \"cart\"", "name = \"knn\"\nk = [1, 3]\nsweep = \"k\"", "only one parameter"),
    ] {
        desk.write("bad.toml", &SWEPT.replace(from, to));
        desk.fails("bad.toml", 2, &["bad.toml, line", cause]);
    }
}

#[test]
fn wins_ties_and_losses_follow_from_the_scores() {
    let text = format!("{SWEPT}[[tables]]\nkind = 'wins'\nmetrics = ['cen']\n");
    let desk = Desk::with(&[("e.toml", &text)]);
    desk.run("e.toml");
    let scores = desk.rows("results/e/scores.csv");
    let total = |dataset: &str, sampler: &str| -> f64 {
        let own = scores.iter().filter(|row| {
            row["dataset"] == dataset && row["sampler"] == sampler && row["metric"] == "cen"
        });
        own.map(|row| row["value"].parse::<f64>().unwrap()).sum()
    };
    let rows = desk.rows("results/e/tables/wins.csv");
    assert_eq!(rows.len(), 3);
    for row in rows {
        let rival = row["Rival"].strip_prefix("vs. ").unwrap();
        let count = |column: &str| row[column].parse::<f64>().unwrap() as usize;
        let lower = ["glass", "wine", "ecoli"]
            .into_iter()
            .filter(|set| total(set, "none") < total(set, rival));
        assert_eq!(count("Wins"), lower.count(), "{rival}");
        assert_eq!(count("Wins") + count("Ties") + count("Losses"), 3);
        assert!(
            count("Significant wins") <= count("Wins")
                && count("Significant losses") <= count("Losses")
        );
    }
    assert!(desk.read("results/e/tables/wins.tex").contains("\\label{tab:wins}"));
}

#[test]
fn a_plot_comes_as_pdf_and_can_leave_out_its_caption() {
    let plots = "[[plots]]\nkind = 'parameter'\n[[plots]]\nkind = 'parameter'\nname = 'bare'\ncaption = false\n";
    let desk = Desk::with(&[("e.toml", &format!("{SWEPT}{plots}"))]);
    desk.run("e.toml");
    assert!(desk.read("results/e/plots/parameter.svg").contains("Scores on"));
    assert!(!desk.read("results/e/plots/bare.svg").contains("Scores on"));
    let height = |name: &str| -> f64 {
        let bytes = std::fs::read(desk.path(&format!("results/e/plots/{name}.pdf"))).unwrap();
        let text = String::from_utf8_lossy(&bytes);
        assert!(
            text.starts_with("%PDF-") && text.contains("/FontFile2") && text.ends_with("%%EOF")
        );
        let bounds = text.split("/MediaBox [").nth(1).unwrap().split(']').next().unwrap();
        bounds.rsplit(' ').next().unwrap().parse().unwrap()
    };
    assert!(height("bare") < height("parameter"));
}

#[test]
fn run_times_go_to_a_folder_of_their_own() {
    let desk = Desk::with(&[("e.toml", SWEPT)]);
    assert!(desk.run("time e.toml --folds 2").stdout.contains("to 2 folds"));
    let rows = desk.rows("results/e-times/times-by-dataset.csv");
    assert_eq!(rows.len(), 3 * 4);
    assert!(rows.iter().all(|row| row["fit_seconds"].parse::<f64>().unwrap() > 0.0));
    assert_eq!(desk.rows("results/e-times/times.csv").len(), 4);
    assert!(!desk.path("results/e").exists());
    desk.fails("time e.toml", 2, &["--overwrite"]);
}

const BOARD: &str = r#"
datasets = ["glass", "glass1", "glass2", "wine", "ecoli"]
metrics = ["avacc", "brier"]
validation = { folds = 2, repeats = 1 }
samplers = [{ name = "none" }, { name = "random-under" }]
pipelines = [{ label = "=Bayes", classifier = "naive-bayes" }]
classifiers = [{ name = "cart" }, { name = "knn" }]
[[tables]]
kind = "leaderboard"
"#;

#[test]
fn a_leaderboard_and_differences_follow_from_the_scores_of_their_data_sets() {
    let text = format!(
        "{BOARD}one_per_origin = true\n[[tables]]\nkind = 'differences'\none_per_origin = true"
    );
    let desk = Desk::with(&[("e.toml", &text)]);
    desk.run("e.toml");
    let scores = desk.rows("results/e/scores.csv");
    // Of the three from one origin, glass1 has the largest rarest class.
    let sets = ["glass1", "wine", "ecoli"];
    let avacc = |set: &str| {
        let own = scores.iter().filter(|row| row["dataset"] == set && row["metric"] == "avacc");
        own.map(|row| row["value"].parse::<f64>().unwrap()).collect_vec()
    };
    let standing = |pipeline: usize| {
        let rank = |set: &&str| {
            let all = avacc(set);
            let beaten_by = |other: &f64| match other.total_cmp(&all[pipeline]) {
                std::cmp::Ordering::Greater => 1.0,
                std::cmp::Ordering::Equal => 0.5,
                std::cmp::Ordering::Less => 0.0,
            };
            0.5 + all.iter().map(beaten_by).sum::<f64>()
        };
        let total = sets.iter().map(|set| 100.0 * avacc(set)[pipeline]).sum::<f64>();
        [sets.iter().map(rank).sum::<f64>() / 3.0, total / 3.0]
    };
    let expected = (0..5).map(standing).sorted_by(|a, b| a[0].total_cmp(&b[0])).collect_vec();
    let board = desk.rows("results/e/tables/leaderboard.csv");
    for (row, [rank, mean]) in board.iter().zip_eq(&expected) {
        let is =
            |column: &str, value: f64| (row[column].parse::<f64>().unwrap() - value).abs() < 1e-6;
        assert!(is("AvAcc rank", *rank) && is("AvAcc (%)", *mean), "{row:?}");
        assert!(is("Difference", mean - expected[0][1]), "{row:?}");
    }
    let first = &desk.rows("results/e/tables/differences.csv")[0];
    let difference: f64 = first["AvAcc (%)"].parse().unwrap();
    assert!((difference - (standing(1)[1] - standing(0)[1])).abs() < 1e-6, "{first:?}");
}

#[test]
fn a_leaderboard_shows_the_times_that_it_is_given() {
    let desk = Desk::with(&[("e.toml", BOARD)]);
    desk.run("time e.toml --folds 1");
    let timed = BOARD.replace("\"knn\" }", "\"knn\" }, { name = \"c5.0\" }");
    desk.write("e.toml", &format!("{timed}times = 'results/e-times/times.csv'"));
    desk.run("e.toml");
    let column = |file: &str| {
        let rows = desk.rows(file).into_iter();
        let times = rows.map(|row| (row["Pipeline"].clone(), row["Fit, mean (ms)"].clone()));
        times.filter(|(_, time)| time != "not timed").sorted().collect_vec()
    };
    let shown = column("results/e/tables/leaderboard.csv");
    assert_eq!((shown.len(), shown), (5, column("results/e-times/times.csv")));

    for (text, cause) in [
        (format!("{BOARD}times = 'results/e/pairs.csv'"), "has no column `Fit, mean (ms)`"),
        (format!("{BOARD}datasets = ['wines', 'glass']"), "did you mean `wine`"),
        (format!("{BOARD}datasets = ['wine']"), "at least two data sets"),
        (BOARD.replace("\"leaderboard\"", "'means'\ndatasets = ['wine']"), "belongs to a table"),
    ] {
        desk.write("bad.toml", &text);
        desk.fails("bad.toml", 2, &[cause]);
    }
}

#[test]
fn a_swept_classifier_is_compared_with_itself_at_the_same_value() {
    let text = r#"
        datasets = ["glass", "vehicle", "zoo"]
        validation = { folds = 2, repeats = 1 }
        tables = [{ kind = "wins", pipelines = ["A", "B"] }]
        plots = [{ kind = "wins" }]
        [[pipelines]]
        label = "A"
        classifier = { name = "cart", max_depth = [1, 6], sweep = "max_depth" }
        [[pipelines]]
        label = "B"
        sampler = "random-over"
        classifier = { name = "cart", max_depth = [1, 6], sweep = "max_depth" }
    "#;
    let summary = Desk::with(&[("e.toml", text)]).run("e.toml").stdout.replace('\n', " ");
    assert!(summary.contains("doing nothing (A, max_depth=6)"), "{summary}");
}

#[test]
fn a_wide_latex_table_comes_in_parts_that_can_be_read() {
    let depths = format!("max_depth = {:?}\nsweep = 'max_depth'", (1..=30).collect_vec());
    let text = SWEPT.replace("k = [5, 1, 3]\nsweep = \"k\"", "") + &depths;
    let desk = Desk::with(&[("e.toml", &text)]);
    desk.run("e.toml --quick --out r");
    let latex = desk.read("r/tables/scores-avacc.tex");
    let headers = latex.lines().filter(|line| line.starts_with("Data set &")).collect_vec();
    assert_eq!(headers.iter().map(|line| line.matches('&').count()).sum::<usize>(), 60);
    assert!(headers.iter().all(|line| line.len() < 170), "{headers:?}");
}
