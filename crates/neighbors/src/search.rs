use crate::Norm;
use crate::filter::LANES;
use crate::index::Index;
use crate::tile::Tile;
use base::Matrix;
use base::progress::Task;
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

impl Hit {
    /// Further than any row.
    pub const NONE: Self = Self { distance: f64::INFINITY, row: usize::MAX };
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
        for query in 0..queries.len() {
            deliver(query, digest(query, start(query)));
        }
        return;
    }
    let task = Task::start("finding neighbours", queries.len());
    let index = Index::new(points, queries);
    // Queries that share a tile should be close together.
    let order = index.in_leaf_order(queries);
    let answer = |members: &[usize]| -> Vec<T> {
        let rows = members.iter().map(|&query| queries.get(query)).collect();
        let collectors = members.iter().map(|&query| start(query)).collect();
        let mut tile = Tile::new(&index, points.x, norm, rows, collectors);
        tile.run();
        task.advance(members.len());
        let collectors = members.iter().zip(tile.collectors);
        collectors.map(|(&query, collector)| digest(query, collector)).collect()
    };
    let is_parallel = points.len() * queries.len() * index.columns >= PARALLEL_WORK;
    // Batches bound the number of answers held at once.
    let tiles_at_once = if is_parallel { 32 * rayon::current_num_threads() } else { 1 };
    for batch in order.chunks(LANES * tiles_at_once) {
        let tiles: Vec<Vec<T>> = match is_parallel {
            true => batch.par_chunks(LANES).with_max_len(1).map(answer).collect(),
            false => vec![answer(batch)],
        };
        for (&query, answer) in batch.iter().zip(tiles.into_iter().flatten()) {
            deliver(query, answer);
        }
    }
}
