use crate::steps::{interpolate::Interpolator, kmeans::kmeans};
use crate::{Resampled, Sampler, Train};
use base::params::{Bounds, Reference};
use base::{Result, Seed};

base::parameters! {
    /// SMOTE inside k-means clusters of each class, in proportion to their sizes.
    ///
    /// ```
    /// # use samplers::{ClusterSmote, Request, Sampler};
    /// let (x, y) = samplers::example();
    /// let resampled = ClusterSmote::default().fit_resample(x.view(), &y, &Request::default()).unwrap();
    /// assert_eq!(resampled.y.len(), 80);
    /// ```
    pub struct ClusterSmote {
        /// Neighbours within a cluster to choose a partner from.
        k: usize = 5 => Bounds::NEIGHBOURS,
        /// Clusters per class.
        clusters: usize = 3 => Bounds::between(1.0, 1e4),
    }
}

impl Sampler for ClusterSmote {
    const NAME: &'static str = "cluster-smote";
    const TITLE: &'static str = "Cluster-SMOTE";
    const REFERENCE: Option<Reference> = Some(
        Reference::in_proceedings(
            "D. A. Cieslak and N. V. Chawla and A. Striegel",
            "Combating imbalance in network intrusion datasets",
            "IEEE International Conference on Granular Computing",
            2006,
        )
        .with_doi("10.1109/GRC.2006.1635905"),
    );

    fn resample(&self, train: &Train, targets: &[usize], seed: Seed) -> Result<Resampled> {
        let mut smote = Interpolator::new(train, targets, self.k, seed.rng());
        train.grow_classes(targets, |class, count| {
            let cluster = || {
                let mut rng = seed.child("k-means", class).rng();
                let mut clusters =
                    kmeans(&train.data.x, &train.members[class], self.clusters, &mut rng);
                clusters.retain(|rows| rows.len() > 1);
                clusters
            };
            let key = [class as u64, self.clusters as u64, seed.0];
            let clusters = train.shared_clusters("k-means of a class", &key, cluster);
            let sizes: Vec<f64> = clusters.iter().map(|rows| rows.len() as f64).collect();
            smote.in_clusters(class, count, &clusters, &sizes);
        });
        Ok(smote.output)
    }
}
