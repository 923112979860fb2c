use crate::saved::{self, Json, Shape};
use crate::tree::{Forest, GiniTree, Presorted};
use crate::{Classifier, Fit, Model};
use base::Result;
use base::params::{Bounds, Reference};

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
        let sorted = Presorted::of(fit);
        let grow = |number| Ok(self.grow(fit, &sorted, number));
        Forest::grow(fit.stages_or(self.trees), fit.data.classes, grow)
    }

    fn load(saved: &Json, shape: Shape) -> Result<Box<dyn Model>> {
        saved::load::<Forest<GiniTree>>(saved, shape)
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
