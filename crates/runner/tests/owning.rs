//! No command replaces a file that it did not write, and a folder is wholly old or wholly new.

mod common;

use common::{Desk, Files, Output, files_under, table};
use std::io::Write;
use std::path::Path;

const TINY: &str = r#"
datasets = ["wine"]
metrics = ["avacc", "cba"]
plots = []
[validation]
folds = 2
repeats = 2
[[samplers]]
name = "none"
[[samplers]]
name = "smote"
[[classifiers]]
name = "knn"
k = 1
[[tables]]
kind = "means"
[[tables]]
kind = "scores"
"#;
const SCORES: &str = "set,a,b\nx,0.1,0.2\ny,0.3,0.5\nz,0.6,0.4\n";
const ILLUSTRATION: &str =
    "[illustration]\ndata = { path = \"d.csv\" }\n[[samplers]]\nname = \"random-over\"\n";
const POINTS: &str = "u,v,y\n1,0,a\n9,9,a\n0.5,0.5,b\n";

fn seeded(seed: u32) -> String {
    format!("seed = {seed}{TINY}")
}

fn remove(desk: &Desk, name: &str) {
    std::fs::remove_file(desk.path(name)).unwrap();
}

fn gzip(desk: &Desk, name: &str) {
    let file = std::fs::File::create(desk.path(&format!("{name}.gz"))).unwrap();
    let mut packer = flate2::write::GzEncoder::new(file, Default::default());
    packer.write_all(desk.read(name).as_bytes()).unwrap();
    packer.finish().unwrap();
    remove(desk, name);
}

fn drop_last_line(desk: &Desk, name: &str) {
    let text = desk.read(name);
    desk.write(name, &text[..=text.trim_end().rfind('\n').unwrap()]);
}

fn format_1(part: &str) -> Files {
    files_under(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/1").join(part))
}

#[test]
fn a_file_in_the_way_is_found_before_fitting() {
    let data = table("x,y", 40, |row| format!("{}.5,{}", row * 7 % 11, ["a", "b"][row % 2]));
    for name in ["tables/means.csv", "tables/scores-cba.csv", "folds.csv"] {
        let experiment = TINY.replace("\"wine\"", &format!("{{ path = {name:?} }}"));
        let desk = Desk::with(&[("e.toml", &experiment), (name, &data)]);
        let before = desk.files("");
        for command in ["e.toml", "e.toml --collect", "submit e.toml --shards 2 --print"] {
            desk.fails(&format!("{command} --out ."), 2, &[name, "overwritten"]);
        }
        assert!(desk.files("") == before);
    }
}

#[test]
fn other_files_survive_in_a_results_folder() {
    let mine = ["notes.txt", "tables/means-old.csv", "plots/means.svg", "predictions.csv"];
    let desk = Desk::with(&mine.map(|name| (name, "mine")));
    desk.write("e.toml", TINY);
    desk.run("e.toml --out .");
    desk.write("e.toml", &seeded(2).replace("[[tables]]\nkind = \"scores\"", ""));
    desk.run("e.toml --out .");
    desk.run("report .");
    desk.fails("e.toml --out . --predictions", 2, &["predictions.csv"]);
    assert!(mine.iter().all(|name| desk.read(name) == "mine"));
    assert!(desk.path("tables/means.md").exists() && !desk.path("tables/scores-cba.md").exists());
}

#[test]
fn illustrations_and_comparisons_spare_other_files_too() {
    let desk = Desk::with(&[
        ("i.toml", ILLUSTRATION),
        ("d.csv", POINTS),
        ("s.csv", SCORES),
        ("plots/i.svg", "mine"),
        ("pairs.csv", "mine"),
    ]);
    let before = desk.files("");
    desk.fails("i.toml --out .", 2, &["i.svg", "overwritten"]);
    desk.fails("compare s.csv --out .", 2, &["pairs.csv", "overwritten"]);
    assert!(desk.files("") == before);
}

#[test]
fn a_comparison_owns_its_folder() {
    let other = SCORES.replace("0.1", "0.9");
    let desk = Desk::with(&[("i.toml", ILLUSTRATION), ("d.csv", POINTS), ("s.csv", SCORES)]);
    desk.write("other/s.csv", &other);
    desk.run("compare s.csv");
    let first = desk.files("results/s-compared");
    assert!(desk.run("compare other/s.csv").stdout.contains("s-2-compared"));
    desk.fails("i.toml --out results/s-compared", 2, &["the comparison of s.csv"]);
    assert!(desk.files("results/s-compared") == first);
    desk.write("s.csv", &SCORES.replace("0.3", "0.7"));
    desk.run("compare s.csv");
    assert!(desk.files("results/s-compared") != first);
}

#[test]
fn a_namesake_gets_a_folder_of_its_own_and_an_edit_does_not() {
    let desk = Desk::with(&[("p/a.toml", TINY), ("p/other/a.toml", &seeded(2))]);
    let run_in = |folder: &str, arguments: &str| {
        Output::from(desk.command(arguments).current_dir(desk.path(folder)).output().unwrap())
    };
    run_in("p", "a.toml");
    let first = desk.files("p/results/a");
    let second = run_in("p", "other/a.toml");
    assert!(second.code == Some(0) && second.stderr.contains("a-2"), "{second:?}");
    assert_eq!(run_in("p", "other/a.toml --out results/a").code, Some(2));
    assert!(desk.files("p/results/a") == first);

    // A clone is the project in another place, without its cache.
    std::fs::rename(desk.path("p"), desk.path("q")).unwrap();
    std::fs::remove_dir_all(desk.path("q/results/.cache")).unwrap();
    desk.write("q/a.toml", &seeded(3));
    desk.write("q/other/a.toml", &seeded(4));
    run_in("q", "other/a.toml");
    run_in("q/other", "../a.toml --out ../results/a");
    assert!(desk.read("q/results/a/manifest.toml").contains("seed = 3"));
    assert!(desk.read("q/results/a-2/manifest.toml").contains("seed = 4"));
    assert!(!desk.path("q/results/a-3").exists());
}

#[test]
fn a_named_folder_belongs_to_the_file_that_wrote_it() {
    let desk =
        Desk::with(&[("a.toml", TINY), ("b.toml", &seeded(2)), ("other/a.toml", &seeded(2))]);
    desk.run("a.toml --out r");
    desk.fails("b.toml --out r", 2, &["the results of a.toml"]);
    desk.fails("other/a.toml --out r", 2, &["the results of a.toml"]);
    desk.write("a.toml", &seeded(2));
    desk.run("a.toml --out r");
    // Neither the file's place nor the folder's is in the bytes.
    desk.run("other/a.toml --out far/away --cache c");
    desk.assert_same("r", "far/away");
}

#[test]
fn a_folder_of_unknown_origin_is_replaced_only_by_the_same_experiment() {
    let desk = Desk::with(&[("experiments/t.toml", TINY), ("t.toml", &seeded(2))]);
    desk.run("experiments/t.toml");
    std::fs::remove_dir_all(desk.path("results/.origins")).unwrap();
    let first = desk.files("results/t");
    assert!(desk.run("t.toml").stdout.contains("t-2"));
    desk.run("experiments/t.toml");
    assert!(desk.files("results/t") == first && !desk.path("results/t-3").exists());
}

#[test]
fn an_experiment_that_is_no_file_replaces_its_own_results_after_an_edit() {
    let desk = Desk::with(&[("e.toml", TINY)]);
    desk.run("e.toml --out of-file --cache c");
    let run = |seed: u32, out: &str| {
        let document = runner::Document::new(&desk.path(&format!("{seed}.toml")), seeded(seed));
        let options = runner::RunOptions {
            out: Some(desk.path(out)),
            cache: Some(desk.path("c")),
            ..Default::default()
        };
        runner::run_experiment(&document, &options, &runner::Registry::builtin(), &|| false)
    };
    assert!(run(1, "r").is_ok() && run(2, "r").is_ok() && run(2, "of-file").is_err());
    assert!(desk.read("r/manifest.toml").contains("seed = 2"));
}

#[test]
fn a_partial_run_spares_another_experiments_folder() {
    let desk = Desk::with(&[("a.toml", TINY), ("a-partial.toml", &seeded(2))]);
    desk.run("a-partial.toml --repeats 1 --out results/a-partial");
    let other = desk.files("results/a-partial");
    desk.run("a.toml --repeats 1");
    desk.fails("a.toml --collect", 1, &["partial"]);
    assert!(desk.files("results/a-partial") == other);
    assert!(desk.path("results/a-partial-partial/scores.csv").exists());
}

#[test]
fn an_edited_table_stays_and_a_deleted_one_is_redrawn() {
    let desk = Desk::with(&[("e.toml", TINY)]);
    desk.run("e.toml");
    let whole = desk.files("results/e");
    drop_last_line(&desk, "results/e/tables/means.tex");
    let edited = desk.files("results/e");
    for command in ["report results/e", "e.toml"] {
        desk.fails(command, 2, &["means.tex", "has changed"]);
    }
    assert!(desk.files("results/e") == edited);
    remove(&desk, "results/e/tables/means.tex");
    desk.run("report results/e");
    assert!(desk.files("results/e") == whole);
}

#[test]
fn damage_is_detected_and_a_rerun_mends_a_cut_sheet() {
    let desk = Desk::with(&[("e.toml", TINY)]);
    desk.run("e.toml --out r --predictions");
    let whole = desk.files("r");
    for sheet in ["scores.csv", "folds.csv", "recalls.csv", "predictions.csv"] {
        drop_last_line(&desk, &format!("r/{sheet}"));
        desk.fails("report r", 2, &[sheet, "damaged"]);
        desk.fails("verify r", 2, &[sheet, "damaged"]);
        desk.run("e.toml --out r --predictions");
        assert!(desk.files("r") == whole);
    }
    desk.write("r/scores.csv", &desk.read("r/scores.csv").replacen("avacc,0.9", "avacc,0.1", 1));
    desk.fails("report r", 2, &["scores.csv", "damaged"]);
    desk.fails("e.toml --out r", 2, &["scores.csv", "has changed"]);

    desk.place("r", &whole);
    let manifest = desk.read("r/manifest.toml");
    desk.write("r/manifest.toml", &manifest[..manifest.find("[files]").unwrap()]);
    desk.fails("report r", 2, &["manifest.toml", "cut short"]);
}

#[test]
fn a_checkout_with_windows_line_ends_is_not_damaged() {
    let desk = Desk::with(&[("e.toml", TINY)]);
    desk.run("e.toml --out r");
    for name in ["r/scores.csv", "r/tables/means.md", "r/manifest.toml"] {
        desk.write(name, &desk.read(name).replace('\n', "\r\n"));
    }
    desk.run("report r");
}

#[test]
fn a_rerun_leaves_nothing_stale_gzipped_or_not() {
    let desk = Desk::with(&[("e.toml", TINY)]);
    desk.run("e.toml --out r --predictions");
    gzip(&desk, "r/folds.csv");
    gzip(&desk, "r/predictions.csv");
    let packed = desk.files("r");
    desk.run("report r");
    assert!(desk.files("r") == packed);
    desk.run("e.toml --out r");
    assert!(desk.path("r/predictions.csv.gz").exists() && !desk.path("r/folds.csv.gz").exists());
    gzip(&desk, "r/folds.csv");
    desk.write("e.toml", &seeded(2));
    desk.run("e.toml --out r");
    desk.run("e.toml --out fresh");
    desk.assert_same("fresh", "r");
}

#[test]
#[cfg(unix)]
fn a_run_that_fails_while_writing_leaves_the_old_folder() {
    let desk = Desk::with(&[("e.toml", TINY)]);
    desk.run("e.toml --out r");
    let old = desk.files("r");
    desk.write("e.toml", &seeded(2));
    desk.run("e.toml --shard 1/1");
    // The sheets fit within this limit, and the page does not.
    let script = "trap '' XFSZ; ulimit -f 4; exec \"$0\" e.toml --out r";
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", script, common::PROGRAM]).current_dir(desk.path(""));
    let output = Output::from(shell.output().unwrap());
    assert!(output.code == Some(1) && output.stderr.contains("index.html"), "{output:?}");
    assert!(desk.files("r") == old);
}

#[test]
fn the_next_command_finishes_a_commit_wherever_it_was_killed() {
    let desk = Desk::with(&[("e.toml", TINY)]);
    desk.run("e.toml --out old");
    gzip(&desk, "old/folds.csv");
    desk.write("e.toml", &seeded(2).replace("[[tables]]\nkind = \"scores\"", ""));
    desk.run("e.toml --out new");
    let mut order: Vec<_> = desk.files("new").into_iter().collect();
    order.sort_by_key(|(name, _)| name.ends_with("manifest.toml"));
    for moved in 0..order.len() {
        let folder = format!("killed{moved}");
        desk.place(&folder, &desk.files("old"));
        if moved > 0 {
            remove(&desk, &format!("{folder}/folds.csv.gz"));
        }
        let (done, left) = order.split_at(moved);
        desk.place(&folder, &done.iter().cloned().collect());
        desk.place(&format!("{folder}/.skewbench-committed"), &left.iter().cloned().collect());
        desk.run(&format!("verify {folder} --sample 1"));
        desk.assert_same("new", &folder);
    }
}

#[test]
fn experiments_that_start_together_each_keep_their_results() {
    let desk = Desk::with(&[]);
    let start = |seed: u32| {
        desk.write(&format!("{seed}/a.toml"), &seeded(seed));
        desk.command(&format!("{seed}/a.toml")).spawn().unwrap()
    };
    for child in [1, 2, 3].map(start) {
        let output = Output::from(child.wait_with_output().unwrap());
        assert_eq!(output.code, Some(0), "{output:?}");
    }
    let mut seeds = ["a", "a-2", "a-3"].map(|name| {
        let folder = records::Folder::open(&desk.path("results").join(name)).unwrap();
        folder.results().unwrap().experiment().seed
    });
    seeds.sort();
    assert_eq!(seeds, [1, 2, 3]);
}

#[test]
fn an_unwritable_folder_is_found_before_fitting() {
    let desk = Desk::with(&[("e.toml", TINY), ("file", "mine"), ("r/tables", "mine")]);
    let before = desk.files("");
    desk.fails("e.toml --out file/r", 2, &["is a file"]);
    desk.fails("e.toml --out r", 2, &["cannot write"]);
    desk.fails(&format!("e.toml --out new/{}", "n".repeat(300)), 2, &["cannot write"]);
    assert!(desk.files("") == before && !desk.path("new").exists());
}

#[test]
fn a_format_1_folder_shows_a_lost_row() {
    let desk = Desk::with(&[]);
    for sheet in ["scores.csv", "folds.csv", "recalls.csv"] {
        let name = format!("r/{sheet}");
        desk.place("r", &format_1("run"));
        drop_last_line(&desk, &name);
        desk.fails("report r", 2, &[sheet, "damaged"]);
        desk.place("r", &format_1("run"));
        desk.write(&name, desk.read(&name).trim_end());
        desk.fails("verify r", 2, &[sheet, "damaged"]);
    }
}

/// The experiment of the stored format 1 folder.
const SAMPLE: &str = r#"
datasets = ["glass", "wine"]
metrics = ["avacc", "auc"]
validation = { folds = 2, repeats = 2 }
samplers = [{ name = "mc-ccr", energy = [0.1, 1.0] }, { name = "smote", k = 9, then = "enn" }]
classifiers = [{ name = "knn", k = [1, 5] }]
"#;

#[test]
fn parameters_that_a_folder_does_not_know_match_only_their_defaults() {
    let halved = SAMPLE.replace("k = 9", "k = 9, proportion = 0.5");
    let desk = Desk::with(&[("sample.toml", SAMPLE), ("other.toml", &halved)]);
    desk.place("results/sample", &format_1("run"));
    desk.fails("other.toml --out results/sample", 2, &["holds the results of sample.toml"]);
    desk.run("report results/sample");
    desk.fails("other.toml --out results/sample", 2, &["holds the results of sample.toml"]);
    desk.run("sample.toml");
    assert!(!desk.path("results/sample-2").exists());
}

#[test]
fn a_format_1_folder_is_replaced_by_its_own_experiment() {
    let desk = Desk::with(&[("sample.toml", SAMPLE), ("results/sample/notes.txt", "mine")]);
    desk.place("results/sample", &format_1("run"));
    gzip(&desk, "results/sample/folds.csv");
    desk.run("verify results/sample --dataset wine");
    desk.run("sample.toml");
    desk.run("sample.toml --out fresh");
    desk.write("fresh/notes.txt", "mine");
    desk.assert_same("fresh", "results/sample");
}

#[test]
fn a_namesake_on_other_data_cannot_take_a_folder_that_has_no_note() {
    let on =
        |dataset: &str| format!("datasets = ['{dataset}']\nclassifiers = [{{ name = 'knn' }}]");
    let desk = Desk::with(&[("a.toml", &on("wine"))]);
    desk.run("a.toml --quick --out r --cache one");
    desk.write("a.toml", &on("glass"));
    desk.fails("a.toml --quick --out r --cache two", 2, &["may be another file"]);
    assert!(desk.read("r/scores.csv").contains("wine"));
}

#[test]
fn a_file_that_only_adds_a_setting_is_another_experiment() {
    let plain = format!("title = 'One'{TINY}");
    let calibrated = plain.replace("k = 1", "k = 1\nlabel = 'knn'\ncalibration = 'sigmoid'");
    let desk = Desk::with(&[("a.toml", &plain), ("b.toml", &calibrated)]);
    desk.run("a.toml --out r");
    desk.fails("b.toml --out r", 2, &["holds the results of a.toml"]);
}
