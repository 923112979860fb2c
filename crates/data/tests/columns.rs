//! What columns are taken for: dates, identifiers, labels, splits, and the copies among rows.

use base::{NumberKind, Result, Seed};
use data::{
    ColumnKind, Dataset, DateFormat, DateOrder, Interpretation, Purpose, Resembles, Source, Table,
};
use itertools::Itertools;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const ROWS: usize = 60;
const DAY: f64 = 86_400.0;
/// 2021-03-14 00:00 UTC, from `date -u -d 2021-03-14 +%s`.
const MARCH_14: f64 = 1_615_680_000.0;

fn read_with(text: &str, source: Source) -> Result<Dataset> {
    Dataset::from_table(&Table::parse(text.as_bytes(), &source)?, &source)
}

fn read(text: &str) -> Result<Dataset> {
    read_with(text, Source::default())
}

#[track_caller]
fn assert_refused(dataset: Result<Dataset>, parts: &[&str]) {
    let Err(base::Error::Input(message)) = dataset else { panic!("not refused: {parts:?}") };
    assert!(parts.iter().all(|part| message.contains(part)), "{message}");
}

/// A column of this name, then a measurement `x` and the labels `y`.
fn table<T: ToString>(name: &str, cell: impl Fn(usize) -> T) -> String {
    let line = |row| format!("\"{}\",{}.5,{}\n", cell(row).to_string(), row * 7 % 61, row % 2);
    format!("{name},x,y\n{}", (0..ROWS).map(line).collect::<String>())
}

fn cycle(name: &str, cells: &[&str]) -> String {
    table(name, |row| cells[row % cells.len()])
}

fn labelled(labels: &[&str]) -> String {
    let line = |row: usize| format!("{row}.5,{}\n", labels[row % labels.len()]);
    format!("x,y\n{}", (0..ROWS).map(line).collect::<String>())
}

fn names(dataset: &Dataset) -> Vec<&str> {
    dataset.features.iter().map(|feature| feature.name.as_str()).collect()
}

fn doubts(text: &str) -> Vec<Resembles> {
    let source = Source::default();
    let table = Table::parse(text.as_bytes(), &source).unwrap();
    match Dataset::interpret(&table, &source, Purpose::Learning).unwrap() {
        Interpretation::Clear(_) => Vec::new(),
        Interpretation::Doubtful { doubts, .. } => {
            doubts.iter().map(|doubt| doubt.resembles).collect()
        }
    }
}

/// The first row's value and the column's spelling.
#[track_caller]
fn first_date(cells: &[&str], date_order: Option<DateOrder>) -> (f64, DateFormat) {
    let source = Source { date_order, ..Source::default() };
    let table = Table::parse(cycle("order_date", cells).as_bytes(), &source).unwrap();
    let dataset = Dataset::for_purpose(&table, &source, Purpose::Resampling).unwrap();
    let ColumnKind::Date(format) = &dataset.features[0].kind else { panic!("{cells:?}") };
    (dataset.values.at(0, 0), format.clone())
}

#[test]
fn every_kind_is_told_and_named_in_the_summary() {
    let line = |row: usize| {
        let colour = ["red", "blue"][row % 2];
        format!("{row}.5,{0},{1},{colour},2021-03-1{1},0{1}:30,{0}\n", row % 2, row % 7)
    };
    let text = format!("size,smoker,visits,colour,day,at,y\n{}", (0..ROWS).map(line).join(""));
    let dataset = read(&text).unwrap();
    assert_eq!(
        dataset.features[2].kind,
        ColumnKind::Number(NumberKind::Count { least: 0.0, most: 6.0 })
    );
    assert_eq!(
        dataset.summary(),
        "60 rows; 4 numeric columns and 1 categorical (colour: 2 levels); left out `day` (dates); classes in `y`: 0 (30), 1 (30, positive)\n  counts: visits; measurements: size; times of day: at; two-valued: smoker"
    );
}

#[test]
fn dates_are_read_and_written_back_in_their_usual_spellings() {
    let afternoon = 15.0 * 3600.0 + 9.0 * 60.0;
    for (cell, since_midnight) in [
        ("2021-03-14", 0.0),
        ("2021/3/14", 0.0),
        ("20210314", 0.0),
        ("14.03.2021", 0.0),
        ("14/03/2021", 0.0),
        ("3/14/2021", 0.0),
        ("3/14/21", 0.0),
        ("14 March 2021", 0.0),
        ("Mar 14, 2021", 0.0),
        ("Sunday, March 14, 2021", 0.0),
        ("14MAR2021", 0.0),
        ("2021年3月14日", 0.0),
        ("2021-03", -13.0 * DAY),
        ("Mar-21", -13.0 * DAY),
        ("March 2021", -13.0 * DAY),
        ("2021Q2", 18.0 * DAY),
        ("2021-03-14 15:09", afternoon),
        ("3/14/2021 3:09 PM", afternoon),
        ("3/14/2021 12:00:05 am", 5.0),
        ("2021-03-14T15:09:26Z", afternoon + 26.0),
        ("2021-03-14T15:09:26.250+05:30", afternoon + 26.25 - 5.5 * 3600.0),
        ("2021-03-14 15:09:26-08", afternoon + 26.0 + 8.0 * 3600.0),
        ("Sun, 14 Mar 2021 15:09:26 +0100", afternoon + 26.0 - 3600.0),
        ("Sun Mar 14 15:09:26 UTC 2021", afternoon + 26.0),
        ("14MAR2021:15:09:26", afternoon + 26.0),
        ("20210314T150926", afternoon + 26.0),
        ("1615734566", afternoon + 26.0),
        ("1615734566250", afternoon + 26.25),
        ("20210314150926", afternoon + 26.0),
    ] {
        let (seconds, format) = first_date(&[cell, "", "NaT"], None);
        assert_eq!(seconds, MARCH_14 + since_midnight, "{cell}");
        assert_eq!(format.write(seconds), cell);
    }
    assert_eq!(first_date(&["March 14th, 2021"], None).0, MARCH_14);
    assert_eq!(first_date(&["14-Mar-21", "28-Mar-21"], None).0, MARCH_14);
    assert_eq!(first_date(&["14/03/21", "28/03/21"], None).0, MARCH_14);
}

#[test]
fn a_new_date_is_the_nearest_that_its_column_can_show() {
    let write = |cells: &[&str], days: f64| first_date(cells, None).1.write(MARCH_14 + days * DAY);
    assert_eq!(write(&["12/25/2021", "3/14/2021"], 18.6), "4/2/2021");
    assert_eq!(write(&["14 May 2021", "14 June 2021"], 0.4), "14 March 2021");
    assert_eq!(write(&["2021-03-14", "2021-03-15 08:00:00"], 0.5), "2021-03-14 12:00:00");
    assert_eq!(write(&["2021-03"], 10.0), "2021-04");
}

#[test]
fn a_date_is_no_feature_unless_it_is_named_and_then_it_is_one_number() {
    let text = table("flown", |row| format!("2021-03-{}", 14 + row % 15));
    let ignored = Source { ignore: vec!["flown".into()], ..Source::default() };
    assert_eq!(read(&text).unwrap().checksum(), read_with(&text, ignored).unwrap().checksum());
    let named = read_with(&text, Source { numeric: vec!["flown".into()], ..Source::default() });
    let named = named.unwrap();
    assert_eq!(named.values.at(1, 0), MARCH_14 + DAY);
    assert_eq!(data::Encoder::unscaled(&named).1.x.columns(), 2);
}

#[test]
fn serial_numbers_are_dates_only_under_a_dates_name() {
    assert_eq!(names(&read(&cycle("OrderDate", &["44269", "44270.5"])).unwrap()), ["x"]);
    for name in ["salary", "sales_to_date"] {
        assert_eq!(names(&read(&cycle(name, &["44269", "44270.5"])).unwrap()), [name, "x"]);
    }
}

#[test]
fn unclear_dates_are_refused() {
    let cells = ["03/04/2021", "05/06/2021"];
    assert_refused(read(&cycle("a", &cells)), &["line 2", "`03/04/2021`", "`date_order`"]);
    assert_eq!(first_date(&cells, Some(DateOrder::Mdy)).0, MARCH_14 - 10.0 * DAY);
    assert_eq!(first_date(&cells, Some(DateOrder::Dmy)).0, MARCH_14 + 20.0 * DAY);
    assert_eq!(first_date(&["03/04/2021", "13/04/2021"], None).0, MARCH_14 + 20.0 * DAY);
    assert_refused(read(&cycle("a", &["21-03-14", "21-03-28"])), &["`date_order`"]);
    assert_refused(read(&cycle("a", &["13/04/2021", "04/13/2021"])), &["line 3", "another order"]);
    for stray in ["soon", "2021-02-30"] {
        let text = cycle("a", &["2021-03-14", "2021-03-15", stray]);
        assert_refused(read(&text), &["line 4", stray, "not a date", "`missing`"]);
    }
    let french = table("date", |row| format!("{} mars 2021", 1 + row % 15));
    assert_refused(read(&french), &["`date`", "known spelling"]);
}

#[test]
fn what_only_resembles_a_date_is_not_one() {
    for (name, cells) in [
        ("price", &["20210314", "20210315"][..]),
        ("time", &["120000", "5"]),
        ("time", &["1615734566", "1615734567"]),
        ("age", &["10-19", "20-29"]),
        ("version", &["1.2.10", "1.3.11"]),
        ("season", &["2010-11", "2011-12", "2012-13"]),
        ("month", &["jan", "may"]),
        ("odds", &["1:2", "3:1"]),
    ] {
        let dataset = read(&cycle(name, cells)).unwrap();
        assert_eq!(names(&dataset), [name, "x"]);
        assert!(!matches!(dataset.features[0].kind, ColumnKind::Date(_)), "{name}");
    }
}

#[test]
fn an_identifier_that_repeats_needs_a_role() {
    for name in ["patient_id", "PatientID", "patid", "id_customer", "patient_nbr", "Subject"] {
        let text = table(name, |row| row % 15);
        assert_eq!(doubts(&text), [Resembles::Group { is_subject: true }], "{name}");
    }
    for name in ["id", "store id", "account_no"] {
        let text = table(name, |row| format!("S{}", row % 15));
        assert_eq!(doubts(&text), [Resembles::Group { is_subject: false }], "{name}");
    }
    let text = table("patient_id", |row| row % 6);
    assert_refused(read(&text), &["group = \"patient_id\"", "`ignore", "`numeric`"]);
    let grouped =
        read_with(&text, Source { group: Some("patient_id".into()), ..Source::default() });
    assert_eq!(grouped.unwrap().groups.unwrap()[..8], [0, 1, 2, 3, 4, 5, 0, 1]);
    let kept = read_with(&text, Source { numeric: vec!["patient_id".into()], ..Source::default() });
    assert_eq!(names(&kept.unwrap()), ["patient_id", "x"]);
}

#[test]
fn ordinary_columns_are_not_identifiers() {
    for name in [
        "paid",
        "valid",
        "fluid",
        "grid",
        "lipid",
        "uric_acid",
        "age",
        "price",
        "patient_age",
        "num_customers",
        "number_of_visits",
        "days_per_patient",
    ] {
        for distinct in [15, ROWS] {
            assert_eq!(doubts(&table(name, |row| row * 7 % distinct)), [], "{name}");
        }
    }
    assert_eq!(doubts(&table("region_id", |row| row % 3)), []);
    assert_eq!(doubts(&table("admission_type_id", |row| row % 15)), []);
    assert_eq!(doubts(&table("subject", |row| char::from(b'a' + row as u8 % 15))), []);
}

#[test]
fn mixed_codes_are_identifiers_and_mixed_units_are_slips() {
    let mixed = |word: fn(usize) -> String| {
        table("ref", |row| if row % 5 == 0 { word(row) } else { (4000 + 13 * row).to_string() })
    };
    assert_eq!(doubts(&mixed(|row| format!("PC {row}"))), [Resembles::Identifier]);
    assert_refused(read(&mixed(|row| format!("{row} kg"))), &["`0 kg`", "not a number"]);
}

#[test]
fn marks_of_a_missing_label_are_not_classes() {
    for labels in [
        ["0", "1", "NA"],
        ["0", "1", "None"],
        ["yes", "no", "-"],
        ["cat", "dog", "NaN"],
        ["cat", "dog", "#N/A"],
        ["cat", "dog", "#REF!"],
        ["cat", "dog", "#DIV/0!"],
    ] {
        let text = labelled(&labels);
        assert_refused(read(&text), &["line 4", labels[2], "is missing", "`drop_unlabelled`"]);
        let dataset = read_with(&text, Source { drop_unlabelled: true, ..Source::default() });
        let dataset = dataset.unwrap();
        assert_eq!(dataset.class_counts(), [20, 20]);
        assert_eq!(dataset.table_rows[..4], [0, 1, 3, 4]);
        assert_eq!(dataset.values.at(2, 0), 3.5);
    }
    assert_eq!(read(&labelled(&["EU", "AS", "NA"])).unwrap().classes.len(), 3);
    assert_eq!(read(&labelled(&["mild", "severe", "None"])).unwrap().classes.len(), 3);
    let as_written = Source { categorical: vec!["y".into()], ..Source::default() };
    assert_eq!(read_with(&labelled(&["0", "1", "NA"]), as_written).unwrap().classes.len(), 3);
    assert_refused(read(&cycle("colour", &["red", "blue", "#REF!"])), &["line 4", "error value"]);
}

#[test]
fn a_dropped_row_leaves_no_trace_and_later_rows_keep_their_lines() {
    let source = || Source { drop_unlabelled: true, ..Source::default() };
    let clean = cycle("colour", &["red", "blue"]);
    let padded = clean.replacen("\"blue\"", "green,total,\n\"blue\"", 1);
    assert_eq!(read_with(&padded, source()).unwrap().checksum(), read(&clean).unwrap().checksum());
    assert_refused(read_with(&padded.replace(",14.5,", ",oops,"), source()), &["line 5", "oops"]);
}

#[test]
fn a_whole_number_is_one_class_however_it_is_written() {
    let source = Source { positive: Some("0.0".into()), ..Source::default() };
    let dataset = read_with(&labelled(&["0", "1.0", "0.0", "1", "+1"]), source).unwrap();
    assert_eq!(dataset.classes, ["0", "1"]);
    assert_eq!(dataset.class_counts(), [24, 36]);
    assert_eq!(dataset.positive, Some(0));
    assert_eq!(read(&labelled(&["0", "0.0", "other"])).unwrap().classes, ["0", "other"]);
    assert_refused(read(&labelled(&["1.1", "1.10", "2"])), &["another spelling"]);
}

#[test]
fn a_measurement_as_target_is_refused_without_citing_a_limit() {
    let text = format!(
        "sold,price\n{}",
        (0..ROWS).map(|row| format!("{},{}\n", row % 2, 90 + row)).join("")
    );
    let message = read(&text).unwrap_err().to_string();
    assert!(message.contains("measurement") && message.contains("perhaps `sold`"), "{message}");
    assert!(!message.contains("limit"), "{message}");
}

fn split_by(name: &str, cells: &[&str]) -> Result<Dataset> {
    read_with(&cycle(name, cells), Source { fold: Some(name.into()), ..Source::default() })
}

#[test]
fn training_and_test_rows_are_one_hold_out() {
    let two_folds = split_by("part", &["b", "b", "a"]).unwrap();
    assert!(!two_folds.is_hold_out && !split_by("fold", &["0", "1"]).unwrap().is_hold_out);
    for (name, cells) in [
        ("part", ["train", "train", "test"]),
        ("part", ["Training", "TRAIN", "Hold-out"]),
        ("part", ["train set", "train set", "validation set"]),
        ("part", ["train", "val", "test"]),
        ("is_test", ["0", "0", "1"]),
        ("isTrain", ["TRUE", "TRUE", "FALSE"]),
    ] {
        let dataset = split_by(name, &cells).unwrap();
        assert!(dataset.is_hold_out, "{cells:?}");
        assert_eq!(dataset.fixed_folds, two_folds.fixed_folds);
        assert_ne!(dataset.checksum(), two_folds.checksum());
        assert_refused(read(&cycle(name, &cells)), &[&format!("fold = \"{name}\"")]);
    }
    for (name, cells) in [
        ("part", &["train", "test", "other"][..]),
        ("part", &["validation", "test"]),
        ("part", &["true", "false"]),
        ("split", &["0", "1"]),
        ("test_fold", &["-1", "0"]),
    ] {
        assert_refused(split_by(name, cells), &["which rows to test"]);
    }
    assert_refused(split_by("part", &["train", "Train"]), &["both training and test"]);
}

#[test]
fn only_a_real_split_is_taken_for_one() {
    assert_eq!(doubts(&table("kfold", |row| row % 5)), [Resembles::Split]);
    assert_eq!(doubts(&cycle("travel", &["train", "bus", "car"])), []);
    assert_eq!(doubts(&cycle("test", &["0", "1"])), []);
    let last = format!(
        "x,y,set\n{}",
        (0..ROWS)
            .map(|row| format!("{row}.5,{},{}\n", row % 2, ["train", "train", "test"][row % 3]))
            .join("")
    );
    assert_eq!(doubts(&last), [Resembles::Split]);
}

#[test]
fn only_keels_inputs_are_features() {
    let header =
        "@relation r\n@attribute y {p,q}\n@attribute size real [0,9]\n@attribute other {u,v}\n";
    for lists in ["@inputs size\n@outputs y", "@inputs size\n@outputs y, other"] {
        let dataset = read(&format!("{header}{lists}\n@data\np, 1.5, u\nq, 2.5, v\n")).unwrap();
        assert_eq!(names(&dataset), ["size"]);
        assert_eq!(dataset.target, "y");
        assert!(dataset.summary().contains("left out `other`"));
    }
}

#[test]
fn arff_strings_and_dates_are_not_numbers_and_a_quoted_question_mark_is_a_value() {
    let dataset = read(
        "@relation r\n@attribute zip string\n@attribute seen date \"yyyyMMdd\"\n@attribute y {p,'?'}\n\
         @data\n'01069',20210314,p\n'80331',20210315,'?'\n?,?,p\n",
    );
    let dataset = dataset.unwrap();
    assert_eq!(dataset.features[0].levels, ["01069", "80331"]);
    assert!(dataset.values.at(2, 0).is_nan());
    assert_eq!(dataset.skipped, ["`seen` (dates)"]);
    assert_eq!(dataset.classes, ["?", "p"]);
}

/// Rows of normal values with so many decimals, without their line ends.
fn measured(rows: usize, columns: usize, decimals: usize, seed: u64) -> Vec<String> {
    let mut rng = Seed(seed).rng();
    (0..rows)
        .map(|_| (0..columns).map(|_| format!("{:.decimals$}", rng.normal())).join(","))
        .collect()
}

fn file(header: &str, rows: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let lines = rows
        .into_iter()
        .enumerate()
        .map(|(row, cells)| format!("{},{}\n", cells.as_ref(), row % 2));
    format!("{header},y\n{}", lines.collect::<String>())
}

#[test]
fn copies_share_a_group_whatever_their_labels() {
    for (header, decimals) in [("a,b,c", 3), ("a,b", 2), ("a", 5)] {
        let rows = measured(101, header.split(',').count(), decimals, 1);
        let text = file(header, rows.iter().cycle().take(303));
        let dataset = read(&text).unwrap();
        let groups = dataset.groups.expect(header);
        assert!((101..303).all(|row| groups[row] == groups[row - 101]), "{header}");
        assert_eq!(groups.iter().max(), Some(&100));
        let apart = read_with(&text, Source { group_copies: Some(false), ..Source::default() });
        assert_eq!(apart.unwrap().groups, None);
    }
}

#[test]
fn rows_that_are_equal_by_chance_stay_apart() {
    for seed in 0..20 {
        for (header, decimals) in
            [("a", 1), ("a", 3), ("a", 4), ("a,b", 1), ("a,b", 2), ("a,b,c", 0)]
        {
            let rows = measured(500, header.split(',').count(), decimals, seed);
            assert_eq!(read(&file(header, rows)).unwrap().groups, None, "{header} {decimals}");
        }
    }
    let idle = measured(100, 3, 3, 1).into_iter().chain(vec!["0,0,0".to_owned(); 100]);
    assert_eq!(read(&file("a,b,c", idle)).unwrap().groups, None);
    assert_eq!(data::builtin::load("winequality-red").unwrap().groups, None);
}

#[test]
fn a_copy_joins_named_groups_and_may_not_cross_fixed_folds() {
    let mut rows = measured(40, 3, 3, 1);
    rows[25] = rows[3].clone();
    let text = file(
        "part,a,b,c",
        rows.iter().enumerate().map(|(row, cells)| format!("{},{cells}", row / 10)),
    );
    let grouped = read_with(&text, Source { group: Some("part".into()), ..Source::default() });
    assert_eq!(grouped.unwrap().groups.unwrap().into_iter().dedup().collect_vec(), [0, 1, 0, 2]);
    assert_refused(
        read_with(&text, Source { fold: Some("part".into()), ..Source::default() }),
        &["line 27", "line 5", "copy", "group_copies = false"],
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_written_date_reads_back(
        example in prop::sample::select(&["14.03.2021", "3/14/2021 3:09 PM", "2021-03-14T15:09:26-03:30", "14MAR2021"][..]),
        days in -40_000..40_000,
    ) {
        let (start, format) = first_date(&[example], None);
        let seconds = start + f64::from(days) * DAY;
        prop_assert_eq!(format.read(&format.write(seconds), None), Some(seconds));
    }

    #[test]
    fn text_that_is_nearly_a_date_is_read_or_refused(parts in prop::collection::vec(prop::sample::select(
        &["2021", "03", "3", "14", "20210314", "1509", "99999999999", "-", "/", ":", ".", "+", " ", "T", "Z", "Q", "Mar", "PM", "年", "%"][..]), 1..12),
    ) {
        let source = Source { numeric: vec!["date".into()], header: Some(1), ..Source::default() };
        if let Ok(dataset) = read_with(&cycle("date", &[&parts.concat()]), source)
            && let ColumnKind::Date(format) = &dataset.features[0].kind
        {
            prop_assert!(!format.write(dataset.values.at(0, 0)).is_empty());
        }
    }
}
