use crate::booster::Booster;
use crate::boosting::Boosting;
use base::Result;
use base::params::Reference;
use classifiers::saved::{self, Json, Shape};
use classifiers::{Classifier, Fit, Model};

base::parameters! {
    /// Trees that each give more weight to the rows that the last one got wrong (SAMME).
    pub struct AdaBoost {
        /// The most rounds of boosting.
        trees: usize = 50 => crate::TREES,
        /// Scales each tree's vote, and with it the change of the weights.
        learning_rate: f64 = 1.0 => crate::LEARNING_RATE,
        /// The most tests on a path of a tree.
        max_depth: usize = 1 => crate::DEPTH,
    }
}

impl Classifier for AdaBoost {
    const NAME: &'static str = "adaboost";
    const TITLE: &'static str = "AdaBoost";
    const REFERENCE: Option<Reference> = Some(
        Reference::article(
            "J. Zhu and H. Zou and S. Rosset and T. Hastie",
            "Multi-class AdaBoost",
            "Statistics and Its Interface",
            2009,
        )
        .with_doi("10.4310/SII.2009.v2.n3.a8"),
    );
    const STAGED_BY: Option<&'static str> = Some("trees");

    fn fit(&self, fit: Fit) -> Result<impl Model> {
        Boosting::plain(self.trees, self.learning_rate, self.max_depth).fit(fit)
    }

    fn load(saved: &Json, shape: Shape) -> Result<Box<dyn Model>> {
        saved::load::<Booster>(saved, shape)
    }
}
