use crate::saved::{self, Json, Shape};
use crate::tree::{GiniTree, Presorted};
use crate::{Classifier, Fit, Model};
use base::Result;
use base::params::{Bounds, Reference};

base::parameters! {
    /// An unpruned Gini decision tree, as scikit-learn's at its defaults.
    pub struct Cart {
        /// The most tests on a path; `auto` is no limit.
        max_depth: Option<usize> = None => Bounds::between(1.0, 1e4),
    }
}

impl Classifier for Cart {
    const NAME: &'static str = "cart";
    const TITLE: &'static str = "CART";
    const REFERENCE: Option<Reference> = Some(Reference::book(
        "L. Breiman and J. Friedman and R. Olshen and C. Stone",
        "Classification and Regression Trees",
        "Wadsworth",
        1984,
    ));

    fn fit(&self, fit: Fit) -> Result<impl Model> {
        Ok(GiniTree::fit_to_depth(fit, Presorted::of(fit), fit.data.x.columns(), self.max_depth))
    }

    fn load(saved: &Json, shape: Shape) -> Result<Box<dyn Model>> {
        saved::load::<GiniTree>(saved, shape)
    }
}
