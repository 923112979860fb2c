//! The two loops in which trees spend most of their time, 16 entries at once. They need
//! instructions that compilers do not choose by themselves, and give the portable loops' answers.

mod separate;
mod sweep;

pub(super) use separate::WideSeparator;
pub(super) use sweep::WideSweeper;

use super::entry::{Entry, PADDING};
use pulp::cast;
use pulp::x86::V4;
use std::arch::x86_64::__m512i;

const LANES: usize = PADDING;

fn detect() -> Option<V4> {
    #[cfg(test)]
    if super::tests::PLAIN.get() {
        return None;
    }
    V4::try_new()
}

/// 0, 1, 2 and so on.
#[inline(always)]
fn lane_numbers() -> __m512i {
    cast([0_i32, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15])
}

/// The first 16 entries. In lanes of 32 bits, each has its row and class, and then its value.
#[inline(always)]
fn load(entries: &[Entry]) -> [__m512i; 2] {
    let mut words = [0_u64; LANES];
    for (word, entry) in words.iter_mut().zip(&entries[..LANES]) {
        *word = entry.0;
    }
    cast(words)
}

/// Overwrites the first 8 entries.
#[inline(always)]
fn store(entries: &mut [Entry], vector: __m512i) {
    let words: [u64; LANES / 2] = cast(vector);
    for (entry, word) in entries[..LANES / 2].iter_mut().zip(words) {
        entry.0 = word;
    }
}
