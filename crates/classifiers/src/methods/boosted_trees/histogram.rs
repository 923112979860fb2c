//! Sums a node's rows by bin, and turns those sums into the left sides of all cuts.

use super::band::{Band, LANES};
use super::sums::{Derivatives, Scale, Sum};
use super::table::{PANEL, RowBins};

pub type Line = [Sum; LANES];

/// As many lines as a byte can name.
const BYTE: usize = 256;
/// The lines that a panel's two groups can reach. In a window of this size, no bin needs a check.
const WINDOW: usize = 2 * BYTE;
/// Rows that pass through all panels before the next are read.
const BATCH_ROWS: usize = 2048;

/// Sums whose lines are cache lines.
pub struct Histogram {
    storage: Vec<Sum>,
    start: usize,
    lines: usize,
}

impl Histogram {
    pub fn zeros(lines: usize) -> Self {
        let storage = vec![Sum::default(); (lines + 1) * LANES];
        let start = storage.as_ptr().align_offset(size_of::<Line>()).min(LANES);
        Self { storage, start, lines }
    }

    pub fn lines(&self) -> &[Line] {
        &self.storage[self.start..].as_chunks().0[..self.lines]
    }

    pub fn lines_mut(&mut self) -> &mut [Line] {
        &mut self.storage[self.start..].as_chunks_mut().0[..self.lines]
    }
}

/// One part's share of a node.
#[derive(Clone, Copy)]
pub struct Rows<'a> {
    pub numbers: &'a [u32],
    /// Of all rows of the part.
    pub bins: &'a RowBins,
    pub derivatives: &'a [Derivatives],
    pub scale: Scale,
}

/// Where one part's rows are summed by bin. It is all zeros between nodes.
pub struct Tally {
    sums: Histogram,
    batch: Vec<Sum>,
    /// Panel after panel, the batch's bins.
    batch_bins: Vec<[u8; PANEL]>,
}

impl Tally {
    pub fn new(band: &Band, rows: usize) -> Self {
        let batch_rows = if band.is_sparse { 0 } else { rows.min(BATCH_ROWS) };
        Self {
            sums: Histogram::zeros(band.lines() + WINDOW),
            batch: vec![Sum::default(); batch_rows],
            batch_bins: vec![[0; PANEL]; batch_rows * band.members.len().div_ceil(PANEL)],
        }
    }

    pub fn add(&mut self, band: &Band, rows: Rows) {
        match rows.bins {
            RowBins::Dense(bins) => {
                for numbers in rows.numbers.chunks(BATCH_ROWS) {
                    add_dense(self, band, bins, Rows { numbers, ..rows });
                }
            }
            RowBins::Sparse { starts, places } => {
                add_sparse(self.sums.lines_mut().as_flattened_mut(), starts, places, rows);
            }
        }
    }
}

#[base::vectorise]
fn add_dense(tally: &mut Tally, band: &Band, bins: &[[u8; PANEL]], rows: Rows) {
    let count = rows.numbers.len();
    let panels = band.members.len().div_ceil(PANEL);
    // Short loops that only copy can wait for many rows' memory at once.
    let batch = &mut tally.batch[..count];
    for (sum, &row) in batch.iter_mut().zip(rows.numbers) {
        *sum = rows.scale.of_row(rows.derivatives[row as usize]);
    }
    for (panel, batch_bins) in tally.batch_bins.chunks_exact_mut(count).take(panels).enumerate() {
        for (copy, &row) in batch_bins.iter_mut().zip(rows.numbers) {
            *copy = bins[row as usize * panels + panel];
        }
    }
    for (panel, bins) in tally.batch_bins.chunks_exact(count).take(panels).enumerate() {
        let group = &band.groups[panel * PANEL / LANES];
        let lines = &mut tally.sums.lines_mut()[group.start..];
        let window = lines.first_chunk_mut().expect("a tally has spare lines");
        let second = group.len() as u8;
        match band.members.len() - panel * PANEL {
            1 => add_panel::<1>(window, second, bins, batch),
            2 => add_panel::<2>(window, second, bins, batch),
            3 => add_panel::<3>(window, second, bins, batch),
            4 => add_panel::<4>(window, second, bins, batch),
            5 => add_panel::<5>(window, second, bins, batch),
            6 => add_panel::<6>(window, second, bins, batch),
            7 => add_panel::<7>(window, second, bins, batch),
            _ => add_panel::<PANEL>(window, second, bins, batch),
        }
    }
}

/// The panel's second group starts at line `second`.
#[inline(always)]
fn add_panel<const COLUMNS: usize>(
    window: &mut [Line; WINDOW],
    second: u8,
    bins: &[[u8; PANEL]],
    sums: &[Sum],
) {
    for (bins, &sum) in bins.iter().zip(sums) {
        for column in 0..COLUMNS {
            let first = if column < LANES { 0 } else { usize::from(second) };
            window[first..][usize::from(bins[column])][column % LANES] += sum;
        }
    }
}

#[base::vectorise]
fn add_sparse(sums: &mut [Sum], starts: &[usize], places: &[u16], rows: Rows) {
    for &row in rows.numbers {
        let row = row as usize;
        let sum = rows.scale.of_row(rows.derivatives[row]);
        for &place in &places[starts[row]..starts[row + 1]] {
            sums[usize::from(place)] += sum;
        }
    }
}

#[inline(always)]
fn add_line(total: &mut Line, line: Line) {
    for lane in 0..LANES {
        total[lane] += line[lane];
    }
}

/// Empties the parts' tallies of a node whose sum is `total`. Each place of `own` becomes the sum of
/// its column's bins up to that one, and `parent` loses as much, which makes it the sibling's.
#[base::vectorise]
pub fn accumulate(
    band: &Band,
    tallies: &mut [Tally],
    total: Sum,
    own: &mut [Line],
    parent: Option<&mut [Line]>,
) {
    let (first, others) = tallies.split_first_mut().expect("a table has a part");
    let sums = &mut first.sums.lines_mut()[..band.lines()];
    for other in others {
        for (line, other) in sums.iter_mut().zip(other.sums.lines_mut()) {
            add_line(line, std::mem::take(other));
        }
    }
    if band.is_sparse {
        fill_usual_bins(band, sums, total);
    }
    for group in &band.groups {
        let mut running = Line::default();
        for (own, line) in own[group.clone()].iter_mut().zip(&mut sums[group.clone()]) {
            add_line(&mut running, std::mem::take(line));
            *own = running;
        }
    }
    if let Some(parent) = parent {
        for (parent, &own) in parent.as_flattened_mut().iter_mut().zip(own.as_flattened()) {
            *parent = *parent - own;
        }
    }
}

/// A sparse column's usual bin holds all that its other bins do not.
#[inline(always)]
fn fill_usual_bins(band: &Band, sums: &mut [Line], total: Sum) {
    for (group, members) in band.groups.iter().zip(band.members.chunks(LANES)) {
        let lines = &mut sums[group.clone()];
        let mut listed = Line::default();
        for &line in lines.iter() {
            add_line(&mut listed, line);
        }
        for (lane, member) in members.iter().enumerate() {
            lines[usize::from(member.usual_bin)][lane] = total - listed[lane];
        }
    }
}
