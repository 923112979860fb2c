//! Finds the cut of a column that leaves the least entropy.
//!
//! With I(S) = |S| log |S| − Σ n_c log n_c, that is the cut with the smallest I(low) + I(high).
//! Small nodes often have several such cuts, and R's C50 lets rounding choose among them. So a
//! fast sweep in integers finds the minimum, and a near-tie is settled by repeating R's sums.

use super::grow::{Column, Run, Site};
use std::cell::RefCell;
use std::hint::select_unpredictable;
use std::rc::Rc;

/// The fast sweep counts in 2⁻³⁴ bits.
const UNIT: f64 = (1_u64 << 34) as f64;
const BARRED: i64 = i64::MAX / 2;

pub(super) struct Cut {
    /// I(node) − I(low) − I(high).
    pub information: f64,
    /// The weight on one of the two sides.
    pub side: f64,
    pub low: f32,
    pub high: f32,
    /// How many cuts of this column were admissible.
    pub rivals: usize,
}

/// x·log₂ x, rounded as in R: a correctly rounded `ln`, divided before it is multiplied.
fn x_log_x(x: f64) -> f64 {
    if x > 0.0 { x * (pxfm::f_log(x) / std::f64::consts::LN_2) } else { 0.0 }
}

/// `x_log_x` of whole numbers.
#[derive(Clone, Default)]
struct Table {
    real: Vec<f64>,
    /// In `UNIT`s. Only differences are used, so these may wrap around.
    fixed: Vec<i64>,
    /// From each of those to the next.
    rises: Vec<i64>,
}

impl Table {
    fn up_to(rows: usize) -> Rc<Table> {
        thread_local!(static TABLE: RefCell<Rc<Table>> = RefCell::default());
        TABLE.with_borrow_mut(|shared| {
            for count in shared.real.len()..=rows {
                let (table, value) = (Rc::make_mut(shared), x_log_x(count as f64));
                table.real.push(value);
                let fixed = (value * UNIT).round() as i128 as i64;
                table.rises.extend(table.fixed.last().map(|last| fixed.wrapping_sub(*last)));
                table.fixed.push(fixed);
            }
            Rc::clone(shared)
        })
    }
}

/// Changes are padded to whole vectors.
const LANES: usize = 8;

/// Writes the change in I at each step of a run. This is where trees spend most of their time, and
/// on its own it keeps everything in registers.
#[inline(never)]
fn sweep(
    run: Run,
    y: &[usize],
    size_terms: &[i64],
    class_steps: &[i64],
    cursors: &mut [u32],
    changes: &mut [i64],
) {
    let (size_terms, changes, mut class_terms) =
        (&size_terms[..run.len()], &mut changes[..run.len()], 0);
    run.walk(|step, row, is_cut| {
        let cursor = &mut cursors[y[row as usize]];
        class_terms += class_steps[*cursor as usize];
        *cursor += 1;
        changes[step] = select_unpredictable(is_cut, size_terms[step] - class_terms, BARRED);
    });
}

struct Lowest {
    change: i64,
    /// Meaningful only if no other change is within `rounding` of it.
    position: usize,
    is_tied: bool,
    admissible: usize,
}

base::vectorised! {
    fn lowest(changes: &[i64], rounding: i64) -> Lowest {
        let change = changes.iter().copied().fold(BARRED, i64::min);
        let (mut close, mut position, mut admissible) = (0, 0, 0);
        for (place, &other) in changes.iter().enumerate() {
            admissible += usize::from(other < BARRED / 2);
            close += usize::from(other <= change + rounding);
            position |= if other == change { place } else { 0 };
        }
        Lowest { change, position, is_tied: close > 1, admissible }
    }
}

pub(super) struct CutFinder {
    table: Rc<Table>,
    weighted: bool,
    /// The least weight that either side of a cut may hold.
    least_side: f64,
    /// Per step of a run: the change in the size terms of I, or `BARRED` if a side is too small.
    size_terms: Vec<i64>,
    /// Per class, and per row of it moved: the change in the class terms of I.
    class_steps: Vec<i64>,
    class_starts: Vec<u32>,
    cursors: Vec<u32>,
    changes: Vec<i64>,
    /// Per class, on the near and the far side of the cut: its weight and its term of I.
    sides: [Vec<f64>; 2],
    terms: [Vec<f64>; 2],
    stale: Vec<bool>,
}

impl CutFinder {
    pub fn new(rows: usize, classes: usize, weighted: bool) -> Self {
        let per_class = || [vec![0.0; classes], vec![0.0; classes]];
        Self {
            table: Table::up_to(if weighted { 0 } else { rows }),
            weighted,
            least_side: 0.0,
            size_terms: vec![0; rows],
            class_steps: vec![0; rows],
            changes: vec![0; rows + LANES],
            class_starts: Vec::new(),
            cursors: vec![0; classes],
            sides: per_class(),
            terms: per_class(),
            stale: vec![true; classes],
        }
    }

    #[inline]
    pub fn x_log_x(&self, weight: f64) -> f64 {
        if self.weighted { x_log_x(weight) } else { self.table.real[weight as u32 as usize] }
    }

    /// Works out what all columns of a node share.
    pub fn prepare(&mut self, node: &Site, least_side: f64) {
        self.least_side = least_side - 1e-5;
        if self.weighted {
            return;
        }
        let (fixed, least) = (&self.table.fixed[..], self.least_side.ceil() as usize);
        let (near, far) = (&fixed[1..=node.rows], &fixed[..node.rows]);
        for ((terms, near), far) in self.size_terms.iter_mut().zip(near).zip(far.iter().rev()) {
            *terms = near.wrapping_add(*far).wrapping_sub(fixed[node.rows]);
        }
        self.size_terms[..least - 1].fill(BARRED);
        self.size_terms[node.rows - least..node.rows].fill(BARRED);
        self.class_starts.clear();
        let mut start = 0;
        for &count in node.counts {
            self.class_starts.push(start as u32);
            let rises = &self.table.rises[..count as usize];
            for ((step, near), far) in
                self.class_steps[start..].iter_mut().zip(rises).zip(rises.iter().rev())
            {
                *step = near - far;
            }
            start += rises.len();
        }
    }

    /// log₂ of a whole number up to the rows at the node.
    #[inline]
    pub fn log2(&self, count: usize) -> f64 {
        self.x_log_x(count as f64) / count as f64
    }

    pub fn best_cut(&mut self, node: &Site, column: Column) -> Option<Cut> {
        if self.weighted {
            return self.best_cut_as_in_r(node, column);
        }
        let (runs, mut filled) = (column.runs(), 0);
        for run in runs.into_iter().filter(|run| !run.is_empty()) {
            self.cursors.copy_from_slice(&self.class_starts);
            sweep(
                run,
                node.cases.y,
                &self.size_terms,
                &self.class_steps,
                &mut self.cursors,
                &mut self.changes[filled..],
            );
            filled += run.len();
        }
        self.changes[filled..][..LANES].fill(BARRED);
        let rounding = (1e-9 * UNIT) as i64 + 2 * node.counts.len() as i64;
        match lowest(&self.changes[..filled.next_multiple_of(LANES)], rounding) {
            Lowest { admissible: 0, .. } => None,
            Lowest { is_tied: true, .. } => self.best_cut_as_in_r(node, column),
            Lowest { change, position, admissible, .. } => {
                let (run, step) = position
                    .checked_sub(runs[0].len())
                    .map_or((runs[0], position), |step| (runs[1], step));
                let (low, high) = run.cut_after(step);
                Some(Cut {
                    information: -change as f64 / UNIT,
                    side: (step + 1) as f64,
                    low,
                    high,
                    rivals: admissible,
                })
            }
        }
    }

    /// Sums each side's class terms in class order at every cut. The lowest cut wins an exact tie.
    fn best_cut_as_in_r(&mut self, node: &Site, column: Column) -> Option<Cut> {
        let total: f64 = node.counts.iter().sum();
        let own =
            self.x_log_x(total) - node.counts.iter().map(|&count| self.x_log_x(count)).sum::<f64>();
        let (mut least, mut rivals) = (f64::INFINITY, 0);
        let mut winner: Option<(bool, (f32, f32), f64)> = None;
        for run in column.runs() {
            self.sides[0].fill(0.0);
            self.sides[1].copy_from_slice(node.counts);
            self.stale.fill(true);
            let mut near = 0.0;
            run.walk(|step, row, is_cut| {
                let (class, weight) = (node.cases.y[row as usize], node.cases.weight(row));
                self.sides[0][class] += weight;
                self.sides[1][class] -= weight;
                self.stale[class] = true;
                near += weight;
                if is_cut && near.min(total - near) >= self.least_side {
                    rivals += 1;
                    let remaining = self.entropy_of_sides([near, total - near]);
                    let lower_in_same_run = run.downward && matches!(winner, Some((true, ..)));
                    if remaining < least || (remaining == least && lower_in_same_run) {
                        (least, winner) =
                            (remaining, Some((run.downward, run.cut_after(step), near)));
                    }
                }
            });
        }
        winner.map(|(_, (low, high), side)| Cut {
            information: own - least,
            side,
            low,
            high,
            rivals,
        })
    }

    fn entropy_of_sides(&mut self, weights: [f64; 2]) -> f64 {
        let mut sums = [0.0; 2];
        for class in 0..self.stale.len() {
            let stale = std::mem::take(&mut self.stale[class]);
            for (side, sum) in sums.iter_mut().enumerate() {
                if stale {
                    self.terms[side][class] = self.x_log_x(self.sides[side][class]);
                }
                *sum += self.terms[side][class];
            }
        }
        (self.x_log_x(weights[0]) - sums[0]) + (self.x_log_x(weights[1]) - sums[1])
    }
}
