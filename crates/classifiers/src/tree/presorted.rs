use super::entry::{Entry, PADDING};
use crate::Fit;
use base::{Matrix, progress};
use neighbors::Edit;
use std::ops::Range;

/// Some rows of a matrix with each column sorted, ready for any number of trees.
#[derive(Clone)]
pub struct Presorted<'a> {
    pub(super) x: &'a Matrix,
    pub(super) rows: Vec<u32>,
    pub(super) columns: SortedColumns,
}

impl<'a> Presorted<'a> {
    pub fn new(x: &'a Matrix) -> Self {
        Self::sort(x, (0..x.rows() as u32).collect())
    }

    /// The same for a fit's rows, with the help of what it shares with other fits.
    pub fn of(fit: Fit<'a>) -> Self {
        let x = &fit.data.x;
        fit.shared.and_then(|reuse| reuse.presorted(x)).unwrap_or_else(|| Self::new(x))
    }

    fn sort(x: &'a Matrix, rows: Vec<u32>) -> Self {
        Self { x, columns: SortedColumns::new(x, &rows), rows }
    }

    /// All rows of `x`, which `edit` made from the rows of `original`. Only added rows are sorted.
    pub(crate) fn edited(x: &'a Matrix, original: &SortedColumns, edit: &Edit) -> Self {
        let added: Vec<u32> = edit.added.iter().map(|&row| row as u32).collect();
        let added = SortedColumns::new(x, &added);
        let mut entries = vec![Entry::default(); original.entries.len() + added.entries.len()];
        let mut ranges = Vec::with_capacity(x.columns());
        let mut end = 0;
        for column in 0..x.columns() {
            let start = end;
            for entry in original.column(column) {
                let row = edit.new_rows[entry.row() as usize];
                entries[end] = Entry::new(entry.value(), row);
                end += usize::from(row != Edit::REMOVED);
            }
            end += added.column(column).len();
            merge(&mut entries[start..end], added.column(column));
            ranges.push(start..end);
        }
        let rows = (0..x.rows() as u32).collect();
        Self { x, rows, columns: SortedColumns::padded(entries, ranges) }
    }

    /// The same for some of these rows, without sorting again unless that is quicker.
    pub fn select(&self, rows: Vec<u32>) -> Self {
        if rows.len() * 8 < self.rows.len() {
            return Self::sort(self.x, rows);
        }
        let mut wanted = vec![false; self.x.rows()];
        for &row in &rows {
            wanted[row as usize] = true;
        }
        let most = self.columns.entries.len().min(rows.len() * self.x.columns() + PADDING);
        let mut entries = vec![Entry::default(); most];
        let mut ranges = Vec::with_capacity(self.x.columns());
        let mut end = 0;
        for column in 0..self.x.columns() {
            let start = end;
            for &entry in self.columns.column(column) {
                entries[end] = entry;
                end += usize::from(wanted[entry.row() as usize]);
            }
            ranges.push(start..end);
        }
        Self { x: self.x, rows, columns: SortedColumns::padded(entries, ranges) }
    }

    /// The largest value of a column that is at most `limit`.
    pub(super) fn largest_up_to(&self, column: usize, limit: f32) -> f32 {
        let entries = self.columns.column(column);
        let stored = entries[..entries.partition_point(|entry| entry.value() <= limit)].last();
        let zero = (entries.len() < self.rows.len() && limit >= 0.0).then_some(0.0);
        stored.map(|entry| entry.value()).into_iter().chain(zero).reduce(f32::max).unwrap_or(limit)
    }
}

/// Each column's values in ascending order, and equal ones in the order of their rows.
///
/// Zeros are left out. They fill most of a one-hot or min-max scaled binary column, and a sweep
/// can work towards them from both ends without visiting them.
#[derive(Clone)]
pub(crate) struct SortedColumns {
    /// Column after column, and then the [`PADDING`].
    pub(super) entries: Vec<Entry>,
    pub(super) ranges: Vec<Range<usize>>,
}

impl SortedColumns {
    pub fn new(x: &Matrix, rows: &[u32]) -> Self {
        // Columns are gathered a few at a time, which reads each cache line of `x` once.
        const AT_ONCE: usize = 8;
        assert!(x.rows() <= Entry::MOST_ROWS, "far past the limit on rows");
        let mut gathered = vec![Entry::default(); rows.len() * AT_ONCE.min(x.columns())];
        let mut entries = Vec::with_capacity(rows.len() * x.columns() + PADDING);
        let mut ranges = Vec::with_capacity(x.columns());
        for first in (0..x.columns()).step_by(AT_ONCE) {
            let width = AT_ONCE.min(x.columns() - first);
            let mut ends: [usize; AT_ONCE] = std::array::from_fn(|column| column * rows.len());
            for &row in rows {
                let values = &x.row(row as usize)[first..first + width];
                for (end, &value) in ends.iter_mut().zip(values) {
                    gathered[*end] = Entry::new(value as f32, row);
                    *end += usize::from(value as f32 != 0.0);
                }
            }
            for (column, &end) in ends[..width].iter().enumerate() {
                let column = &mut gathered[column * rows.len()..end];
                sort_by_value(column);
                ranges.push(entries.len()..entries.len() + column.len());
                entries.extend_from_slice(column);
            }
        }
        Self::padded(entries, ranges)
    }

    fn padded(mut entries: Vec<Entry>, ranges: Vec<Range<usize>>) -> Self {
        let end = ranges.last().expect("a matrix has columns").end;
        // Filtering leaves a rejected entry there, whose row may not exist.
        entries.truncate(end);
        entries.resize(end + PADDING, Entry::default());
        Self { entries, ranges }
    }

    fn column(&self, column: usize) -> &[Entry] {
        &self.entries[self.ranges[column].clone()]
    }
}

/// Stable, so that sums of weights are added in one order only.
fn sort_by_value(entries: &mut [Entry]) {
    const RADIX_PAYS_FROM: usize = 100;
    if entries.is_sorted_by_key(|entry| entry.value()) {
        return;
    }
    if entries.len() < RADIX_PAYS_FROM {
        entries.sort_by(|a, b| a.value().total_cmp(&b.value()));
    } else {
        progress::checkpoint();
        radsort::sort_by_key(entries, |entry| entry.value());
    }
}

/// Merges `others` into `entries`, which ends with just enough room for them.
fn merge(entries: &mut [Entry], others: &[Entry]) {
    let mut own = entries.len() - others.len();
    for (earlier, &other) in others.iter().enumerate().rev() {
        while own > 0 && entries[own - 1].rank() > other.rank() {
            entries[own + earlier] = entries[own - 1];
            own -= 1;
        }
        entries[own + earlier] = other;
    }
}
