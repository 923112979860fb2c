use crate::steps::interpolate::Interpolator;
use crate::{Resampled, Sampler, Train};
use base::params::{Bounds, Reference};
use base::{Result, Seed};

base::parameters! {
    /// Adds rows between neighbours of the same class, in every class but the largest.
    ///
    /// ```
    /// # use samplers::{Smote, Request, Sampler};
    /// let (x, y) = samplers::example();
    /// let resampled = Smote { k: 3 }.fit_resample(x.view(), &y, &Request::default()).unwrap();
    /// assert_eq!(resampled.y.len(), 80);
    /// ```
    pub struct Smote {
        /// Same-class neighbours to choose a partner from.
        k: usize = 5 => Bounds::NEIGHBOURS,
    }
}

impl Sampler for Smote {
    const NAME: &'static str = "smote";
    const TITLE: &'static str = "SMOTE";
    const REFERENCE: Option<Reference> = Some(Reference::article(
        "N. V. Chawla and K. W. Bowyer and L. O. Hall and W. P. Kegelmeyer",
        "SMOTE: synthetic minority over-sampling technique",
        "Journal of Artificial Intelligence Research",
        2002,
    ));

    fn resample(&self, train: &Train, targets: &[usize], seed: Seed) -> Result<Resampled> {
        let mut smote = Interpolator::new(train, targets, self.k, seed.rng());
        train.grow_classes(targets, |class, count| smote.evenly(class, count));
        Ok(smote.output)
    }
}
