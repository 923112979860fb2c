//! Decides what kind of values each input column holds.

use crate::column::{Column, Levels, is_mostly_distinct, is_spreadsheet_error};
use crate::numeric::{Attempt, certain_marks};
use crate::roles::Expected;
use crate::{DateFormat, Decimal, date, names};
use base::{NumberKind, Result, limits};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

/// What a feature holds. Identifiers have no kind here, because they are never features.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ColumnKind {
    /// A measurement, a count or two-valued.
    Number(NumberKind),
    /// Values are positions among [`Feature::levels`].
    Category,
    /// Values are seconds since 1970, which [`DateFormat::write`] turns back into text.
    Date(DateFormat),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Feature {
    pub name: String,
    pub kind: ColumnKind,
    /// The sorted categories; empty for numbers and dates.
    pub levels: Vec<String>,
    /// Whether a category becomes its classes' rates, and not one-hot columns.
    pub is_target_encoded: bool,
    pub(crate) column: usize,
    /// The mark that its numbers were written with.
    pub decimal: Decimal,
}

/// A feature and each row's value, with NaN for a missing one.
pub struct Typed {
    pub feature: Feature,
    pub values: Vec<f64>,
}

/// Reads columns together, because one may show the decimal mark of another.
pub fn read<'a>(columns: &[Column<'a>], expected: &[Expected]) -> Vec<Result<Typed>> {
    let may_be_numbers = |column: &Column| match expected[column.index] {
        Expected::Categorical | Expected::Nominal | Expected::Text => false,
        Expected::Anything | Expected::Numeric | Expected::Date => !column.is_dates(),
    };
    let attempts = Attempt::each(columns.iter().map(|&column| Some(column).filter(may_be_numbers)));
    let shown = certain_marks(attempts.iter().flatten());
    let settle = |(&column, attempt): (&Column, _)| {
        Typed::new(column, expected[column.index], attempt, &shown)
    };
    columns.par_iter().zip(attempts).map(settle).collect()
}

impl Typed {
    fn new(
        column: Column,
        expected: Expected,
        attempt: Option<Attempt>,
        shown: &[Decimal],
    ) -> Result<Self> {
        let expects_dates = expected == Expected::Date || names::suggests_date(column.name());
        let attempt =
            attempt.filter(|own| expected != Expected::Anything || !own.are_padded_codes());
        let has_words = attempt.as_ref().is_none_or(Attempt::has_words);
        let levels = (has_words || expects_dates).then(|| column.levels());
        if let Some(levels) = levels.as_ref().filter(|_| !expected.is_as_written())
            && let Some((values, format)) = date::read(column, levels, expects_dates)?
        {
            return Ok(Self::of_kind(column, ColumnKind::Date(format), values));
        }
        match attempt {
            Some(attempt) if !has_words || expected == Expected::Numeric => {
                let (values, decimal) = attempt.finish(shown)?;
                let kind = ColumnKind::Number(NumberKind::of(values.iter().copied()));
                let mut typed = Self::of_kind(column, kind, values);
                typed.feature.decimal = decimal;
                return Ok(typed);
            }
            Some(attempt) => attempt.check_is_text()?,
            None => {}
        }
        let levels = levels.expect("a column with words has levels");
        if !expected.is_as_written() {
            check_categories(column, &levels, expected)?;
        }
        let values = levels.values(|level| level as f64);
        let mut typed = Self::of_kind(column, ColumnKind::Category, values);
        typed.feature.levels = levels.names;
        Ok(typed)
    }

    /// A spreadsheet's serial numbers count too, although they are read and written as numbers.
    pub fn is_date(&self) -> bool {
        /// From 1954 to 2064.
        const SERIALS: std::ops::Range<f64> = 20_000.0..60_000.0;
        match &self.feature.kind {
            ColumnKind::Date(format) => format.has_date(),
            ColumnKind::Number(_) => {
                names::says_date(&self.feature.name)
                    && self.values.iter().all(|value| value.is_nan() || SERIALS.contains(value))
            }
            ColumnKind::Category => false,
        }
    }

    fn of_kind(column: Column, kind: ColumnKind, values: Vec<f64>) -> Self {
        let feature = Feature {
            name: column.name().to_owned(),
            kind,
            levels: Vec::new(),
            is_target_encoded: false,
            column: column.index,
            decimal: Decimal::Point,
        };
        Self { feature, values }
    }
}

fn check_categories(column: Column, levels: &Levels, expected: Expected) -> Result<()> {
    let distinct = levels.names.len();
    if distinct > limits::LEVELS || is_mostly_distinct(distinct, column.rows()) {
        // It will be taken for an identifier, whose spellings do not matter.
        return Ok(());
    }
    if let Some(level) = levels.names.iter().position(|name| is_spreadsheet_error(name)) {
        let cause = "is a spreadsheet's error value. Correct it, or add it to `missing`";
        return Err(column.bad_cell(levels.first_row(level), cause));
    }
    let is_named_date = names::says_date(column.name()) && distinct > 12;
    let with_digits = levels.names.iter().filter(|name| name.contains(char::is_numeric)).count();
    if (is_named_date || expected == Expected::Date) && 2 * with_digits > distinct {
        let cause = "is not a date in a known spelling. Write the dates like 2024-01-31, or add the column to `ignore` or `categorical`";
        return Err(column.bad_cell(levels.first_row(0), cause));
    }
    column.check_spellings(levels)
}
