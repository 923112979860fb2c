//! Puts values in their bins.

use base::Matrix;
use serde::{Deserialize, Serialize};

pub const MOST_BINS: usize = 255;
/// Rows that are binned in one call.
pub const MOST_AT_ONCE: usize = 256;

/// The highest value of each bin but the last, in ascending order.
#[derive(Serialize, Deserialize)]
pub struct Edges(Vec<f64>);

impl Edges {
    pub fn new(mut edges: Vec<f64>) -> Self {
        edges.dedup();
        Self(edges)
    }

    pub fn bins(&self) -> usize {
        self.0.len() + 1
    }

    pub fn are_valid(&self) -> bool {
        self.bins() <= MOST_BINS && self.0.is_sorted()
    }

    #[inline]
    pub fn bin(&self, value: f64) -> u8 {
        self.0.partition_point(|&edge| edge < value) as u8
    }

    /// Fills `bins` with those of one column of `x`, from row `first` on.
    pub fn bin_column(&self, x: &Matrix, column: usize, first: usize, bins: &mut [u8]) {
        let rows = x.values()[first * x.columns()..].chunks_exact(x.columns());
        let mut values = [0.0; MOST_AT_ONCE];
        // A loop that only copies can wait for many rows' memory at once.
        for (value, row) in values[..bins.len()].iter_mut().zip(rows) {
            *value = row[column];
        }
        count_below(&self.0, &values[..bins.len()], bins);
    }
}

/// Counts the edges below each value: whole shelves of them by vector comparisons, and then the rest
/// by a binary search within one shelf.
#[base::vectorise]
fn count_below(edges: &[f64], values: &[f64], counts: &mut [u8]) {
    const SHELF: usize = 16;
    let count = |counts: &mut [u8], edge: f64| {
        for (count, &value) in counts.iter_mut().zip(values) {
            *count = count.wrapping_add(u8::from(edge < value));
        }
    };
    counts.fill(0);
    if edges.len() < SHELF {
        for &edge in edges {
            count(counts, edge);
        }
        return;
    }
    for shelf in edges.chunks_exact(SHELF) {
        count(counts, shelf[SHELF - 1]);
    }
    let last = edges.len() - 1;
    for count in counts.iter_mut() {
        *count = count.wrapping_mul(SHELF as u8);
    }
    for step in [8, 4, 2, 1] {
        for (count, &value) in counts.iter_mut().zip(values) {
            let is_above = edges[last.min(usize::from(*count | (step - 1)))] < value;
            *count |= step * u8::from(is_above);
        }
    }
    for count in counts {
        *count = (*count).min(edges.len() as u8);
    }
}
