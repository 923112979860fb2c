use crate::tree::{GiniTree, Presorted};
use crate::{Classifier, Fit, Model, Prediction};
use base::params::Bounds;
use base::{Matrix, Result, math};
use rayon::prelude::*;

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
    const STAGED_BY: Option<&'static str> = Some("trees");

    fn fit<'a>(&self, fit: Fit<'a>) -> Result<impl Model + 'a> {
        let (x, sizes) = (&fit.data.x, fit.stages_or(self.trees));
        let (sorted, columns) = (Presorted::new(x), self.columns.unwrap_or(x.columns().isqrt()));
        let grow = |number: usize| {
            // A row that is drawn twice weighs double, so the columns need no new sort.
            let (mut rng, mut weights) =
                (fit.seed.child("bootstrap", number).rng(), vec![0.0; x.rows()]);
            for _ in 0..x.rows() {
                let row = rng.below(x.rows());
                weights[row] += fit.weight(row);
            }
            let drawn = sorted
                .select((0..x.rows() as u32).filter(|&row| weights[row as usize] > 0.0).collect());
            GiniTree::fit(
                Fit {
                    weights: Some(&weights),
                    ..Fit::new(fit.data, fit.seed.child("tree", number))
                },
                drawn,
                columns,
            )
        };
        let trees = (0..sizes[math::argmax(&sizes)]).into_par_iter().map(grow).collect();
        Ok(Forest { trees, sizes, classes: fit.data.classes })
    }
}

struct Forest {
    trees: Vec<GiniTree>,
    /// Each stage is the forest of the first so many trees.
    sizes: Vec<usize>,
    classes: usize,
}

impl Model for Forest {
    fn predict(&self, x: &Matrix) -> Vec<Prediction> {
        let vote = |&size: &usize| {
            let mut scores = Matrix::zeros(x.rows(), self.classes);
            self.trees[..size].iter().for_each(|tree| tree.add_scores(x, &mut scores));
            scores.iter_mut().for_each(math::normalise);
            Prediction::from_scores(scores)
        };
        self.sizes.iter().map(vote).collect()
    }
}
