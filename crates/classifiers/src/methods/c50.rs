use crate::saved::{self, Json, Shape};
use crate::tree::{C50Settings, C50Tree, Presorted};
use crate::{Classifier, Fit, Model};
use base::Result;
use base::params::{Bounds, Reference};

base::parameters! {
    /// A pruned gain-ratio decision tree that gives the labels of R's C50 package.
    pub struct C50 {
        /// Pruning confidence, R's `CF`. Lower prunes more.
        confidence: f64 = 0.25 => Bounds::positive_up_to(1.0),
        /// Fewest rows on each side of a test, R's `minCases`.
        min_cases: usize = 2 => Bounds::between(1.0, 1e6),
        /// Whether a final pass prunes by training errors.
        global_pruning: bool = true,
    }
}

impl C50 {
    /// The fitted tree itself, which can be stored.
    pub fn tree(&self, fit: Fit) -> C50Tree {
        let Self { confidence, min_cases, global_pruning } = *self;
        C50Tree::fit(
            fit,
            &Presorted::of(fit),
            C50Settings { confidence, min_cases, global_pruning },
        )
    }
}

impl Classifier for C50 {
    const NAME: &'static str = "c5.0";
    const TITLE: &'static str = "C5.0";
    const REFERENCE: Option<Reference> = Some(Reference::book(
        "R. Quinlan",
        "C4.5: Programs for Machine Learning",
        "Morgan Kaufmann",
        1993,
    ));

    fn fit(&self, fit: Fit) -> Result<impl Model> {
        Ok(self.tree(fit))
    }

    fn load(saved: &Json, shape: Shape) -> Result<Box<dyn Model>> {
        saved::load::<C50Tree>(saved, shape)
    }
}
