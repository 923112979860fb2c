use crate::steps::clean::Classes;
use crate::steps::condense::Condenser;
use crate::{Effect, Growth, Resampled, Sampler, Tomek, Train};
use base::params::{Bounds, Reference};
use base::{Result, Seed};

base::parameters! {
    /// One-sided selection: keeps the rows that the smallest class and a random row get wrong, then breaks Tomek links.
    ///
    /// ```
    /// # use samplers::{Oss, Request, Sampler};
    /// let (x, y) = samplers::example();
    /// let resampled = Oss::default().fit_resample(x.view(), &y, &Request::default()).unwrap();
    /// assert!(resampled.y.len() < 50);
    /// ```
    pub struct Oss {
        /// Neighbours in the store that vote on a row.
        k: usize = 1 => Bounds::NEIGHBOURS,
        /// Random rows of each class that the store starts with.
        seeds: usize = 1 => Bounds::between(1.0, 1e9),
    }
}

impl Sampler for Oss {
    const NAME: &'static str = "oss";
    const TITLE: &'static str = "OSS";
    const EFFECT: Effect = Effect::Cleans;
    const REFERENCE: Option<Reference> = Some(Reference::in_proceedings(
        "M. Kubat and S. Matwin",
        "Addressing the curse of imbalanced training sets: one-sided selection",
        "International Conference on Machine Learning",
        1997,
    ));

    fn targets(&self, _: &[usize], _: Growth) -> Vec<usize> {
        Vec::new()
    }

    fn resample(&self, train: &Train, targets: &[usize], seed: Seed) -> Result<Resampled> {
        let condenser = Condenser { k: self.k, seeds: self.seeds, store_grows: false };
        // Condensing may make another class the smallest, so the targets name the same classes.
        let editable = Classes::Larger.editable(train, targets).into_iter().zip(train.counts());
        let named: Vec<usize> =
            editable.map(|(is_editable, count)| if is_editable { 0 } else { count }).collect();
        condenser.run(train, targets, seed).then(seed, |condensed, seed| {
            Tomek { classes: Classes::All }.resample(condensed, &named, seed)
        })
    }
}
