//! Finds the column names among titles, export details and other lines above the data.

use super::grid::Grid;
use super::same_name;
use crate::Source;
use crate::column::is_missing_number;
use base::{Result, refuse};

const SEARCHED_ROWS: usize = 200;

/// Where a format has its column names.
#[derive(Clone, Copy, PartialEq)]
pub enum Header {
    FirstRow,
    /// Somewhere above the data.
    Search,
    /// Often nowhere, as in UCI's `.data` files.
    Optional,
}

/// The row of the grid that names the columns, if there is one.
pub fn find(grid: &Grid, header: Header, source: &Source) -> Result<Option<usize>> {
    if header == Header::FirstRow {
        return Ok(Some(0));
    }
    match source.header {
        Some(0) => Ok(None),
        Some(line) => match (0..grid.rows()).find(|&row| grid.line(row) == line) {
            None => refuse!("`header` is {line}, but that line is blank or past the end"),
            row => Ok(row),
        },
        None if source.is_unlabelled && (0..grid.rows()).all(|row| grid.width(row) < 2) => {
            Ok(Some(0))
        }
        None => {
            Ok(search(grid, header, source.target.as_deref())?.map(|row| lowest_tier(grid, row)))
        }
    }
}

/// Where names are merged down into the next row, that row has the rest of the names.
fn lowest_tier(grid: &Grid, header: usize) -> usize {
    let continues =
        |&row: &usize| (0..grid.width(row)).any(|column| grid.storage(row, column).continues);
    (header + 1..grid.rows()).take_while(continues).last().unwrap_or(header)
}

fn search(grid: &Grid, expected: Header, target: Option<&str>) -> Result<Option<usize>> {
    let searched = || 0..grid.rows().min(SEARCHED_ROWS);
    let mut filled: Vec<usize> = searched().map(|row| grid.filled(row)).collect();
    filled.sort_unstable();
    let usual = filled[filled.len() / 2];
    if filled[filled.len() - 1] < 2 {
        refuse!("there is only one column; if the file has more, set `delimiter`");
    }
    // Titles fill few cells. A header may lack some, such as the one above a data frame's row names.
    let wide: Vec<Row> = searched()
        .filter(|&row| grid.filled(row) > 1 && 2 * grid.filled(row) > usual)
        .map(|row| Row { grid, row })
        .collect();
    let names_target = |wide: &&Row| {
        grid.cells(wide.row).any(|cell| target.is_some_and(|target| same_name(cell, target)))
    };
    if let Some(header) = wide.iter().find(names_target) {
        return Ok(Some(header.row));
    }
    let is_full = |wide: &Row| grid.filled(wide.row) >= usual;
    let first_data = wide
        .iter()
        .position(|wide| wide.has_recurring_cell() || (is_full(wide) && wide.is_mostly_numbers()));
    // The first rows of data may have blank cells.
    let has_gaps = |wide: &Row| !is_full(wide) && wide.is_mostly_numbers();
    let header = match first_data {
        Some(data) => wide[..data].iter().rposition(|wide| !has_gaps(wide)),
        None => wide.iter().position(is_full),
    };
    let header = wide.get(header.unwrap_or(0)).copied().unwrap_or(Row { grid, row: 0 });
    if header.looks_like_data() {
        if expected == Header::Optional && header.row == 0 {
            return Ok(None);
        }
        let line = grid.line(header.row);
        refuse!(
            "line {line} looks like data, not column names; set `header` to the line of the names, or to 0 if there are none"
        );
    }
    Ok(Some(header.row))
}

#[derive(Clone, Copy)]
struct Row<'a> {
    grid: &'a Grid,
    row: usize,
}

impl Row<'_> {
    fn number(&self, column: usize) -> Option<f64> {
        self.grid.cell(self.row, column).replace(',', ".").parse().ok()
    }

    fn columns(&self) -> std::ops::Range<usize> {
        0..self.grid.width(self.row)
    }

    fn numbers(&self) -> Vec<f64> {
        self.columns().filter_map(|column| self.number(column)).collect()
    }

    /// Unnamed data frames number their columns from 0.
    fn numbers_the_columns(&self) -> bool {
        let numbers = self.numbers();
        numbers.len() > 1
            && (0..).zip(numbers).all(|(position, number)| number == f64::from(position))
    }

    fn is_mostly_numbers(&self) -> bool {
        let numbers = self.numbers().len();
        let is_gap = |cell: &&str| *cell == "?" || is_missing_number(cell);
        // Without a number beside it, `Na` is a name.
        let gaps = if numbers > 0 { self.grid.cells(self.row).filter(is_gap).count() } else { 0 };
        2 * (numbers + gaps) >= self.grid.filled(self.row) && !self.numbers_the_columns()
    }

    fn has_recurring_cell(&self) -> bool {
        self.recurring().next().is_some()
    }

    fn looks_like_data(&self) -> bool {
        let filled = self.grid.filled(self.row);
        let recurring: Vec<usize> = self.recurring().collect();
        let labels = recurring.iter().filter(|&&column| self.number(column).is_none()).count();
        let is_mostly_values = 2 * (labels + self.numbers().len()) > filled;
        self.is_mostly_numbers()
            || recurring.len() == filled
            || (is_mostly_values && !self.numbers_the_columns())
    }

    /// The columns in which its cell turns up again further down, as labels do and names do not.
    /// Neither a merged cell counts, nor a header that was repeated by joining two files.
    fn recurring(&self) -> impl Iterator<Item = usize> {
        let Self { grid, row } = *self;
        let below: Vec<usize> = (row + 1..grid.rows().min(row + 10 * SEARCHED_ROWS))
            .filter(|&other| !grid.cells(other).eq(grid.cells(row)))
            .collect();
        self.columns().filter(move |&column| {
            let cell = grid.cell(row, column);
            let repeats = |&other: &usize| {
                grid.cell(other, column) == cell && !grid.storage(other, column).continues
            };
            !cell.is_empty() && below.iter().any(repeats)
        })
    }
}
