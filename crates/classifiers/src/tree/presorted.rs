use base::Matrix;
use std::ops::Range;

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Entry {
    pub value: f32,
    pub row: u32,
}

/// Some rows of a matrix with each column sorted, ready for any number of trees.
///
/// Zeros are left out. They fill most of a one-hot or min-max scaled binary column, and a sweep
/// can work towards them from both ends without visiting them.
#[derive(Clone)]
pub struct Presorted<'a> {
    pub(super) x: &'a Matrix,
    pub(super) rows: Vec<u32>,
    pub(super) entries: Vec<Entry>,
    pub(super) columns: Vec<Range<usize>>,
}

impl<'a> Presorted<'a> {
    pub fn new(x: &'a Matrix) -> Self {
        Self::sort(x, (0..x.rows() as u32).collect())
    }

    fn sort(x: &'a Matrix, rows: Vec<u32>) -> Self {
        // Columns are gathered a few at a time, which reads each cache line of `x` once.
        const AT_ONCE: usize = 8;
        let mut gathered = vec![Entry::default(); rows.len() * AT_ONCE.min(x.columns())];
        let mut entries = Vec::with_capacity(rows.len() * x.columns());
        let mut columns = Vec::with_capacity(x.columns());
        for first in (0..x.columns()).step_by(AT_ONCE) {
            let width = AT_ONCE.min(x.columns() - first);
            let mut ends: [usize; AT_ONCE] = std::array::from_fn(|column| column * rows.len());
            for &row in &rows {
                for (end, &value) in ends.iter_mut().zip(&x.row(row as usize)[first..first + width])
                {
                    gathered[*end] = Entry { value: value as f32, row };
                    *end += usize::from(value as f32 != 0.0);
                }
            }
            for (column, &end) in ends[..width].iter().enumerate() {
                let column = &mut gathered[column * rows.len()..end];
                sort_by_value(column);
                columns.push(entries.len()..entries.len() + column.len());
                entries.extend_from_slice(column);
            }
        }
        Self { x, rows, entries, columns }
    }

    /// The same for some of these rows, without sorting again unless that is quicker.
    pub fn select(&self, rows: Vec<u32>) -> Self {
        if rows.len() * 8 < self.rows.len() {
            return Self::sort(self.x, rows);
        }
        let mut wanted = vec![false; self.x.rows()];
        rows.iter().for_each(|&row| wanted[row as usize] = true);
        let mut entries =
            vec![Entry::default(); self.entries.len().min(rows.len() * self.columns.len()) + 1];
        let mut end = 0;
        let filter = |column: &Range<usize>| {
            let start = end;
            for entry in &self.entries[column.clone()] {
                entries[end] = *entry;
                end += usize::from(wanted[entry.row as usize]);
            }
            start..end
        };
        let columns = self.columns.iter().map(filter).collect();
        entries.truncate(end);
        Self { x: self.x, rows, entries, columns }
    }

    /// The largest value of a column that is at most `limit`.
    pub(super) fn largest_up_to(&self, column: usize, limit: f32) -> f32 {
        let entries = &self.entries[self.columns[column].clone()];
        let stored = entries[..entries.partition_point(|entry| entry.value <= limit)].last();
        let zero = (entries.len() < self.rows.len() && limit >= 0.0).then_some(0.0);
        stored.map(|entry| entry.value).into_iter().chain(zero).reduce(f32::max).unwrap_or(limit)
    }
}

/// Stable, so that sums of weights are added in one order only.
fn sort_by_value(entries: &mut [Entry]) {
    const RADIX_PAYS_FROM: usize = 100;
    if entries.is_sorted_by_key(|entry| entry.value) {
    } else if entries.len() < RADIX_PAYS_FROM {
        entries.sort_by(|a, b| a.value.total_cmp(&b.value));
    } else {
        radsort::sort_by_key(entries, |entry| entry.value);
    }
}
