//! One worksheet's cells, with their types and number formats.

use super::{Workbook, damaged};
use crate::read::declared::{CellType, TypedCell};
use crate::read::grid::Grid;
use crate::read::{Contents, Header};
use base::{Result, limits};
use calamine::{Data, Dimensions, ExcelDateTime, Reader, Sheets, Style};
use chrono::{NaiveDateTime, NaiveTime, TimeDelta};
use itertools::Itertools;
use std::collections::HashMap;

const GENERAL: &str = "General";
/// For the formats whose styles calamine does not read.
const DURATION: &str = "[h]:mm:ss";

pub fn read(workbook: &mut Workbook, name: &str) -> Result<Contents> {
    let mut builder = Builder::new(merged_regions(workbook, name)?);
    let mut formats = vec![GENERAL.to_owned(), DURATION.to_owned()];
    if let Sheets::Xlsx(xlsx) = workbook {
        // Cell by cell: a range would be allocated out to the furthest stray cell.
        let mut reader = xlsx.worksheet_cells_reader(name).map_err(damaged)?;
        let format_of_style = number_formats(reader.styles(), &mut formats);
        while let Some((cell, style)) = reader.next_cell_with_style_id().map_err(damaged)? {
            let format = format_of_style.get(style).copied().unwrap_or(0);
            let mut typed = typed(cell.get_value().clone().into(), &formats[usize::from(format)]);
            typed.storage.format = format;
            let (row, column) = cell.get_position();
            builder.add(Position { row: row as usize, column: column as usize }, typed)?;
        }
    } else {
        let range = workbook.worksheet_range(name).map_err(damaged)?;
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, value) in range.used_cells() {
            let mut typed = typed(value.clone(), GENERAL);
            typed.storage.format =
                matches!(value, Data::DateTime(time) if time.is_duration()).into();
            builder
                .add(Position { row: top as usize + row, column: left as usize + column }, typed)?;
        }
    }
    builder.end_row()?;
    Ok(Contents { number_formats: formats, ..Contents::new(builder.grid, Header::Search) })
}

fn merged_regions(workbook: &mut Workbook, name: &str) -> Result<Vec<Dimensions>> {
    match workbook {
        Sheets::Xlsx(xlsx) => xlsx.merge_cells_by_sheet_name(name).map_err(damaged),
        Sheets::Xlsb(xlsb) => xlsb.merge_cells_by_sheet_name(name).map_err(damaged),
        Sheets::Xls(xls) => xls.merge_cells_by_sheet_name(name).map_err(damaged),
        Sheets::Ods(_) => Ok(Vec::new()),
    }
}

/// Adds the styles' distinct number formats to `formats`, and gives each style's position there.
fn number_formats(styles: &[Style], formats: &mut Vec<String>) -> Vec<u16> {
    fn code(style: &Style) -> &str {
        let code = style.number_format.as_ref().map(|format| format.format_code.as_str());
        code.filter(|code| !code.is_empty()).unwrap_or(GENERAL)
    }
    let codes = formats.iter().map(String::as_str).chain(styles.iter().map(code));
    *formats = codes.unique().map(str::to_owned).collect();
    let positions: HashMap<&str, u16> =
        formats.iter().map(String::as_str).zip(0..u16::MAX).collect();
    styles.iter().map(|style| positions.get(code(style)).copied().unwrap_or(0)).collect()
}

fn typed(value: Data, format: &str) -> TypedCell {
    match value {
        Data::Empty => TypedCell::default(),
        Data::String(text) => TypedCell::new(text, CellType::Text),
        Data::Bool(flag) => TypedCell::boolean(flag),
        Data::Error(error) => TypedCell::new(error.to_string(), CellType::Error),
        Data::DateTime(date) if date.is_datetime() => date_or_time(date, format),
        Data::DateTimeIso(text) if text.contains('-') => {
            TypedCell::new(text.replace('T', " ").trim_end_matches('Z'), CellType::Date)
        }
        Data::DateTimeIso(text) => TypedCell::new(text, CellType::Time),
        Data::DurationIso(text) => iso_duration(&text),
        // A duration is a number of days.
        Data::Int(_) | Data::Float(_) | Data::DateTime(_) => {
            TypedCell::new(value.to_string(), CellType::Number)
        }
    }
}

fn date_or_time(date: ExcelDateTime, format: &str) -> TypedCell {
    let (year, month, day, hour, minute, second, millisecond) = date.to_ymd_hms_milli();
    // LibreOffice and openpyxl count back from the epoch for earlier dates, which calamine does not.
    if date.as_f64() < 0.0 {
        let epoch = if year == 1904 { "1904-01-01T00:00:00" } else { "1899-12-30T00:00:00" };
        let epoch: NaiveDateTime = epoch.parse().expect("a valid date");
        let offset = TimeDelta::try_milliseconds((date.as_f64() * 86_400_000.0).round() as i64);
        return match offset.and_then(|offset| epoch.checked_add_signed(offset)) {
            Some(moment) => TypedCell::new(moment.to_string(), CellType::Date),
            None => TypedCell::new(date.as_f64().to_string(), CellType::Number),
        };
    }
    let mut time = format!("{hour:02}:{minute:02}:{second:02}");
    if millisecond > 0 {
        time += &format!(".{millisecond:03}");
    }
    if date.as_f64() < 1.0 {
        TypedCell::new(time, CellType::Time)
    } else if time == "00:00:00" && !format.contains(':') {
        TypedCell::new(format!("{year}-{month:02}-{day:02}"), CellType::Date)
    } else {
        TypedCell::new(format!("{year}-{month:02}-{day:02} {time}"), CellType::Date)
    }
}

/// OpenDocument holds a time of day as `PT08H30M00S`.
fn iso_duration(text: &str) -> TypedCell {
    match NaiveTime::parse_from_str(text, "PT%HH%MM%S%.fS") {
        Ok(time) => TypedCell::new(time.to_string(), CellType::Time),
        Err(_) => TypedCell::new(text, CellType::Text),
    }
}

/// Counted from 0.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Position {
    row: usize,
    column: usize,
}

/// A merged cell that reaches into the rows below.
struct Span {
    column: usize,
    last_row: usize,
    cell: TypedCell,
}

/// Gathers cells, which come in reading order, into rows.
///
/// A merged cell's value is repeated down its rows, but not across its columns: that would make a
/// title look like a header, and a wide label cell would copy the label into a feature.
struct Builder {
    grid: Grid,
    row: usize,
    cells: Vec<TypedCell>,
    /// By each merged region's first cell.
    last_rows: HashMap<Position, usize>,
    spans: Vec<Span>,
}

impl Builder {
    fn new(merged: Vec<Dimensions>) -> Self {
        let last_row = |Dimensions { start: (row, column), end: (last_row, _) }| {
            (Position { row: row as usize, column: column as usize }, last_row as usize)
        };
        Self {
            grid: Grid::default(),
            row: 0,
            cells: Vec::new(),
            last_rows: merged.into_iter().map(last_row).collect(),
            spans: Vec::new(),
        }
    }

    fn add(&mut self, position: Position, cell: TypedCell) -> Result<()> {
        let Position { row, column } = position;
        if row != self.row {
            self.end_row()?;
            self.row = row;
        }
        if cell.text.is_empty() {
            return Ok(());
        }
        limits::check_shape(0, column + 1)
            .map_err(|error| error.at(format!("line {}", row + 1)))?;
        if let Some(&last_row) = self.last_rows.get(&position) {
            self.spans.push(Span { column, last_row, cell: cell.clone() });
        }
        set(&mut self.cells, column, cell);
        Ok(())
    }

    fn end_row(&mut self) -> Result<()> {
        // A row with no value of its own is only the lower part of a tall one.
        if self.cells.is_empty() {
            return Ok(());
        }
        self.spans.retain(|span| span.last_row >= self.row);
        for span in &mut self.spans {
            set(&mut self.cells, span.column, span.cell.clone());
            span.cell.storage.continues = true;
        }
        self.grid.push_typed(self.row + 1, self.cells.iter())?;
        self.cells.clear();
        Ok(())
    }
}

fn set(cells: &mut Vec<TypedCell>, column: usize, cell: TypedCell) {
    cells.resize(cells.len().max(column + 1), TypedCell::default());
    cells[column] = cell;
}
