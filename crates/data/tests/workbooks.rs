//! Workbooks, which another library writes for these tests.

mod cells;

use cells::{assert_refused, dataset, lines, parse};
use data::{Source, Table};
use rust_xlsxwriter::{ExcelDateTime, Format, Formula, Workbook, Worksheet};

/// With `|` between cells, of which those that look like numbers are numbers.
fn sheet(rows: &[&str]) -> Worksheet {
    let mut sheet = Worksheet::new();
    for (row, line) in (0..).zip(rows) {
        for (column, cell) in (0..).zip(line.split('|')) {
            match cell.parse::<f64>() {
                Ok(number) => sheet.write(row, column, number),
                Err(_) => sheet.write(row, column, cell.trim_start_matches('\'')),
            }
            .unwrap();
        }
    }
    sheet
}

fn save(sheets: impl IntoIterator<Item = Worksheet>) -> Vec<u8> {
    let mut workbook = Workbook::new();
    for sheet in sheets {
        workbook.push_worksheet(sheet);
    }
    workbook.save_to_buffer().unwrap()
}

#[test]
fn a_merged_cell_holds_for_all_its_rows() {
    let mut sheet = sheet(&["", "ward|mass|y", "|0.5|p", "|1.5|q", "|2.5|p", "|3.5|q"]);
    sheet.merge_range(0, 0, 0, 2, "Survey", &Format::new()).unwrap();
    sheet.merge_range(2, 0, 4, 0, "east", &Format::new()).unwrap();
    assert_eq!(
        lines(&parse(save([sheet])).unwrap()),
        ["ward|mass|y", "east|0.5|p", "east|1.5|q", "east|2.5|p", "|3.5|q"]
    );
}

#[test]
fn a_header_of_two_tiers_gives_the_lower_names() {
    let mut sheet = sheet(&["", "|long|wide", "a|0.5|3|p", "b|1.5|4|q", "a|2.5|5|p"]);
    sheet.merge_range(0, 0, 1, 0, "ward", &Format::new()).unwrap();
    sheet.merge_range(0, 1, 0, 2, "Size", &Format::new()).unwrap();
    sheet.merge_range(0, 3, 1, 3, "y", &Format::new()).unwrap();
    let bytes = save([sheet]);
    for target in [None, Some("y".to_owned())] {
        let table = Table::parse(&bytes, &Source { target, ..Source::default() }).unwrap();
        assert_eq!(lines(&table)[..2], ["ward|long|wide|y", "a|0.5|3|p"]);
    }
}

#[test]
fn a_hidden_sheet_counts_only_when_it_is_named() {
    let mut hidden = sheet(&["key|value", "1|a", "2|b", "3|c"]);
    hidden.set_name("codes").unwrap().set_hidden(true);
    let mut very_hidden = sheet(&["key|value", "1|a", "2|b", "3|c"]);
    very_hidden.set_very_hidden(true);
    let bytes = save([sheet(&["mass|y", "0.5|p", "1.5|q"]), hidden, very_hidden]);
    assert_eq!(parse(&bytes).unwrap().names, ["mass", "y"]);
    let source = Source { sheet: Some("codes".into()), ..Source::default() };
    assert_eq!(Table::parse(&bytes, &source).unwrap().names, ["key", "value"]);
}

#[test]
fn an_error_is_a_missing_value_and_never_a_class() {
    for error in ["#N/A", "#REF!", "#DIV/0!"] {
        let with_error_in = |column| {
            let mut sheet = sheet(&["mass|y", "0.5|p", "1.5|q", "2.5|p"]);
            sheet.write_formula(3, column, Formula::new("=A9").set_result(error)).unwrap();
            dataset(save([sheet]))
        };
        assert!(with_error_in(0).unwrap().values.at(2, 0).is_nan());
        assert_refused(with_error_in(1), &["line 4, column `y`", "label is missing"]);
    }
}

#[test]
fn digits_stored_as_text_are_codes_only_if_a_number_would_change_them() {
    let read = dataset(save([sheet(&["post|mass|y", "'00750|'10|p", "'31000|'25|q"])])).unwrap();
    assert_eq!(read.features[0].levels, ["00750", "31000"]);
    assert_eq!(read.values.at(1, 1), 25.0);
}

#[test]
fn dates_and_times_read_as_iso() {
    let mut sheet = sheet(&["day|moment|time|y", "|||p"]);
    let cells =
        [("2021-03-04", "d/m/yy"), ("2021-03-04 05:06:07.5", "d/m/yy h:mm"), ("17:45", "h:mm")];
    for (column, (value, format)) in (0..).zip(cells) {
        let value = ExcelDateTime::parse_from_str(value).unwrap();
        sheet.write_with_format(1, column, &value, &Format::new().set_num_format(format)).unwrap();
    }
    assert_eq!(
        lines(&parse(save([sheet])).unwrap())[1],
        "2021-03-04|2021-03-04 05:06:07.500|17:45:00|p"
    );
}

#[test]
fn a_date_before_1900_counts_back_from_the_epoch() {
    let mut sheet = sheet(&["born|y", "|p"]);
    sheet.write_with_format(1, 0, -364.5, &Format::new().set_num_format("yyyy-mm-dd")).unwrap();
    assert_eq!(parse(save([sheet])).unwrap().cell(0, 0), "1898-12-30 12:00:00");
}

#[test]
fn a_last_row_of_totals_is_left_out_only_if_it_adds_up() {
    let rows = |last| {
        parse(save([sheet(&["firm|mass|y", "a|0.5|1", "a|2|0", "b|4|1", last])])).unwrap().rows()
    };
    assert_eq!(rows("Total|6.5|2"), 3);
    assert_eq!(rows("Total|3|0"), 4);
}
