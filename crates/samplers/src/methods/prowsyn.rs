use crate::steps::interpolate::{other_than, towards};
use crate::steps::{quota, scan};
use crate::{Fallback, Resampled, Sampler, Train};
use base::params::{Bounds, Reference};
use base::{Result, Rng, Seed};
use neighbors::Rows;

base::parameters! {
    /// Peels a class into levels by proximity to the others, and adds rows within each, most in the nearest.
    ///
    /// ```
    /// # use samplers::{Prowsyn, Request, Sampler};
    /// let (x, y) = samplers::example();
    /// let resampled = Prowsyn::default().fit_resample(x.view(), &y, &Request::default()).unwrap();
    /// assert_eq!(resampled.y.len(), 80);
    /// ```
    pub struct Prowsyn {
        /// Each row of another class puts its k nearest remaining rows into a level.
        k: usize = 5 => Bounds::NEIGHBOURS,
        /// Levels to peel off. The rows that remain are one more, with the last one's weight.
        levels: usize = 5 => Bounds::between(1.0, 1000.0),
        /// Each level weighs exp(-theta) times the one before.
        theta: f64 = 1.0 => Bounds::ANY,
    }
}

impl Sampler for Prowsyn {
    const NAME: &'static str = "prowsyn";
    const TITLE: &'static str = "ProWSyn";
    const REFERENCE: Option<Reference> = Some(Reference::in_proceedings(
        "S. Barua and M. M. Islam and K. Murase",
        "ProWSyn: proximity weighted synthetic oversampling technique for imbalanced data set \
         learning",
        "Advances in Knowledge Discovery and Data Mining",
        2013,
    ));

    fn resample(&self, train: &Train, targets: &[usize], seed: Seed) -> Result<Resampled> {
        let mut output = Resampled::start(train, targets);
        let mut rng = seed.rng();
        train.grow_classes(targets, |class, count| {
            if train.members[class].len() == 1 {
                output.report(class, Fallback::COPIED);
            }
            let key = [class, self.k, self.levels].map(|number| number as u64);
            let levels =
                train.shared_clusters("proximity levels", &key, || self.peel(train, class));
            let weight = |level: usize| libm::exp(-self.theta * level.min(self.levels - 1) as f64);
            let weights: Vec<f64> = (0..levels.len()).map(weight).collect();
            for (rows, count) in levels.iter().zip(quota::apportion(count, &weights, &mut rng)) {
                for (place, quota) in
                    quota::spread(count, rows.len(), &mut rng).into_iter().enumerate()
                {
                    for _ in 0..quota {
                        let partner = rows[other_than(place, rows.len(), &mut rng)];
                        let row = output.add(train, &[rows[place], partner]);
                        towards(row, train.data.x.row(partner), fraction(&mut rng));
                    }
                }
            }
        });
        Ok(output)
    }
}

impl Prowsyn {
    /// The rows of each level, the nearest to the other classes first.
    fn peel(&self, train: &Train, class: usize) -> Vec<Vec<usize>> {
        let x = &train.data.x;
        let others: Vec<usize> = (0..x.rows()).filter(|&row| train.data.y[row] != class).collect();
        let mut left = train.members[class].clone();
        let mut levels = Vec::new();
        while levels.len() < self.levels && left.len() > self.k && !others.is_empty() {
            let level = scan::nearest_to_any(Rows::new(x, &left), Rows::new(x, &others), self.k);
            left.retain(|row| level.binary_search(row).is_err());
            levels.push(level);
        }
        if !left.is_empty() {
            levels.push(left);
        }
        levels
    }
}

/// As in smote-variants, each end gets a uniform weight, which favours the middle of the segment.
fn fraction(rng: &mut Rng) -> f64 {
    let near = 1.0 - rng.unit();
    let far = 1.0 - rng.unit();
    far / (near + far)
}
