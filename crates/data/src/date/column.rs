//! Decides whether a column holds dates, and in which order they give day and month.

use super::parse::{self, Date};
use super::{DateFormat, DateOrder, Precision};
use crate::column::{Column, Levels, is_missing_number};
use base::Result;
use itertools::Itertools;
use rayon::prelude::*;
use std::cmp::Reverse;

const ORDERS: [DateOrder; 3] = [DateOrder::Dmy, DateOrder::Mdy, DateOrder::Ymd];
const SAMPLED_LEVELS: usize = 100;

/// A column's levels, read in one order.
struct Reading {
    order: DateOrder,
    /// NaN for a level that is missing or is no date.
    seconds: Vec<f64>,
    /// The levels that are no dates.
    failures: Vec<usize>,
}

/// Each row's seconds since 1970 and the column's spelling, if most of its levels are dates.
/// Digits alone, such as 20200102, count only if `is_expected`.
pub fn read(
    column: Column,
    levels: &Levels,
    is_expected: bool,
) -> Result<Option<(Vec<f64>, DateFormat)>> {
    let names = &levels.names;
    let may_be_unix = crate::names::suggests_unix_time(column.name());
    let parse = |name: &str, order| {
        let date = parse::date(name, order)?;
        let is_credible = match date.format.pattern.starts_with("%s") {
            true => may_be_unix,
            false => is_expected || !name.bytes().all(|byte| byte.is_ascii_digit()),
        };
        is_credible.then_some(date)
    };
    let sample = names.iter().step_by(names.len() / SAMPLED_LEVELS + 1);
    let sample = sample.filter(|name| !is_missing_date(name)).collect_vec();
    let in_any_order = |name: &str| ORDERS.iter().find_map(|&order| parse(name, order));
    let dates: Vec<Date> = sample.iter().filter_map(|name| in_any_order(name)).collect();
    if 2 * dates.len() <= sample.len() {
        return Ok(None);
    }

    let read_in = |&order: &DateOrder| {
        let seconds_of = |name: &String| parse(name, order).map_or(f64::NAN, |date| date.seconds);
        let seconds: Vec<f64> = names.par_iter().map(seconds_of).collect();
        let fails = |&level: &usize| seconds[level].is_nan() && !is_missing_date(&names[level]);
        Reading { order, failures: (0..names.len()).filter(fails).collect(), seconds }
    };
    let orders = column.source.date_order.map_or(ORDERS.to_vec(), |order| vec![order]);
    let readings = orders.iter().map(read_in).min_set_by_key(|reading| reading.failures.len());
    let best = &readings[0];
    if let Some(row) = first_row_among(levels, &best.failures) {
        // Seasons such as 2012-13 and lap times such as 25:30 only resemble months and times.
        let is_partial =
            |date: &Date| !date.format.has_date || date.format.precision > Precision::Day;
        let cell = column.cell(row);
        if dates.iter().all(is_partial) && cell.starts_with(char::is_numeric) {
            return Ok(None);
        }
        return Err(match in_any_order(cell) {
            Some(_) => column.bad_cell(row, "has its day and month in another order than the other dates there, or than `date_order`. Correct it"),
            None => column.bad_cell(row, "is not a date, but other values there are. Correct it, add it to `missing`, or add the column to `ignore`"),
        });
    }
    for rival in &readings[1..] {
        // Nearly any 31/12/20 can be read year first, but then its days scatter over decades.
        if rival.order == DateOrder::Ymd && rival.span() > best.span() {
            continue;
        }
        let differs = |&level: &usize| (rival.seconds[level] - best.seconds[level]).abs() > 0.0;
        if let Some(row) = first_row_among(levels, &(0..names.len()).filter(differs).collect_vec())
        {
            return Err(column.bad_cell(
                row,
                "does not show the order of day, month and year, nor does any other date there; set `date_order` to \"dmy\", \"mdy\" or \"ymd\"",
            ));
        }
    }
    let formats = names.par_iter().filter_map(|name| Some(parse(name, best.order)?.format));
    let format = formats.min_by_key(rank);
    Ok(format.map(|format| (levels.values(|level| best.seconds[level]), format)))
}

impl Reading {
    fn span(&self) -> f64 {
        let known = self.seconds.iter().filter(|seconds| !seconds.is_nan());
        known.minmax().into_option().map_or(0.0, |(first, last)| last - first)
    }
}

fn is_missing_date(text: &str) -> bool {
    is_missing_number(text) || text == "NaT" || text.starts_with("0000-00-00")
}

/// `wanted` is sorted.
fn first_row_among(levels: &Levels, wanted: &[usize]) -> Option<usize> {
    levels
        .codes
        .iter()
        .position(|code| code.is_some_and(|code| wanted.binary_search(&code).is_ok()))
}

/// The first in this order speaks for the column. `12/25` does not show that zeros are left out,
/// `May` that names are written in full, or midnight that there are times.
fn rank(format: &DateFormat) -> impl Ord + Send + use<> {
    let unpadded = format.pattern.matches("%-").count();
    let has_full_name = format.pattern.contains("%B");
    (!format.has_date, format.precision, !has_full_name, Reverse(unpadded), format.pattern.clone())
}
