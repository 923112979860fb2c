use crate::{Enn, Resampled, Sampler, Smote, Train};
use base::params::{Bounds, Reference};
use base::{Result, Seed};

base::parameters! {
    /// SMOTE, then edited nearest neighbours on every class: `smote` with `then = "enn"`.
    ///
    /// ```
    /// # use samplers::{SmoteEnn, Request, Sampler};
    /// let (x, y) = samplers::example();
    /// let resampled = SmoteEnn::default().fit_resample(x.view(), &y, &Request::default()).unwrap();
    /// assert!((51..80).contains(&resampled.y.len()));
    /// ```
    pub struct SmoteEnn {
        /// Same-class neighbours to choose a partner from.
        k: usize = 5 => Bounds::NEIGHBOURS,
    }
}

impl Sampler for SmoteEnn {
    const NAME: &'static str = "smote-enn";
    const TITLE: &'static str = "SMOTE-ENN";
    const REFERENCE: Option<Reference> = Some(
        Reference::article(
            "G. E. A. P. A. Batista and R. C. Prati and M. C. Monard",
            "A study of the behavior of several methods for balancing machine learning \
             training data",
            "ACM SIGKDD Explorations Newsletter",
            2004,
        )
        .with_doi("10.1145/1007730.1007735"),
    );

    fn meets_targets(&self) -> bool {
        false
    }

    fn resample(&self, train: &Train, targets: &[usize], seed: Seed) -> Result<Resampled> {
        Smote { k: self.k }.resample(train, targets, seed)?.then_run(&Enn::default(), seed)
    }
}
