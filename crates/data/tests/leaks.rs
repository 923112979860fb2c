//! Columns and rows that would leak without saying so in their names, and harmless ones like them.

use base::Seed;
use data::{ColumnKind, Dataset, Interpretation, Purpose, Resembles, Source, Table};
use itertools::Itertools;

const ROWS: usize = 120;

/// A column of this name, a measurement and the labels. Rows 30 apart have the same label.
fn interpret<T: ToString>(name: &str, cell: impl Fn(usize) -> T) -> Interpretation {
    let line = |row| format!("{},{}.5,{}\n", cell(row).to_string(), row * 7 % 127, row % 2);
    parse(&format!("{name},x,y\n{}", (0..ROWS).map(line).join("")))
}

fn parse(text: &str) -> Interpretation {
    let source = Source::default();
    let table = Table::parse(text.as_bytes(), &source).unwrap();
    Dataset::interpret(&table, &source, Purpose::Learning).unwrap()
}

fn doubt<T: ToString>(name: &str, cell: impl Fn(usize) -> T) -> Option<Resembles> {
    match interpret(name, cell) {
        Interpretation::Clear(_) => None,
        Interpretation::Doubtful { doubts, .. } => Some(doubts[0].resembles),
    }
}

fn clear(interpretation: Interpretation) -> Dataset {
    let Interpretation::Clear(dataset) = interpretation else { panic!("a column is in doubt") };
    *dataset
}

#[test]
fn people_are_found_by_name_or_by_keeping_to_one_class() {
    for name in ["USUBJID", "PATNO", "RID", "patient_ids", "card_number"] {
        assert!(matches!(doubt(name, |row| row % 15), Some(Resembles::Group { .. })), "{name}");
    }
    let group = Some(Resembles::Group { is_subject: false });
    assert_eq!(doubt("wer", |row| format!("w{}", row % 30)), group);
    assert_eq!(doubt("wer", |row| format!("w{}", row % 31)), None);
    for name in ["visit_number", "household", "id_30"] {
        assert_eq!(doubt(name, |row| row % 12), None, "{name}");
    }
    assert_eq!(doubt("income_per_case", |row| row * 11 % 131), None);
}

#[test]
fn numbered_people_are_found_under_any_heading_but_a_count_that_decides_the_class_is_not() {
    let group = Some(Resembles::Group { is_subject: false });
    assert_eq!(doubt("wer", |row| 1001 + row % 30), group);
    assert_eq!(doubt("wer", |row| 1001 + row % 31), None);
    // One class has the lower half of the values.
    let by_class = |row: usize| row % 30 / 2 + 15 * (row % 2);
    assert_eq!(doubt("days_overdue", by_class), None);
    assert_eq!(doubt("age", |row| 18 + by_class(row)), None);
    // The same, listed person by person, of whom two have dropped out.
    let line = |row: usize| format!("{},{row}.5,{}\n", 1 + row / 4 + row / 40, row / 60);
    let listed = parse(&format!("wer,x,y\n{}", (0..ROWS).map(line).join("")));
    assert!(matches!(listed, Interpretation::Doubtful { doubts, .. } if doubts[0].column == "wer"));
    assert_eq!(doubt("salary", |row| 30_000 + 750 * (row % 30)), None);
}

#[test]
fn row_numbers_and_times_are_no_features() {
    assert_eq!(doubt("n", |row| row + 7), Some(Resembles::Identifier));
    assert_eq!(doubt("index", |row| row.max(1)), Some(Resembles::Identifier));
    assert_eq!(clear(interpret("ts", |row| 1_600_000_000 + 977 * row)).features.len(), 1);
}

#[test]
fn splits_are_found_in_any_spelling() {
    let of = |name: &str, cells: &[&str]| doubt(name, |row| cells[row % cells.len()]);
    for (name, cells) in [
        ("a", &["NA", "train", "test"][..]),
        ("a", &["train", "calib", "test"]),
        ("Usage", &["Training", "PublicTest", "PrivateTest"]),
        ("split", &["0", "1"]),
        ("split", &["train", "dev"]),
        ("fold", &["Fold1", "Fold2", "Fold3"]),
        ("fold", &["0.0", "1.0", "2.0"]),
    ] {
        assert_eq!(of(name, cells), Some(Resembles::Split), "{cells:?}");
    }
    assert_eq!(of("department", &["Training", "Dev"]), None);
    assert_eq!(of("team", &["Training", "Test", "Sales", "Legal"]), None);
}

#[test]
fn copies_are_found_among_many_coarse_columns_but_not_among_few() {
    let copies = |columns: usize| {
        let mut rng = Seed(1).rng();
        let row =
            |number| format!("{},{}\n", (0..columns).map(|_| rng.below(5)).join(","), number % 2);
        let rows = (0..ROWS).map(row).join("");
        let names = (0..columns).map(|column| format!("q{column}")).join(",");
        clear(parse(&format!("{names},y\n{rows}{rows}"))).copies
    };
    assert_eq!(copies(30), ROWS);
    assert_eq!(copies(4), 0);
}

#[test]
fn postcodes_are_categories() {
    let kind =
        |cells: [&str; 3]| clear(interpret("a", |row| cells[row % 3])).features.remove(0).kind;
    assert_eq!(kind(["02139", "90210", "01234"]), ColumnKind::Category);
    assert_ne!(kind(["01", "02", "11"]), ColumnKind::Category);
}

#[test]
fn a_first_row_of_gaps_is_not_the_header() {
    let dataset =
        clear(parse("a,b,c,d,y\n0.5,NA,n/a,,r\n.1,.8,.7,.2,q\n.7,.4,.3,.3,q\n.2,.1,.4,.6,p\n"));
    assert_eq!((dataset.target.as_str(), dataset.labels.len()), ("y", 4));
}
