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
    assert!(desk.read("results/e/plots/parameter.svg").contains("cross-validation"));
    assert!(!desk.read("results/e/plots/bare.svg").contains("cross-validation"));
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
    assert!(desk.run("time e.toml --folds 2").stdout.contains("of 2 folds"));
    let rows = desk.rows("results/e-times/times-by-dataset.csv");
    assert_eq!(rows.len(), 3 * 4);
    assert!(rows.iter().all(|row| row["fit_seconds"].parse::<f64>().unwrap() > 0.0));
    assert_eq!(desk.rows("results/e-times/times.csv").len(), 4);
    assert!(!desk.path("results/e").exists());
    desk.fails("time e.toml", 2, &["--overwrite"]);
}
