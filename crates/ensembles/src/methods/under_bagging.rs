use crate::MemberSampler;
use crate::bagging::{Bag, bag, tree};
use crate::resampling::{Bootstrap, Resampling};
use base::Result;
use base::params::Reference;
use classifiers::saved::{self, Json, Shape};
use classifiers::tree::GiniTree;
use classifiers::{Classifier, Fit, Model};

base::parameters! {
    /// Trees on bootstrap samples that are randomly undersampled.
    pub struct UnderBagging {
        /// Trees in the ensemble.
        trees: usize = 50 => crate::TREES,
        /// The most tests on a path; `auto` is no limit.
        max_depth: Option<usize> = None => crate::DEPTH,
        /// The sampler to use.
        sampler: MemberSampler = MemberSampler::default_of::<samplers::RandomUnder>(),
    }
}

impl Classifier for UnderBagging {
    const NAME: &'static str = "under-bagging";
    const TITLE: &'static str = "UnderBagging";
    const REFERENCE: Option<Reference> = crate::OverBagging::REFERENCE;
    const STAGED_BY: Option<&'static str> = Some("trees");

    fn fit(&self, fit: Fit) -> Result<impl Model> {
        let resampling = Resampling::new(Bootstrap::AllRows, &self.sampler);
        bag(fit, self.trees, &resampling, |sample| Ok(tree(sample, self.max_depth)))
    }

    fn load(saved: &Json, shape: Shape) -> Result<Box<dyn Model>> {
        saved::load::<Bag<GiniTree>>(saved, shape)
    }
}
