//! Decides what each column of text holds, and refuses to guess where it is unclear.

use crate::read::excerpt;
use crate::{Decimal, Source, Table, number};
use base::{Result, limits, refuse};
use itertools::Itertools;
use rayon::prelude::*;
use std::collections::HashMap;
use unicode_normalization::UnicodeNormalization;

const MISSING: [&str; 3] = ["", "?", "<null>"];
/// In a column of text these could be real values.
const MISSING_NUMBER: [&str; 9] = ["na", "n/a", "n.a.", "nan", "null", "none", "#n/a", "-", "."];

/// One column's values, with NaN for a missing one.
pub enum Values {
    Numbers(Vec<f64>, Decimal),
    /// Positions among the sorted levels.
    Categories(Vec<f64>, Vec<String>),
}

/// A column read as numbers, as far as that goes.
struct Attempt {
    numbers: Vec<f64>,
    decimal: Decimal,
    /// Rows that are neither numbers nor missing.
    words: Vec<usize>,
    /// The first row that the other decimal mark reads differently, and whether it reads them all.
    differs: Option<(usize, bool)>,
}

pub struct Reader<'a> {
    pub table: &'a Table,
    pub source: &'a Source,
}

impl Reader<'_> {
    fn is_missing(&self, cell: &str) -> bool {
        MISSING.contains(&cell) || self.source.missing.iter().any(|missing| missing == cell)
    }

    fn attempt(&self, column: usize, decimal: Decimal) -> Attempt {
        let other = if decimal == Decimal::Point { Decimal::Comma } else { Decimal::Point };
        let missing: Vec<f64> = self
            .source
            .missing
            .iter()
            .filter_map(|missing| number::parse(missing, decimal).or(missing.parse().ok()))
            .collect();
        let mut attempt = Attempt {
            numbers: vec![f64::NAN; self.table.rows()],
            decimal,
            words: Vec::new(),
            differs: None,
        };
        for row in 0..self.table.rows() {
            let cell = self.table.cell(row, column);
            match number::parse(cell, decimal) {
                Some(number) if missing.contains(&number) => {}
                Some(number) => {
                    attempt.numbers[row] = number + 0.0;
                    if attempt.differs.is_none_or(|(_, reads_all)| reads_all)
                        && cell.contains(['.', ','])
                    {
                        attempt.differs = Some((
                            attempt.differs.map_or(row, |(first, _)| first),
                            number::parse(cell, other).is_some(),
                        ));
                    }
                }
                None if self.is_missing(cell)
                    || MISSING_NUMBER.iter().any(|missing| missing.eq_ignore_ascii_case(cell)) => {}
                None => attempt.words.push(row),
            }
        }
        attempt
    }

    fn best_attempt(&self, column: usize) -> Attempt {
        let first = self.attempt(column, self.source.decimal.unwrap_or(Decimal::Point));
        let comma_helps =
            |&row: &usize| number::parse(self.table.cell(row, column), Decimal::Comma).is_some();
        if self.source.decimal.is_some() || !first.words.iter().any(comma_helps) {
            return first;
        }
        let second = self.attempt(column, Decimal::Comma);
        if second.words.len() < first.words.len() { second } else { first }
    }

    /// Reads columns as numbers if they hold numbers and otherwise as categories. Those flagged
    /// must be numbers.
    pub fn infer(&self, columns: &[(usize, bool)]) -> Vec<Result<Values>> {
        let attempts: Vec<Attempt> =
            columns.par_iter().map(|&(column, _)| self.best_attempt(column)).collect();
        let is_telling = |attempt: &&Attempt| {
            attempt.words.is_empty() && matches!(attempt.differs, Some((_, false)))
        };
        let shown: Vec<Decimal> =
            attempts.iter().filter(is_telling).map(|attempt| attempt.decimal).dedup().collect();
        let settle = |(&(column, numeric), attempt): (&(usize, bool), Attempt)| match attempt
            .words
            .first()
        {
            None => self.numbers(column, attempt, &shown),
            Some(&row) if numeric => refuse!(
                "{}: `{}` is not a number. Correct it, or add the column to `ignore`",
                self.table.place(row, column),
                excerpt(self.table.cell(row, column))
            ),
            Some(&row) if self.words_are_strays(column, &attempt) => refuse!(
                "{}: `{}` is not a number, but other values there are. Correct it, add it to `missing`, or add the column to `categorical`",
                self.table.place(row, column),
                excerpt(self.table.cell(row, column))
            ),
            Some(_) => self.categories(column, false),
        };
        columns.par_iter().zip(attempts).map(settle).collect()
    }

    /// Numbers and words mix rightly in a column of text with a few numeric codes, and in a short
    /// scale such as 2, 3, 4, "more". Any other mix is a slip.
    fn words_are_strays(&self, column: usize, attempt: &Attempt) -> bool {
        let numbers = || attempt.numbers.iter().filter(|number| !number.is_nan());
        let (words, total) = (attempt.words.len(), attempt.words.len() + numbers().count());
        let distinct_numbers = numbers().map(|number| number.to_bits()).unique().count();
        let distinct_words =
            attempt.words.iter().map(|&row| self.table.cell(row, column)).unique().count();
        let is_text = 2 * words > total
            && distinct_numbers <= distinct_words
            && (distinct_numbers <= 10 || 10 * words >= 9 * total);
        let is_scale = distinct_numbers <= 5
            && numbers().all(|number| number.fract() == 0.0)
            && 5 * words >= total
            && words >= 3 * distinct_words;
        !(is_text || is_scale)
    }

    /// `shown` are the decimal marks that other columns leave no doubt about.
    fn numbers(&self, column: usize, mut attempt: Attempt, shown: &[Decimal]) -> Result<Values> {
        let layout = self.table.layout;
        if let (Some((row, true)), None) = (attempt.differs, self.source.decimal) {
            let cell = self.table.cell(row, column);
            let decimal = match shown {
                // A workbook's real numbers always come with a point.
                [only]
                    if !(layout.is_workbook && cell.contains('.') && *only == Decimal::Comma) =>
                {
                    *only
                }
                [] if cell.contains('.') && layout.delimiter != Some(b';') => Decimal::Point,
                [] if cell.contains(',') && layout.delimiter == Some(b';') => Decimal::Comma,
                _ => refuse!(
                    "{}: `{cell}` may have a decimal mark or a thousands separator; set `decimal` to \".\" or \",\"",
                    self.table.place(row, column)
                ),
            };
            attempt = self.attempt(column, decimal);
        }
        if let Some(row) =
            attempt.numbers.iter().position(|number| number.abs() > limits::MAGNITUDE)
        {
            let cell = excerpt(self.table.cell(row, column));
            refuse!(
                "{}: `{cell}` is past the limit of ±{:e}. Correct it, or add it to `missing`",
                self.table.place(row, column),
                limits::MAGNITUDE
            );
        }
        let unmarked = self.source.decimal.or(shown.first().copied()).unwrap_or(Decimal::Point);
        Ok(Values::Numbers(
            attempt.numbers,
            if attempt.differs.is_some() { attempt.decimal } else { unmarked },
        ))
    }

    /// The sorted distinct texts of a column, and each row's position among them.
    pub fn levels(&self, column: usize) -> (Vec<Option<usize>>, Vec<String>) {
        let mut seen: HashMap<&str, usize> = HashMap::new();
        let in_order_seen = |row: usize| {
            let (cell, next) = (self.table.cell(row, column), seen.len());
            (!self.is_missing(cell)).then(|| *seen.entry(cell).or_insert(next))
        };
        let codes: Vec<Option<usize>> = (0..self.table.rows()).map(in_order_seen).collect();
        let mut texts = vec![String::new(); seen.len()];
        seen.into_iter().for_each(|(text, code)| texts[code] = text.nfc().collect());
        let levels: Vec<String> = texts.iter().cloned().sorted_unstable().dedup().collect();
        let positions: Vec<usize> =
            texts.iter().map(|text| levels.partition_point(|level| level < text)).collect();
        (codes.into_iter().map(|code| Some(positions[code?])).collect(), levels)
    }

    /// Refuses levels like `Yes` and `yes.`, which are more likely one value than two.
    pub(crate) fn check_spellings(
        &self,
        column: usize,
        codes: &[Option<usize>],
        levels: &[String],
    ) -> Result<()> {
        let mut seen = HashMap::new();
        for (code, level) in levels.iter().enumerate() {
            let Some(other) = seen.insert(
                level.nfkc().collect::<String>().trim_end_matches('.').to_lowercase(),
                code,
            ) else {
                continue;
            };
            let rows_of = |code| codes.iter().positions(move |&own| own == Some(code));
            let (rare, usual) = if rows_of(code).count() < rows_of(other).count() {
                (code, other)
            } else {
                (other, code)
            };
            refuse!(
                "{}: `{}` looks like another spelling of `{}`. Make them the same, or add the column to `categorical` to keep them apart",
                self.table.place(rows_of(rare).next().unwrap_or(0), column),
                excerpt(&levels[rare]),
                excerpt(&levels[usual])
            );
        }
        Ok(())
    }

    pub(crate) fn categories(&self, column: usize, as_written: bool) -> Result<Values> {
        let (codes, levels) = self.levels(column);
        if !as_written && !too_varied(levels.len(), codes.len(), limits::LEVELS) {
            self.check_spellings(column, &codes, &levels)?;
        }
        Ok(Values::Categories(
            codes.into_iter().map(|code| code.map_or(f64::NAN, |code| code as f64)).collect(),
            levels,
        ))
    }
}

/// Whether so many distinct values are past `limit`, or nearly one per row.
pub(crate) fn too_varied(levels: usize, rows: usize, limit: usize) -> bool {
    levels > limit || (levels > 20 && 2 * levels > rows)
}
