use super::counts::{BLOCK, PackedCounts};
use super::{Test, Tree};
use base::Matrix;

/// The training rows, whichever of them a tree uses.
#[derive(Clone, Copy)]
pub(super) struct Cases<'a> {
    pub x: &'a Matrix,
    /// From [`compact`].
    pub y: &'a [u16],
    pub classes: usize,
    pub weights: Option<&'a [f64]>,
}

/// Labels are read in random order, so they should fit in the fastest cache.
pub(super) fn compact(labels: &[usize], classes: usize) -> Vec<u16> {
    assert!(classes <= usize::from(u16::MAX), "far past the limit on classes");
    labels.iter().map(|&class| class as u16).collect()
}

impl Cases<'_> {
    #[inline]
    pub fn class(&self, row: u32) -> usize {
        self.y[row as usize].into()
    }

    #[inline]
    pub fn weight(&self, row: u32) -> f64 {
        self.weights.map_or(1.0, |weights| weights[row as usize])
    }

    /// Whether [`PackedCounts`] can give the classes' weights.
    #[inline]
    pub fn are_countable(&self) -> bool {
        #[cfg(test)]
        if super::tests::PLAIN.get() {
            return false;
        }
        self.weights.is_none() && self.classes <= PackedCounts::CLASSES
    }

    pub fn add_to(&self, counts: &mut [f64], rows: &[u32]) {
        if self.are_countable() && rows.len() > PackedCounts::CLASSES {
            for rows in rows.chunks(BLOCK) {
                let packed = PackedCounts::of(rows.iter().map(|&row| self.class(row)));
                for (class, count) in counts.iter_mut().enumerate() {
                    *count += f64::from(packed.get(class));
                }
            }
        } else {
            for &row in rows {
                counts[self.class(row)] += self.weight(row);
            }
        }
    }

    pub fn recount(&self, tree: &mut Tree, node: usize, rows: &[u32]) {
        tree.nodes[node].rows = rows.len();
        tree.counts_mut(node).fill(0.0);
        self.add_to(tree.counts_mut(node), rows);
    }

    /// Moves the rows that go low to the front, and returns both parts.
    pub fn divide<'r>(&self, test: Test, rows: &'r mut [u32]) -> [&'r mut [u32]; 2] {
        partition(rows, |row| self.x.at(row as usize, test.column) as f32 <= test.threshold)
    }
}

#[inline]
pub(super) fn partition(rows: &mut [u32], goes_low: impl Fn(u32) -> bool) -> [&mut [u32]; 2] {
    let mut low = 0;
    for position in 0..rows.len() {
        let is_low = goes_low(rows[position]);
        rows.swap(low, position);
        low += usize::from(is_low);
    }
    rows.split_at_mut(low).into()
}
