//! Finds the cut of a column that leaves the least entropy.
//!
//! With I(S) = |S| log |S| − Σ n_c log n_c, that is the cut with the smallest I(low) + I(high).
//! Small nodes often have several such cuts, and R's C50 lets rounding choose among them. So a
//! fast sweep in integers finds the minimum, and a near-tie is settled by repeating R's sums.

#[cfg(target_arch = "x86_64")]
use super::avx512::WideSweeper;
use super::column::{Column, Gap, Run};
use super::grow::NodeView;
use super::sweep::{Lowest, Sweeper, rounding};
use super::x_log_x::{Table, UNIT, x_log_x};
use std::rc::Rc;

#[derive(Clone, Copy)]
pub(super) struct Cut {
    /// I(node) − I(low) − I(high).
    pub information: f64,
    /// The weight on one of the two sides.
    pub side: f64,
    pub gap: Gap,
    /// How many cuts of this column were admissible.
    pub admissible: usize,
}

/// One class on the near and the far side of a cut.
#[derive(Clone, Copy, Default)]
struct ClassSides {
    weights: [f64; 2],
    /// `x_log_x` of the weights, unless it is stale.
    terms: [f64; 2],
    is_stale: bool,
}

pub(super) struct CutFinder {
    table: Rc<Table>,
    weighted: bool,
    /// The least weight that either side of a cut may hold.
    least_side: f64,
    /// The same in rows.
    least_rows: usize,
    sweeper: Sweeper,
    /// Whether the sweeper has been told of this node. With a wide one it is seldom needed.
    is_prepared: bool,
    #[cfg(target_arch = "x86_64")]
    wide: Option<WideSweeper>,
    classes: Vec<ClassSides>,
}

impl CutFinder {
    pub fn new(rows: usize, classes: usize, weighted: bool) -> Self {
        let swept_rows = if weighted { 0 } else { rows };
        Self {
            table: Table::up_to(swept_rows),
            least_rows: 0,
            sweeper: Sweeper::default(),
            is_prepared: false,
            #[cfg(target_arch = "x86_64")]
            wide: WideSweeper::new(swept_rows, classes).filter(|_| !weighted),
            weighted,
            least_side: 0.0,
            classes: vec![ClassSides::default(); classes],
        }
    }

    #[inline]
    pub fn x_log_x(&self, weight: f64) -> f64 {
        if self.weighted { x_log_x(weight) } else { self.table.real[weight as u32 as usize] }
    }

    /// log₂ of a whole number up to the rows at the node.
    #[inline]
    pub fn log2(&self, count: usize) -> f64 {
        self.x_log_x(count as f64) / count as f64
    }

    /// Works out what all columns of a node share.
    #[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
    pub fn prepare(&mut self, node: &NodeView, least_side: f64) {
        self.least_side = least_side - 1e-5;
        self.least_rows = self.least_side.ceil() as usize;
        self.is_prepared = false;
        #[cfg(target_arch = "x86_64")]
        if let Some(wide) = &mut self.wide {
            wide.prepare(&self.table, node, self.least_rows);
        }
    }

    #[inline]
    pub fn best_cut(&mut self, node: &NodeView, column: Column) -> Option<Cut> {
        if self.weighted {
            return self.best_cut_as_in_r(node, column);
        }
        let [upward, downward] = &column.runs();
        let up = self.lowest(node, upward);
        let down = self.lowest(node, downward);
        let admissible = up.admissible + down.admissible;
        if admissible == 0 {
            return None;
        }
        let (lowest, run) = if up.change < down.change { (up, upward) } else { (down, downward) };
        if lowest.is_tied || (up.change - down.change).abs() <= rounding(node) {
            return self.best_cut_as_in_r(node, column);
        }
        Some(Cut {
            information: -lowest.change as f64 / UNIT,
            side: (lowest.step + 1) as f64,
            gap: run.gap_after(lowest.step),
            admissible,
        })
    }

    #[inline(always)]
    fn lowest(&mut self, node: &NodeView, run: &Run) -> Lowest {
        if run.len() < self.least_rows {
            return Lowest::NONE;
        }
        #[cfg(target_arch = "x86_64")]
        if let Some(lowest) = self.wide.as_mut().and_then(|wide| wide.lowest(&self.table, run)) {
            return lowest;
        }
        if !std::mem::replace(&mut self.is_prepared, true) {
            self.sweeper.prepare(&self.table, node, self.least_rows);
        }
        self.sweeper.lowest(node, *run)
    }

    /// Sums each side's class terms in class order at every cut. The lowest cut wins an exact tie.
    #[inline(never)]
    fn best_cut_as_in_r(&mut self, node: &NodeView, column: Column) -> Option<Cut> {
        let total: f64 = node.counts.iter().sum();
        let class_terms: f64 = node.counts.iter().map(|&count| self.x_log_x(count)).sum();
        let own = self.x_log_x(total) - class_terms;
        let mut least = f64::INFINITY;
        let mut admissible = 0;
        let mut best = None;
        for run in column.runs().into_iter().filter(|run| !run.is_empty()) {
            for (class, &count) in self.classes.iter_mut().zip(node.counts) {
                class.weights = [0.0, count];
                class.is_stale = true;
            }
            let mut near = 0.0;
            let mut later_is_lower = false;
            run.walk(|step, row, is_cut| {
                let weight = node.cases.weight(row);
                let class = &mut self.classes[node.cases.class(row)];
                class.weights[0] += weight;
                class.weights[1] -= weight;
                class.is_stale = true;
                near += weight;
                if is_cut && near.min(total - near) >= self.least_side {
                    admissible += 1;
                    let remaining = self.entropy_of_sides([near, total - near]);
                    if remaining < least || (remaining == least && later_is_lower) {
                        least = remaining;
                        later_is_lower = run.downward;
                        let gap = run.gap_after(step);
                        best = Some(Cut { information: own - least, side: near, gap, admissible });
                    }
                }
            });
        }
        best.map(|cut| Cut { admissible, ..cut })
    }

    fn entropy_of_sides(&mut self, weights: [f64; 2]) -> f64 {
        let mut sums = [0.0; 2];
        for class in 0..self.classes.len() {
            if std::mem::take(&mut self.classes[class].is_stale) {
                let weights = self.classes[class].weights;
                self.classes[class].terms = weights.map(|weight| self.x_log_x(weight));
            }
            sums[0] += self.classes[class].terms[0];
            sums[1] += self.classes[class].terms[1];
        }
        (self.x_log_x(weights[0]) - sums[0]) + (self.x_log_x(weights[1]) - sums[1])
    }
}
