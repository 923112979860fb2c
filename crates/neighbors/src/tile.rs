//! Walks the tree with a tile of queries, one per vector lane.

use crate::filter::{self, Lanes};
use crate::index::{GROUP, Index};
use crate::{Collector, Hit, Norm};
use base::Matrix;
use pulp::Simd;

const MOST_WAITING: usize = 2048;
/// Covers underflow in the filter.
const TINY: f32 = 1e-30;

pub struct Tile<'a, C> {
    index: &'a Index,
    points: &'a Matrix,
    norm: Norm,
    queries: Vec<&'a [f64]>,
    pub collectors: Vec<C>,
    /// The queries' coordinates in the index's frame, column by column.
    coordinates: Vec<Lanes>,
    /// Each query's length in the filter's units: Manhattan, or else squared Euclidean.
    lengths: Lanes,
    /// A row further than this, in those units, is out of reach whatever the rounding.
    limits: Lanes,
    /// Turns a reach into the frame's units and the filter's norm.
    stretch: f64,
    /// If only so many rows matter: each lane's smallest filter distances, in order. They tighten
    /// the limits on their own, so rows can wait, and most are never measured.
    smallest: Vec<Lanes>,
    waiting: Vec<Lanes>,
    waiting_rows: Vec<WaitingRow>,
}

struct WaitingRow {
    row: usize,
    /// A bit for each lane that still wants it, once that is known.
    lanes: u32,
}

impl<'a, C: Collector> Tile<'a, C> {
    pub fn new(
        index: &'a Index,
        points: &'a Matrix,
        norm: Norm,
        queries: Vec<&'a [f64]>,
        collectors: Vec<C>,
    ) -> Self {
        let mut coordinates = vec![Lanes::all(0.0); index.columns];
        let mut limits = Lanes::all(f32::NEG_INFINITY);
        for (lane, query) in queries.iter().enumerate() {
            for (column, value) in coordinates.iter_mut().zip(index.frame.place(query)) {
                column.0[lane] = value;
            }
            limits.0[lane] = f32::INFINITY;
        }
        let mut lengths = Lanes::all(0.0);
        for column in &coordinates {
            for (length, value) in lengths.0.iter_mut().zip(column.0) {
                *length += if norm == Norm::Manhattan { value.abs() } else { value * value };
            }
        }
        let mut stretch = index.frame.scale;
        let mut needed = collectors[0].needs_nearest().unwrap_or(0);
        if let Norm::Power(p) = norm {
            // Euclidean distance is at most this many times the p-norm's, but in another order.
            stretch *= libm::pow(index.columns as f64, (0.5 - 1.0 / p).max(0.0));
            needed = 0;
        }
        let room = MOST_WAITING.min(64 * needed);
        let mut tile = Self {
            index,
            points,
            norm,
            queries,
            collectors,
            coordinates,
            lengths,
            limits,
            stretch,
            smallest: vec![Lanes::all(f32::INFINITY); needed],
            waiting: Vec::with_capacity(room),
            waiting_rows: Vec::with_capacity(room),
        };
        for lane in 0..tile.queries.len() {
            tile.limit_to_reach(lane);
        }
        tile
    }

    pub fn run(&mut self) {
        pulp::Arch::new().dispatch(self);
    }

    #[inline(always)]
    fn limit_to_reach(&mut self, lane: usize) {
        let slack = self.index.slack;
        let reach = (self.collectors[lane].reach() * self.stretch) as f32;
        let reach = if self.norm == Norm::Manhattan { reach } else { reach * reach };
        let limit = reach * (1.0 + slack) + slack * self.lengths.0[lane] + TINY;
        self.limits.0[lane] = if limit < self.limits.0[lane] { limit } else { self.limits.0[lane] };
    }

    #[inline(always)]
    fn limit_to_smallest<S: Simd>(&mut self, simd: S) {
        // The filter may err low on the rows held and high on a rival, so this is wider.
        let slack = 8.0 * self.index.slack;
        let mut limits = self.smallest[self.smallest.len() - 1];
        for (limit, length) in limits.0.iter_mut().zip(self.lengths.0) {
            *limit = *limit * (1.0 + slack) + slack * length + TINY;
        }
        self.limits = self.limits.min(simd, &limits);
    }

    #[inline(always)]
    fn walk<S: Simd, const MANHATTAN: bool, const ROWS: usize>(&mut self, simd: S) {
        let index = self.index;
        let guide = self.queries[self.queries.len() / 2];
        let mut pending = vec![index.root()];
        while let Some(node) = pending.pop() {
            let (lowest, highest) = index.bounding_box(node);
            if node != index.root()
                && !filter::to_box::<S, MANHATTAN>(simd, &self.coordinates, lowest, highest)
                    .any_within(simd, &self.limits)
            {
                continue;
            }
            match &index.nodes[node].fork {
                Some(fork) => {
                    // The nearer side goes first, so that the limits tighten early.
                    let near = usize::from(guide[fork.column] >= fork.value);
                    pending.extend([fork.children[1 - near], fork.children[near]]);
                }
                None => self.scan::<S, MANHATTAN, ROWS>(simd, index.nodes[node].positions.clone()),
            }
        }
        self.measure_waiting(simd);
    }

    #[inline(always)]
    fn scan<S: Simd, const MANHATTAN: bool, const ROWS: usize>(
        &mut self,
        simd: S,
        positions: std::ops::Range<usize>,
    ) {
        for first in positions.clone().step_by(ROWS) {
            let queries = (&self.coordinates[..], &self.lengths);
            let within_group = if ROWS == GROUP { 0 } else { first % GROUP / ROWS * ROWS };
            let distances = filter::to_rows::<S, MANHATTAN, ROWS, GROUP>(
                simd,
                queries,
                self.index.group(first / GROUP),
                within_group,
            );
            let mut least = distances[0];
            for distances in &distances[1..] {
                least = least.min(simd, distances);
            }
            if !least.any_within(simd, &self.limits) {
                continue;
            }
            for (distances, &row) in distances.iter().zip(&self.index.rows[first..positions.end]) {
                if !distances.any_within(simd, &self.limits) {
                    continue;
                }
                if self.smallest.is_empty() {
                    self.measure(row, distances.within(simd, &self.limits));
                } else {
                    distances.insert_into(simd, &mut self.smallest);
                    self.waiting.push(*distances);
                    self.waiting_rows.push(WaitingRow { row, lanes: 0 });
                }
            }
            if !self.smallest.is_empty() {
                self.limit_to_smallest(simd);
                if self.waiting.len() >= MOST_WAITING {
                    self.measure_waiting(simd);
                }
            }
        }
    }

    #[inline(always)]
    fn measure_waiting<S: Simd>(&mut self, simd: S) {
        let mut waiting = std::mem::take(&mut self.waiting_rows);
        // Apart from the measuring, whose branches would stall these.
        for (WaitingRow { lanes, .. }, distances) in waiting.iter_mut().zip(&self.waiting) {
            *lanes = distances.within(simd, &self.limits);
        }
        waiting.retain(|row| row.lanes != 0);
        for WaitingRow { row, lanes } in waiting {
            self.measure(row, lanes);
        }
        self.waiting.clear();
    }

    /// Measures one row exactly, for the lanes that the filter let through.
    #[inline(always)]
    fn measure(&mut self, row: usize, mut lanes: u32) {
        let point = self.points.row(row);
        while lanes != 0 {
            let lane = lanes.trailing_zeros() as usize;
            lanes &= lanes - 1;
            let distance = self.norm.distance(self.queries[lane], point);
            if distance <= self.collectors[lane].reach()
                && self.collectors[lane].offer(Hit { distance, row })
            {
                self.limit_to_reach(lane);
            }
        }
    }
}

impl<C: Collector> pulp::WithSimd for &mut Tile<'_, C> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        // As many rows at once as the registers hold.
        match (self.norm == Norm::Manhattan, S::REGISTER_COUNT >= 32) {
            (true, true) => self.walk::<S, true, GROUP>(simd),
            (true, false) => self.walk::<S, true, 4>(simd),
            (false, true) => self.walk::<S, false, GROUP>(simd),
            (false, false) => self.walk::<S, false, 4>(simd),
        }
    }
}
