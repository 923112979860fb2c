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

    fn fit<'a>(&self, fit: Fit<'a>) -> Result<impl Model + 'a> {
        Ok(GiniTree::fit(fit, Presorted::new(&fit.data.x), fit.data.x.columns()))
    }
}
