//! Neighbours among rows that differ little from rows that were searched before.

use crate::nearest::{Nearest, nearest_hits};
use crate::{Hit, Neighbors, Norm, Rows, search};
use base::Matrix;

/// How a matrix was made from another. The rows that it keeps are in their old order.
pub struct Edit {
    /// Per old row, its number now, or [`Edit::REMOVED`].
    pub new_rows: Vec<u32>,
    /// All its other rows, in ascending order.
    pub added: Vec<usize>,
}

impl Edit {
    pub const REMOVED: u32 = u32::MAX;
}

/// Each query's nearest rows by Euclidean distance, kept for searches of edited rows.
pub struct Shortlists {
    queries: Matrix,
    length: usize,
    /// `length` per query. If there are too few rows, [`Hit::NONE`] fills up.
    hits: Vec<Hit>,
}

impl Shortlists {
    pub fn new(points: &Matrix, queries: &Matrix, length: usize) -> Self {
        let mut hits = vec![Hit::NONE; queries.rows() * length];
        nearest_hits(
            Rows::new(points, &points.all_rows()),
            Rows::new(queries, &queries.all_rows()),
            length,
            Norm::Euclidean,
            |_| None,
            |query, best| hits[query * length..][..length].copy_from_slice(best),
        );
        Self { queries: queries.clone(), length, hits }
    }

    pub fn queries(&self) -> &Matrix {
        &self.queries
    }

    pub fn length(&self) -> usize {
        self.length
    }

    /// What [`Neighbors::between`] finds among all of `edited`. A query with `k` rows left on its
    /// list searches only the added rows, and only as far as the last of those `k`.
    pub fn nearest(&self, edited: &Matrix, edit: &Edit, k: usize) -> Neighbors {
        let mut neighbors = Neighbors::blank(self.queries.rows(), k.min(edited.rows()));
        let k = neighbors.k();
        if k == 0 {
            return neighbors;
        }
        let (covered, uncovered): (Vec<usize>, Vec<usize>) = (0..self.queries.rows())
            .partition(|&query| self.kept(query, edit).nth(k - 1).is_some());
        let start = |place: usize| {
            let mut best = Vec::with_capacity(k);
            best.extend(self.kept(covered[place], edit).take(k));
            Nearest::starting_with(best)
        };
        search(
            Rows::new(edited, &edit.added),
            Rows::new(&self.queries, &covered),
            Norm::Euclidean,
            start,
            |_, nearest| nearest.best,
            |place, best| neighbors.set(covered[place], &best),
        );
        nearest_hits(
            Rows::new(edited, &edited.all_rows()),
            Rows::new(&self.queries, &uncovered),
            k,
            Norm::Euclidean,
            |_| None,
            |place, best| neighbors.set(uncovered[place], best),
        );
        neighbors
    }

    /// What is left of a query's list, with the rows' new numbers.
    fn kept(&self, query: usize, edit: &Edit) -> impl Iterator<Item = Hit> {
        self.hits[query * self.length..][..self.length].iter().filter_map(|&hit| {
            let row = *edit.new_rows.get(hit.row)?;
            (row != Edit::REMOVED).then_some(Hit { row: row as usize, ..hit })
        })
    }
}
