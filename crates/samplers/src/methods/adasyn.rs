use crate::steps::{interpolate::Interpolator, quota};
use crate::{Resampled, Sampler, Train};
use base::params::{Bounds, Reference};
use base::{Result, Seed};

base::parameters! {
    /// SMOTE with more rows around seeds that have more neighbours from other classes.
    ///
    /// ```
    /// # use samplers::{Adasyn, Request, Sampler};
    /// let (x, y) = samplers::example();
    /// let resampled = Adasyn::default().fit_resample(x.view(), &y, &Request::default()).unwrap();
    /// assert_eq!(resampled.y.len(), 80);
    /// ```
    pub struct Adasyn {
        /// Neighbours that weigh a seed, and same-class neighbours to choose a partner from.
        k: usize = 5 => Bounds::NEIGHBOURS,
    }
}

impl Sampler for Adasyn {
    const NAME: &'static str = "adasyn";
    const TITLE: &'static str = "ADASYN";
    const REFERENCE: Option<Reference> = Some(Reference::in_proceedings(
        "H. He and Y. Bai and E. A. Garcia and S. Li",
        "ADASYN: adaptive synthetic sampling approach for imbalanced learning",
        "Proceedings of IJCNN",
        2008,
    ));

    fn resample(&self, train: &Train, targets: &[usize], seed: Seed) -> Result<Resampled> {
        let mut smote = Interpolator::new(train, targets, self.k, seed.rng());
        train.grow_classes(targets, |class, count| {
            let others = train.other_class_neighbors(class, self.k);
            if others.iter().all(|&others| others == 0) {
                smote.output.report(class, "no row is near another class, so all weigh the same");
            }
            let weights: Vec<f64> = others.iter().map(|&others| others as f64).collect();
            let quotas = quota::apportion(count, &weights, &mut smote.rng);
            smote.by_quota(class, &quotas);
        });
        Ok(smote.output)
    }
}
