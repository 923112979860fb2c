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
    let names_target = |&row: &usize| {
        grid.filled(row) > 1
            && 2 * grid.filled(row) > usual
            && grid.cells(row).any(|cell| target.is_some_and(|target| same_name(cell, target)))
    };
    // Data frames are saved with no name above their row numbers.
    let is_full = |&row: &usize| {
        grid.filled(row) > 1
            && grid.filled(row) + usize::from(grid.cell(row, 0).is_empty()) >= usual
    };
    if let Some(row) = searched().find(names_target) {
        return Ok(Some(row));
    }
    let row = searched().find(is_full).unwrap_or(0);
    if looks_like_data(grid, row) {
        let line = grid.line(row);
        refuse!(
            "line {line} looks like data, not column names; set `header` to the line of the names, or to 0 if there are none"
        );
    }
    Ok(Some(row))
}

fn looks_like_data(grid: &Grid, row: usize) -> bool {
    let numbers: Vec<f64> =
        grid.cells(row).filter_map(|cell| cell.replace(',', ".").parse().ok()).collect();
    // Unnamed data frames number their columns from 0.
    let numbers_the_columns = numbers.len() > 1
        && (0..).zip(&numbers).all(|(position, &number)| number == f64::from(position));
    let recurs = |(column, cell): (usize, &str)| {
        (row + 1..grid.rows().min(row + 10 * SEARCHED_ROWS))
            .any(|other| grid.cell(other, column) == cell)
    };
    let is_repeated_whole =
        || (row + 1..grid.rows()).any(|other| grid.cells(other).eq(grid.cells(row)));
    (2 * numbers.len() >= grid.filled(row) && !numbers_the_columns)
        || (grid.cells(row).enumerate().all(recurs) && !is_repeated_whole())
}
