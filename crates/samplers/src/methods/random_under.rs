use crate::{Effect, Resampled, Sampler, Train};
use base::{Result, Seed};

base::parameters! {
    /// Drops random rows until every class is as small as the smallest.
    ///
    /// ```
    /// # use samplers::{RandomUnder, Request, Sampler};
    /// let (x, y) = samplers::example();
    /// let resampled = RandomUnder {}.fit_resample(x.view(), &y, &Request::default()).unwrap();
    /// assert_eq!(resampled.y.len(), 20);
    /// ```
    pub struct RandomUnder {}
}

impl Sampler for RandomUnder {
    const NAME: &'static str = "random-under";
    const TITLE: &'static str = "Random Under";
    const EFFECT: Effect = Effect::Removes;

    fn resample(&self, train: &Train, targets: &[usize], seed: Seed) -> Result<Resampled> {
        let mut output = Resampled::start(train, targets);
        let mut rng = seed.rng();
        let mut keep = vec![false; train.data.y.len()];
        for (rows, &target) in train.members.iter().zip(targets) {
            for row in rng.sample(rows, target) {
                keep[row] = true;
            }
        }
        output.retain(keep);
        Ok(output)
    }
}
