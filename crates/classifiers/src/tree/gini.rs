//! CART: trees that minimise Gini impurity.

use super::cases::{self, Cases};
use super::column::Run;
use super::counts::BLOCK;
use super::grow::{NodeView, Rule, grow};
use super::real_gini::RealGini;
use super::{Member, Presorted, Test, Tree};
use crate::saved::{self, Json, Loadable, Shape};
use crate::{Fit, Model, Prediction};
use base::{Matrix, Result, Rng, math};
use serde::{Deserialize, Serialize};

/// A tree grown until its leaves are pure or cannot be told apart, or to a depth.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct GiniTree(Tree);

impl GiniTree {
    /// Learns from the rows in `sorted`, trying `columns` random columns at each node.
    pub fn fit(fit: Fit, sorted: Presorted, columns: usize) -> Self {
        Self::fit_to_depth(fit, sorted, columns, None)
    }

    /// The same with at most `max_depth` tests on a path.
    pub fn fit_to_depth(
        fit: Fit,
        sorted: Presorted,
        columns: usize,
        max_depth: Option<usize>,
    ) -> Self {
        let max_depth = max_depth.unwrap_or(usize::MAX);
        let classes = fit.data.classes;
        let weights = fit.weights.map(|weights| whole_numbers(weights, &sorted.rows));
        let y = cases::compact(&fit.data.y, classes);
        let cases = Cases { x: sorted.x, y: &y, classes, weights: weights.as_deref() };
        let rows = (0..)
            .zip(&y)
            .map(|(row, &class)| Row { class: class.into(), weight: cases.weight(row) as u32 })
            .collect();
        let tallies = vec![Tally::default(); classes];
        let mut rule =
            Gini { columns, max_depth, rng: fit.seed.rng(), order: Vec::new(), rows, tallies };
        let mut tree = Tree::with_root(classes);
        grow(&mut tree, 0, cases, sorted, &mut rule);
        Self(tree)
    }

    /// A tree on all columns for boosting, whose weights span too many orders of magnitude to be
    /// rounded to whole numbers.
    pub fn fit_boosted(fit: Fit, sorted: Presorted, max_depth: usize) -> Self {
        let classes = fit.data.classes;
        let y = cases::compact(&fit.data.y, classes);
        let cases = Cases { x: sorted.x, y: &y, classes, weights: fit.weights };
        let mut tree = Tree::with_root(classes);
        grow(&mut tree, 0, cases, sorted, &mut RealGini::new(cases, max_depth, fit.seed.rng()));
        Self(tree)
    }

    /// The heaviest class in the leaf that each row reaches.
    pub fn labels(&self, x: &Matrix) -> Result<Vec<usize>> {
        self.0.check_columns(x)?;
        let nodes = 0..self.0.nodes.len();
        let heaviest: Vec<usize> = nodes.map(|node| math::argmax(self.0.counts(node))).collect();
        Ok(x.iter().map(|row| heaviest[self.0.leaf_of(row)]).collect())
    }

    /// The share of `class` in the leaf that a row of the training data reaches.
    #[inline]
    pub fn score(&self, row: &[f64], class: usize) -> f64 {
        let counts = self.0.counts(self.0.leaf_of(row));
        counts[class] / counts.iter().sum::<f64>()
    }
}

impl Member for GiniTree {
    /// A row's scores are the class shares of the leaf that it reaches.
    fn add_scores(&self, x: &Matrix, scores: &mut Matrix) -> Result<()> {
        self.0.check_columns(x)?;
        for (row, scores) in x.iter().zip(scores.iter_mut()) {
            let counts = self.0.counts(self.0.leaf_of(row));
            let total: f64 = counts.iter().sum();
            for (score, count) in scores.iter_mut().zip(counts) {
                *score += count / total;
            }
        }
        Ok(())
    }

    fn check_member(&self, shape: Shape) -> Result<()> {
        self.0.check(shape)
    }
}

impl Model for GiniTree {
    fn predict(&self, x: &Matrix) -> Result<Vec<Prediction>> {
        let mut scores = Matrix::zeros(x.rows(), self.0.classes);
        self.add_scores(x, &mut scores)?;
        Ok(vec![Prediction::from_scores(scores)])
    }

    fn save(&self) -> Result<Json> {
        saved::save(self)
    }
}

impl Loadable for GiniTree {
    fn check(&self, shape: Shape) -> Result<()> {
        self.0.check(shape)
    }
}

/// Weights in the same proportions, as whole numbers whose total can be squared in 64 bits.
fn whole_numbers(weights: &[f64], rows: &[u32]) -> Vec<f64> {
    let total: f64 = rows.iter().map(|&row| weights[row as usize]).sum();
    let unit = (f64::from(1 << 30) / total).floor();
    weights.iter().map(|weight| (weight * unit).round().max(1.0)).collect()
}

#[derive(Clone, Copy)]
struct Row {
    class: u32,
    weight: u32,
}

/// One class's weight on the near side of a cut, and in the whole node.
#[derive(Clone, Copy, Default)]
struct Tally {
    near: i64,
    all: i64,
}

/// One side of a cut: its weight n, and Σ n_c² over the classes.
#[derive(Clone, Copy, Default)]
struct Side {
    weight: i64,
    squares: i64,
}

impl Side {
    #[inline]
    fn of(class_weights: impl Iterator<Item = i64>) -> Self {
        let mut side = Self::default();
        for weight in class_weights {
            side.weight += weight;
            side.squares += weight * weight;
        }
        side
    }

    /// Its weight minus its impurity, so the best cut has the most on its two sides.
    #[inline]
    fn purity(self) -> f64 {
        self.squares as f64 / self.weight.max(1) as f64
    }
}

struct Gini {
    columns: usize,
    max_depth: usize,
    rng: Rng,
    order: Vec<usize>,
    rows: Vec<Row>,
    tallies: Vec<Tally>,
}

impl Rule for Gini {
    fn max_depth(&self) -> usize {
        self.max_depth
    }

    fn may_split(&self, counts: &[f64]) -> bool {
        counts.iter().filter(|&&count| count > 0.0).count() > 1
    }

    fn choose(&mut self, node: &NodeView) -> Option<Test> {
        for (tally, &count) in self.tallies.iter_mut().zip(node.counts) {
            tally.all = count as i64;
        }
        let mut purest = 0.0;
        let mut winner = None;
        self.order.clear();
        self.order.extend(0..node.columns());
        // A random order also keeps ties from always going to the first column.
        for tried in 0..self.columns.min(node.columns()) {
            self.order.swap(tried, tried + self.rng.below(node.columns() - tried));
            let column = node.column(self.order[tried]);
            for run in column.runs().into_iter().filter(|run| !run.is_empty()) {
                for tally in &mut self.tallies {
                    tally.near = 0;
                }
                let step = if run.len() >= 3 * BLOCK && node.cases.are_countable() {
                    self.sweep_by_blocks(run, &mut purest)
                } else {
                    sweep(run, &self.rows, &mut self.tallies, &mut purest)
                };
                if let Some(step) = step {
                    winner = Some(Test::within(column.number, run.gap_after(step)));
                }
            }
        }
        winner
    }
}

impl Gini {
    /// [`sweep`], but past the blocks in which it would find nothing. No row makes a side less
    /// impure, so no cut in a block is better than leaving the block's rows out altogether.
    fn sweep_by_blocks(&mut self, run: Run, purest: &mut f64) -> Option<usize> {
        // Far more than rounding can take from the bound.
        const MARGIN: f64 = 1.0 + 1e-9;
        let mut best_step = None;
        for first_step in (0..run.len()).step_by(BLOCK) {
            let block = run.block(first_step);
            let counts = block.count();
            let before = Side::of(self.tallies.iter().map(|tally| tally.near));
            let beyond = self.tallies.iter().enumerate();
            let beyond = Side::of(
                beyond.map(|(class, tally)| tally.all - tally.near - i64::from(counts.get(class))),
            );
            let bound = before.purity() + block.len() as f64 + beyond.purity();
            if bound * MARGIN > *purest && block.has_cuts() {
                let step = sweep(block, &self.rows, &mut self.tallies, purest);
                best_step = step.map(|step| first_step + step).or(best_step);
            } else {
                for (class, tally) in self.tallies.iter_mut().enumerate() {
                    tally.near += i64::from(counts.get(class));
                }
            }
        }
        best_step
    }
}

/// Goes on from `tallies` through a run. Returns the step of a cut that beats `purest`, and raises
/// that.
#[inline(never)]
fn sweep(run: Run, rows: &[Row], tallies: &mut [Tally], purest: &mut f64) -> Option<usize> {
    let mut near = Side::of(tallies.iter().map(|tally| tally.near));
    let mut far = Side::of(tallies.iter().map(|tally| tally.all - tally.near));
    let mut best = *purest;
    let mut best_step = None;
    run.walk(|step, row, is_cut| {
        let Row { class, weight } = rows[row as usize];
        let tally = &mut tallies[class as usize];
        let weight = i64::from(weight);
        let growth = weight * (2 * tally.near + weight);
        tally.near += weight;
        near.weight += weight;
        near.squares += growth;
        far.weight -= weight;
        far.squares += growth - 2 * weight * tally.all;
        // A new best is rare, so the division waits for one.
        let above =
            near.squares as f64 * far.weight as f64 + far.squares as f64 * near.weight as f64;
        let below = (near.weight * far.weight) as f64;
        if (above > best * below) & is_cut && above / below > best {
            best = above / below;
            best_step = Some(step);
        }
    });
    *purest = best;
    best_step
}
