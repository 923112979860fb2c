use crate::MemberSampler;
use crate::booster::Booster;
use crate::boosting::{Boosting, Resample};
use crate::resampling::{Bootstrap, Resampling};
use base::Result;
use base::params::Reference;
use classifiers::saved::{self, Json, Shape};
use classifiers::{Classifier, Fit, Model};

base::parameters! {
    /// AdaBoost on randomly oversampled rows.
    pub struct OverBoost {
        /// The most rounds of boosting.
        trees: usize = 50 => crate::TREES,
        /// Scales each tree's vote, and with it the change of the weights.
        learning_rate: f64 = 1.0 => crate::LEARNING_RATE,
        /// The most tests on a path of a tree.
        max_depth: usize = 1 => crate::DEPTH,
        /// The sampler to use.
        sampler: MemberSampler = MemberSampler::default_of::<samplers::RandomOver>(),
        /// `once` boosts one sample, as imbalanced-ensemble does; `each-round` draws one per tree.
        resample: Resample = Resample::Once,
    }
}

impl Classifier for OverBoost {
    const NAME: &'static str = "overboost";
    const TITLE: &'static str = "OverBoost";
    const REFERENCE: Option<Reference> = crate::SmoteBoost::REFERENCE;
    const STAGED_BY: Option<&'static str> = Some("trees");

    fn fit(&self, fit: Fit) -> Result<impl Model> {
        let resampling = Resampling::new(Bootstrap::None, &self.sampler);
        let resampling = Some((self.resample, &resampling));
        let plain = Boosting::plain(self.trees, self.learning_rate, self.max_depth);
        Boosting { resampling, ..plain }.fit(fit)
    }

    fn load(saved: &Json, shape: Shape) -> Result<Box<dyn Model>> {
        saved::load::<Booster>(saved, shape)
    }
}
