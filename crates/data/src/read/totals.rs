//! A last row that sums up the others. Under numeric labels, it would make a class of its own.

use super::grid::Grid;
use crate::{Decimal, number};
use std::ops::Range;

const WORDS: [&str; 6] = ["total", "totals", "grand total", "sum", "summe", "gesamt"];

/// A row that says that it is one, and what is left of each of its numbers as rows are taken off.
pub struct Totals(Vec<Total>);

struct Total {
    column: usize,
    decimal: Decimal,
    stated: f64,
    rest: f64,
}

impl Totals {
    pub fn at_end_of(grid: &Grid) -> Option<Self> {
        let last = grid.rows().checked_sub(1)?;
        let label = grid.cells(last).find(|cell| !cell.is_empty())?;
        if !WORDS.contains(&label.trim_end_matches(':').to_lowercase().as_str()) {
            return None;
        }
        let total = |(column, decimal)| {
            let stated = number::parse(grid.cell(last, column), decimal)?;
            Some(Total { column, decimal, stated, rest: stated })
        };
        let cells = itertools::iproduct!(0..grid.width(last), [Decimal::Point, Decimal::Comma]);
        Some(Self(cells.filter_map(total).collect()))
    }

    pub fn take_off(&mut self, grid: &Grid, rows: Range<usize>) {
        for Total { column, decimal, rest, .. } in &mut self.0 {
            let value = |row| number::parse(grid.cell(row, *column), *decimal);
            *rest -= rows.clone().filter_map(value).sum::<f64>();
        }
    }

    /// Whether the rows that were taken off add up to it, in some column.
    pub fn add_up(&self) -> bool {
        self.0.iter().any(|total| total.rest.abs() < 1e-4 * total.stated.abs())
    }
}

/// For a grid that holds all rows, from `first_row` on.
pub fn is_last_row(grid: &Grid, first_row: usize) -> bool {
    let totals = Totals::at_end_of(grid).filter(|_| grid.rows() > first_row + 2);
    totals.is_some_and(|mut totals| {
        totals.take_off(grid, first_row..grid.rows() - 1);
        totals.add_up()
    })
}
