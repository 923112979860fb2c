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
        Self::find(points, queries, k.min(points.len()), norm, |_| usize::MAX)
    }

    /// The same for `queries` that are themselves `among` the rows searched. A row is not its own
    /// neighbour, but its duplicates are.
    pub fn within(x: &Matrix, among: &[usize], queries: &[usize], k: usize, norm: Norm) -> Self {
        let k = k.min(among.len().saturating_sub(1));
        Self::find(Rows::new(x, among), Rows::new(x, queries), k, norm, |query| queries[query])
    }

    fn find(
        points: Rows,
        queries: Rows,
        k: usize,
        norm: Norm,
        own_row: impl Fn(usize) -> usize + Sync,
    ) -> Self {
        let mut rows = vec![0; queries.len() * k];
        if k > 0 {
            let useful = without_surplus_copies(points, queries.len(), k + 1);
            let nothing = Hit { distance: f64::INFINITY, row: usize::MAX };
            search(
                Rows::new(points.x, &useful),
                queries,
                norm,
                |query| Nearest { best: vec![nothing; k], own_row: own_row(query) },
                |_, nearest| nearest.best,
                |query, best| {
                    rows[query * k..]
                        .iter_mut()
                        .zip(best)
                        .for_each(|(row, hit)| *row = hit.row as u32)
                },
            );
        }
        Self { k, rows }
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

/// Drops rows that already have `keep` copies with lower numbers. They cannot be anyone's
/// neighbour, and no filter could rule them out.
fn without_surplus_copies(points: Rows, queries: usize, keep: usize) -> Vec<usize> {
    const WORTH_HASHING: usize = 2000;
    let mut rows = points.rows.to_vec();
    if rows.len().min(queries) >= WORTH_HASHING {
        rows.sort_unstable();
        let mut seen: FxHashMap<u64, (usize, usize)> = FxHashMap::default();
        seen.reserve(rows.len());
        rows.retain(|&row| {
            let values = points.x.row(row);
            let mix = |hash: u64, value: &f64| {
                (hash.rotate_left(23) ^ value.to_bits()).wrapping_mul(0x9e37_79b9_7f4a_7c15)
            };
            let (first, copies) = seen.entry(values.iter().fold(0, mix)).or_insert((row, 0));
            let same = points.x.row(*first) == values;
            *copies += usize::from(same);
            !same || *copies <= keep
        });
    }
    rows
}

struct Nearest {
    best: Vec<Hit>,
    own_row: usize,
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
        if hit.row == self.own_row || rank(hit) > rank(self.best[place]) {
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
        Some(self.best.len() + usize::from(self.own_row != usize::MAX))
    }
}
