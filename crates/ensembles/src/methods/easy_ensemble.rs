use crate::MemberSampler;
use crate::bagging::{Bag, bag};
use crate::booster::Booster;
use crate::boosting::Boosting;
use crate::resampling::{Bootstrap, Resampling};
use base::Result;
use base::params::{Bounds, Reference};
use classifiers::saved::{self, Json, Shape};
use classifiers::{Classifier, Fit, Model};

base::parameters! {
    /// The mean scores of AdaBoost on several random undersamples.
    pub struct EasyEnsemble {
        /// Samples to draw and boost.
        boosters: usize = 10 => Bounds::between(1.0, 1e4),
        /// The most rounds of boosting on each sample.
        trees: usize = 50 => crate::TREES,
        /// Scales each tree's vote, and with it the change of the weights.
        learning_rate: f64 = 1.0 => crate::LEARNING_RATE,
        /// The most tests on a path of a tree.
        max_depth: usize = 1 => crate::DEPTH,
        /// The sampler to use.
        sampler: MemberSampler = MemberSampler::default_of::<samplers::RandomUnder>(),
    }
}

impl Classifier for EasyEnsemble {
    const NAME: &'static str = "easy-ensemble";
    const TITLE: &'static str = "EasyEnsemble";
    const REFERENCE: Option<Reference> = Some(Reference::article(
        "X.-Y. Liu and J. Wu and Z.-H. Zhou",
        "Exploratory undersampling for class-imbalance learning",
        "IEEE Transactions on Systems, Man, and Cybernetics, Part B",
        2009,
    ));
    const STAGED_BY: Option<&'static str> = Some("boosters");

    fn fit(&self, fit: Fit) -> Result<impl Model> {
        let resampling = Resampling::new(Bootstrap::None, &self.sampler);
        let boosting = Boosting::plain(self.trees, self.learning_rate, self.max_depth);
        bag(fit, self.boosters, &resampling, |sample| boosting.fit(sample))
    }

    fn load(saved: &Json, shape: Shape) -> Result<Box<dyn Model>> {
        saved::load::<Bag<Booster>>(saved, shape)
    }
}
