//! Excel and OpenDocument workbooks.

mod sheet;

use super::declared::{CellType, DeclaredType};
use super::{Contents, Table};
use base::{Error, Result, limits, refuse, unknown};
use calamine::{Reader, SheetType, SheetVisible, Sheets};
use itertools::Itertools;
use std::io::Cursor;

type Workbook<'a> = Sheets<Cursor<&'a [u8]>>;

const ZIP: &[u8] = b"PK\x03\x04";
const OLD_OFFICE: &[u8] = b"\xd0\xcf\x11\xe0";

/// A spreadsheet's numbers end at this many digits.
const DIGITS: usize = 15;

pub fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(ZIP) || bytes.starts_with(OLD_OFFICE)
}

/// Reads the named sheet, or else the only visible one that holds a table.
pub fn read(bytes: &[u8], sheet: Option<&str>) -> Result<Contents> {
    if bytes.starts_with(ZIP) {
        check_archive(bytes)?;
    }
    let mut workbook = calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(damaged)?;
    let mut contents = match sheet {
        Some(sheet) => {
            let names = workbook.sheet_names();
            let name = names.iter().find(|name| super::same_name(name, sheet));
            sheet::read(&mut workbook, name.ok_or_else(|| unknown("sheet", sheet, &names))?)?
        }
        None => only_table(&mut workbook)?,
    };
    contents.layout.is_workbook = true;
    Ok(contents)
}

fn check_archive(bytes: &[u8]) -> Result<()> {
    let archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    if ["[Content_Types].xml", "content.xml"]
        .iter()
        .all(|part| archive.index_for_name(part).is_none())
    {
        refuse!("it is a zip archive, not a workbook; unpack it first");
    }
    if archive.decompressed_size().is_some_and(|size| size > limits::FILE_BYTES.into()) {
        refuse!("unpacked, it is past the limit of {} GiB", limits::FILE_BYTES >> 30);
    }
    Ok(())
}

struct Candidate {
    name: String,
    /// Those with more than one cell.
    rows: usize,
    contents: Contents,
}

fn only_table(workbook: &mut Workbook) -> Result<Contents> {
    let mut tables = Vec::new();
    for sheet in workbook.sheets_metadata().to_owned() {
        if sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible {
            let contents = sheet::read(workbook, &sheet.name)?;
            let rows =
                (0..contents.grid.rows()).filter(|&row| contents.grid.filled(row) > 1).count();
            tables.push(Candidate { name: sheet.name, rows, contents });
        }
    }
    // A few lines of notes beside a long table are not a second table.
    let longest = tables.iter().map(|table| table.rows).max().unwrap_or(0);
    tables.retain(|table| table.rows > 0 && (table.rows >= 10 || 4 * table.rows > longest));
    if tables.len() > 1 {
        let names = tables.iter().map(|table| format!("`{}`", table.name)).join(", ");
        refuse!("several sheets hold tables ({names}); set `sheet` to one of them");
    }
    let Some(table) = tables.pop() else {
        refuse!("no visible sheet holds a table; to read a hidden one, set `sheet` to its name");
    };
    Ok(table.contents)
}

/// The type that all of a column's cells share. Numbers often end up as text by accident, so text
/// is declared only where a number could not have held a cell, as with `01234`.
pub fn column_type(table: &Table, column: usize) -> Option<DeclaredType> {
    let filled = || (0..table.rows()).filter(|&row| !table.cell(row, column).is_empty());
    match filled().map(|row| table.storage(row, column).kind).all_equal_value().ok()? {
        CellType::Number => Some(DeclaredType::Number),
        CellType::Date => Some(DeclaredType::Date),
        CellType::Text if filled().any(|row| is_code(table.cell(row, column))) => {
            Some(DeclaredType::Text)
        }
        _ => None,
    }
}

/// Whether these are digits that a spreadsheet's number would change, as it does `01234`.
pub fn is_code(text: &str) -> bool {
    let digits = text.strip_prefix('-').unwrap_or(text);
    digits.bytes().all(|byte| byte.is_ascii_digit())
        && (digits.len() > DIGITS || (digits.len() > 1 && digits.starts_with('0')))
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::Input(format!("not a readable workbook: {cause}"))
}
