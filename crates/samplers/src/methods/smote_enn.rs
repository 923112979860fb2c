use crate::{Enn, Resampled, Sampler, Smote, Train};
use base::params::Bounds;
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

    fn meets_targets(&self) -> bool {
        false
    }

    fn resample(&self, train: &Train, targets: &[usize], seed: Seed) -> Result<Resampled> {
        Smote { k: self.k }.resample(train, targets, seed)?.then_run(&Enn::default(), seed)
    }
}
