use crate::MemberSampler;
use crate::bagging::{Bag, bag};
use crate::resampling::{Bootstrap, Resampling};
use base::Result;
use base::params::{Bounds, Reference};
use classifiers::saved::{self, Json, Shape};
use classifiers::tree::{GiniTree, Presorted};
use classifiers::{Classifier, Fit, Model};

base::parameters! {
    /// A random forest whose trees each draw equally many rows of every class, with replacement.
    pub struct BalancedForest {
        /// Trees in the forest.
        trees: usize = 100 => crate::TREES,
        /// Columns tried at each node; `auto` is the square root of their number.
        columns: Option<usize> = None => Bounds::between(1.0, 1e4),
        /// The most tests on a path; `auto` is no limit.
        max_depth: Option<usize> = None => crate::DEPTH,
        /// The sampler to use.
        sampler: MemberSampler = MemberSampler::default_of::<samplers::RandomUnder>(),
    }
}

impl Classifier for BalancedForest {
    const NAME: &'static str = "balanced-forest";
    const TITLE: &'static str = "Balanced random forest";
    const REFERENCE: Option<Reference> = Some(Reference::other(
        "C. Chen and A. Liaw and L. Breiman",
        "Using random forest to learn imbalanced data",
        "University of California, Berkeley",
        2004,
    ));
    const STAGED_BY: Option<&'static str> = Some("trees");

    fn fit(&self, fit: Fit) -> Result<impl Model> {
        let resampling = Resampling::new(Bootstrap::EachClass, &self.sampler);
        let columns = self.columns.unwrap_or(fit.data.x.columns().isqrt());
        bag(fit, self.trees, &resampling, |sample| {
            Ok(GiniTree::fit_to_depth(sample, Presorted::of(sample), columns, self.max_depth))
        })
    }

    fn load(saved: &Json, shape: Shape) -> Result<Box<dyn Model>> {
        saved::load::<Bag<GiniTree>>(saved, shape)
    }
}
