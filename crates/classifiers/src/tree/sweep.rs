//! The fast search for a run's best cut by entropy, in whole numbers, for unweighted rows.
//!
//! A cut changes I (see `entropy`) by a size term, which depends on the rows on its near side,
//! minus a term per class, which depends on that class's rows there.

use super::column::Run;
use super::grow::NodeView;
use super::x_log_x::{Table, UNIT};
use std::hint::select_unpredictable;

/// The change where no cut is admissible.
const BARRED: i64 = i64::MAX / 2;
/// Changes are padded to whole vectors.
const LANES: usize = 8;

/// The best of a run's cuts.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Lowest {
    /// In `UNIT`s.
    pub change: i64,
    /// Meaningful only if the change is not tied.
    pub step: usize,
    /// Whether another cut's change is within [`rounding`] of it.
    pub is_tied: bool,
    /// How many cuts were admissible.
    pub admissible: usize,
}

impl Lowest {
    pub const NONE: Self = Self { change: BARRED, step: 0, is_tied: false, admissible: 0 };
}

/// How far apart two changes can be that R's sums may put in either order.
#[inline]
pub(super) fn rounding(node: &NodeView) -> i64 {
    (1e-9 * UNIT) as i64 + 2 * node.counts.len() as i64
}

#[derive(Default)]
pub(super) struct Sweeper {
    /// Per step of a run: the size term, or `BARRED` if a side is too small.
    size_terms: Vec<i64>,
    /// Per class, and per row of it moved: the change in its term.
    class_steps: Vec<i64>,
    /// Per class, where its steps start and where the sweep is among them.
    class_starts: Vec<u32>,
    cursors: Vec<u32>,
    changes: Vec<i64>,
}

impl Sweeper {
    /// Works out what all columns of a node share.
    pub fn prepare(&mut self, table: &Table, node: &NodeView, least_side: usize) {
        let fixed = &table.fixed[..=node.rows];
        let sides = fixed[1..].iter().zip(fixed[..node.rows].iter().rev());
        let whole = fixed[node.rows];
        self.size_terms.clear();
        self.size_terms
            .extend(sides.map(|(near, far)| near.wrapping_add(*far).wrapping_sub(whole)));
        self.size_terms[..least_side - 1].fill(BARRED);
        self.size_terms[node.rows - least_side..].fill(BARRED);

        self.class_starts.clear();
        self.class_steps.clear();
        for &count in node.counts {
            self.class_starts.push(self.class_steps.len() as u32);
            let rises = &table.rises[..count as usize];
            let sides = rises.iter().zip(rises.iter().rev());
            self.class_steps.extend(sides.map(|(near, far)| near - far));
        }
        if self.changes.len() < node.rows + LANES {
            self.changes.resize(node.rows + LANES, 0);
        }
    }

    pub fn lowest(&mut self, node: &NodeView, run: Run) -> Lowest {
        self.cursors.clone_from(&self.class_starts);
        let Self { size_terms, class_steps, cursors, changes, .. } = self;
        sweep(run, node.cases.y, size_terms, class_steps, cursors, changes);
        changes[run.len()..][..LANES].fill(BARRED);
        lowest(&changes[..run.len().next_multiple_of(LANES)], rounding(node))
    }
}

/// Writes the change at each step of a run. On its own, this keeps everything in registers.
#[inline(never)]
fn sweep(
    run: Run,
    y: &[u16],
    size_terms: &[i64],
    class_steps: &[i64],
    cursors: &mut [u32],
    changes: &mut [i64],
) {
    let size_terms = &size_terms[..run.len()];
    let changes = &mut changes[..run.len()];
    let mut class_terms = 0;
    run.walk(|step, row, is_cut| {
        let cursor = &mut cursors[usize::from(y[row as usize])];
        class_terms += class_steps[*cursor as usize];
        *cursor += 1;
        changes[step] = select_unpredictable(is_cut, size_terms[step] - class_terms, BARRED);
    });
}

#[base::vectorise]
fn lowest(changes: &[i64], rounding: i64) -> Lowest {
    let change = changes.iter().copied().fold(BARRED, i64::min);
    let mut close = 0;
    let mut step = 0;
    let mut admissible = 0;
    for (place, &other) in changes.iter().enumerate() {
        admissible += usize::from(other < BARRED / 2);
        close += usize::from(other <= change + rounding);
        step |= if other == change { place } else { 0 };
    }
    if admissible == 0 {
        Lowest::NONE
    } else {
        Lowest { change, step, is_tied: close > 1, admissible }
    }
}
