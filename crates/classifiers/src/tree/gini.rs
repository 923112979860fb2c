//! CART: unpruned trees that minimise Gini impurity.

use super::grow::{Cases, Rule, Site, grow};
use super::{Presorted, Test, Tree};
use crate::{Fit, Model, Prediction};
use base::{Matrix, Rng};

/// A tree grown until its leaves are pure or cannot be told apart.
#[derive(Debug, Clone)]
pub struct GiniTree(Tree);

impl GiniTree {
    /// Learns from the rows in `sorted`, trying `columns` random columns at each node.
    pub fn fit(fit: Fit, sorted: Presorted, columns: usize) -> Self {
        let cases = Cases { x: sorted.x, y: &fit.data.y, weights: fit.weights };
        let mut tree = Tree::with_root(fit.data.classes);
        let mut rule = Gini {
            columns,
            rng: fit.seed.rng(),
            order: Vec::new(),
            near: vec![0.0; fit.data.classes],
        };
        grow(&mut tree, 0, cases, sorted, &mut rule);
        Self(tree)
    }

    /// Adds the class shares of the leaf that each row reaches to that row of `scores`.
    pub fn add_scores(&self, x: &Matrix, scores: &mut Matrix) {
        for (row, scores) in x.iter().zip(scores.iter_mut()) {
            let counts = self.0.counts(self.0.leaf_of(row));
            let total: f64 = counts.iter().sum();
            scores.iter_mut().zip(counts).for_each(|(score, count)| *score += count / total);
        }
    }
}

impl Model for GiniTree {
    fn predict(&self, x: &Matrix) -> Vec<Prediction> {
        let mut scores = Matrix::zeros(x.rows(), self.0.classes);
        self.add_scores(x, &mut scores);
        vec![Prediction::from_scores(scores)]
    }
}

struct Gini {
    columns: usize,
    rng: Rng,
    order: Vec<usize>,
    near: Vec<f64>,
}

impl Rule for Gini {
    fn may_split(&self, counts: &[f64]) -> bool {
        counts.iter().filter(|&&count| count > 0.0).count() > 1
    }

    fn choose(&mut self, node: &Site) -> Option<Test> {
        let total: f64 = node.counts.iter().sum();
        let squares: f64 = node.counts.iter().map(|count| count * count).sum();
        // Least impurity is most purity: the sum over both sides of Σ n_c² / n.
        let (mut purest, mut winner) = (0.0, None);
        self.order.clear();
        self.order.extend(0..node.columns());
        // A random order also keeps ties from always going to the first column.
        for tried in 0..self.columns.min(node.columns()) {
            self.order.swap(tried, tried + self.rng.below(node.columns() - tried));
            let column = node.column(self.order[tried]);
            for run in column.runs().into_iter().filter(|run| !run.is_empty()) {
                let near_counts = &mut self.near[..];
                near_counts.fill(0.0);
                let (mut near, mut near_squares, mut far_squares, mut best_step) =
                    (0.0, 0.0, squares, usize::MAX);
                run.walk(|step, row, is_cut| {
                    let (class, weight) = (node.cases.y[row as usize], node.cases.weight(row));
                    let before = near_counts[class];
                    near_counts[class] = before + weight;
                    let growth = weight * (before + before + weight);
                    near_squares += growth;
                    far_squares += growth - 2.0 * weight * node.counts[class];
                    near += weight;
                    let far = total - near;
                    let purity = (near_squares * far + far_squares * near) / (near * far);
                    let purity =
                        f64::from_bits(purity.to_bits() & u64::from(is_cut).wrapping_neg());
                    best_step = std::hint::select_unpredictable(purity > purest, step, best_step);
                    purest = if purity > purest { purity } else { purest };
                });
                if best_step != usize::MAX {
                    winner = Some((column.number, run.cut_after(best_step)));
                }
            }
        }
        winner.map(|(column, (low, high))| Test::between(column, low, high))
    }
}
