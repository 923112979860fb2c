//! Which rows and columns of a grid are the table.

use super::grid::Grid;
use super::{excerpt, totals};
use crate::Layout;
use base::{Result, limits, refuse};
use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

#[derive(Clone)]
pub struct Shape {
    pub first_row: usize,
    pub rows: usize,
    /// Per column, its place in the grid. Columns with neither name nor values are left out.
    pub places: Vec<usize>,
    pub headings: Vec<String>,
    /// That of the headings, or else of the first row.
    top_line: usize,
}

impl Shape {
    /// All of a grid that has no row of names.
    pub fn of_frame(rows: usize, headings: Vec<String>) -> Self {
        Self { first_row: 0, rows, places: (0..headings.len()).collect(), headings, top_line: 0 }
    }

    pub fn new(grid: &Grid, header: Option<usize>, layout: Layout) -> Result<Self> {
        let top = header.unwrap_or(0);
        let first_row = header.map_or(0, |header| header + 1);
        let end = grid.rows() - usize::from(totals::is_last_row(grid, first_row));
        let body = || first_row..end;
        if body().is_empty() {
            refuse!("there are column names but no rows");
        }
        let is_delimited = layout.delimiter.is_some();
        let shift =
            usize::from(is_delimited && header.is_some_and(|row| lacks_first_name(grid, row)));
        let width = match is_delimited {
            true => grid.width(top) + shift,
            false => (top..grid.rows()).map(|row| grid.width(row)).max().unwrap_or(0),
        };
        let heading = |place: usize| match header {
            Some(row) => {
                place.checked_sub(shift).map_or("", |place| grid.cell(row, place)).to_owned()
            }
            None => numbered(place),
        };
        let is_used = |&place: &usize| {
            !heading(place).is_empty() || body().any(|row| !grid.cell(row, place).is_empty())
        };
        let places: Vec<usize> = (0..width).filter(is_used).collect();
        limits::check_shape(body().len(), places.len())?;
        let headings = places.iter().map(|&place| heading(place)).collect();
        let shape =
            Self { first_row, rows: body().len(), places, headings, top_line: grid.line(top) };
        if is_delimited {
            shape.check_rows(grid)?;
        }
        Ok(shape)
    }

    /// For a grid of later rows alone.
    pub fn continued(&self, grid: &Grid) -> Result<Self> {
        let shape = Self { first_row: 0, rows: grid.rows(), ..self.clone() };
        shape.check_rows(grid)?;
        Ok(shape)
    }

    /// Each row must reach the last column, and hold nothing outside the columns.
    fn check_rows(&self, grid: &Grid) -> Result<()> {
        let needed = self.places.last().map_or(0, |last| last + 1);
        let unused =
            (0..needed).filter(|place| self.places.binary_search(place).is_err()).collect_vec();
        let misfits = |&row: &usize| {
            let mut outside = unused.iter().copied().chain(needed..grid.width(row));
            grid.width(row) < needed || outside.any(|place| !grid.cell(row, place).is_empty())
        };
        if let Some(row) = (self.first_row..self.first_row + self.rows).find(misfits) {
            refuse!(
                "line {} has {} values, but line {} has {needed} columns; check its quotes and separators, or set `header` or `delimiter`",
                grid.line(row),
                grid.width(row),
                self.top_line
            );
        }
        Ok(())
    }

    /// The headings, of which none is empty or repeated.
    pub fn names(&self, grid: &Grid) -> Result<Vec<String>> {
        let name = |(&place, heading): (&usize, &String)| match heading.is_empty() {
            true => numbered(place),
            false => heading.nfc().collect(),
        };
        let names: Vec<String> = self.places.iter().zip(&self.headings).map(name).collect();
        if let Some(name) = names.iter().duplicates().next() {
            let line = grid.line(self.first_row.saturating_sub(1));
            refuse!("line {line}: two columns are named `{}`; rename one", excerpt(name));
        }
        Ok(names)
    }
}

fn numbered(place: usize) -> String {
    format!("column {}", place + 1)
}

/// R writes no heading, not even an empty one, above its row names.
fn lacks_first_name(grid: &Grid, header: usize) -> bool {
    let names = grid.width(header);
    let body = || header + 1..grid.rows();
    body().all(|row| grid.width(row) == names + 1 && !grid.cell(row, names).is_empty())
        && body().map(|row| grid.cell(row, 0)).all_unique()
}
