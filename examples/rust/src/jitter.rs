use runner::samplers::{Bounds, Resampled, Result, Sampler, Seed, Train, parameters};

parameters! {
    /// Copies random rows and shakes them.
    pub struct Jitter {
        /// The standard deviation of the shake.
        spread: f64 = 0.02 => Bounds::POSITIVE,
    }
}

impl Sampler for Jitter {
    const NAME: &'static str = "jitter";
    const TITLE: &'static str = "Jitter";

    fn resample(&self, train: &Train, targets: &[usize], seed: Seed) -> Result<Resampled> {
        let (mut output, mut rng) = (Resampled::start(train, targets), seed.rng());
        let varying = train.varying_columns();
        for (class, count) in train.shortfalls(targets) {
            for _ in 0..count {
                let row = output.add(train, &[rng.pick(&train.members[class])]);
                for column in (0..row.len()).filter(|&column| varying[column]) {
                    row[column] += self.spread * rng.normal();
                }
            }
        }
        Ok(output)
    }
}
