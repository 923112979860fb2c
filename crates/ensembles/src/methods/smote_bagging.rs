use crate::MemberSampler;
use crate::bagging::{Bag, bag, tree};
use crate::resampling::{Bootstrap, Resampling};
use base::Result;
use base::params::{Bounds, Reference};
use classifiers::saved::{self, Json, Shape};
use classifiers::tree::GiniTree;
use classifiers::{Classifier, Fit, Model};

base::parameters! {
    /// Trees on bootstrap samples that SMOTE has balanced.
    pub struct SmoteBagging {
        /// Trees in the ensemble.
        trees: usize = 50 => crate::TREES,
        /// The most tests on a path; `auto` is no limit.
        max_depth: Option<usize> = None => crate::DEPTH,
        /// The sampler to use.
        sampler: MemberSampler = MemberSampler::default_of::<samplers::Smote>(),
        /// The sampler's `k`, if it has one.
        k: usize = 1 => Bounds::NEIGHBOURS,
    }
}

impl Classifier for SmoteBagging {
    const NAME: &'static str = "smote-bagging";
    const TITLE: &'static str = "SMOTEBagging";
    const REFERENCE: Option<Reference> = Some(Reference::in_proceedings(
        "S. Wang and X. Yao",
        "Diversity analysis on imbalanced data sets by using ensemble models",
        "IEEE Symposium on Computational Intelligence and Data Mining",
        2009,
    ));
    const STAGED_BY: Option<&'static str> = Some("trees");

    fn fit(&self, fit: Fit) -> Result<impl Model> {
        let resampling = Resampling::new(Bootstrap::AllRows, &self.sampler.with_k(self.k)?);
        bag(fit, self.trees, &resampling, |sample| Ok(tree(sample, self.max_depth)))
    }

    fn load(saved: &Json, shape: Shape) -> Result<Box<dyn Model>> {
        saved::load::<Bag<GiniTree>>(saved, shape)
    }
}
