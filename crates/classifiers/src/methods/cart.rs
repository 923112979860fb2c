use crate::saved::{self, Json, Shape};
use crate::tree::{GiniTree, Presorted};
use crate::{Classifier, Fit, Model};
use base::Result;
use base::params::Reference;

base::parameters! {
    /// An unpruned Gini decision tree, as scikit-learn's at its defaults.
    pub struct Cart {}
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
        Ok(GiniTree::fit(fit, Presorted::of(fit), fit.data.x.columns()))
    }

    fn load(saved: &Json, shape: Shape) -> Result<Box<dyn Model>> {
        saved::load::<GiniTree>(saved, shape)
    }
}
