use crate::MemberSampler;
use crate::booster::Booster;
use crate::boosting::{Boosting, Resample};
use crate::resampling::{Bootstrap, Resampling};
use base::Result;
use base::params::Reference;
use classifiers::saved::{self, Json, Shape};
use classifiers::{Classifier, Fit, Model};

base::parameters! {
    /// AdaBoost in which each tree learns from a new random undersample.
    pub struct RusBoost {
        /// The most rounds of boosting.
        trees: usize = 50 => crate::TREES,
        /// Scales each tree's vote, and with it the change of the weights.
        learning_rate: f64 = 1.0 => crate::LEARNING_RATE,
        /// The most tests on a path of a tree.
        max_depth: usize = 1 => crate::DEPTH,
        /// The sampler to use.
        sampler: MemberSampler = MemberSampler::default_of::<samplers::RandomUnder>(),
        /// Draws every class with replacement, as imbalanced-ensemble does.
        replacement: bool = false,
        /// Stops at a tree that is no better than chance; otherwise that tree gets a negative vote.
        early_stop: bool = true,
    }
}

impl Classifier for RusBoost {
    const NAME: &'static str = "rusboost";
    const TITLE: &'static str = "RUSBoost";
    const REFERENCE: Option<Reference> = Some(Reference::article(
        "C. Seiffert and T. M. Khoshgoftaar and J. Van Hulse and A. Napolitano",
        "RUSBoost: a hybrid approach to alleviating class imbalance",
        "IEEE Transactions on Systems, Man, and Cybernetics, Part A",
        2010,
    ));
    const STAGED_BY: Option<&'static str> = Some("trees");

    fn fit(&self, fit: Fit) -> Result<impl Model> {
        let bootstrap = if self.replacement { Bootstrap::EachClass } else { Bootstrap::None };
        let resampling = Resampling::new(bootstrap, &self.sampler);
        let resampling = Some((Resample::EachRound, &resampling));
        let plain = Boosting::plain(self.trees, self.learning_rate, self.max_depth);
        Boosting { resampling, early_stop: self.early_stop, ..plain }.fit(fit)
    }

    fn load(saved: &Json, shape: Shape) -> Result<Box<dyn Model>> {
        saved::load::<Booster>(saved, shape)
    }
}
