//! Sums a node's rows by bin, and turns those sums into the left sides of all cuts.

use super::band::{Band, LANES};
use super::prefetch::Prefetcher;
use super::sums::{Derivatives, Scale, Sum};
use super::table::{PACK, PANEL, RowBins};
use crate::threads::Threads;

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

/// Where one thread sums rows by bin. The band's lines are all zeros between nodes, and the
/// spare lines after them are never read.
pub struct Tally {
    sums: Histogram,
    batch: Vec<Sum>,
    /// The batch's bins in one panel.
    batch_bins: Vec<[u8; PANEL]>,
}

impl Tally {
    pub fn new(band: &Band, rows: usize) -> Self {
        let batch_rows = if band.is_sparse { 0 } else { rows.min(BATCH_ROWS) };
        Self {
            sums: Histogram::zeros(band.lines() + WINDOW),
            batch: vec![Sum::default(); batch_rows],
            batch_bins: vec![[0; PANEL]; batch_rows],
        }
    }

    pub fn add(&mut self, band: &Band, rows: Rows) {
        match rows.bins {
            RowBins::Dense(bins) => add_dense(self, band, bins, rows),
            RowBins::Sparse { starts, places } => {
                add_sparse(self.sums.lines_mut().as_flattened_mut(), starts, places, rows);
            }
        }
    }
}

#[base::vectorise]
fn add_dense(tally: &mut Tally, band: &Band, bins: &[[u8; PANEL]], rows: Rows) {
    let panels = band.members.len().div_ceil(PANEL);
    for (first, numbers) in (0..).step_by(BATCH_ROWS).zip(rows.numbers.chunks(BATCH_ROWS)) {
        let sums = &mut tally.batch[..numbers.len()];
        for (sum, &row) in sums.iter_mut().zip(numbers) {
            *sum = rows.scale.of_row(rows.derivatives[row as usize]);
        }
        let later = &rows.numbers[first + numbers.len()..];
        // Each pass fetches its share of the next batch, which keeps the traffic even.
        let mut shares = later.chunks(BATCH_ROWS.div_ceil(panels));
        for panel in 0..panels {
            let group = &band.groups[panel * PANEL / LANES];
            let lines = &mut tally.sums.lines_mut()[group.start..];
            let window = lines.first_chunk_mut().expect("a tally has spare lines");
            // A loop that only copies can wait for many rows' memory at once.
            for (copy, &row) in tally.batch_bins.iter_mut().zip(numbers) {
                *copy = bins[row as usize * panels + panel];
            }
            let pass = Pass {
                batch_bins: &tally.batch_bins,
                later: shares.next().unwrap_or_default(),
                sums,
                bins,
                panels,
                second_group: group.len() as u8,
            };
            match band.members.len() - panel * PANEL {
                1 => pass.add_to::<1>(window),
                2 => pass.add_to::<2>(window),
                3 => pass.add_to::<3>(window),
                4 => pass.add_to::<4>(window),
                5 => pass.add_to::<5>(window),
                6 => pass.add_to::<6>(window),
                7 => pass.add_to::<7>(window),
                _ => pass.add_to::<PANEL>(window),
            }
        }
    }
}

/// One batch of rows in one panel.
struct Pass<'a> {
    batch_bins: &'a [[u8; PANEL]],
    sums: &'a [Sum],
    /// Rows whose `bins` are fetched meanwhile.
    later: &'a [u32],
    bins: &'a [[u8; PANEL]],
    panels: usize,
    /// The line of the window at which it starts.
    second_group: u8,
}

impl Pass<'_> {
    #[inline(always)]
    fn add_to<const COLUMNS: usize>(&self, window: &mut [Line; WINDOW]) {
        let prefetcher = Prefetcher::new();
        let mut later = self.later.iter();
        let mut wait = 0;
        for (bins, &sum) in self.batch_bins.iter().zip(self.sums) {
            if wait == 0 {
                wait = self.panels;
                if let Some(&row) = later.next() {
                    prefetcher.fetch(self.bins, row as usize * self.panels);
                    prefetcher.fetch(self.bins, (row as usize + 1) * self.panels - 1);
                }
            }
            wait -= 1;
            for column in 0..COLUMNS {
                let first = if column < LANES { 0 } else { usize::from(self.second_group) };
                window[first..][usize::from(bins[column])][column % LANES] += sum;
            }
        }
    }
}

#[base::vectorise]
fn add_sparse(sums: &mut [Sum], starts: &[usize], places: &[[u16; PACK]], rows: Rows) {
    const AHEAD: usize = 8;
    let prefetcher = Prefetcher::new();
    for (turn, &row) in rows.numbers.iter().enumerate() {
        if let Some(&later) = rows.numbers.get(turn + AHEAD) {
            prefetcher.fetch(places, starts[later as usize]);
        }
        let row = row as usize;
        let sum = rows.scale.of_row(rows.derivatives[row]);
        for &pack in &places[starts[row]..starts[row + 1]] {
            for place in pack {
                sums[usize::from(place)] += sum;
            }
        }
    }
}

#[inline(always)]
fn add_line(total: &mut Line, line: Line) {
    for lane in 0..LANES {
        total[lane] += line[lane];
    }
}

/// Empties all other tallies into the first.
pub fn merge(band: &Band, tallies: &mut [Tally], threads: Threads) {
    let [first, others @ ..] = tallies else { return };
    if others.is_empty() {
        return;
    }
    let threads = threads.for_step(band.lines() * LANES * others.len());
    let piece = band.lines().div_ceil(threads.count());
    let mut pieces: Vec<_> =
        others.iter_mut().map(|other| other.sums.lines_mut().chunks_mut(piece)).collect();
    let jobs = first.sums.lines_mut()[..band.lines()]
        .chunks_mut(piece)
        .map(|sums| (sums, Vec::from_iter(pieces.iter_mut().filter_map(Iterator::next))));
    threads.map(jobs, |(sums, others)| move_lines(sums, others));
}

#[base::vectorise]
fn move_lines(sums: &mut [Line], others: Vec<&mut [Line]>) {
    for other in others {
        for (line, other) in sums.iter_mut().zip(other) {
            add_line(line, std::mem::take(other));
        }
    }
}

/// Empties the tally of a node whose sum is `total`. Each place of `own` becomes the sum of its
/// column's bins up to that one, and `parent` loses as much, which makes it the sibling's.
#[base::vectorise]
pub fn accumulate(
    band: &Band,
    tally: &mut Tally,
    total: Sum,
    own: &mut [Line],
    mut parent: Option<&mut [Line]>,
) {
    let sums = tally.sums.lines_mut();
    if band.is_sparse {
        fill_usual_bins(band, sums, total);
    }
    for group in &band.groups {
        let lines = own[group.clone()].iter_mut().zip(&mut sums[group.clone()]);
        let mut running = Line::default();
        let mut advance = |(own, line): (&mut Line, &mut Line)| {
            add_line(&mut running, std::mem::take(line));
            *own = running;
            running
        };
        match &mut parent {
            Some(parent) => {
                for (parent, pair) in parent[group.clone()].iter_mut().zip(lines) {
                    let own = advance(pair);
                    *parent = std::array::from_fn(|lane| parent[lane] - own[lane]);
                }
            }
            None => {
                for pair in lines {
                    advance(pair);
                }
            }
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
