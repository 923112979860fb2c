//! [`Sweeper`](crate::tree::sweep::Sweeper)'s search in 32 bits. That is enough to tell the best
//! cut of most runs from all the others, and its change is then worked out exactly.

use super::{LANES, detect, lane_numbers, load};
use crate::tree::column::Run;
use crate::tree::entry::Entry;
use crate::tree::grow::NodeView;
use crate::tree::sweep::Lowest;
use crate::tree::x_log_x::{COARSE_BITS, Table};
use pulp::cast;
use pulp::x86::V4;
use std::arch::x86_64::__m512i;

/// A cut gains at most one bit per row, which must not overflow.
const MOST_ROWS: usize = 1 << (30 - COARSE_BITS);

/// A class that has rows at the node.
#[derive(Clone, Copy)]
struct Class {
    number: i32,
    rows: u32,
    /// Where its steps start.
    start: u32,
}

/// For each such class in turn, where the sweep is among its steps.
type Cursors = [u32; Entry::CLASSES];

pub(in crate::tree) struct WideSweeper {
    simd: V4,
    rows: usize,
    least_side: usize,
    /// By the number of rows on the near side.
    size_terms: Vec<i32>,
    /// Per class, and per row of it moved: the change in its term.
    class_steps: Vec<i32>,
    classes: Vec<Class>,
    /// The cursors before each vector of steps.
    trail: Vec<Cursors>,
}

impl WideSweeper {
    /// `None` if this CPU or this many classes do not allow it.
    pub fn new(rows: usize, classes: usize) -> Option<Self> {
        let simd = detect().filter(|_| classes <= Entry::CLASSES)?;
        let room = rows.min(MOST_ROWS) + 2 * LANES;
        Some(Self {
            simd,
            rows: 0,
            least_side: 0,
            size_terms: vec![0; room],
            class_steps: vec![0; room],
            classes: Vec::new(),
            trail: vec![Cursors::default(); room / LANES + 1],
        })
    }

    /// Works out what all columns of a node share.
    pub fn prepare(&mut self, table: &Table, node: &NodeView, least_side: usize) {
        self.rows = node.rows;
        self.least_side = least_side;
        if node.rows <= MOST_ROWS {
            self.simd.vectorize(
                #[inline(always)]
                || self.fill_tables(table, node.counts),
            );
        }
    }

    /// `None` if only the exact sweep can tell. It never finds a tie.
    #[inline]
    pub fn lowest(&mut self, table: &Table, run: &Run) -> Option<Lowest> {
        if self.rows > MOST_ROWS {
            return None;
        }
        self.simd.vectorize(
            #[inline(always)]
            || self.search(table, run),
        )
    }

    #[inline(always)]
    fn fill_tables(&mut self, table: &Table, counts: &[f64]) {
        let coarse = &table.coarse[..=self.rows];
        let sides = coarse.iter().zip(coarse.iter().rev());
        for (term, (near, far)) in self.size_terms.iter_mut().zip(sides) {
            *term = near.wrapping_add(*far).wrapping_sub(coarse[self.rows]);
        }
        self.classes.clear();
        let mut start = 0;
        for (number, &count) in (0..).zip(counts).filter(|&(_, &count)| count > 0.0) {
            let rises = &table.coarse_rises[..count as usize];
            let sides = rises.iter().zip(rises.iter().rev());
            for (step, (near, far)) in self.class_steps[start as usize..].iter_mut().zip(sides) {
                *step = near - far;
            }
            self.trail[0][self.classes.len()] = start;
            self.classes.push(Class { number, rows: count as u32, start });
            start += count as u32;
        }
    }

    /// Each lane stands for the cut before its step, so a lane's number counts the near rows.
    #[inline(always)]
    fn search(&mut self, table: &Table, run: &Run) -> Option<Lowest> {
        let simd = self.simd;
        let v = simd.avx512f;
        let most_near = run.len().min(self.rows - self.least_side);
        let mut lowest = v._mm512_set1_epi32(i32::MAX);
        let mut runners_up = lowest;
        let mut lowest_at = v._mm512_setzero_si512();
        let mut admissible = 0;
        let mut earlier_terms = v._mm512_setzero_si512();
        let mut earlier_values = v._mm512_setzero_si512();
        let mut near = lane_numbers();

        let (mut cursors, trail) = self.trail.split_first_mut().expect("never empty");
        let size_terms = &self.size_terms.as_chunks::<LANES>().0[..=most_near / LANES];
        for ((number, size_terms), next_cursors) in size_terms.iter().enumerate().zip(trail) {
            let Steps { classes, values } = Steps::read(simd, run, number * LANES);
            // The rows of a class take its next steps, in order.
            let mut steps = v._mm512_setzero_si512();
            for ((class, &cursor), next) in
                self.classes.iter().zip(&*cursors).zip(&mut *next_cursors)
            {
                let own = v._mm512_cmpeq_epi32_mask(classes, v._mm512_set1_epi32(class.number));
                let next_steps: &[i32; LANES] =
                    self.class_steps[cursor as usize..].first_chunk().expect("padded");
                steps = v._mm512_mask_expand_epi32(steps, own, cast(*next_steps));
                *next = cursor + own.count_ones();
            }
            cursors = next_cursors;
            let sums = running_sums(simd, steps);
            let class_terms = v._mm512_add_epi32(earlier_terms, v._mm512_sub_epi32(sums, steps));
            let total = v._mm512_permutexvar_epi32(v._mm512_set1_epi32(LANES as i32 - 1), sums);
            earlier_terms = v._mm512_add_epi32(earlier_terms, total);

            let is_stop = v._mm512_cmpeq_epi32_mask(near, v._mm512_set1_epi32(run.len() as i32));
            let values = v._mm512_mask_set1_epi32(values, is_stop, run.stop.to_bits() as i32);
            let previous = v._mm512_alignr_epi32::<15>(values, earlier_values);
            earlier_values = values;
            let is_cut = v._mm512_cmpneq_epi32_mask(values, previous)
                & v._mm512_cmpge_epi32_mask(near, v._mm512_set1_epi32(self.least_side as i32))
                & v._mm512_cmple_epi32_mask(near, v._mm512_set1_epi32(most_near as i32));
            admissible += is_cut.count_ones() as usize;

            let changes = v._mm512_sub_epi32(cast(*size_terms), class_terms);
            let beaten = v._mm512_max_epi32(lowest, changes);
            runners_up = v._mm512_mask_min_epi32(runners_up, is_cut, runners_up, beaten);
            let leads = v._mm512_mask_cmplt_epi32_mask(is_cut, changes, lowest);
            lowest = v._mm512_mask_min_epi32(lowest, is_cut, lowest, changes);
            lowest_at = v._mm512_mask_mov_epi32(lowest_at, leads, near);
            near = v._mm512_add_epi32(near, v._mm512_set1_epi32(LANES as i32));
        }
        if admissible == 0 {
            return Some(Lowest::NONE);
        }

        // Two terms for the sizes and two per class were each cut short by less than one. One
        // more keeps clear of a tie.
        let error = 2 * self.classes.len() as i32 + 3;
        let limit = v._mm512_set1_epi32(v._mm512_reduce_min_epi32(lowest) + error);
        let close = v._mm512_cmple_epi32_mask(lowest, limit);
        if close.count_ones() > 1 || v._mm512_cmple_epi32_mask(runners_up, limit) != 0 {
            return None;
        }
        let near =
            cast::<_, [u32; LANES]>(v._mm512_maskz_compress_epi32(close, lowest_at))[0] as usize;
        let change = self.exact_change(table, run, near);
        Some(Lowest { change, step: near - 1, is_tied: false, admissible })
    }

    #[inline(always)]
    fn exact_change(&self, table: &Table, run: &Run, near: usize) -> i64 {
        let v = self.simd.avx512f;
        let steps = Steps::read(self.simd, run, near / LANES * LANES);
        let passed = (1 << (near % LANES)) - 1;
        let mut change = table.split(near, self.rows);
        for (class, cursor) in self.classes.iter().zip(&self.trail[near / LANES]) {
            let own = v._mm512_mask_cmpeq_epi32_mask(
                passed,
                steps.classes,
                v._mm512_set1_epi32(class.number),
            );
            let moved = cursor - class.start + own.count_ones();
            change -= table.split(moved as usize, class.rows as usize);
        }
        change
    }
}

/// Some steps of a run, one in each lane. Lanes past its end hold anything.
struct Steps {
    classes: __m512i,
    values: __m512i,
}

impl Steps {
    #[inline(always)]
    fn read(simd: V4, run: &Run, first: usize) -> Self {
        let v = simd.avx512f;
        let mut start = first;
        let mut places = lane_numbers();
        if run.downward {
            let left = run.len() - first;
            start = left.saturating_sub(LANES);
            places = v._mm512_sub_epi32(v._mm512_set1_epi32((left - start) as i32 - 1), places);
        }
        let [front, back] = load(&run.padded[start..]);
        let even = v._mm512_add_epi32(places, places);
        let odd = v._mm512_add_epi32(even, v._mm512_set1_epi32(1));
        let rows = v._mm512_permutex2var_epi32(front, even, back);
        Self {
            classes: v._mm512_and_si512(rows, v._mm512_set1_epi32(Entry::CLASSES as i32 - 1)),
            values: v._mm512_permutex2var_epi32(front, odd, back),
        }
    }
}

/// Each lane plus all the lanes before it.
#[inline(always)]
fn running_sums(simd: V4, mut sums: __m512i) -> __m512i {
    let v = simd.avx512f;
    let zeros = v._mm512_setzero_si512();
    sums = v._mm512_add_epi32(sums, v._mm512_alignr_epi32::<15>(sums, zeros));
    sums = v._mm512_add_epi32(sums, v._mm512_alignr_epi32::<14>(sums, zeros));
    sums = v._mm512_add_epi32(sums, v._mm512_alignr_epi32::<12>(sums, zeros));
    v._mm512_add_epi32(sums, v._mm512_alignr_epi32::<8>(sums, zeros))
}
