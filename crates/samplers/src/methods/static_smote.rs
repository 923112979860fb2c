use crate::steps::interpolate::Interpolator;
use crate::{Growth, Resampled, Sampler, Train};
use base::params::{Bounds, Reference};
use base::{Result, Seed};

base::choice! {
    pub enum Seeds {
        All = "all",
        Borderline = "borderline",
    }
}

base::parameters! {
    /// Static-SMOTE: as many times as there are classes, the smallest grows by its original size.
    ///
    /// ```
    /// # use samplers::{StaticSmote, Request, Sampler};
    /// let (x, y) = samplers::example();
    /// let resampled = StaticSmote::default().fit_resample(x.view(), &y, &Request::default()).unwrap();
    /// assert_eq!(resampled.y.len(), 40 + 3 * 10);
    /// ```
    pub struct StaticSmote {
        /// Same-class neighbours to choose a partner from.
        k: usize = 5 => Bounds::NEIGHBOURS,
        /// Whether every row is a seed, or only those on the border, judged by 10 neighbours.
        seeds: Seeds = Seeds::All,
    }
}

impl Sampler for StaticSmote {
    const NAME: &'static str = "s-smote";
    const TITLE: &'static str = "Static-SMOTE";
    const REFERENCE: Option<Reference> = Some(Reference::article(
        "F. Fernández-Navarro and C. Hervás-Martínez and P. Antonio Gutiérrez",
        "A dynamic over-sampling procedure based on sensitivity for multi-class problems",
        "Pattern Recognition",
        2011,
    ));

    fn targets(&self, counts: &[usize], growth: Growth) -> Vec<usize> {
        let largest = counts.iter().copied().max().unwrap_or(0);
        let (percent, limit) = match growth {
            Growth::Own => (100.0, usize::MAX),
            Growth::Ratio { percent, past_balance: true } => (percent, usize::MAX),
            Growth::Ratio { percent, past_balance: false } => (percent, largest),
            // It names the final sizes, which leaves nothing for the rounds to decide.
            Growth::Proportion(_) => return Self::EFFECT.targets(counts, growth),
        };
        let present = || (0..counts.len()).filter(|&class| counts[class] > 0);
        let mut sizes = counts.to_vec();
        for _ in present() {
            let class = present().min_by_key(|&class| sizes[class]).expect("a class with rows");
            let step = (percent * counts[class] as f64 / 100.0).round() as usize;
            sizes[class] = limit.min(sizes[class] + step);
        }
        sizes
    }

    fn resample(&self, train: &Train, targets: &[usize], seed: Seed) -> Result<Resampled> {
        let mut smote = Interpolator::new(train, targets, self.k, seed.rng());
        train.grow_classes(targets, |class, count| match self.seeds {
            Seeds::All => smote.evenly(class, count),
            Seeds::Borderline => smote.along_border(class, count, 10),
        });
        Ok(smote.output)
    }
}
