//! Divides a node's entries between its children.

use super::{LANES, detect, lane_numbers, load, store};
use crate::tree::entry::Entry;
use pulp::cast;
use pulp::x86::V4;
use std::arch::x86_64::__m512i;

/// One instruction looks up 16 rows among so many words of marks.
const PAGE_WORDS: usize = 2 * LANES;
const PAGE_ROWS: usize = PAGE_WORDS * 32;
/// Every page is asked about every row, so with more of them plain look-ups are quicker.
const MOST_PAGES: usize = 32;

pub(in crate::tree) struct WideSeparator {
    simd: V4,
    /// A bit per row.
    marks: Vec<[u32; PAGE_WORDS]>,
}

impl WideSeparator {
    /// `None` if this CPU or this many rows do not allow it.
    pub fn new(rows: usize) -> Option<Self> {
        let pages = rows.div_ceil(PAGE_ROWS);
        let simd = detect().filter(|_| pages <= MOST_PAGES)?;
        Some(Self { simd, marks: vec![[0; PAGE_WORDS]; pages] })
    }

    /// Marks these rows and no others.
    pub fn mark_only(&mut self, rows: &[u32]) {
        let words = self.marks.as_flattened_mut();
        words.fill(0);
        for &row in rows {
            words[row as usize / 32] |= 1 << (row % 32);
        }
    }

    /// As [`Separator::separate`](crate::tree::separate::Separator::separate).
    #[inline]
    pub fn separate(&self, padded: &mut [Entry], len: usize, waiting: &mut [Entry]) -> usize {
        self.simd.vectorize(
            #[inline(always)]
            || self.compress(padded, len, waiting),
        )
    }

    #[inline(always)]
    fn compress(&self, padded: &mut [Entry], len: usize, waiting: &mut [Entry]) -> usize {
        let v = self.simd.avx512f;
        // Whole vectors are written, so what follows the entries is put back afterwards.
        let [following, _] = load(&padded[len..]);
        let mut kept = 0;
        let mut moved = 0;
        for start in (0..len).step_by(LANES) {
            let halves = load(&padded[start..]);
            let valid = u16::MAX >> (start + LANES).saturating_sub(len);
            let marked = self.are_marked(halves);
            let stays = (valid & !marked).to_le_bytes();
            let moves = (valid & marked).to_le_bytes();
            for half in 0..2 {
                store(
                    &mut padded[kept..],
                    v._mm512_maskz_compress_epi64(stays[half], halves[half]),
                );
                store(
                    &mut waiting[moved..],
                    v._mm512_maskz_compress_epi64(moves[half], halves[half]),
                );
                kept += stays[half].count_ones() as usize;
                moved += moves[half].count_ones() as usize;
            }
        }
        for start in (0..moved).step_by(LANES / 2) {
            store(&mut padded[kept + start..], load(&waiting[start..])[0]);
        }
        store(&mut padded[len..], following);
        kept
    }

    #[inline(always)]
    fn are_marked(&self, [front, back]: [__m512i; 2]) -> u16 {
        let v = self.simd.avx512f;
        let even = v._mm512_add_epi32(lane_numbers(), lane_numbers());
        let rows = v._mm512_permutex2var_epi32(front, even, back);
        let rows = v._mm512_srli_epi32::<{ Entry::CLASS_BITS }>(rows);
        let places = v._mm512_srli_epi32::<5>(rows);
        let mut words = v._mm512_setzero_si512();
        let mut page_start = v._mm512_setzero_si512();
        // A row's own page is the last that starts at or before it.
        for &page in &self.marks {
            let [low, high]: [__m512i; 2] = cast(page);
            let reached = v._mm512_cmpge_epi32_mask(places, page_start);
            words = v._mm512_mask_mov_epi32(
                words,
                reached,
                v._mm512_permutex2var_epi32(low, places, high),
            );
            page_start = v._mm512_add_epi32(page_start, v._mm512_set1_epi32(PAGE_WORDS as i32));
        }
        v._mm512_test_epi32_mask(words, v._mm512_rolv_epi32(v._mm512_set1_epi32(1), rows))
    }
}
