//! The order of the rows in time, and folds that never learn from the future.

use crate::column::Column;
use crate::roles::Expected;
use crate::{ColumnKind, feature};
use base::Result;
use itertools::Itertools;
use std::collections::HashSet;

/// Each row's position among the column's distinct times.
pub(crate) fn read(column: Column, expected: &[Expected]) -> Result<Vec<usize>> {
    let mut expected = expected.to_vec();
    // Its levels are times, whatever type the file stores them in.
    if expected[column.index] == Expected::Nominal {
        expected[column.index] = Expected::Anything;
    }
    let typed = feature::read(&[column], &expected).remove(0)?;
    if let Some(row) = typed.values.iter().position(|time| time.is_nan()) {
        return Err(column.error(row, "the time is missing; fill it in or remove the row"));
    }
    let is_ordered = match &typed.feature.kind {
        ColumnKind::Number(_) => true,
        ColumnKind::Date(format) => format.has_date(),
        ColumnKind::Category => false,
    };
    if !is_ordered {
        let cause = "is neither a date nor a number, so `time` cannot order the rows by it";
        return Err(column.bad_cell(0, cause));
    }
    let distinct = typed.values.iter().copied().sorted_by(f64::total_cmp).dedup().collect_vec();
    Ok(typed.values.iter().map(|time| distinct.partition_point(|own| own < time)).collect())
}

/// Each row's period, of `count` that follow each other. Equal times share one, so with few times
/// there are fewer. Without ties they are those of scikit-learn's `TimeSeriesSplit`.
pub fn periods(times: &[usize], count: usize) -> Vec<usize> {
    let sorted = times.iter().copied().sorted_unstable().collect_vec();
    let starts = (1..sorted.len()).filter(|&at| sorted[at - 1] != sorted[at]).collect_vec();
    let cuts = (count - 1).min(starts.len());
    let size = sorted.len() / (cuts + 1);
    let mut first_times = Vec::new();
    let mut next = 0;
    for to_come in (0..cuts).rev() {
        let target = sorted.len() - (to_come + 1) * size;
        let allowed = next..starts.len() - to_come;
        let nearest = allowed.min_by_key(|&own| starts[own].abs_diff(target)).expect("one is left");
        first_times.push(sorted[starts[nearest]]);
        next = nearest + 1;
    }
    times.iter().map(|time| first_times.partition_point(|first| first <= time)).collect()
}

/// The positions to train on and to test in a fold. It tests the period after its own number, and
/// learns from all before, bar the groups that it tests.
pub fn split(
    period_of: &[usize],
    groups: Option<&[usize]>,
    fold: usize,
) -> (Vec<usize>, Vec<usize>) {
    let test = period_of.iter().positions(|&period| period == fold + 1).collect_vec();
    let mut train = period_of.iter().positions(|&period| period <= fold).collect_vec();
    if let Some(groups) = groups {
        let tested: HashSet<usize> = test.iter().map(|&row| groups[row]).collect();
        train.retain(|&row| !tested.contains(&groups[row]));
    }
    (train, test)
}
