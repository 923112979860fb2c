//! What `resample` writes, and where.

mod common;

use base::Seed;
use calamine::{Data, Xlsx};
use common::{Desk, table};
use rust_xlsxwriter::{ExcelDateTime, Format, Formula, Workbook};
use std::collections::BTreeSet;

const COPIED: &str = "key,note,serial,mass,y\n\
                      a,\"x, z\",1700000000000000001,,rare\n\
                      b,=1+1,1700000000000000003,1.50,usual\n\
                      c,,1700000000000000001,2.5,usual\n\
                      d,w,1700000000000000003,9.5,usual\n";

#[test]
fn a_copy_is_its_parents_text_in_every_column() {
    let desk = Desk::with(&[("in.csv", COPIED)]);
    let parent = COPIED.lines().nth(1).unwrap();
    for sampler in ["random-over", "global-cs"] {
        desk.run(&format!(
            "resample in.csv -o {sampler}.csv --sampler {sampler} --ignore key --ignore note"
        ));
        assert_eq!(desk.read(&format!("{sampler}.csv")), format!("{COPIED}{parent}\n{parent}\n"));
    }
}

/// The median of `visits`, which fills its gaps, is 2.5.
fn patients() -> String {
    let mut rng = Seed(1).rng();
    table("mass,smokes,visits,city,seen,y", 62, |row| {
        let visits = if row < 2 { String::new() } else { (row % 6).to_string() };
        let city = ["Graz", "Linz", "Wien"][rng.below(3)];
        let class = if row % 5 == 0 { "ill" } else { "well" };
        let day = 13 + rng.below(10);
        format!("{:.2},{},{visits},{city},{day}.03.2021,{class}", 70.0 + rng.normal(), rng.below(2))
    })
}

fn distinct(desk: &Desk, file: &str, column: &str) -> BTreeSet<String> {
    desk.rows(file).into_iter().map(|row| row[column].clone()).collect()
}

#[test]
fn every_sampler_keeps_each_columns_kind() {
    let desk = Desk::with(&[("in.csv", &patients())]);
    for entry in samplers::registry() {
        let name = &entry.about.name;
        desk.run(&format!("resample in.csv -o out.csv --sampler {name} --overwrite"));
        for column in ["smokes", "visits", "city", "seen", "y"] {
            let written = distinct(&desk, "out.csv", column);
            assert!(written.is_subset(&distinct(&desk, "in.csv", column)), "{name}: {written:?}");
        }
    }
}

#[test]
fn raw_gives_the_methods_numbers_and_the_same_nearest_levels() {
    let desk = Desk::with(&[("in.csv", &patients())]);
    let command = "resample in.csv --sampler mc-ccr --set energy=3 --provenance";
    desk.run(&format!("{command} -o kept.csv"));
    desk.run(&format!("{command} -o raw.csv --raw"));
    assert!(distinct(&desk, "raw.csv", "smokes").len() > 10);
    for (kept, raw) in desk.rows("kept.csv").iter().zip(desk.rows("raw.csv")) {
        let smokes: f64 = raw["smokes"].parse().unwrap();
        assert_eq!(kept["smokes"], if smokes > 0.5 { "1" } else { "0" });
        assert_eq!([&kept["mass"], &kept["city"]], [&raw["mass"], &raw["city"]]);
    }
    let moved = &desk.rows("kept.csv")[1];
    assert_eq!([&moved["origin"], &moved["visits"]], ["moved", ""]);
}

#[test]
fn parents_count_the_files_rows_when_some_are_dropped() {
    let desk = Desk::with(&[("in.csv", "x,y\n0.5,\n1.5,rare\n2.5,usual\n3.5,?\n4.5,usual\n")]);
    desk.run("resample in.csv -o out.csv --sampler random-over --drop-unlabelled --provenance");
    assert_eq!(
        desk.read("out.csv"),
        "x,y,origin,parents\n1.5,rare,original,1\n2.5,usual,original,2\n4.5,usual,original,4\n1.5,rare,synthetic,1\n"
    );
}

const ODD_TEXTS: [&str; 6] =
    ["=1+1", " <a> & \"b\" ", "two\r\nlines", "_x0041_", "bell\u{7}", "12"];

fn typed_workbook(desk: &Desk) {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet();
    sheet.write_row(0, 0, ["post", "day", "time", "share", "flag", "note", "y"]).unwrap();
    let format = |code: &str| Format::new().set_num_format(code);
    for row in 1..=18_u8 {
        let line = row.into();
        let day = ExcelDateTime::from_ymd(2021, 3, row).unwrap();
        let time = ExcelDateTime::from_hms((row % 3 + 8).into(), 30, 0).unwrap();
        sheet.write(line, 0, ["00750", "31000"][usize::from(row % 2)]).unwrap();
        sheet.write_with_format(line, 1, &day, &format("d mmm yyyy")).unwrap();
        sheet.write_with_format(line, 2, &time, &format("h:mm")).unwrap();
        sheet.write_with_format(line, 3, 1.0 / f64::from(row), &format("0.0%")).unwrap();
        sheet.write(line, 4, row % 4 == 0).unwrap();
        sheet.write(line, 5, ODD_TEXTS[usize::from(row) % ODD_TEXTS.len()]).unwrap();
        sheet.write(line, 6, u8::from(row % 3 == 0)).unwrap();
    }
    sheet.write_formula(1, 3, Formula::new("=1/0").set_result("#DIV/0!")).unwrap();
    workbook.save(desk.path("in.xlsx")).unwrap();
}

#[derive(Debug, PartialEq)]
struct Cell {
    value: Data,
    format: String,
}

fn sheet(desk: &Desk, name: &str) -> Vec<Vec<Cell>> {
    let mut workbook: Xlsx<_> = calamine::open_workbook(desk.path(name)).unwrap();
    let mut reader = workbook.worksheet_cells_reader("Sheet1").unwrap();
    let mut rows: Vec<Vec<Cell>> = Vec::new();
    while let Some((cell, style)) = reader.next_cell_with_style_id().unwrap() {
        let format = reader.styles()[style].number_format.as_ref().unwrap().format_code.clone();
        rows.resize_with(cell.get_position().0 as usize + 1, Vec::new);
        rows.last_mut().unwrap().push(Cell { value: cell.get_value().clone().into(), format });
    }
    rows
}

/// Writers round a time's fraction of a day differently in the last place.
fn assert_alike(found: &[Cell], expected: &[Cell]) {
    assert_eq!(found.len(), expected.len());
    for (found, expected) in found.iter().zip(expected) {
        match (&found.value, &expected.value) {
            (Data::DateTime(time), Data::DateTime(other)) => {
                assert_eq!(time.to_ymd_hms_milli(), other.to_ymd_hms_milli());
                assert_eq!(found.format, expected.format);
            }
            _ => assert_eq!(found, expected),
        }
    }
}

#[test]
fn untouched_and_copied_cells_keep_their_type_value_and_format() {
    let desk = Desk::with(&[]);
    typed_workbook(&desk);
    desk.run("resample in.xlsx -o out.xlsx --sampler random-over --provenance");
    let input = sheet(&desk, "in.xlsx");
    let output = sheet(&desk, "out.xlsx");
    assert_eq!(output.len(), 25);
    for row in &output[1..] {
        let parent: usize = row[8].value.to_string().parse().unwrap();
        assert_alike(&row[..7], &input[parent + 1]);
    }
}

#[test]
fn new_cells_have_their_columns_type_and_format() {
    let desk = Desk::with(&[]);
    typed_workbook(&desk);
    desk.run("resample in.xlsx -o out.xlsx --sampler smote");
    let output = sheet(&desk, "out.xlsx");
    let types = |row: &[Cell]| {
        row.iter()
            .map(|cell| (std::mem::discriminant(&cell.value), cell.format.clone()))
            .collect::<Vec<_>>()
    };
    assert_eq!(output.len(), 25);
    for row in &output[19..] {
        assert_eq!(types(row), types(&output[2]));
    }
}

#[test]
fn text_becomes_a_number_in_a_workbook_only_if_nothing_is_lost() {
    let desk = Desk::with(&[(
        "in.csv",
        "serial,post,mass,note,y\n1700000000000000001,00750,1.50,=A1,1\n3,12,2,1e5,0\n",
    )]);
    desk.run("resample in.csv -o out.xlsx --sampler none --numeric serial --ignore note");
    let values: Vec<Vec<Data>> = sheet(&desk, "out.xlsx")
        .into_iter()
        .map(|row| row.into_iter().map(|cell| cell.value).collect())
        .collect();
    let text = |text: &str| Data::String(text.into());
    assert_eq!(
        values[1],
        [text("1700000000000000001"), text("00750"), 1.5.into(), text("=A1"), 1.0.into()]
    );
    assert_eq!(values[2][3], text("1e5"));
}

#[test]
fn a_file_with_other_contents_is_replaced_only_on_request() {
    let desk = Desk::with(&[
        ("in.csv", &patients()),
        ("own.csv", "a,b\n1,2\n"),
        ("alike.csv", &patients()),
    ]);
    typed_workbook(&desk);
    let before = desk.files("");
    for name in ["own.csv", "alike.csv", "in.xlsx"] {
        desk.fails(
            &format!("resample in.csv -o {name} --sampler smote"),
            2,
            &[name, "--overwrite"],
        );
    }
    desk.fails("resample in.csv -o in.csv --sampler smote --overwrite", 2, &["is the input"]);
    assert!(desk.files("") == before);
    desk.run("resample in.csv -o own.csv --sampler none --overwrite");
    assert_eq!(desk.read("own.csv"), patients());
}

#[test]
fn the_same_command_may_be_repeated() {
    let desk = Desk::with(&[("in.csv", &patients()), ("out.csv", "")]);
    for name in ["out.csv", "out.csv.gz", "out.xlsx"] {
        let command = format!("resample in.csv -o {name} --sampler smote");
        desk.run(&command);
        let first = desk.files("");
        desk.run(&command);
        desk.fails(&format!("{command} --seed 2"), 2, &["--overwrite"]);
        assert!(desk.files("") == first);
    }
    desk.run("resample out.csv.gz -o back.csv --sampler none");
    assert_eq!(desk.read("back.csv"), desk.read("out.csv"));

    desk.write("out.csv", &(desk.read("out.csv") + "a line added by hand\n"));
    desk.fails("resample in.csv -o out.csv --sampler smote", 2, &["--overwrite"]);
}
