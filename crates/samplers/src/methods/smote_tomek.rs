use crate::{Resampled, Sampler, Smote, Tomek, Train};
use base::params::{Bounds, Reference};
use base::{Result, Seed};

base::parameters! {
    /// SMOTE, then both ends of every Tomek link are removed: `smote` with `then = "tomek"`.
    ///
    /// ```
    /// # use samplers::{SmoteTomek, Request, Sampler};
    /// let (x, y) = samplers::example();
    /// let resampled = SmoteTomek::default().fit_resample(x.view(), &y, &Request::default()).unwrap();
    /// assert!((51..=80).contains(&resampled.y.len()));
    /// ```
    pub struct SmoteTomek {
        /// Same-class neighbours to choose a partner from.
        k: usize = 5 => Bounds::NEIGHBOURS,
    }
}

impl Sampler for SmoteTomek {
    const NAME: &'static str = "smote-tomek";
    const TITLE: &'static str = "SMOTE-Tomek";
    const REFERENCE: Option<Reference> = Some(Reference::in_proceedings(
        "G. Batista and B. Bazzan and M. Monard",
        "Balancing training data for automated annotation of keywords: a case study",
        "WOB",
        2003,
    ));

    fn meets_targets(&self) -> bool {
        false
    }

    fn resample(&self, train: &Train, targets: &[usize], seed: Seed) -> Result<Resampled> {
        Smote { k: self.k }.resample(train, targets, seed)?.then_run(&Tomek::default(), seed)
    }
}
