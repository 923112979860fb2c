//! Finds the column names among titles, export details and other lines above the data.

use super::grid::Grid;
use super::same_name;
use base::{Result, refuse};

const SEARCHED_ROWS: usize = 200;

/// The row of the grid that names the columns, if there is one.
pub fn find(grid: &Grid, line: Option<usize>, target: Option<&str>) -> Result<Option<usize>> {
    match line {
        Some(0) => return Ok(None),
        Some(line) => match (0..grid.rows()).find(|&row| grid.line(row) == line) {
            None => refuse!("`header` is {line}, but that line is blank or past the end"),
            row => return Ok(row),
        },
        None => {}
    }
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
        .position(|wide| wide.recurring() > 0 || (is_full(wide) && wide.is_mostly_numbers()));
    let header = first_data
        .map_or(wide.iter().position(is_full).unwrap_or(0), |data| data.saturating_sub(1));
    let header = wide.get(header).copied().unwrap_or(Row { grid, row: 0 });
    if header.is_mostly_numbers() || header.recurring() == grid.filled(header.row) {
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
    fn is_mostly_numbers(&self) -> bool {
        let numbers: Vec<f64> = self
            .grid
            .cells(self.row)
            .filter_map(|cell| cell.replace(',', ".").parse().ok())
            .collect();
        // Unnamed data frames number their columns from 0.
        let numbers_the_columns = numbers.len() > 1
            && (0..).zip(&numbers).all(|(position, &number)| number == f64::from(position));
        2 * numbers.len() >= self.grid.filled(self.row) && !numbers_the_columns
    }

    /// How many of its cells turn up again further down their columns, as labels do and names do
    /// not. A header that was repeated by joining two files does not count.
    fn recurring(&self) -> usize {
        let Self { grid, row } = *self;
        let below = || {
            (row + 1..grid.rows().min(row + 10 * SEARCHED_ROWS))
                .filter(|&other| !grid.cells(other).eq(grid.cells(row)))
        };
        grid.cells(row)
            .enumerate()
            .filter(|&(column, cell)| {
                !cell.is_empty() && below().any(|other| grid.cell(other, column) == cell)
            })
            .count()
    }
}
