use crate::steps::interpolate::Interpolator;
use crate::{Resampled, Sampler, Train};
use base::params::Bounds;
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

    fn resample(&self, train: &Train, targets: &[usize], seed: Seed) -> Result<Resampled> {
        let mut smote = Interpolator::new(train, targets, self.k, seed.rng());
        train
            .shortfalls(targets)
            .into_iter()
            .for_each(|(class, count)| smote.along_border(class, count, self.m));
        Ok(smote.output)
    }
}
