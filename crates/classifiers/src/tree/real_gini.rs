//! The Gini rule in floating point, for weights of any size.
//!
//! A side's impurity is its *pairs*, Σ n_c·n_d over all pairs of classes, divided by its weight.
//! Unlike n − Σ n_c² / n, that stays accurate where one class has nearly all of the weight.

use super::Test;
use super::cases::Cases;
use super::column::Run;
use super::grow::{NodeView, Rule};
use base::Rng;

pub(super) struct RealGini {
    max_depth: usize,
    rng: Rng,
    order: Vec<usize>,
    rows: Rows,
}

/// The rows' weights, laid out for a sweep.
enum Rows {
    /// Each row's weight in the place of its class, so that the tallies stay in a register.
    TwoClasses(Vec<[f64; 2]>),
    ManyClasses {
        rows: Vec<Row>,
        near: Vec<f64>,
    },
}

#[derive(Clone, Copy)]
struct Row {
    class: usize,
    weight: f64,
}

impl RealGini {
    pub fn new(cases: Cases, max_depth: usize, rng: Rng) -> Self {
        let row = |row| Row { class: cases.class(row), weight: cases.weight(row) };
        let rows = (0..cases.y.len() as u32).map(row);
        let rows = if cases.classes == 2 {
            let place = |row: Row| [0, 1].map(|class| row.weight * f64::from(class == row.class));
            Rows::TwoClasses(rows.map(place).collect())
        } else {
            Rows::ManyClasses { rows: rows.collect(), near: vec![0.0; cases.classes] }
        };
        Self { max_depth, rng, order: Vec::new(), rows }
    }
}

impl Rule for RealGini {
    fn max_depth(&self) -> usize {
        self.max_depth
    }

    /// As in scikit-learn, a node is pure once its Gini index is lost in rounding.
    fn may_split(&self, counts: &[f64]) -> bool {
        let node = Side::of(counts);
        2.0 * node.pairs > f64::EPSILON * node.weight * node.weight
    }

    fn choose(&mut self, node: &NodeView) -> Option<Test> {
        self.order.clear();
        self.order.extend(0..node.columns());
        // So that ties do not always go to the first column.
        self.rng.shuffle(&mut self.order);
        let mut least = f64::MAX;
        let mut winner = None;
        for &position in &self.order {
            let column = node.column(position);
            for run in column.runs().into_iter().filter(|run| !run.is_empty()) {
                let best = Best { impurity: least, step: None };
                let best = match &mut self.rows {
                    Rows::TwoClasses(rows) => sweep_two(run, rows, node.counts, best),
                    Rows::ManyClasses { rows, near } => sweep(run, rows, node.counts, near, best),
                };
                if let Some(step) = best.step {
                    least = best.impurity;
                    winner = Some(Test::within(column.number, run.gap_after(step)));
                }
            }
        }
        winner
    }
}

#[derive(Clone, Copy, Default)]
struct Side {
    weight: f64,
    pairs: f64,
}

impl Side {
    #[inline(always)]
    fn of(class_weights: &[f64]) -> Self {
        let mut side = Self::default();
        for &weight in class_weights {
            side.pairs += weight * side.weight;
            side.weight += weight;
        }
        side
    }

    #[inline(always)]
    fn of_two([first, second]: [f64; 2]) -> Self {
        Self { weight: first + second, pairs: first * second }
    }
}

/// The least impurity so far, and its step if this sweep found it.
struct Best {
    impurity: f64,
    step: Option<usize>,
}

impl Best {
    #[inline(always)]
    fn consider(&mut self, step: usize, is_cut: bool, near: Side, far: Side) {
        // The far side comes from subtraction, so rounding can take it below zero.
        let above = near.pairs * far.weight + far.pairs.abs() * near.weight;
        let below = near.weight * far.weight;
        // A new best is rare, so the division waits for one.
        if (above < self.impurity * below) & is_cut && below > 0.0 && above / below < self.impurity
        {
            *self = Self { impurity: above / below, step: Some(step) };
        }
    }
}

#[inline(never)]
fn sweep_two(run: Run, rows: &[[f64; 2]], all: &[f64], mut best: Best) -> Best {
    let all = [all[0], all[1]];
    let mut near = [0.0; 2];
    run.walk(|step, row, is_cut| {
        let weights = rows[row as usize];
        near = [near[0] + weights[0], near[1] + weights[1]];
        if is_cut {
            let far = [all[0] - near[0], all[1] - near[1]];
            best.consider(step, true, Side::of_two(near), Side::of_two(far));
        }
    });
    best
}

#[inline(never)]
fn sweep(run: Run, rows: &[Row], all: &[f64], tallies: &mut [f64], mut best: Best) -> Best {
    tallies.fill(0.0);
    let mut near = Side::default();
    let mut far = Side::of(all);
    run.walk(|step, row, is_cut| {
        let Row { class, weight } = rows[row as usize];
        let tally = tallies[class];
        near.pairs += weight * (near.weight - tally);
        far.pairs -= weight * (far.weight - (all[class] - tally));
        near.weight += weight;
        far.weight -= weight;
        tallies[class] = tally + weight;
        best.consider(step, is_cut, near, far);
    });
    best
}
