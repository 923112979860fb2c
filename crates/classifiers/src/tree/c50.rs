use super::cases::{self, Cases};
use super::gain_ratio::GainRatio;
use super::prune::{LocalPruner, prune_globally};
use super::{Presorted, Tree};
use crate::saved::{self, Json, Loadable, Shape, require};
use crate::{Fit, Model, Prediction};
use base::{Matrix, Result, math};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy)]
pub struct C50Settings {
    pub confidence: f64,
    pub min_cases: usize,
    pub global_pruning: bool,
}

/// A pruned gain-ratio tree.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct C50Tree {
    tree: Tree,
    /// Per reachable leaf.
    labels: Vec<usize>,
    class_shares: Vec<f64>,
}

impl C50Tree {
    /// Learns from the rows in `sorted`.
    pub fn fit(fit: Fit, sorted: &Presorted, settings: C50Settings) -> Self {
        let classes = fit.data.classes;
        // R keeps weights in single precision. It also makes their sums exact here.
        let weights: Option<Vec<f64>> = fit
            .weights
            .map(|weights| weights.iter().map(|&weight| f64::from(weight as f32)).collect());
        let y = cases::compact(&fit.data.y, classes);
        let cases = Cases { x: sorted.x, y: &y, classes, weights: weights.as_deref() };
        let rule = GainRatio::new(
            sorted.rows.len(),
            classes,
            fit.weights.is_some(),
            settings.min_cases as f64,
        );
        let mut tree = LocalPruner::grow_and_prune(cases, sorted, rule, settings.confidence);
        if settings.global_pruning {
            prune_globally(&mut tree);
        }
        let mut class_shares = tree.counts(0).to_vec();
        math::normalise(&mut class_shares);
        let usual = math::argmax(&class_shares);
        let mut labels = vec![usual; tree.nodes.len()];
        for node in tree.post_order() {
            if let Some(split) = &mut tree.nodes[node].split {
                split.test.threshold =
                    as_written_by_r(sorted.largest_up_to(split.test.column, split.test.threshold));
            } else {
                let counts = tree.counts(node);
                let heaviest = math::argmax(counts);
                labels[node] = if counts[usual] == counts[heaviest] { usual } else { heaviest };
            }
        }
        Self { tree, labels, class_shares }
    }

    #[inline]
    pub fn label(&self, row: &[f64]) -> usize {
        self.labels[self.tree.leaf_of(row)]
    }
}

impl Model for C50Tree {
    fn predict(&self, x: &Matrix) -> Result<Vec<Prediction>> {
        self.tree.check_columns(x)?;
        let mut scores = Matrix::zeros(x.rows(), self.tree.classes);
        let predict = |(row, scores): (&[f64], &mut [f64])| {
            let leaf = self.tree.leaf_of(row);
            for ((score, count), share) in
                scores.iter_mut().zip(self.tree.counts(leaf)).zip(&self.class_shares)
            {
                *score = count + share;
            }
            math::normalise(scores);
            self.labels[leaf]
        };
        let labels = x.iter().zip(scores.iter_mut()).map(predict).collect();
        Ok(vec![Prediction::new(labels, scores)])
    }

    fn save(&self) -> Result<Json> {
        saved::save(self)
    }
}

impl Loadable for C50Tree {
    fn check(&self, shape: Shape) -> Result<()> {
        self.tree.check(shape)?;
        require(self.labels.len() == self.tree.nodes.len(), "there is not one label per node")?;
        require(self.labels.iter().all(|&label| label < shape.classes), "a label is not a class")?;
        require(self.class_shares.len() == shape.classes, "there is not one share per class")
    }
}

/// R predicts from a tree saved as text with eight digits, one too few to restore every value.
fn as_written_by_r(threshold: f32) -> f32 {
    format!("{threshold:.7e}").parse().expect("a number that was just printed")
}
