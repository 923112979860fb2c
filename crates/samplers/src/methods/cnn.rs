use crate::steps::condense::Condenser;
use crate::{Effect, Growth, Resampled, Sampler, Train};
use base::params::{Bounds, Reference};
use base::{Result, Seed};

base::parameters! {
    /// Condensed nearest neighbour: keeps the smallest class, and each row that the rows kept so far get wrong.
    ///
    /// ```
    /// # use samplers::{Cnn, Request, Sampler};
    /// let (x, y) = samplers::example();
    /// let resampled = Cnn::default().fit_resample(x.view(), &y, &Request::default()).unwrap();
    /// assert!(resampled.y.len() < 50);
    /// ```
    pub struct Cnn {
        /// Neighbours in the store that vote on a row.
        k: usize = 1 => Bounds::NEIGHBOURS,
        /// Random rows of each class that the store starts with.
        seeds: usize = 1 => Bounds::between(1.0, 1e9),
    }
}

impl Sampler for Cnn {
    const NAME: &'static str = "cnn";
    const TITLE: &'static str = "CNN";
    const EFFECT: Effect = Effect::Cleans;
    const REFERENCE: Option<Reference> = Some(Reference::article(
        "P. Hart",
        "The condensed nearest neighbor rule",
        "IEEE Transactions on Information Theory",
        1968,
    ));

    fn targets(&self, _: &[usize], _: Growth) -> Vec<usize> {
        Vec::new()
    }

    fn resample(&self, train: &Train, targets: &[usize], seed: Seed) -> Result<Resampled> {
        Ok(Condenser { k: self.k, seeds: self.seeds, store_grows: true }.run(train, targets, seed))
    }
}
