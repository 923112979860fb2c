use data::{Dataset, Source, Table};
use std::fs;
use tempfile::TempDir;

const HEADER: &str = "@relation toy\n@attribute Class {yes, no}\n@attribute Fold real [0, 99]\n\
    @attribute Colour {red, blue}\n@inputs Fold, Colour\n@outputs Class\n@data\n";

/// A row of the fold's own, and one that every fold has.
fn rows(fold: usize) -> String {
    format!("yes, {}.5, red\nno, 1, blue\n", 7 * fold % 11)
}

fn folder(folds: usize) -> TempDir {
    let folder = TempDir::new().unwrap();
    for fold in 1..=folds {
        let others: String = (1..=folds).rev().filter(|&other| other != fold).map(rows).collect();
        write(&folder, &format!("toy-{folds}-{fold}tst.dat"), &rows(fold));
        write(&folder, &format!("toy-{folds}-{fold}tra.dat"), &others.replace(" 1,", " 1.0,"));
    }
    folder
}

fn write(folder: &TempDir, name: &str, rows: &str) {
    fs::write(folder.path().join(name), format!("{HEADER}{rows}")).unwrap();
}

fn read_with(folder: &TempDir, source: Source) -> Result<Dataset, String> {
    let source = Source { path: folder.path().into(), ..source };
    let dataset = Table::read(&source).and_then(|table| Dataset::from_table(&table, &source));
    dataset.map_err(|error| error.to_string())
}

fn read(folder: &TempDir) -> Result<Dataset, String> {
    read_with(folder, Source::default())
}

#[test]
fn the_test_files_are_the_folds_in_the_order_of_their_numbers() {
    let folder = folder(10);
    write(&folder, "toy.dat", "yes, 50, red\n");
    write(&folder, "._toy-10-1tra.dat", "");
    let dataset = read_with(&folder, Source { numeric: vec!["Fold".into()], ..Source::default() });
    let dataset = dataset.unwrap();
    let folds: Vec<usize> = (0..20).map(|row| row / 2).collect();
    assert_eq!(dataset.fixed_folds, Some(folds));
    assert!(!dataset.is_hold_out);
    assert_eq!(dataset.target, "Class");
    assert_eq!(dataset.features[1].levels, ["blue", "red"]);
    assert_eq!(dataset.values.row(2), [3.5, 1.0]);
    assert_eq!(dataset.values.row(18), [4.5, 1.0]);
}

#[test]
fn one_pair_is_a_hold_out() {
    let folder = TempDir::new().unwrap();
    write(&folder, "toy-1tra.dat", &[rows(1), rows(2)].concat());
    write(&folder, "toy-1tst.dat", &rows(3));
    let dataset = read(&folder).unwrap();
    assert!(dataset.is_hold_out);
    assert_eq!(dataset.fixed_folds, Some(vec![1, 1, 1, 1, 0, 0]));
}

#[test]
fn files_that_are_not_folds_of_one_table_are_refused() {
    let refusal = |change: &dyn Fn(&TempDir)| {
        let folder = folder(3);
        assert!(read(&folder).is_ok());
        change(&folder);
        read(&folder).unwrap_err()
    };
    let remove = |folder: &TempDir, name| fs::remove_file(folder.path().join(name)).unwrap();
    type Change<'a> = &'a dyn Fn(&TempDir);
    let cases: [(Change, &str); _] = [
        (&|folder| remove(folder, "toy-3-2tst.dat"), "fold 2 needs one `tra` and one `tst`"),
        (
            &|folder| _ = ["toy-3-2tst.dat", "toy-3-2tra.dat"].map(|name| remove(folder, name)),
            "`toy-3-1tra.dat` does not hold exactly",
        ),
        (
            &|folder| write(folder, "toy-3-3tra.dat", &[rows(1), rows(2), rows(2)].concat()),
            "`toy-3-3tra.dat` does not hold exactly",
        ),
        (&|folder| write(folder, "other-3-1tra.dat", &rows(1)), "different data sets"),
        (&|folder| write(folder, "toy-3-2tst.dat", "yes, 1, green\n"), "toy-3-2tst.dat: line 8"),
        (
            &|folder| {
                let renamed = HEADER.replace("Colour", "Hue") + &rows(2);
                fs::write(folder.path().join("toy-3-2tst.dat"), renamed).unwrap();
            },
            "different columns",
        ),
    ];
    for (change, expected) in cases {
        let message = refusal(change);
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn copies_may_cross_folds_unless_they_are_to_be_grouped() {
    let folder = TempDir::new().unwrap();
    let header = "@relation toy\n@attribute a real\n@attribute b real\n@attribute c real\n\
        @attribute y {0, 1}\n@outputs y\n@data\n";
    let row = |n: f64| format!("{}, {}, {}, {}\n", n.sin(), n.cos(), n.tan(), n % 2.0);
    for (name, numbers) in [("toy-1tra.dat", 0..100), ("toy-1tst.dat", 90..150)] {
        let rows: String = numbers.map(f64::from).map(row).collect();
        fs::write(folder.path().join(name), header.to_owned() + &rows).unwrap();
    }
    assert_eq!(read(&folder).unwrap().labels.len(), 160);
    let grouped = read_with(&folder, Source { group_copies: Some(true), ..Source::default() });
    assert!(grouped.unwrap_err().contains("a copy of one in another fold"));
}

#[test]
fn a_second_source_of_folds_is_refused() {
    let source = Source { fold: Some("Colour".into()), ..Source::default() };
    assert!(read_with(&folder(3), source).unwrap_err().contains("neither `fold` nor `test`"));
}
