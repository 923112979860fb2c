use crate::booster::Booster;
use crate::boosting::Boosting;
use crate::costs::{ClassCost, relative_sizes, weights_by_class};
use base::Result;
use base::params::Reference;
use classifiers::saved::{self, Json, Shape};
use classifiers::{Classifier, Fit, Model};

base::choice! {
    /// How a class's cost follows from the size of the largest class over its own.
    pub enum Cost {
        /// That ratio.
        Inverse = "inverse",
        /// ln(1 + ratio).
        LogInverse = "log-inverse",
    }
}

base::parameters! {
    /// AdaBoost that starts with heavier rows in the small classes, and raises those more slowly.
    pub struct AdaUBoost {
        /// The most rounds of boosting.
        trees: usize = 50 => crate::TREES,
        /// Scales each tree's vote, and with it the change of the weights.
        learning_rate: f64 = 1.0 => crate::LEARNING_RATE,
        /// The most tests on a path of a tree.
        max_depth: usize = 1 => crate::DEPTH,
        /// A class's cost is the largest size over its own, or with `log-inverse` ln(1 + that).
        cost: Cost = Cost::Inverse,
    }
}

impl Classifier for AdaUBoost {
    const NAME: &'static str = "adauboost";
    const TITLE: &'static str = "AdaUBoost";
    const REFERENCE: Option<Reference> = Some(Reference::in_proceedings(
        "G. Karakoulas and J. Shawe-Taylor",
        "Optimizing classifiers for imbalanced training sets",
        "Advances in Neural Information Processing Systems",
        1999,
    ));

    fn fit(&self, fit: Fit) -> Result<impl Model> {
        let beta = |size: f64| match self.cost {
            Cost::Inverse => 1.0 / size,
            Cost::LogInverse => libm::log1p(1.0 / size),
        };
        let betas: Vec<f64> = relative_sizes(fit).into_iter().map(beta).collect();
        let root = -1.0 / self.trees as f64;
        let cost = |&beta: &f64| ClassCost { pace: libm::pow(beta, root), ..ClassCost::NONE };
        let costs: Vec<ClassCost> = betas.iter().map(cost).collect();
        let weights = weights_by_class(fit, |class| betas[class]);
        let plain = Boosting::plain(self.trees, self.learning_rate, self.max_depth);
        Boosting { costs: Some(&costs), ..plain }.fit(Fit { weights: Some(&weights), ..fit })
    }

    fn load(saved: &Json, shape: Shape) -> Result<Box<dyn Model>> {
        saved::load::<Booster>(saved, shape)
    }
}
