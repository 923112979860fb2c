use crate::{Resampled, Sampler, Train};
use base::{Result, Seed};

base::parameters! {
    /// Copies rows drawn at random, with replacement.
    ///
    /// ```
    /// # use samplers::{RandomOver, Request, Sampler};
    /// let (x, y) = samplers::example();
    /// let resampled = RandomOver {}.fit_resample(x.view(), &y, &Request::default()).unwrap();
    /// assert_eq!(resampled.y.len(), 80);
    /// ```
    pub struct RandomOver {}
}

impl Sampler for RandomOver {
    const NAME: &'static str = "random-over";
    const TITLE: &'static str = "Random Over";

    fn resample(&self, train: &Train, targets: &[usize], seed: Seed) -> Result<Resampled> {
        let mut output = Resampled::start(train, targets);
        let mut rng = seed.rng();
        for (class, count) in train.shortfalls(targets) {
            for _ in 0..count {
                output.add(train, &[rng.pick(&train.members[class])]);
            }
        }
        Ok(output)
    }
}
