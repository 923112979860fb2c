use crate::booster::Booster;
use crate::boosting::Boosting;
use crate::costs::{ClassCost, relative_sizes};
use base::Result;
use base::params::Reference;
use classifiers::saved::{self, Json, Shape};
use classifiers::{Classifier, Fit, Model};

base::parameters! {
    /// AdaBoost that spreads the square root of a mistake's cost evenly over the rounds.
    ///
    /// The cost is the size of the predicted class over that of the true one.
    pub struct AsymBoost {
        /// The most rounds of boosting.
        trees: usize = 50 => crate::TREES,
        /// Scales each tree's vote, and with it the change of the weights.
        learning_rate: f64 = 1.0 => crate::LEARNING_RATE,
        /// The most tests on a path of a tree.
        max_depth: usize = 1 => crate::DEPTH,
    }
}

impl Classifier for AsymBoost {
    const NAME: &'static str = "asymboost";
    const TITLE: &'static str = "AsymBoost";
    const REFERENCE: Option<Reference> = Some(Reference::in_proceedings(
        "P. Viola and M. Jones",
        "Fast and robust classification using asymmetric AdaBoost and a detector cascade",
        "Advances in Neural Information Processing Systems",
        2001,
    ));

    fn fit(&self, fit: Fit) -> Result<impl Model> {
        let root = 0.5 / self.trees as f64;
        let cost = |size| ClassCost { shift: root * libm::log(size), ..ClassCost::NONE };
        let costs: Vec<ClassCost> = relative_sizes(fit).into_iter().map(cost).collect();
        let plain = Boosting::plain(self.trees, self.learning_rate, self.max_depth);
        Boosting { costs: Some(&costs), ..plain }.fit(fit)
    }

    fn load(saved: &Json, shape: Shape) -> Result<Box<dyn Model>> {
        saved::load::<Booster>(saved, shape)
    }
}
