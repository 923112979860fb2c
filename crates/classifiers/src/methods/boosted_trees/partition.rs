//! Which rows are in which leaf.

use super::table::Part;
use std::ops::Range;

/// One part's rows, leaf by leaf. A leaf's rows ascend, so they are read in the order of memory.
pub struct Partition {
    order: Vec<u32>,
    /// Per leaf, its places in `order`.
    leaves: Vec<Range<usize>>,
    spare: Vec<u32>,
}

impl Partition {
    pub fn new(part: &Part) -> Self {
        Self { order: vec![0; part.rows], leaves: Vec::new(), spare: vec![0; part.rows] }
    }

    pub fn reset(&mut self) {
        for (number, row) in self.order.iter_mut().enumerate() {
            *row = number as u32;
        }
        self.leaves.clear();
        self.leaves.push(0..self.order.len());
    }

    pub fn rows(&self, leaf: usize) -> &[u32] {
        &self.order[self.leaves[leaf].clone()]
    }

    /// Moves the leaf's rows that are above `last_left` to a new leaf.
    pub fn divide(&mut self, leaf: usize, bins: &[u8], last_left: u8) {
        let Range { start, end } = self.leaves[leaf];
        let kept = keep_left(&mut self.order[start..end], &mut self.spare, bins, last_left);
        self.leaves[leaf].end = start + kept;
        self.leaves.push(start + kept..end);
    }

    pub fn add_values(&self, values: &[f64], scores: &mut [f64]) {
        for (leaf, value) in values.iter().enumerate() {
            for &row in self.rows(leaf) {
                scores[row as usize] += value;
            }
        }
    }
}

/// Puts the rows up to `last_left` first, and counts them. Both sides keep their order.
fn keep_left(rows: &mut [u32], spare: &mut [u32], bins: &[u8], last_left: u8) -> usize {
    let mut kept = 0;
    for place in 0..rows.len() {
        // Writing to both sides spares a branch that cannot be predicted.
        let row = rows[place];
        rows[kept] = row;
        spare[place - kept] = row;
        kept += usize::from(bins[row as usize] <= last_left);
    }
    let moved = rows.len() - kept;
    rows[kept..].copy_from_slice(&spare[..moved]);
    kept
}
