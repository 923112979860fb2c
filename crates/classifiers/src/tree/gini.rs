//! CART: unpruned trees that minimise Gini impurity.

use super::grow::{Cases, Rule, Run, Site, grow};
use super::{Presorted, Test, Tree};
use crate::saved::{self, Json, Loadable, Shape};
use crate::{Fit, Model, Prediction};
use base::{Matrix, Result, Rng};
use serde::{Deserialize, Serialize};

/// A tree grown until its leaves are pure or cannot be told apart.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct GiniTree(Tree);

impl GiniTree {
    /// Learns from the rows in `sorted`, trying `columns` random columns at each node.
    pub fn fit(fit: Fit, sorted: Presorted, columns: usize) -> Self {
        let weights = fit.weights.map(|weights| whole_numbers(weights, &sorted.rows));
        let cases = Cases { x: sorted.x, y: &fit.data.y, weights: weights.as_deref() };
        let mut tree = Tree::with_root(fit.data.classes);
        let row = |(row, &class): (usize, &usize)| Row {
            class: class as u32,
            weight: cases.weight(row as u32) as u32,
        };
        let (rows, tallies) = (
            fit.data.y.iter().enumerate().map(row).collect(),
            vec![Tally::default(); fit.data.classes],
        );
        let mut rule = Gini { columns, rng: fit.seed.rng(), order: Vec::new(), rows, tallies };
        grow(&mut tree, 0, cases, sorted, &mut rule);
        Self(tree)
    }

    /// Adds the class shares of the leaf that each row reaches to that row of `scores`.
    pub fn add_scores(&self, x: &Matrix, scores: &mut Matrix) -> Result<()> {
        self.0.check_columns(x)?;
        for (row, scores) in x.iter().zip(scores.iter_mut()) {
            let counts = self.0.counts(self.0.leaf_of(row));
            let total: f64 = counts.iter().sum();
            scores.iter_mut().zip(counts).for_each(|(score, count)| *score += count / total);
        }
        Ok(())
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

struct Gini {
    columns: usize,
    rng: Rng,
    order: Vec<usize>,
    rows: Vec<Row>,
    tallies: Vec<Tally>,
}

impl Rule for Gini {
    fn may_split(&self, counts: &[f64]) -> bool {
        counts.iter().filter(|&&count| count > 0.0).count() > 1
    }

    fn choose(&mut self, node: &Site) -> Option<Test> {
        self.tallies
            .iter_mut()
            .zip(node.counts)
            .for_each(|(tally, &count)| tally.all = count as i64);
        let (mut purest, mut winner) = (0.0, None);
        self.order.clear();
        self.order.extend(0..node.columns());
        // A random order also keeps ties from always going to the first column.
        for tried in 0..self.columns.min(node.columns()) {
            self.order.swap(tried, tried + self.rng.below(node.columns() - tried));
            let column = node.column(self.order[tried]);
            for run in column.runs().into_iter().filter(|run| !run.is_empty()) {
                if let Some(step) = sweep(run, &self.rows, &mut self.tallies, &mut purest) {
                    winner = Some((column.number, run.cut_after(step)));
                }
            }
        }
        winner.map(|(column, (low, high))| Test::between(column, low, high))
    }
}

/// Least impurity is most purity: the sum over both sides of Σ n_c² / n. Returns the step of a cut
/// that beats `purest`, and raises that.
#[inline(never)]
fn sweep(run: Run, rows: &[Row], tallies: &mut [Tally], purest: &mut f64) -> Option<usize> {
    let (mut near, mut far, mut near_squares, mut far_squares) = (0, 0, 0, 0);
    for tally in &mut *tallies {
        (tally.near, far, far_squares) = (0, far + tally.all, far_squares + tally.all * tally.all);
    }
    let (mut best, mut best_step) = (*purest, None);
    run.walk(|step, row, is_cut| {
        let Row { class, weight } = rows[row as usize];
        let (tally, weight) = (&mut tallies[class as usize], i64::from(weight));
        let growth = weight * (2 * tally.near + weight);
        tally.near += weight;
        (near, far) = (near + weight, far - weight);
        near_squares += growth;
        far_squares += growth - 2 * weight * tally.all;
        // A new best is rare, so the division waits for one.
        let (above, below) = (
            near_squares as f64 * far as f64 + far_squares as f64 * near as f64,
            (near * far) as f64,
        );
        if (above > best * below) & is_cut && above / below > best {
            (best, best_step) = (above / below, Some(step));
        }
    });
    *purest = best;
    best_step
}
