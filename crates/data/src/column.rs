//! One column of text: its missing cells and its distinct values.

use crate::read::{DeclaredType, excerpt};
use crate::{Decimal, SeriesKind, Source, Table};
use base::{Error, Result};
use itertools::Itertools;
use std::collections::HashMap;
use std::fmt::Display;
use unicode_normalization::UnicodeNormalization;

/// In a column of text these could be real values.
const MISSING_NUMBER: [&str; 9] = ["na", "n/a", "n.a.", "nan", "null", "none", "#n/a", "-", "."];
/// What spreadsheets show for a failed lookup, in their main languages.
const NOT_AVAILABLE: [&str; 4] = ["#N/A", "#NV", "#N/D", "#N/B"];

/// The cells of a column in the rows that are in use. Rows are counted among those.
#[derive(Clone, Copy)]
pub struct Column<'a> {
    pub table: &'a Table,
    pub source: &'a Source,
    pub table_rows: &'a [usize],
    pub index: usize,
}

/// A column as its distinct texts.
pub struct Levels {
    /// In sorted order.
    pub names: Vec<String>,
    /// Each row's position among `names`, unless its cell is missing.
    pub codes: Vec<Option<usize>>,
}

impl<'a> Column<'a> {
    pub fn name(&self) -> &'a str {
        &self.table.names[self.index]
    }

    pub fn rows(&self) -> usize {
        self.table_rows.len()
    }

    #[inline]
    pub fn cell(&self, row: usize) -> &'a str {
        self.table.cell(self.table_rows[row], self.index)
    }

    /// Whether the table holds the column as numbers, which are slow to spell out.
    pub fn is_numbers(&self) -> bool {
        self.table.numbers(self.index).is_some()
    }

    /// Whether the table holds the column as dates, so that no cell can be a number.
    pub fn is_dates(&self) -> bool {
        self.table.series(self.index).is_some_and(|series| series.kind() == SeriesKind::Date)
    }

    /// Whether the cell is missing in a column of any kind.
    pub fn is_missing(&self, row: usize) -> bool {
        let cell = self.cell(row);
        let is_mark = ["", "?", "<null>"].contains(&cell) || NOT_AVAILABLE.contains(&cell);
        (is_mark && !self.table.is_literal(self.table_rows[row], self.index))
            || self.source.missing.iter().any(|missing| missing == cell)
    }

    /// The decimal mark, if the file or the user has said which it is.
    pub fn decimal(&self) -> Option<Decimal> {
        match self.table.declared.columns[self.index].kind {
            Some(DeclaredType::Number) => Some(Decimal::Point),
            _ => self.source.decimal,
        }
    }

    pub fn error(&self, row: usize, cause: impl Display) -> Error {
        Error::Input(format!("{}: {cause}", self.table.place(self.table_rows[row], self.index)))
    }

    /// An error that quotes the cell and goes on with `cause`.
    pub fn bad_cell(&self, row: usize, cause: impl Display) -> Error {
        self.error(row, format!("`{}` {cause}", excerpt(self.cell(row))))
    }

    pub fn levels(&self) -> Levels {
        let mut names = Vec::new();
        let mut seen: HashMap<&str, usize> = HashMap::new();
        let mut code_of = |row: usize| {
            let cell = self.cell(row);
            let add = || {
                names.push(cell.to_owned());
                names.len() - 1
            };
            (!self.is_missing(row)).then(|| *seen.entry(cell).or_insert_with(add))
        };
        let codes = match self.table.codes(self.index) {
            Some((stored, bound)) => {
                let mut known = vec![None; bound];
                let recode = |(row, &table_row): (usize, &usize)| {
                    *known[stored[table_row] as usize].get_or_insert_with(|| code_of(row))
                };
                self.table_rows.iter().enumerate().map(recode).collect()
            }
            None => (0..self.rows()).map(code_of).collect(),
        };
        Levels { names, codes }.renamed(|name| Some(name.nfc().collect()))
    }

    /// Refuses levels like `Yes` and `yes.`, or `0.5` and `0.50`, which are more likely one value
    /// than two.
    pub fn check_spellings(&self, levels: &Levels) -> Result<()> {
        let mut seen = HashMap::new();
        for (code, name) in levels.names.iter().enumerate() {
            let mut plain: String = name.nfkc().collect();
            if plain.parse::<f64>().is_ok_and(|number| number.fract() != 0.0)
                && !plain.contains(['e', 'E'])
            {
                plain.truncate(plain.trim_end_matches('0').len());
            }
            let Some(other) = seen.insert(plain.trim_end_matches('.').to_lowercase(), code) else {
                continue;
            };
            let mut pair = [other, code];
            pair.sort_by_key(|&code| levels.rows_of(code).count());
            let [rare, usual] = pair;
            return Err(self.bad_cell(
                levels.first_row(rare),
                format!(
                    "looks like another spelling of `{}`. Make them the same, or add the column to `categorical` to keep them apart",
                    excerpt(&levels.names[usual])
                ),
            ));
        }
        Ok(())
    }
}

impl Levels {
    /// Levels that get the same name become one, and those that get none become missing.
    pub fn renamed(self, rename: impl Fn(&str) -> Option<String>) -> Self {
        let renamed: Vec<Option<String>> = self.names.iter().map(|name| rename(name)).collect();
        let names: Vec<String> =
            renamed.iter().flatten().sorted_unstable().dedup().cloned().collect();
        let new_codes: Vec<Option<usize>> =
            renamed.iter().map(|name| names.binary_search(name.as_ref()?).ok()).collect();
        Self { names, codes: self.codes.into_iter().map(|code| new_codes[code?]).collect() }
    }

    fn rows_of(&self, level: usize) -> impl Iterator<Item = usize> {
        self.codes.iter().positions(move |&code| code == Some(level))
    }

    pub fn first_row(&self, level: usize) -> usize {
        self.rows_of(level).next().expect("every level has a row")
    }

    /// Each row's value, given each level's, with NaN where it is missing.
    pub fn values(&self, of_level: impl Fn(usize) -> f64) -> Vec<f64> {
        self.codes.iter().map(|code| code.map_or(f64::NAN, &of_level)).collect()
    }
}

/// Whether the text stands for a missing value among numbers or dates.
pub fn is_missing_number(text: &str) -> bool {
    MISSING_NUMBER.iter().any(|missing| missing.eq_ignore_ascii_case(text))
}

/// Whether the text is what a spreadsheet shows for a failed formula, such as `#REF!` or `#NAME?`.
pub fn is_spreadsheet_error(text: &str) -> bool {
    let is_shouted = text.starts_with('#')
        && text.ends_with(['!', '?'])
        && text.contains(char::is_uppercase)
        && !text.contains(char::is_lowercase);
    is_shouted || text.starts_with("Err:5") || text == "#GETTING_DATA"
}

/// Whether so many distinct values are nearly one per row.
pub fn is_mostly_distinct(distinct: usize, rows: usize) -> bool {
    distinct > 20 && 2 * distinct > rows
}
