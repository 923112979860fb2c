use crate::{Effect, Resampled, Sampler, Train};
use base::{Result, Seed};

base::parameters! {
    /// Leaves the data as it is.
    ///
    /// ```
    /// # use samplers::{NoResampling, Request, Sampler};
    /// let (x, y) = samplers::example();
    /// let resampled = NoResampling {}.fit_resample(x.view(), &y, &Request::default()).unwrap();
    /// assert_eq!(resampled.x, x);
    /// ```
    pub struct NoResampling {}
}

impl Sampler for NoResampling {
    const NAME: &'static str = "none";
    const TITLE: &'static str = "No Resampling";
    const EFFECT: Effect = Effect::Nothing;

    fn resample(&self, train: &Train, targets: &[usize], _: Seed) -> Result<Resampled> {
        Ok(Resampled::start(train, targets))
    }
}
