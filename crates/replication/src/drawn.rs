//! Quotes from the tables that a run has drawn.

use crate::checkout;
use base::{Error, Result, unknown};
use itertools::Itertools;
use serde::Serialize;

/// A Markdown table under `results/`, with its cells as they are shown.
pub struct Drawn {
    /// The names of the columns, and then the line under them.
    head: [Vec<String>; 2],
    body: Vec<Vec<String>>,
}

/// How many differences have an interval above zero, and how many below it.
#[derive(Serialize)]
pub struct Clear {
    ahead: usize,
    behind: usize,
    total: usize,
}

impl Drawn {
    pub fn read(folder: &str, table: &str) -> Result<Self> {
        let path = checkout(format!("results/{folder}/tables/{table}.md"));
        let text = std::fs::read_to_string(&path).map_err(|cause| Error::reading(&path, cause))?;
        let cells = |line: &str| {
            let inside = line.strip_prefix('|')?.strip_suffix('|')?;
            Some(inside.split('|').map(str::to_owned).collect())
        };
        let mut rows = text.lines().filter_map(cells);
        let head = rows.next_array().ok_or_else(|| Error::reading(&path, "it has no table"))?;
        Ok(Self { head, body: rows.collect() })
    }

    pub fn labels(&self) -> Vec<String> {
        self.body.iter().map(|row| row[0].trim().to_owned()).collect()
    }

    fn column(&self, name: &str) -> Result<usize> {
        let names = || self.head[0].iter().map(|own| own.trim());
        names().position(|own| own == name).ok_or_else(|| unknown("column", name, names()))
    }

    pub fn cell(&self, label: &str, column: &str) -> Result<String> {
        let row = self.body.iter().find(|row| row[0].trim() == label);
        let row = row.ok_or_else(|| unknown("row", label, self.labels()))?;
        Ok(row[self.column(column)?].trim().to_owned())
    }

    /// With the rows whose labels hold one of `parts`.
    pub fn rows(&self, parts: &[String]) -> String {
        let chosen = self.body.iter().filter(|row| parts.iter().any(|part| row[0].contains(part)));
        self.markdown(chosen, &(0..self.head[0].len()).collect_vec())
    }

    /// With the first rows and these columns.
    pub fn top(&self, rows: usize, columns: &[String]) -> Result<String> {
        let mut places = vec![0];
        for name in columns {
            places.push(self.column(name)?);
        }
        Ok(self.markdown(self.body.iter().take(rows), &places))
    }

    fn markdown<'a>(
        &'a self,
        rows: impl Iterator<Item = &'a Vec<String>>,
        columns: &[usize],
    ) -> String {
        let line =
            |row: &Vec<String>| format!("|{}|", columns.iter().map(|&own| &row[own]).join("|"));
        self.head.iter().chain(rows).map(line).join("\n")
    }

    /// For a table of differences: of the rows whose labels start with `group`, bar the `others`.
    pub fn clear(&self, column: &str, group: &str, others: &[String]) -> Result<Clear> {
        let column = self.column(column)?;
        let is_counted = |row: &&Vec<String>| {
            let rest = row[0].trim().strip_prefix(group);
            rest.is_some_and(|rest| !others.iter().any(|own| rest.starts_with(own)))
        };
        let cells = self.body.iter().filter(is_counted).map(|row| row[column].trim());
        // An interval that leaves out zero is bold.
        let count = |start: &str| cells.clone().filter(|cell| cell.starts_with(start)).count();
        Ok(Clear { ahead: count("**+"), behind: count("**-"), total: count("") })
    }
}
