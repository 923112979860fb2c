use crate::booster::Booster;
use crate::boosting::Boosting;
use crate::costs::{ClassCost, relative_sizes, weights_by_class};
use base::Result;
use base::params::{Bounds, Reference};
use classifiers::saved::{self, Json, Shape};
use classifiers::{Classifier, Fit, Model};

base::parameters! {
    /// AdaBoost in which the rows of small classes start heavier, gain more weight when they are
    /// wrong and lose less when they are right.
    pub struct AdaCost {
        /// The most rounds of boosting.
        trees: usize = 50 => crate::TREES,
        /// Scales each tree's vote, and with it the change of the weights.
        learning_rate: f64 = 1.0 => crate::LEARNING_RATE,
        /// The most tests on a path of a tree.
        max_depth: usize = 1 => crate::DEPTH,
        /// The cost of a very small class. It falls to 0 as a class's size nears the largest.
        cost: f64 = 0.5 => Bounds::between(0.0, 1.0),
    }
}

impl Classifier for AdaCost {
    const NAME: &'static str = "adacost";
    const TITLE: &'static str = "AdaCost";
    const REFERENCE: Option<Reference> = Some(Reference::in_proceedings(
        "W. Fan and S. J. Stolfo and J. Zhang and P. K. Chan",
        "AdaCost: misclassification cost-sensitive boosting",
        "International Conference on Machine Learning",
        1999,
    ));
    const STAGED_BY: Option<&'static str> = Some("trees");

    fn fit(&self, fit: Fit) -> Result<impl Model> {
        let sizes = relative_sizes(fit);
        let cost =
            |size: &f64| ClassCost { adjustment: self.cost * (1.0 - size), ..ClassCost::NONE };
        let costs: Vec<ClassCost> = sizes.iter().map(cost).collect();
        let weights = weights_by_class(fit, |class| 1.0 / sizes[class]);
        let plain = Boosting::plain(self.trees, self.learning_rate, self.max_depth);
        Boosting { costs: Some(&costs), ..plain }.fit(Fit { weights: Some(&weights), ..fit })
    }

    fn load(saved: &Json, shape: Shape) -> Result<Box<dyn Model>> {
        saved::load::<Booster>(saved, shape)
    }
}
