use crate::{Collector, Hit, Norm, Rows, search};
use base::Matrix;
use rustc_hash::FxHashMap;

/// Each query's nearest rows, ordered by distance and then by row number, so that the answer for
/// a small k is the start of the answer for a larger one.
#[derive(Debug, Clone, PartialEq)]
pub struct Neighbors {
    k: usize,
    rows: Vec<u32>,
}

impl Neighbors {
    /// The `k` nearest `points` of each query, or all of them if there are fewer.
    pub fn between(points: Rows, queries: Rows, k: usize, norm: Norm) -> Self {
        Self::find(points, queries, k.min(points.len()), norm, |_| None)
    }

    /// The same for `queries` that are themselves `among` the rows searched. A row is not its own
    /// neighbour, but its duplicates are.
    pub fn within(x: &Matrix, among: &[usize], queries: &[usize], k: usize, norm: Norm) -> Self {
        let k = k.min(among.len().saturating_sub(1));
        Self::find(Rows::new(x, among), Rows::new(x, queries), k, norm, |query| {
            Some(queries[query])
        })
    }

    fn find(
        points: Rows,
        queries: Rows,
        k: usize,
        norm: Norm,
        own_row: impl Fn(usize) -> Option<usize> + Sync,
    ) -> Self {
        let mut neighbors = Self::blank(queries.len(), k);
        nearest_hits(points, queries, k, norm, own_row, |query, best| neighbors.set(query, best));
        neighbors
    }

    pub(crate) fn blank(queries: usize, k: usize) -> Self {
        Self { k, rows: vec![0; queries * k] }
    }

    #[inline]
    pub(crate) fn set(&mut self, query: usize, best: &[Hit]) {
        for (row, hit) in self.rows[query * self.k..].iter_mut().zip(best) {
            *row = hit.row as u32;
        }
    }

    /// How many neighbours each query has.
    pub fn k(&self) -> usize {
        self.k
    }

    /// The first `k` neighbours of the query at this position, or as many as there are.
    #[inline]
    pub fn of(&self, query: usize, k: usize) -> &[u32] {
        &self.rows[query * self.k..][..k.min(self.k)]
    }
}

/// Delivers each query's position with its `k` nearest points, bar its own row.
pub(crate) fn nearest_hits(
    points: Rows,
    queries: Rows,
    k: usize,
    norm: Norm,
    own_row: impl Fn(usize) -> Option<usize> + Sync,
    mut deliver: impl FnMut(usize, &[Hit]),
) {
    if k == 0 {
        return;
    }
    let useful = without_surplus_copies(points, queries.len(), k + 1);
    search(
        Rows::new(points.x, &useful),
        queries,
        norm,
        |query| Nearest { best: vec![Hit::NONE; k], own_row: own_row(query) },
        |_, nearest| nearest.best,
        |query, best| deliver(query, &best),
    );
}

/// Drops rows that already have `keep` copies with lower numbers. They cannot be anyone's
/// neighbour, and no filter could rule them out.
fn without_surplus_copies(points: Rows, queries: usize, keep: usize) -> Vec<usize> {
    struct Copies {
        first_row: usize,
        count: usize,
    }
    const WORTH_HASHING: usize = 2000;
    let mut rows = points.rows.to_vec();
    if rows.len().min(queries) >= WORTH_HASHING {
        rows.sort_unstable();
        let mut seen: FxHashMap<u64, Copies> = FxHashMap::default();
        seen.reserve(rows.len());
        rows.retain(|&row| {
            let values = points.x.row(row);
            let mix = |hash: u64, value: &f64| {
                (hash.rotate_left(23) ^ value.to_bits()).wrapping_mul(0x9e37_79b9_7f4a_7c15)
            };
            let hash = values.iter().fold(0, mix);
            let copies = seen.entry(hash).or_insert(Copies { first_row: row, count: 0 });
            let same = points.x.row(copies.first_row) == values;
            copies.count += usize::from(same);
            !same || copies.count <= keep
        });
    }
    rows
}

pub(crate) struct Nearest {
    pub best: Vec<Hit>,
    own_row: Option<usize>,
}

impl Nearest {
    /// Looks for rows that beat these, which are in order.
    pub fn starting_with(best: Vec<Hit>) -> Self {
        Self { best, own_row: None }
    }
}

impl Collector for Nearest {
    #[inline(always)]
    fn reach(&self) -> f64 {
        self.best[self.best.len() - 1].distance
    }

    #[inline(always)]
    fn offer(&mut self, hit: Hit) -> bool {
        // Distances are not negative, so their bits are in the same order as they are.
        let rank = |hit: Hit| u128::from(hit.distance.to_bits()) << 64 | hit.row as u128;
        let mut place = self.best.len() - 1;
        if Some(hit.row) == self.own_row || rank(hit) > rank(self.best[place]) {
            return false;
        }
        while place > 0 && rank(hit) < rank(self.best[place - 1]) {
            self.best[place] = self.best[place - 1];
            place -= 1;
        }
        self.best[place] = hit;
        self.reach().is_finite()
    }

    fn needs_nearest(&self) -> Option<usize> {
        Some(self.best.len() + usize::from(self.own_row.is_some()))
    }
}
