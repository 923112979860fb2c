use crate::steps::interpolate::Interpolator;
use crate::{Resampled, Sampler, Train};
use base::params::{Bounds, Reference};
use base::{Result, Seed};

base::parameters! {
    /// SMOTE seeded only by rows on the border with other classes (variant 1).
    ///
    /// ```
    /// # use samplers::{BorderlineSmote, Request, Sampler};
    /// let (x, y) = samplers::example();
    /// let resampled = BorderlineSmote::default().fit_resample(x.view(), &y, &Request::default()).unwrap();
    /// assert_eq!(resampled.y.len(), 80);
    /// ```
    pub struct BorderlineSmote {
        /// Same-class neighbours to choose a partner from.
        k: usize = 5 => Bounds::NEIGHBOURS,
        /// Neighbours that decide whether a row is on the border.
        m: usize = 10 => Bounds::NEIGHBOURS,
    }
}

impl Sampler for BorderlineSmote {
    const NAME: &'static str = "borderline-smote";
    const TITLE: &'static str = "Borderline-SMOTE";
    const REFERENCE: Option<Reference> = Some(Reference::in_proceedings(
        "H. Han and W.-Y. Wang and B.-H. Mao",
        "Borderline-SMOTE: a new over-sampling method in imbalanced data sets learning",
        "Advances in Intelligent Computing",
        2005,
    ));

    fn resample(&self, train: &Train, targets: &[usize], seed: Seed) -> Result<Resampled> {
        let mut smote = Interpolator::new(train, targets, self.k, seed.rng());
        train.grow_classes(targets, |class, count| smote.along_border(class, count, self.m));
        Ok(smote.output)
    }
}
