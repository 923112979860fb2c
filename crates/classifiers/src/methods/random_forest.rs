use crate::saved::{self, Json, Loadable, Shape, require};
use crate::tree::{GiniTree, Presorted};
use crate::{Classifier, Fit, Model, Prediction};
use base::params::{Bounds, Reference};
use base::progress::Task;
use base::{Matrix, Result, math};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

base::parameters! {
    /// The mean class shares of unpruned Gini trees, each on a bootstrap sample of the rows.
    pub struct RandomForest {
        /// Trees in the forest.
        trees: usize = 100 => Bounds::between(1.0, 1e5),
        /// Columns tried at each node; `auto` is the square root of their number.
        columns: Option<usize> = None => Bounds::between(1.0, 1e4),
    }
}

impl Classifier for RandomForest {
    const NAME: &'static str = "random-forest";
    const TITLE: &'static str = "Random forest";
    const REFERENCE: Option<Reference> = Some(
        Reference::article("L. Breiman", "Random forests", "Machine Learning", 2001)
            .with_doi("10.1023/A:1010933404324"),
    );
    const STAGED_BY: Option<&'static str> = Some("trees");

    fn fit(&self, fit: Fit) -> Result<impl Model> {
        let sizes = fit.stages_or(self.trees);
        let sorted = Presorted::of(fit);
        let largest = sizes[math::argmax(&sizes)];
        let task = Task::start("growing a forest", largest);
        let grow = |number| task.step(1, || self.grow(fit, &sorted, number));
        let trees = (0..largest).into_par_iter().map(grow).collect();
        Ok(Forest { trees, sizes, classes: fit.data.classes })
    }

    fn load(saved: &Json, shape: Shape) -> Result<Box<dyn Model>> {
        saved::load::<Forest>(saved, shape)
    }
}

impl RandomForest {
    fn grow(&self, fit: Fit, sorted: &Presorted, number: usize) -> GiniTree {
        let x = &fit.data.x;
        let mut rng = fit.seed.child("bootstrap", number).rng();
        // A row that is drawn twice weighs double, so the columns need no new sort.
        let mut weights = vec![0.0; x.rows()];
        for _ in 0..x.rows() {
            let row = rng.below(x.rows());
            weights[row] += fit.weight(row);
        }
        let drawn = (0..x.rows() as u32).filter(|&row| weights[row as usize] > 0.0).collect();
        let bootstrap =
            Fit { weights: Some(&weights), seed: fit.seed.child("tree", number), ..fit };
        GiniTree::fit(bootstrap, sorted.select(drawn), self.columns.unwrap_or(x.columns().isqrt()))
    }
}

#[derive(Serialize, Deserialize)]
struct Forest {
    trees: Vec<GiniTree>,
    /// Each stage is the forest of the first so many trees.
    sizes: Vec<usize>,
    classes: usize,
}

impl Model for Forest {
    fn predict(&self, x: &Matrix) -> Result<Vec<Prediction>> {
        let mut totals = Matrix::zeros(x.rows(), self.classes);
        let mut predictions = vec![None; self.sizes.len()];
        let task = Task::start("asking a forest", self.trees.len());
        for (size, tree) in (1..).zip(&self.trees) {
            tree.add_scores(x, &mut totals)?;
            task.advance(1);
            for stage in (0..self.sizes.len()).filter(|&stage| self.sizes[stage] == size) {
                predictions[stage] = Some(Prediction::from_votes(totals.clone()));
            }
        }
        Ok(predictions.into_iter().flatten().collect())
    }

    fn save(&self) -> Result<Json> {
        saved::save(self)
    }
}

impl Loadable for Forest {
    fn check(&self, shape: Shape) -> Result<()> {
        require(self.classes == shape.classes, "the forest has another number of classes")?;
        require(!self.sizes.contains(&0), "a forest has no trees")?;
        let largest = self.sizes.iter().max();
        require(largest == Some(&self.trees.len()), "the forest has another number of trees")?;
        self.trees.iter().try_for_each(|tree| tree.check(shape))
    }
}
