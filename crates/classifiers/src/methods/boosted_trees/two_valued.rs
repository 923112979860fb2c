//! Finds the columns of one or two values, as one-hot columns are. They need no copy and no sort.

use super::bins::{COLUMNS_AT_ONCE, Column};
use super::edges::Edges;
use crate::threads::Threads;
use base::Matrix;
use base::progress::Task;

/// Rows between looks at whether any column is still in the running.
const BATCH_ROWS: usize = 256;

/// Per column, its bins if it is such a one.
pub fn find(x: &Matrix, rows: &[usize], threads: Threads, task: &Task) -> Vec<Option<Column>> {
    let width = x.columns().div_ceil(threads.count()).max(COLUMNS_AT_ONCE);
    let batches = threads.map((0..x.columns()).step_by(width), |start| {
        let columns = start..x.columns().min(start + width);
        let mut departures = Departures::new(&x.row(rows[0])[columns.clone()]);
        for rows in rows.chunks(BATCH_ROWS) {
            task.advance(0);
            for &row in rows {
                add_departures(&mut departures, &x.row(row)[columns.clone()]);
            }
            if !(0..columns.len()).any(|column| departures.are_alike(column)) {
                break;
            }
        }
        Vec::from_iter((0..columns.len()).map(|column| departures.column(column, rows.len())))
    });
    batches.into_iter().flatten().collect()
}

/// Per column, the values that differ from the first row's.
struct Departures<'a> {
    first: &'a [f64],
    counts: Vec<u64>,
    lowest: Vec<f64>,
    highest: Vec<f64>,
}

impl<'a> Departures<'a> {
    fn new(first: &'a [f64]) -> Self {
        Self {
            first,
            counts: vec![0; first.len()],
            lowest: vec![f64::INFINITY; first.len()],
            highest: vec![f64::NEG_INFINITY; first.len()],
        }
    }

    fn are_alike(&self, column: usize) -> bool {
        self.lowest[column] >= self.highest[column]
    }

    fn column(&self, column: usize, rows: usize) -> Option<Column> {
        let first = self.first[column];
        let other = self.lowest[column];
        let share = self.counts[column] as f64 / rows as f64;
        self.are_alike(column).then(|| {
            let edges = Edges::new(Vec::from_iter((share > 0.0).then(|| first.midpoint(other))));
            let usual_bin = edges.bin(if share > 0.5 { other } else { first });
            Column { edges, usual_bin, unusual_share: share.min(1.0 - share) }
        })
    }
}

#[base::vectorise]
fn add_departures(departures: &mut Departures, row: &[f64]) {
    let Departures { first, counts, lowest, highest } = departures;
    let extremes = lowest.iter_mut().zip(highest.iter_mut());
    for (((&value, &first), count), (lowest, highest)) in
        row.iter().zip(*first).zip(counts).zip(extremes)
    {
        let departs = value != first;
        *count = count.wrapping_add(u64::from(departs));
        *lowest = if departs & (value < *lowest) { value } else { *lowest };
        *highest = if departs & (value > *highest) { value } else { *highest };
    }
}
