//! Reads rows that a fitted model has never seen, as the features that it was fitted to.

use crate::column::{Column, is_missing_number};
use crate::labels::without_zero_fraction;
use crate::numeric::{Attempt, certain_marks};
use crate::read::{excerpt, folded};
use crate::{ColumnKind, DateFormat, Decimal, Feature, Source, Table};
use base::{Matrix, Result, refuse};
use itertools::Itertools;
use std::collections::HashMap;

/// For one file, which may come in batches.
pub struct NewRows<'a> {
    features: &'a [Feature],
    /// Its decimal mark is set by the first batch that shows one.
    source: Source,
    /// For each feature.
    unseen: Vec<Option<Unseen>>,
    empty_rows: usize,
    totals_line: Option<usize>,
}

/// The levels of one feature that the training rows lacked.
#[derive(Clone)]
struct Unseen {
    rows: usize,
    example: String,
}

impl<'a> NewRows<'a> {
    pub fn new(features: &'a [Feature], source: Source) -> Self {
        Self {
            features,
            source,
            unseen: vec![None; features.len()],
            empty_rows: 0,
            totals_line: None,
        }
    }

    /// The file's decimal mark, as far as it has shown.
    pub fn decimal(&self) -> Decimal {
        self.source.decimal.unwrap_or(Decimal::Point)
    }

    /// A line for each feature that had levels never seen, and lines for rows that were left out.
    pub fn notes(&self) -> impl Iterator<Item = String> {
        let empty = (self.empty_rows > 0)
            .then(|| format!("rows with no value at all were left out: {}", self.empty_rows));
        let totals =
            self.totals_line.map(|line| format!("line {line} holds totals, and was left out"));
        let unseen = self.features.iter().zip(&self.unseen).filter_map(|(feature, unseen)| {
            let Unseen { rows, example } = unseen.as_ref()?;
            Some(format!(
                "column `{}` has levels that the model never saw, such as `{}`, in {rows} of the rows",
                excerpt(&feature.name),
                excerpt(example)
            ))
        });
        unseen.chain(empty).chain(totals)
    }

    /// A column per feature, as [`Dataset::values`](crate::Dataset::values) has them.
    pub fn values(&mut self, table: &Table) -> Result<Matrix> {
        self.empty_rows += table.empty_rows();
        self.totals_line = table.totals_line();
        let table_rows = &(0..table.rows()).collect_vec();
        let source = &self.source.clone();
        let column = |index| Column { table, source, table_rows, index };
        let columns = self.positions(table)?.into_iter().map(column).collect_vec();
        let if_numbers = |(feature, &column): (&Feature, _)| {
            matches!(feature.kind, ColumnKind::Number(_)).then_some(column)
        };
        let attempts = Attempt::each(self.features.iter().zip(&columns).map(if_numbers));
        let shown = certain_marks(attempts.iter().flatten());

        let mut matrix = Matrix::zeros(table.rows(), columns.len());
        let mut marks = Vec::new();
        for (number, (attempt, column)) in attempts.into_iter().zip(columns).enumerate() {
            let values = match (attempt, &self.features[number].kind) {
                (Some(attempt), _) => {
                    if let Some(row) = attempt.first_word() {
                        let cause = "is not a number, as the model needs. Correct it, or add it to `missing`";
                        return Err(column.bad_cell(row, cause));
                    }
                    let has_marks = attempt.has_marks();
                    let (numbers, decimal) = attempt.finish(&shown)?;
                    marks.extend(has_marks.then_some(decimal));
                    numbers
                }
                (None, ColumnKind::Date(format)) => dates(column, format)?,
                (None, _) => self.categories(number, column),
            };
            for (row, value) in matrix.iter_mut().zip(values) {
                row[number] = value;
            }
        }
        self.source.decimal = self.source.decimal.or(marks.into_iter().all_equal_value().ok());
        Ok(matrix)
    }

    fn positions(&self, table: &Table) -> Result<Vec<usize>> {
        let found = self.features.iter().map(|feature| table.column(&feature.name)).collect_vec();
        let absent = self.features.iter().zip(&found).filter(|(_, own)| own.is_err()).collect_vec();
        if let [_, _, ..] = absent[..] {
            let names = absent.iter().map(|(feature, _)| format!("`{}`", excerpt(&feature.name)));
            refuse!(
                "the model needs {} columns that it lacks: {}",
                absent.len(),
                names.take(12).join(", ")
            );
        }
        found
            .into_iter()
            .map(|own| own.map_err(|error| error.at("the model needs a column")))
            .collect()
    }

    /// A level never seen is one past the last.
    fn categories(&mut self, number: usize, column: Column) -> Vec<f64> {
        let known = &self.features[number].levels;
        let levels = column.levels();
        let mut alike = None;
        let mut position = |name: &String| {
            known.binary_search(name).ok().or_else(|| {
                let alike = alike.get_or_insert_with(|| by_plain_spelling(known));
                *alike.get(&plain_spelling(name))?
            })
        };
        let positions = levels.names.iter().map(&mut position).collect_vec();
        for level in levels.codes.iter().flatten().filter(|&&level| positions[level].is_none()) {
            let first = || Unseen { rows: 0, example: levels.names[*level].clone() };
            self.unseen[number].get_or_insert_with(first).rows += 1;
        }
        levels.values(|level| positions[level].unwrap_or(known.len()) as f64)
    }
}

/// Without what another program may change: letter case, leading zeros, and `.0` after a code.
fn plain_spelling(level: &str) -> String {
    let code = without_zero_fraction(level);
    match !code.is_empty() && code.bytes().all(|byte| byte.is_ascii_digit()) {
        true => format!("0{}", code.trim_start_matches('0')),
        false => folded(level).collect(),
    }
}

/// `None` where several levels are spelt alike.
fn by_plain_spelling(levels: &[String]) -> HashMap<String, Option<usize>> {
    let mut positions = HashMap::new();
    for (position, level) in levels.iter().enumerate() {
        let entry = positions.entry(plain_spelling(level));
        entry.and_modify(|earlier| *earlier = None).or_insert(Some(position));
    }
    positions
}

fn dates(column: Column, format: &DateFormat) -> Result<Vec<f64>> {
    let levels = column.levels();
    let read = |(level, name): (usize, &String)| {
        let seconds = format
            .read(name, column.source.date_order)
            .or(is_missing_number(name).then_some(f64::NAN));
        let cause = match format.has_date() {
            true => {
                "is not a date like those that the model learnt from. To give the order of day and month, set `date_order`"
            }
            false => "is not a time of day alone, as the model needs",
        };
        seconds.ok_or_else(|| column.bad_cell(levels.first_row(level), cause))
    };
    let seconds: Vec<f64> = levels.names.iter().enumerate().map(read).try_collect()?;
    Ok(levels.values(|level| seconds[level]))
}
