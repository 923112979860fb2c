//! Where each bin of each column lies in a histogram.
//!
//! Four columns of about as many bins form a group, whose histograms are interleaved: a line holds
//! one bin of each. So running totals take one vector addition per line. Groups form bands, whose
//! histograms are small enough to stay in the cache.

use super::bins::Column;
use std::cmp::Reverse;
use std::ops::Range;

pub const LANES: usize = 4;
/// 256 KB.
const MOST_LINES: usize = 4096;
const MOST_DENSE_COLUMNS: usize = 64;
/// Adding a row from a list of its unusual bins takes about so many times as long per bin.
const SPARSE_COST: f64 = 2.0;
/// And starting on a list takes as long as so many bins.
const LIST_COST: f64 = 4.0;

pub struct Band {
    /// If so, rows list only the bins that are not their column's usual one.
    pub is_sparse: bool,
    pub members: Vec<Member>,
    /// The lines of each group.
    pub groups: Vec<Range<usize>>,
    /// Per line.
    pub group_of: Vec<usize>,
}

#[derive(Clone, Copy)]
pub struct Member {
    pub column: usize,
    pub usual_bin: u8,
}

/// Sends a column's bins up to `bin` to the left. Of equally good cuts, the least is taken.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub struct Cut {
    pub column: usize,
    pub bin: u8,
}

impl Band {
    /// Lays out all columns that are not constant.
    pub fn all(columns: &[Column]) -> Vec<Self> {
        let mut varying: Vec<usize> =
            (0..columns.len()).filter(|&column| columns[column].edges.bins() > 1).collect();
        varying.sort_by_key(|&column| Reverse(columns[column].edges.bins()));
        let saving = |column: &usize| 1.0 - SPARSE_COST * columns[*column].unusual_share;
        let total_saving: f64 = varying.iter().map(|column| saving(column).max(0.0)).sum();
        let (sparse, dense): (Vec<usize>, Vec<usize>) =
            varying.iter().partition(|column| total_saving > LIST_COST && saving(column) > 0.0);
        let mut bands = Self::fill(&dense, columns, false);
        bands.extend(Self::fill(&sparse, columns, true));
        bands
    }

    /// `chosen` starts with the columns of most bins.
    fn fill(chosen: &[usize], columns: &[Column], is_sparse: bool) -> Vec<Self> {
        let mut bands: Vec<Self> = Vec::new();
        for group in chosen.chunks(LANES) {
            let bins = columns[group[0]].edges.bins();
            let has_room = |band: &Self| {
                band.lines() + bins <= MOST_LINES
                    && (is_sparse || band.members.len() < MOST_DENSE_COLUMNS)
            };
            if !bands.last().is_some_and(has_room) {
                bands.push(Self { is_sparse, members: vec![], groups: vec![], group_of: vec![] });
            }
            let band = bands.last_mut().expect("one was just added");
            let lines = band.lines()..band.lines() + bins;
            band.group_of.resize(lines.end, band.groups.len());
            band.groups.push(lines);
            let member = |&column: &usize| Member { column, usual_bin: columns[column].usual_bin };
            band.members.extend(group.iter().map(member));
        }
        bands
    }

    pub fn lines(&self) -> usize {
        self.group_of.len()
    }

    /// The place of a member's bin among all sums of a histogram.
    pub fn place(&self, member: usize, bin: u8) -> usize {
        (self.groups[member / LANES].start + usize::from(bin)) * LANES + member % LANES
    }

    /// The cut after the bin at this place.
    pub fn cut(&self, place: usize) -> Cut {
        let line = place / LANES;
        let group = self.group_of[line];
        Cut {
            column: self.members[group * LANES + place % LANES].column,
            bin: (line - self.groups[group].start) as u8,
        }
    }
}
