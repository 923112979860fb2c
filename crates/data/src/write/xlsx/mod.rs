//! A workbook of one sheet, with typed cells and their number formats.

mod package;

pub use package::is_ours;

use super::rows::{Cell, Cells, Rows, headings};
use crate::date::DAY;
use crate::read::{CellType, excerpt, is_code};
use base::progress::Task;
use base::{Result, refuse};
use chrono::{NaiveDate, NaiveDateTime, NaiveTime};
use package::{Content, Sheet};
use std::io::{self, Write};

const SHEET_ROWS: usize = 1 << 20;
const CELL_CHARACTERS: usize = 32_767;

pub fn check_fits(rows: &Rows) -> Result<()> {
    let count = rows.after.y.len();
    if count >= SHEET_ROWS {
        refuse!("{count} rows do not fit in a worksheet; write a .csv file");
    }
    let table = rows.table;
    for &row in &rows.dataset.table_rows {
        for column in 0..table.names.len() {
            let text = table.raw(row, column);
            if text.len() > CELL_CHARACTERS && text.encode_utf16().count() > CELL_CHARACTERS {
                refuse!(
                    "the input's {} (`{}`) is longer than the {CELL_CHARACTERS} characters of a worksheet's cell; write a .csv file",
                    table.place(row, column),
                    excerpt(text)
                );
            }
        }
    }
    Ok(())
}

pub fn write(rows: &Rows, output: &mut dyn Write) -> io::Result<()> {
    let headings = headings(rows.table, rows.provenance);
    let count = rows.after.y.len();
    let mut sheet = Sheet::start(&widths(rows, &headings), count + 1)?;
    for heading in &headings {
        sheet.add(Content::Text(heading), None);
    }
    sheet.end_row()?;
    let cells = Cells::new(rows);
    let task = Task::start("writing", count);
    let mut scratch = String::new();
    for row in 0..count {
        cells.visit(row, &mut scratch, |cell| {
            let content = content(&cell, rows.table.layout.is_workbook);
            let own = rows.table.number_formats().get(usize::from(cell.storage.format));
            let format = match (own, &content) {
                (Some(own), _) if cell.storage.format > 0 => Some(own.as_str()),
                (_, Content::Number(_)) => date_format(&cell),
                _ => None,
            };
            sheet.add(content, format);
        });
        sheet.end_row()?;
        task.advance(1);
    }
    output.write_all(&sheet.finish()?)
}

/// In characters. A date that is too wide for its column shows as `####`.
fn widths(rows: &Rows, headings: &[String]) -> Vec<usize> {
    const SAMPLED_ROWS: usize = 100;
    let mut widths: Vec<usize> = headings.iter().map(|heading| heading.chars().count()).collect();
    for row in 0..rows.table.rows().min(SAMPLED_ROWS) {
        for (column, width) in widths[..rows.table.names.len()].iter_mut().enumerate() {
            *width = (*width).max(rows.table.cell(row, column).chars().count());
        }
    }
    widths.into_iter().map(|width| (width + 2).clamp(10, 40)).collect()
}

fn content<'a>(cell: &Cell<'a>, is_from_workbook: bool) -> Content<'a> {
    let text = cell.text;
    let plain = || text.parse::<f64>().ok().filter(|number| number.is_finite());
    let number = match cell.storage.kind {
        _ if text.is_empty() => return Content::Empty,
        CellType::Boolean => return Content::Boolean(text == "TRUE"),
        CellType::Error => return Content::Error(text),
        CellType::Text | CellType::Literal => None,
        // Excel cannot show a date before 1900, so only one that a workbook held is a number.
        CellType::Date => date_serial(text).filter(|&days| days >= 1.0 || is_from_workbook),
        CellType::Time => text.parse().ok().map(day_fraction),
        CellType::Number if is_from_workbook => cell.number.or_else(plain),
        // A spreadsheet's number would lose some of its digits.
        _ if is_code(text.trim()) => None,
        CellType::Number => cell.number.or_else(plain),
        // A label such as 1 is a number to a spreadsheet, but 1.50 and 1e5 would not come back.
        CellType::Untyped => {
            cell.number.or_else(|| plain().filter(|number| number.to_string() == text))
        }
    };
    number.map_or(Content::Text(text), Content::Number)
}

/// For a date that brings no format of its own.
fn date_format(cell: &Cell) -> Option<&'static str> {
    match cell.storage.kind {
        CellType::Time => Some("hh:mm:ss"),
        CellType::Date if cell.text.contains(':') => Some("yyyy-mm-dd hh:mm:ss"),
        CellType::Date => Some("yyyy-mm-dd"),
        _ => None,
    }
}

/// Days as spreadsheets count them, up to the year 9999.
fn date_serial(iso: &str) -> Option<f64> {
    let moment = NaiveDateTime::parse_from_str(iso, "%Y-%m-%d %H:%M:%S%.f")
        .or_else(|_| iso.parse::<NaiveDate>().map(NaiveDateTime::from))
        .ok()?;
    let days = (moment.date() - NaiveDate::from_ymd_opt(1899, 12, 30)?).num_days();
    // Excel's day 60 is 29 February 1900, which never was.
    let days = days - i64::from((2..=60).contains(&days));
    (days <= 2_958_465).then(|| days as f64 + day_fraction(moment.time()))
}

fn day_fraction(time: NaiveTime) -> f64 {
    (time - NaiveTime::MIN).as_seconds_f64() / DAY
}
