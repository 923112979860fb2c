//! Patterns, KEEL's folders and suites in `datasets`, and categories on their way to SMOTE-NC.

mod common;

use common::Desk;
use itertools::Itertools;

const HEADER: &str = "@relation toy\n@attribute x real [0, 99]\n@attribute y {a, b}\n@data\n";

fn rows(numbers: impl Iterator<Item = usize>) -> String {
    numbers.map(|row| format!("{}.5,{}\n", 7 * row % 31, ["a", "a", "b"][row % 3])).collect()
}

fn experiment(datasets: &str, sampler: &str) -> String {
    format!(
        "datasets = [{datasets}]\nmetrics = ['avacc']\nvalidation = {{ folds = 3, repeats = 1 }}\n\
         samplers = [{sampler}]\nclassifiers = [{{ name = 'knn' }}]"
    )
}

/// The experiment is in a folder whose own name looks like a pattern.
fn desk() -> Desk {
    let desk = Desk::with(&[]);
    for name in ["data/b.dat", "data/a.dat", "data/.c.dat", "data/~$a.dat", "odd[1].dat"] {
        desk.write(&format!("s[1]/{name}"), &(HEADER.to_owned() + &rows(0..30)));
    }
    for site in ["north", "south"] {
        let text = format!("x,y,note\n{}", rows(0..30).replace('\n', ",n\n"));
        desk.write(&format!("s[1]/sites/{site}/data.csv"), &text);
    }
    for fold in 0..2 {
        for (part, is_test) in [("tra", false), ("tst", true)] {
            let own = rows((0..30).filter(|row| (row % 2 == fold) == is_test));
            let path = format!("s[1]/keel/toy-2-fold/toy-2-{}{part}.dat", fold + 1);
            desk.write(&path, &(HEADER.to_owned() + &own));
        }
    }
    desk
}

fn write(desk: &Desk, datasets: &str) {
    desk.write("s[1]/e.toml", &experiment(datasets, "{ name = 'none' }"));
}

#[test]
fn patterns_and_folders_become_data_sets() {
    let desk = desk();
    let entries =
        "'./data/*.dat', { path = 'sites/**/*.csv', target = 'y' }, 'odd[1].dat', '../s*/keel/*'";
    write(&desk, entries);
    desk.run("s[1]/e.toml --out out");
    let folds = desk.rows("out/folds.csv");
    let names = folds.iter().map(|row| row["dataset"].as_str()).dedup_with_count().collect_vec();
    let expected = [
        (3, "a"),
        (3, "b"),
        (3, "north-data"),
        (3, "south-data"),
        (3, "odd[1]"),
        (2, "toy-2-fold"),
    ];
    assert_eq!(names, expected);
    assert!(desk.read("out/manifest.toml").contains("\"data/a.dat\""));
}

#[test]
fn a_pattern_that_cannot_be_meant_is_refused() {
    let desk = desk();
    for (datasets, expected) in [
        ("'data/*.arff'", "nothing matches `data/*.arff`"),
        ("'data/[a.dat'", "not a valid pattern"),
        ("{ path = 'data/*.dat', name = 'one' }", "for a single file"),
        ("'keel/*/*.dat'", "name its folder"),
        ("'data/*.dat', 'data/a.dat'", "two data sets are named `a`"),
    ] {
        write(&desk, datasets);
        desk.fails("s[1]/e.toml", 2, &["e.toml", expected]);
    }
}

#[test]
fn suites_may_share_sets() {
    let desk = desk();
    write(&desk, "'@agnes-smote', '@keel-binary'");
    desk.run("s[1]/e.toml --dataset haberman --dataset glass4 --out out");
    assert_eq!(desk.rows("out/folds.csv").len(), 6);
}

#[test]
fn smote_nc_learns_of_a_runs_categories_in_inner_folds_and_after_another_sampler() {
    let samplers = "{ name = 'smote-nc', k = [1, 3] }, { name = 'tomek', then = 'smote-nc' }";
    let desk = Desk::with(&[("e.toml", &experiment("'abalone9-18', 'glass1'", samplers))]);
    desk.run("e.toml --out out");
    for row in desk.rows("out/folds.csv") {
        let fell_back = row.values().any(|cell| cell.contains("no column is a category"));
        assert_eq!(fell_back, row["dataset"] == "glass1", "{row:?}");
    }
}

#[test]
fn resample_lets_smote_nc_vote_even_on_a_category_that_others_see_target_encoded() {
    let common = (0..6000).map(|row| format!("{}.25,town {},no\n", row % 97, row / 7));
    let rare = ["200.5,town 1,yes\n", "201.5,,yes\n"].map(String::from).into_iter();
    let rare = rare.chain((0..5).map(|row| format!("{}.5,town 77,yes\n", 202 + row)));
    let desk = Desk::with(&[("in.csv", &format!("x,town,y\n{}", common.chain(rare).join("")))]);
    desk.run("resample in.csv -o out.csv --sampler smote-nc --categorical town --category-encoding target");
    let rows = desk.rows("out.csv");
    assert_eq!(rows.len(), 12_000);
    assert_eq!(rows[6001]["town"], "");
    assert!(rows[6007..].iter().all(|row| row["town"] == "town 77"));
}

#[test]
fn namesakes_take_as_much_of_their_paths_as_tells_them_apart() {
    let text = include_str!("../../../datasets/haberman.csv");
    let files = ["a/x/d.csv", "b/x/d.csv", "c/e.csv", "c/e.txt"].map(|name| (name, text));
    let desk = Desk::with(&files);
    desk.write("e.toml", "datasets = ['**/d.csv', 'c/*']\nclassifiers = [{ name = 'cart' }]");
    desk.run("e.toml --quick --out r");
    let mut names =
        Vec::from_iter(desk.rows("r/scores.csv").iter().map(|row| row["dataset"].clone()));
    names.dedup();
    assert_eq!(names, ["a-x-d", "b-x-d", "e.csv", "e.txt"]);
}
