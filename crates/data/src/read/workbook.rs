use super::grid::Grid;
use base::{Error, Result, limits, refuse, unknown};
use calamine::{Data, Reader, Sheets};
use std::io::Cursor;

type Workbook<'a> = Sheets<Cursor<&'a [u8]>>;

/// Whether these are the first bytes of a zip archive (xlsx, ods) or an old Office file (xls).
pub fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0")
}

/// Reads the named sheet, or else the only one that holds a table.
pub fn read(bytes: &[u8], sheet: Option<&str>) -> Result<Grid> {
    let mut workbook = calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(damaged)?;
    let names = workbook.sheet_names();
    if let Some(sheet) = sheet {
        let name = names
            .iter()
            .find(|name| super::same_name(name, sheet))
            .ok_or_else(|| unknown("sheet", sheet, &names))?;
        return read_sheet(&mut workbook, name);
    }
    let worksheets = workbook
        .sheets_metadata()
        .iter()
        .filter(|sheet| sheet.typ == calamine::SheetType::WorkSheet);
    let mut tables = Vec::new();
    for name in worksheets.map(|sheet| sheet.name.clone()).collect::<Vec<_>>() {
        let grid = read_sheet(&mut workbook, &name)?;
        tables.push(((0..grid.rows()).filter(|&row| grid.filled(row) > 1).count(), name, grid));
    }
    // A few lines of notes beside a long table are not a second table.
    let longest = tables.iter().map(|(rows, ..)| *rows).max().unwrap_or(0);
    tables.retain(|(rows, ..)| *rows > 0 && (*rows >= 10 || 4 * rows > longest));
    if tables.len() > 1 {
        let names: Vec<String> = tables.iter().map(|(_, name, _)| format!("`{name}`")).collect();
        refuse!("several sheets hold tables ({}); set `sheet` to one of them", names.join(", "));
    }
    Ok(tables.pop().map(|(.., grid)| grid).unwrap_or_default())
}

fn read_sheet(workbook: &mut Workbook, name: &str) -> Result<Grid> {
    let mut grid = Grid::default();
    let Sheets::Xlsx(xlsx) = workbook else {
        let range = workbook.worksheet_range(name).map_err(damaged)?;
        for (line, cells) in
            (range.start().map_or(1, |(row, _)| row as usize + 1)..).zip(range.rows())
        {
            grid.push(line, cells.iter().map(text))?;
        }
        return Ok(grid);
    };
    // Cell by cell: a range would be allocated out to the furthest stray cell.
    let mut reader = xlsx.worksheet_cells_reader(name).map_err(damaged)?;
    let (mut line, mut cells) = (0, Vec::<String>::new());
    while let Some(cell) = reader.next_cell().map_err(damaged)? {
        let (row, column) = (cell.get_position().0 as usize + 1, cell.get_position().1 as usize);
        let value = text(&cell.get_value().clone().into());
        if row != line {
            grid.push(std::mem::replace(&mut line, row), cells.drain(..))?;
        }
        if !value.is_empty() {
            limits::check_shape(0, column + 1).map_err(|error| error.at(format!("line {line}")))?;
            cells.resize(cells.len().max(column + 1), String::new());
            cells[column] = value;
        }
    }
    grid.push(line, cells.iter())?;
    Ok(grid)
}

/// A cell as a CSV export would show it.
fn text(cell: &Data) -> String {
    match cell {
        Data::DateTime(date) if date.is_datetime() => {
            let (year, month, day, hour, minute, second, _) = date.to_ymd_hms_milli();
            format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
                .trim_end_matches(" 00:00:00")
                .to_owned()
        }
        Data::Bool(flag) => flag.to_string().to_uppercase(),
        other => other.to_string(),
    }
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::Input(format!("not a readable workbook: {cause}"))
}
