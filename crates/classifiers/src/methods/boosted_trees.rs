//! Gradient boosting on histograms, with the bins, gains and defaults of scikit-learn's
//! `HistGradientBoostingClassifier`.
//!
//! Gradients are summed as integers. So the order of the rows does not matter, and threads can
//! share them in any way without changing a bit of the model.

mod band;
mod bins;
mod edges;
mod grow;
mod histogram;
mod loss;
mod model;
mod partition;
mod prefetch;
mod quantiles;
mod split;
mod sums;
mod table;
mod two_valued;

use crate::saved::{self, Json, Shape};
use crate::threads::Threads;
use crate::{Classifier, Fit, Model};
use base::params::{Bounds, Reference};
use base::progress::Task;
use base::{Gaps, Result, math, memory};
use grow::Grower;
use loss::{Loss, Scores};
use model::{Booster, Tree};
use table::Table;

base::parameters! {
    /// Gradient-boosted trees on binned columns, as scikit-learn's histogram booster without early
    /// stopping.
    pub struct BoostedTrees {
        /// Rounds of boosting. Each adds a tree, or one per class if there are more than two.
        trees: usize = 100 => Bounds::between(1.0, 1e5),
        /// The factor by which each tree's values shrink.
        learning_rate: f64 = 0.1 => Bounds::positive_up_to(10.0),
        /// The most leaves in a tree.
        leaves: usize = 31 => Bounds::between(2.0, 1e4),
        /// The fewest rows in a leaf, whatever their weights.
        min_leaf: usize = 20 => Bounds::between(1.0, 1e7),
        /// The L2 penalty on the leaves' values.
        l2: f64 = 0.0 => Bounds::between(0.0, 1e9),
    }
}

impl Classifier for BoostedTrees {
    const NAME: &'static str = "boosted-trees";
    const TITLE: &'static str = "Boosted trees";
    const HAS_MARGINS: bool = true;
    const GAPS: Gaps = Gaps::Flag;
    const REFERENCE: Option<Reference> = Some(Reference::article(
        "J. Friedman",
        "Greedy Function Approximation: A Gradient Boosting Machine",
        "The Annals of Statistics",
        2001,
    ));
    const STAGED_BY: Option<&'static str> = Some("trees");

    fn fit(&self, fit: Fit) -> Result<impl Model> {
        let stages = fit.stages_or(self.trees);
        let rounds = stages[math::argmax(&stages)];
        let loss = Loss::new(fit);
        let threads = Threads::for_work(fit.data.x.values().len());
        let task = Task::start("boosting trees", rounds * loss.outputs());
        threads.enter(|| {
            let columns = bins::learn(fit, threads, &task);
            let table = Table::new(&fit.data.x, &columns, threads, &task);
            let trees = self.boost(&table, &loss, rounds, threads, &task)?;
            Ok(Booster {
                edges: columns.into_iter().map(|column| column.edges).collect(),
                baseline: loss.baseline(),
                trees,
                stages,
                present: loss.present,
                classes: fit.data.classes,
            })
        })
    }

    fn load(saved: &Json, shape: Shape) -> Result<Box<dyn Model>> {
        saved::load::<Booster>(saved, shape)
    }
}

impl BoostedTrees {
    /// Round after round, a tree per output.
    fn boost(
        &self,
        table: &Table,
        loss: &Loss,
        rounds: usize,
        threads: Threads,
        task: &Task,
    ) -> Result<Vec<Tree>> {
        let outputs = loss.outputs();
        if outputs == 0 {
            return Ok(Vec::new());
        }
        let grower_bytes = Grower::bytes(self, table);
        let bytes = grower_bytes + Scores::bytes(table.rows, outputs);
        memory::require(bytes, "boosting", "use fewer rows, columns, classes or `leaves`")?;
        let at_once = memory::room_for(threads.count().min(outputs), bytes).max(1);
        let mut growers: Vec<Grower> =
            (0..at_once).map(|_| Grower::new(self, table, loss.total_weight, threads)).collect();
        let mut scores: Vec<Scores> = table.parts.iter().map(|part| loss.start(part)).collect();
        let mut trees = Vec::new();
        for _ in 0..rounds {
            threads.map(&mut scores, Scores::update_gradients);
            let mut targets = loss::targets(&mut scores, outputs);
            let batches = targets.chunks_mut(outputs.div_ceil(at_once));
            let grown = threads.map(growers.iter_mut().zip(batches), |(grower, batch)| {
                let grow = |target: &mut Vec<_>| task.step(1, || grower.grow(target));
                batch.iter_mut().map(grow).collect::<Vec<Tree>>()
            });
            trees.extend(grown.into_iter().flatten());
        }
        Ok(trees)
    }
}
