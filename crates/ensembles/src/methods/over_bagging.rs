use crate::MemberSampler;
use crate::bagging::{Bag, bag, tree};
use crate::resampling::{Bootstrap, Resampling};
use base::Result;
use base::params::Reference;
use classifiers::saved::{self, Json, Shape};
use classifiers::tree::GiniTree;
use classifiers::{Classifier, Fit, Model};

base::parameters! {
    /// Trees on bootstrap samples that are randomly oversampled.
    pub struct OverBagging {
        /// Trees in the ensemble.
        trees: usize = 50 => crate::TREES,
        /// The most tests on a path; `auto` is no limit.
        max_depth: Option<usize> = None => crate::DEPTH,
        /// The sampler to use.
        sampler: MemberSampler = MemberSampler::default_of::<samplers::RandomOver>(),
    }
}

impl Classifier for OverBagging {
    const NAME: &'static str = "over-bagging";
    const TITLE: &'static str = "OverBagging";
    const REFERENCE: Option<Reference> = Some(Reference::in_proceedings(
        "R. Maclin and D. Opitz",
        "An empirical evaluation of bagging and boosting",
        "AAAI/IAAI",
        1997,
    ));
    const STAGED_BY: Option<&'static str> = Some("trees");

    fn fit(&self, fit: Fit) -> Result<impl Model> {
        let resampling = Resampling::new(Bootstrap::AllRows, &self.sampler);
        bag(fit, self.trees, &resampling, |sample| Ok(tree(sample, self.max_depth)))
    }

    fn load(saved: &Json, shape: Shape) -> Result<Box<dyn Model>> {
        saved::load::<Bag<GiniTree>>(saved, shape)
    }
}
