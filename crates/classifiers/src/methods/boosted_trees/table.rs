//! The training rows as bins, in a part for each thread.

use super::band::{Band, LANES};
use super::bins::Column;
use super::edges::MOST_AT_ONCE;
use crate::threads::Threads;
use base::Matrix;
use base::progress::Task;
use std::ops::Range;

/// Parts take turns at so many rows, so that each has its share of a node even if rows are sorted.
const RUN_ROWS: usize = MOST_AT_ONCE;
/// A smaller part would not repay adding its histograms to the others'.
const LEAST_PART_ROWS: usize = 8192;
/// Dense columns that are added in one pass. Their histograms fit in the fastest cache.
pub const PANEL: usize = 8;
/// Places of a sparse row that are read at once.
pub const PACK: usize = 4;

pub struct Table {
    pub rows: usize,
    pub bands: Vec<Band>,
    pub parts: Vec<Part>,
}

pub struct Part {
    /// Where its rows are in the training data.
    runs: Vec<Range<usize>>,
    pub rows: usize,
    /// Column after column, for dividing a node's rows.
    by_column: Vec<u8>,
    /// Per band, for filling histograms.
    pub by_row: Vec<RowBins>,
}

pub enum RowBins {
    /// Row after row, the bins of the band's members.
    Dense(Vec<[u8; PANEL]>),
    /// Row after row, the [places](Band::place) of its unusual bins. Its last pack is filled with
    /// places past the band's end.
    Sparse { starts: Vec<usize>, places: Vec<[u16; PACK]> },
}

impl Table {
    pub fn new(x: &Matrix, columns: &[Column], threads: Threads, task: &Task) -> Self {
        let rows = x.rows();
        let bands = Band::all(columns);
        let count = (rows / LEAST_PART_ROWS).clamp(1, threads.count());
        let parts = threads.map(0..count, |number| {
            let starts = (number * RUN_ROWS..rows).step_by(count * RUN_ROWS);
            let runs = starts.map(|start| start..rows.min(start + RUN_ROWS)).collect();
            let mut part = Part::new(x, columns, runs, task);
            part.by_row = threads.map(&bands, |band| {
                task.advance(0);
                if band.is_sparse { part.sparse_rows(band) } else { part.dense_rows(band) }
            });
            part
        });
        Self { rows, bands, parts }
    }
}

impl Part {
    fn new(x: &Matrix, columns: &[Column], runs: Vec<Range<usize>>, task: &Task) -> Self {
        let rows = runs.iter().map(Range::len).sum();
        let mut by_column = vec![0; rows * columns.len()];
        for (run, first) in runs.iter().zip((0..).step_by(RUN_ROWS)) {
            task.advance(0);
            for (number, column) in columns.iter().enumerate() {
                let bins = &mut by_column[number * rows + first..][..run.len()];
                column.edges.bin_column(x, number, run.start, bins);
            }
        }
        Self { runs, rows, by_column, by_row: Vec::new() }
    }

    /// Its rows' numbers in the training data.
    pub fn sources(&self) -> impl Iterator<Item = usize> {
        self.runs.iter().cloned().flatten()
    }

    pub fn column(&self, column: usize) -> &[u8] {
        &self.by_column[column * self.rows..][..self.rows]
    }

    fn dense_rows(&self, band: &Band) -> RowBins {
        let panels = band.members.len().div_ceil(PANEL);
        let mut bins = vec![[0; PANEL]; self.rows * panels];
        for (run, first) in bins.chunks_mut(RUN_ROWS * panels).zip((0..).step_by(RUN_ROWS)) {
            for (number, member) in band.members.iter().enumerate() {
                let column = &self.column(member.column)[first..];
                for (row, &bin) in run.chunks_exact_mut(panels).zip(column) {
                    row.as_flattened_mut()[number] = bin;
                }
            }
        }
        RowBins::Dense(bins)
    }

    fn sparse_rows(&self, band: &Band) -> RowBins {
        let mut starts = vec![0];
        let mut places = Vec::new();
        let mut lists = vec![Vec::new(); RUN_ROWS];
        for first in (0..self.rows).step_by(RUN_ROWS) {
            for (number, member) in band.members.iter().enumerate() {
                for (list, &bin) in lists.iter_mut().zip(&self.column(member.column)[first..]) {
                    if bin != member.usual_bin {
                        list.push(band.place(number, bin) as u16);
                    }
                }
            }
            for list in lists.iter_mut().take(self.rows - first) {
                let spare = (0..PACK).map(|lane| (band.lines() * LANES + lane) as u16);
                list.extend(spare.take(list.len().next_multiple_of(PACK) - list.len()));
                places.extend_from_slice(list.as_chunks().0);
                list.clear();
                starts.push(places.len());
            }
        }
        RowBins::Sparse { starts, places }
    }
}
