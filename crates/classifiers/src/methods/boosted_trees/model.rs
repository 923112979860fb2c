//! The fitted trees, and how they predict.

use super::band::Cut;
use super::edges::{Edges, MOST_AT_ONCE};
use super::loss;
use crate::saved::{self, Json, Loadable, Shape, require};
use crate::threads::Threads;
use crate::{Model, Prediction};
use base::progress::Task;
use base::{Matrix, Result};
use serde::{Deserialize, Serialize};

/// Rows that pass through a tree together.
const BLOCK_ROWS: usize = MOST_AT_ONCE;
/// No fit comes near this, and no sum of such values overflows.
const LARGEST_VALUE: f64 = 1e100;
const NO_SPLIT: &str = "boosting found no split, and gave every row the classes' shares";

/// A tree as the splits that made it. Replaying them on a block of rows takes a few vector
/// instructions each, which is far less than walking each row down from the root.
#[derive(Serialize, Deserialize)]
pub struct Tree {
    pub branches: Vec<Branch>,
    /// Per leaf. All rows start in leaf 0, and each branch makes the next.
    pub values: Vec<f64>,
}

/// Moves the rows of `leaf` that lie above `bin` in `column` to a new leaf.
#[derive(Serialize, Deserialize)]
pub struct Branch {
    leaf: u16,
    column: u32,
    bin: u8,
}

impl Branch {
    pub fn new(leaf: usize, cut: Cut) -> Self {
        Self { leaf: leaf as u16, column: cut.column as u32, bin: cut.bin }
    }
}

#[base::vectorise]
fn add_tree(tree: &Tree, bins: &[[u8; BLOCK_ROWS]], scores: &mut [f64]) {
    let mut leaves = [0_u16; BLOCK_ROWS];
    for (number, branch) in tree.branches.iter().enumerate() {
        let new_leaf = number as u16 + 1;
        for (leaf, &bin) in leaves.iter_mut().zip(&bins[branch.column as usize]) {
            let moves = (*leaf == branch.leaf) & (bin > branch.bin);
            // A new leaf has the highest number yet.
            *leaf = (*leaf).max(if moves { new_leaf } else { 0 });
        }
    }
    for (score, &leaf) in scores.iter_mut().zip(&leaves) {
        *score += tree.values[usize::from(leaf)];
    }
}

#[derive(Serialize, Deserialize)]
pub struct Booster {
    /// Per column.
    pub edges: Vec<Edges>,
    /// Per output, its score before any tree.
    pub baseline: Vec<f64>,
    /// Round after round, a tree per output.
    pub trees: Vec<Tree>,
    /// Each stage is the model of the first so many rounds.
    pub stages: Vec<usize>,
    pub present: Vec<usize>,
    pub classes: usize,
}

impl Booster {
    fn used_columns(&self) -> Vec<usize> {
        let mut is_used = vec![false; self.edges.len()];
        for branch in self.trees.iter().flat_map(|tree| &tree.branches) {
            is_used[branch.column as usize] = true;
        }
        (0..is_used.len()).filter(|&column| is_used[column]).collect()
    }

    /// A prediction per stage for the block of rows that starts at `first`.
    fn predict_block(&self, x: &Matrix, first: usize, used: &[usize]) -> Vec<Prediction> {
        let rows = BLOCK_ROWS.min(x.rows() - first);
        let mut bins = vec![[0; BLOCK_ROWS]; x.columns()];
        for &column in used {
            self.edges[column].bin_column(x, column, first, &mut bins[column][..rows]);
        }
        let outputs = self.baseline.len();
        let mut scores: Vec<Vec<f64>> =
            self.baseline.iter().map(|&base| vec![base; rows]).collect();
        let mut order: Vec<usize> = (0..self.stages.len()).collect();
        order.sort_by_key(|&stage| self.stages[stage]);
        let mut predictions = vec![None; order.len()];
        let mut added = 0;
        for stage in order {
            let wanted = self.stages[stage] * outputs;
            for number in added..wanted {
                add_tree(&self.trees[number], &bins, &mut scores[number % outputs]);
            }
            added = wanted;
            predictions[stage] = Some(self.prediction(&scores, rows));
        }
        predictions.into_iter().flatten().collect()
    }

    fn prediction(&self, scores: &[Vec<f64>], rows: usize) -> Prediction {
        // The first of one or two classes has no output, and scores zero.
        let (unscored, scored) = self.present.split_at(self.present.len() - scores.len());
        let mut start = vec![f64::NEG_INFINITY; self.classes];
        for &class in unscored {
            start[class] = 0.0;
        }
        let mut log_scores = Matrix::new(start.repeat(rows), self.classes);
        for (&class, scores) in scored.iter().zip(scores) {
            for (row, &score) in log_scores.iter_mut().zip(scores) {
                row[class] = score;
            }
        }
        Prediction::from_log_scores(log_scores)
    }
}

impl Model for Booster {
    fn predict(&self, x: &Matrix) -> Result<Vec<Prediction>> {
        saved::check_columns(x, self.edges.len())?;
        let used = self.used_columns();
        let task = Task::start("asking boosted trees", x.rows().div_ceil(BLOCK_ROWS));
        let threads = Threads::for_work(x.rows().saturating_mul(self.trees.len()) / 16);
        let blocks = threads.map((0..x.rows()).step_by(BLOCK_ROWS), |first| {
            task.step(1, || self.predict_block(x, first, &used))
        });
        let join = |stage: usize| {
            let mut whole = Prediction::new(vec![], Matrix::with_capacity(x.rows(), self.classes));
            for block in &blocks {
                whole.labels.extend(&block[stage].labels);
                whole.scores.extend(&block[stage].scores);
            }
            whole.fallback = (used.is_empty() && !self.trees.is_empty()).then_some(NO_SPLIT);
            whole
        };
        Ok((0..self.stages.len()).map(join).collect())
    }

    fn save(&self) -> Result<Json> {
        saved::save(self)
    }
}

impl Loadable for Booster {
    fn check(&self, shape: Shape) -> Result<()> {
        saved::check_present(&self.present, self.classes, shape)?;
        require(self.edges.len() == shape.columns, "there is not one list of bins per column")?;
        require(self.edges.iter().all(Edges::are_valid), "a column's bins are wrong")?;
        let outputs = loss::outputs(self.present.len());
        require(self.baseline.len() == outputs, "the baseline does not match the classes")?;
        require(!self.stages.contains(&0), "a stage has no trees")?;
        let trees = self.stages.iter().max().and_then(|rounds| rounds.checked_mul(outputs));
        require(trees == Some(self.trees.len()), "the booster has another number of trees")?;
        let mut values = self.trees.iter().flat_map(|tree| &tree.values).chain(&self.baseline);
        require(values.all(|value| value.abs() < LARGEST_VALUE), "a score is too large")?;
        self.trees.iter().try_for_each(|tree| tree.check(&self.edges))
    }
}

impl Tree {
    fn check(&self, edges: &[Edges]) -> Result<()> {
        require(self.values.len() == self.branches.len() + 1, "there is not one value per leaf")?;
        require(u16::try_from(self.values.len()).is_ok(), "a tree has too many leaves")?;
        for (number, branch) in self.branches.iter().enumerate() {
            require(usize::from(branch.leaf) <= number, "a split has no leaf")?;
            let bins = edges.get(branch.column as usize).map_or(0, Edges::bins);
            require(usize::from(branch.bin) + 1 < bins, "a split has no such column or bin")?;
        }
        Ok(())
    }
}
