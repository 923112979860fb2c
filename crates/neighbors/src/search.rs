use crate::Norm;
use crate::filter::LANES;
use crate::index::Index;
use crate::tile::Tile;
use base::Matrix;
use rayon::prelude::*;

/// Below this many coordinate comparisons, waking other threads costs more than it saves.
const PARALLEL_WORK: usize = 4_000_000;

/// Some rows of a matrix.
#[derive(Clone, Copy)]
pub struct Rows<'a> {
    pub x: &'a Matrix,
    pub rows: &'a [usize],
}

impl<'a> Rows<'a> {
    pub fn new(x: &'a Matrix, rows: &'a [usize]) -> Self {
        Self { x, rows }
    }

    pub(crate) fn len(&self) -> usize {
        self.rows.len()
    }

    #[inline]
    pub(crate) fn get(&self, position: usize) -> &'a [f64] {
        self.x.row(self.rows[position])
    }
}

/// A row of the searched matrix and its distance from a query. Ordered by distance, then row.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub struct Hit {
    pub distance: f64,
    pub row: usize,
}

/// Gathers one query's answer.
pub trait Collector: Send {
    /// The distance beyond which rows no longer matter. It may only shrink.
    fn reach(&self) -> f64;
    /// Called for every row within reach, in an order that depends on the data alone. Returns
    /// whether the reach may have shrunk.
    fn offer(&mut self, hit: Hit) -> bool;
    /// If only this many of the nearest rows matter, and those that tie with them, others need not
    /// be offered. Which others are offered then depends on the CPU.
    fn needs_nearest(&self) -> Option<usize> {
        None
    }
}

/// Runs a collector over `points` for each query. All three callbacks get the query's position in
/// `queries`. `digest` runs on any thread; `deliver` runs in an order that depends on the data alone.
pub fn search<C: Collector, T: Send>(
    points: Rows,
    queries: Rows,
    norm: Norm,
    start: impl Fn(usize) -> C + Sync,
    digest: impl Fn(usize, C) -> T + Sync,
    mut deliver: impl FnMut(usize, T),
) {
    if points.len() == 0 || queries.len() == 0 {
        return (0..queries.len()).for_each(|query| deliver(query, digest(query, start(query))));
    }
    let index = Index::new(points, queries);
    let mut order: Vec<(usize, usize)> =
        (0..queries.len()).map(|query| (index.leaf_of(queries.get(query)), query)).collect();
    order.sort_unstable();

    let answer = |members: &[(usize, usize)]| -> Vec<(usize, T)> {
        let members = || members.iter().map(|&(_, query)| query);
        let rows = members().map(|query| queries.get(query)).collect();
        let mut tile = Tile::new(&index, points.x, norm, rows, members().map(&start).collect());
        tile.run();
        members()
            .zip(tile.collectors)
            .map(|(query, collector)| (query, digest(query, collector)))
            .collect()
    };
    let mut deliver_tile = |answers: Vec<(usize, T)>| {
        answers.into_iter().for_each(|(query, answer)| deliver(query, answer))
    };
    if points.len() * queries.len() * index.columns < PARALLEL_WORK {
        return order.chunks(LANES).map(answer).for_each(deliver_tile);
    }
    // Batches bound the number of answers held at once.
    for batch in order.chunks(LANES * 32 * rayon::current_num_threads()) {
        let tiles: Vec<_> = batch.par_chunks(LANES).with_max_len(1).map(answer).collect();
        tiles.into_iter().for_each(&mut deliver_tile);
    }
}
