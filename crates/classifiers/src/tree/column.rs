//! A node's sorted column, and the walks over its cuts.

use super::counts::{BLOCK, PackedCounts};
use super::entry::Entry;
use std::ops::Range;

#[derive(Clone, Copy)]
pub(super) struct Column<'a> {
    pub number: usize,
    /// The values that are not zero, in ascending order.
    pub entries: &'a [Entry],
    /// The same, and at least [`PADDING`](super::entry::PADDING) more.
    pub padded: &'a [Entry],
    pub has_zeros: bool,
}

impl<'a> Column<'a> {
    /// Two walks that between them pass every cut once.
    #[inline]
    pub fn runs(&self) -> [Run<'a>; 2] {
        let all = self.entries.len();
        let run = |positions: Range<usize>, downward, stop| Run {
            padded: &self.padded[positions.start..],
            len: positions.len(),
            downward,
            stop,
        };
        if !self.has_zeros {
            return [run(0..all - 1, false, self.entries[all - 1].value()), run(0..0, true, 0.0)];
        }
        let negatives = match self.entries[0].value() < 0.0 {
            true => self.entries.partition_point(|entry| entry.value() < 0.0),
            false => 0,
        };
        [run(0..negatives, false, 0.0), run(negatives..all, true, 0.0)]
    }

    /// The largest value minus the smallest.
    #[inline]
    pub fn range(&self) -> f64 {
        let mut least = self.entries[0].value();
        let mut most = self.entries[self.entries.len() - 1].value();
        if self.has_zeros {
            least = least.min(0.0);
            most = most.max(0.0);
        }
        f64::from(most) - f64::from(least)
    }
}

/// The values on either side of a cut.
#[derive(Clone, Copy)]
pub(super) struct Gap {
    pub low: f32,
    pub high: f32,
}

/// A walk inward from one end of a column. Each step moves a row to the near side of the cut.
#[derive(Clone, Copy)]
pub(super) struct Run<'a> {
    /// Starts with its `len` entries, in ascending order.
    pub padded: &'a [Entry],
    len: usize,
    pub downward: bool,
    /// The value that follows the last step.
    pub stop: f32,
}

impl Run<'_> {
    #[inline(always)]
    fn entries(&self) -> &[Entry] {
        &self.padded[..self.len]
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Some of the steps, numbered from 0 again.
    #[inline]
    pub fn part(&self, steps: Range<usize>) -> Self {
        let stop = self.value(steps.end);
        let positions =
            if self.downward { self.len() - steps.end..self.len() - steps.start } else { steps };
        Self { padded: &self.padded[positions.start..], len: positions.len(), stop, ..*self }
    }

    /// The [`BLOCK`] steps from `first` on, or as many as there are.
    #[inline]
    pub fn block(&self, first: usize) -> Self {
        self.part(first..self.len().min(first + BLOCK))
    }

    /// The class counts of a block.
    #[inline(always)]
    pub fn count(&self) -> PackedCounts {
        match <&[Entry; BLOCK]>::try_from(self.entries()) {
            // With its length known, the loop becomes a few vector instructions.
            Ok(whole) => PackedCounts::of(whole.iter().map(|entry| entry.class())),
            Err(_) => PackedCounts::of(self.entries().iter().map(|entry| entry.class())),
        }
    }

    #[inline]
    pub fn has_cuts(&self) -> bool {
        self.value(0) != self.stop
    }

    /// Calls `visit(step, row, is_cut)`, where a cut is possible if the next value differs.
    #[inline(always)]
    pub fn walk(&self, mut visit: impl FnMut(usize, u32, bool)) {
        // One loop for both directions, so that `visit` has one call site and is inlined.
        let mut position = if self.downward { self.len().wrapping_sub(1) } else { 0 };
        let stride = if self.downward { -1 } else { 1 };
        let Some(&(mut entry)) = self.entries().get(position) else { return };
        for step in 0..self.len() {
            position = position.wrapping_add_signed(stride);
            let next = match self.entries().get(position) {
                Some(&next) => next,
                None => Entry::new(self.stop, 0),
            };
            visit(step, entry.row(), entry.differs_from(next));
            entry = next;
        }
    }

    /// The cut that follows `step`.
    #[inline]
    pub fn gap_after(&self, step: usize) -> Gap {
        let near = self.value(step);
        let far = self.value(step + 1);
        if self.downward { Gap { low: far, high: near } } else { Gap { low: near, high: far } }
    }

    #[inline]
    pub fn value(&self, step: usize) -> f32 {
        let position = if self.downward { self.len().wrapping_sub(step + 1) } else { step };
        self.entries().get(position).map_or(self.stop, |entry| entry.value())
    }
}
