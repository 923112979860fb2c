use crate::saved::{self, Json, Shape};
use crate::tree::{GiniTree, Presorted};
use crate::{Classifier, Fit, Model};
use base::Result;

base::parameters! {
    /// An unpruned Gini decision tree, as scikit-learn's at its defaults.
    pub struct Cart {}
}

impl Classifier for Cart {
    const NAME: &'static str = "cart";
    const TITLE: &'static str = "CART";

    fn load(saved: &Json, shape: Shape) -> Result<Box<dyn Model>> {
        saved::load::<GiniTree>(saved, shape)
    }

    fn fit(&self, fit: Fit) -> Result<impl Model> {
        Ok(GiniTree::fit(fit, Presorted::new(&fit.data.x), fit.data.x.columns()))
    }
}
