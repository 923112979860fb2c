//! Reads columns as numbers, and refuses to guess where that is unclear.

use crate::Decimal::{Comma, Point};
use crate::column::{Column, is_missing_number};
use crate::{Decimal, Source, Table, number};
use base::{Result, limits};
use itertools::Itertools;
use rayon::prelude::*;

/// Cells lie row by row, so columns take turns over a band of rows while it is in the CPU's cache.
const BAND_ROWS: usize = 32;

/// A column read as numbers, as far as that goes.
pub struct Attempt<'a> {
    column: Column<'a>,
    /// The numbers that stand for a missing value.
    missing: Vec<f64>,
    numbers: Vec<f64>,
    decimal: Decimal,
    /// Rows that are neither numbers nor missing.
    words: Vec<usize>,
    /// The first row with a point or a comma, which the two decimal marks read differently.
    first_marked: Option<usize>,
    /// Whether the other decimal mark fails on some row.
    is_mark_certain: bool,
}

impl<'a> Attempt<'a> {
    /// Reads those columns of one table that are given, each with the decimal mark that reads more cells.
    pub fn each(columns: impl Iterator<Item = Option<Column<'a>>>) -> Vec<Option<Self>> {
        let begin = |column: Column<'a>| Self::begin(column, column.decimal().unwrap_or(Point));
        let mut attempts = columns.map(|column| column.map(begin)).collect_vec();
        let mut given = attempts.iter_mut().flatten().collect_vec();
        let per_thread = given.len().div_ceil(rayon::current_num_threads()).max(1);
        given.par_chunks_mut(per_thread).for_each(|attempts| {
            for _ in 0..attempts[0].column.rows().div_ceil(BAND_ROWS) {
                attempts.iter_mut().for_each(|attempt| attempt.read_on(BAND_ROWS));
            }
            attempts.iter_mut().for_each(|attempt| attempt.try_comma());
        });
        attempts
    }

    fn begin(column: Column<'a>, decimal: Decimal) -> Self {
        let as_number = |text: &String| number::parse(text, decimal).or(text.parse().ok());
        Self {
            column,
            missing: column.source.missing.iter().filter_map(as_number).collect(),
            numbers: Vec::with_capacity(column.rows()),
            decimal,
            words: Vec::new(),
            first_marked: None,
            is_mark_certain: false,
        }
    }

    fn with(column: Column<'a>, decimal: Decimal) -> Self {
        let mut attempt = Self::begin(column, decimal);
        attempt.read_on(column.rows());
        attempt
    }

    fn read_on(&mut self, rows: usize) {
        let column = self.column;
        let stored = column.table.numbers(column.index);
        for row in (self.numbers.len()..column.rows()).take(rows) {
            let number = match stored {
                Some(numbers) => self.unless_missing(numbers[column.table_rows[row]]),
                None => self.read_cell(row),
            };
            // Adding zero turns -0 into 0.
            self.numbers.push(number.map_or(f64::NAN, |number| number + 0.0));
        }
    }

    fn unless_missing(&self, number: f64) -> Option<f64> {
        (!number.is_nan() && !self.missing.contains(&number)).then_some(number)
    }

    fn read_cell(&mut self, row: usize) -> Option<f64> {
        let cell = self.column.cell(row);
        let Some(number) = number::parse(cell, self.decimal) else {
            if !self.column.is_missing(row) && !is_missing_number(cell) {
                self.words.push(row);
            }
            return None;
        };
        let number = self.unless_missing(number)?;
        if !self.is_mark_certain && cell.contains(['.', ',']) {
            let other = if self.decimal == Point { Comma } else { Point };
            self.first_marked.get_or_insert(row);
            self.is_mark_certain = number::parse(cell, other).is_none();
        }
        Some(number)
    }

    fn try_comma(&mut self) {
        let column = self.column;
        let comma_helps = |&row: &usize| number::parse(column.cell(row), Comma).is_some();
        if column.decimal().is_none() && self.words.iter().any(comma_helps) {
            let second = Self::with(column, Comma);
            if second.words.len() < self.words.len() {
                *self = second;
            }
        }
    }

    pub fn has_words(&self) -> bool {
        !self.words.is_empty()
    }

    /// The first row that is neither a number nor missing.
    pub fn first_word(&self) -> Option<usize> {
        self.words.first().copied()
    }

    /// Whether any number has a point or a comma.
    pub fn has_marks(&self) -> bool {
        self.first_marked.is_some()
    }

    /// Whether they are digits that keep a leading zero, as postcodes do. Shorter ones may be
    /// months or times.
    pub fn are_padded_codes(&self) -> bool {
        const FEWEST_DIGITS: usize = 5;
        let is_padded = |cell: &str| {
            cell.len() >= FEWEST_DIGITS
                && cell.starts_with('0')
                && cell.bytes().all(|byte| byte.is_ascii_digit())
        };
        self.first_marked.is_none()
            && !self.column.is_numbers()
            && !self.has_words()
            && (0..self.column.rows()).any(|row| is_padded(self.column.cell(row)))
    }

    /// Numbers and words mix rightly in a column of text with a few numeric codes, in a short scale
    /// such as 2, 3, 4, "more", and in codes such as 18271 and "K 237". Any other mix is a slip.
    pub fn check_is_text(&self) -> Result<()> {
        let numbers = || self.numbers.iter().filter(|number| !number.is_nan());
        let words = self.words.len();
        let total = words + numbers().count();
        let distinct_numbers = numbers().map(|number| number.to_bits()).unique().count();
        let distinct_words = self.words.iter().map(|&row| self.column.cell(row)).unique();
        let (codes, others): (Vec<&str>, Vec<&str>) =
            distinct_words.partition(|word| is_lettered_code(word));
        let distinct_words = codes.len() + others.len();
        let are_whole = numbers().all(|number| number.fract() == 0.0);

        let is_text = 2 * words > total
            && distinct_numbers <= distinct_words
            && (distinct_numbers <= 10 || 10 * words >= 9 * total);
        let is_scale =
            distinct_numbers <= 5 && are_whole && 5 * words >= total && words >= 3 * distinct_words;
        let are_codes = are_whole && codes.len() >= 3 && codes.len() >= 4 * others.len();
        let Some(&row) = self.words.first().filter(|_| !(is_text || is_scale || are_codes)) else {
            return Ok(());
        };
        let is_number = |mark| number::parse(self.column.cell(row), mark).is_some();
        let cause = match is_number(Point) || is_number(Comma) {
            true => {
                "is not a number with the decimal mark of the other values there. Use one mark throughout"
            }
            false => {
                "is not a number, but other values there are. Correct it, add it to `missing`, or add the column to `categorical`"
            }
        };
        Err(self.column.bad_cell(row, cause))
    }

    /// The numbers, with NaN for a missing one, and their decimal mark. `shown` is from
    /// [`certain_marks`].
    pub fn finish(mut self, shown: &[Decimal]) -> Result<(Vec<f64>, Decimal)> {
        let column = self.column;
        if let Some(&row) = self.words.first() {
            let cause = "is not a number. Correct it, or add the column to `ignore`";
            return Err(column.bad_cell(row, cause));
        }
        let is_open = !self.is_mark_certain && column.decimal().is_none();
        if let Some(row) = self.first_marked.filter(|_| is_open) {
            let layout = &column.table.layout;
            let has_point = column.cell(row).contains('.');
            let decimal = match shown {
                // A workbook's real numbers always come with a point.
                [only] if !(layout.is_workbook && has_point && *only == Comma) => *only,
                [] if has_point && layout.delimiter != Some(b';') => Point,
                [] if !has_point && layout.delimiter == Some(b';') => Comma,
                _ => return Err(column.bad_cell(
                    row,
                    "may have a decimal mark or a thousands separator; set `decimal` to \".\" or \",\"",
                )),
            };
            self = Self::with(column, decimal);
        }
        if let Some(row) = self.numbers.iter().position(|number| number.abs() > limits::MAGNITUDE) {
            let limit = limits::MAGNITUDE;
            let cause =
                format!("is past the limit of ±{limit:e}. Correct it, or add it to `missing`");
            return Err(column.bad_cell(row, cause));
        }
        let unmarked = column.decimal().or(shown.first().copied()).unwrap_or(Point);
        Ok((self.numbers, if self.first_marked.is_some() { self.decimal } else { unmarked }))
    }
}

/// The decimal marks that some column leaves no doubt about.
pub fn certain_marks<'a>(attempts: impl IntoIterator<Item = &'a Attempt<'a>>) -> Vec<Decimal> {
    let telling = attempts.into_iter().filter(|it| !it.has_words() && it.is_mark_certain);
    telling.map(|attempt| attempt.decimal).dedup().collect()
}

/// Like `K 237`, `A/5 21171` or `85123A`, and unlike `12 kg`, `5K` or `<5`.
fn is_lettered_code(word: &str) -> bool {
    let digits = word.bytes().take_while(u8::is_ascii_digit).count();
    let leads_with_letters =
        word.starts_with(char::is_uppercase) && word.ends_with(char::is_numeric);
    leads_with_letters || (digits >= 4 && word[digits..].starts_with(char::is_uppercase))
}

/// Reads a table that is not a data set, such as one of scores.
pub struct Reader<'a> {
    pub table: &'a Table,
    pub source: &'a Source,
}

impl Reader<'_> {
    /// The numbers of each of these columns, with NaN for a missing one.
    pub fn numbers(&self, columns: &[usize]) -> Result<Vec<Vec<f64>>> {
        let Self { table, source } = *self;
        let table_rows = &(0..table.rows()).collect_vec();
        let column = |&index: &usize| Some(Column { table, source, table_rows, index });
        let attempts = Attempt::each(columns.iter().map(column));
        let shown = certain_marks(attempts.iter().flatten());
        attempts.into_iter().flatten().map(|attempt| Ok(attempt.finish(&shown)?.0)).collect()
    }
}
