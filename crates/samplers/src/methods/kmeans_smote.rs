use crate::steps::{interpolate::Interpolator, kmeans::kmeans};
use crate::{Resampled, Sampler, Train};
use base::params::Bounds;
use base::{Matrix, Result, Seed, math};
use neighbors::{ColumnMajor, Rows};

base::parameters! {
    /// SMOTE inside the k-means clusters that a class dominates, most of it in the sparsest.
    ///
    /// ```
    /// # use samplers::{KmeansSmote, Request, Sampler};
    /// let (x, y) = samplers::example();
    /// let resampled = KmeansSmote::default().fit_resample(x.view(), &y, &Request::default()).unwrap();
    /// assert_eq!(resampled.y.len(), 80);
    /// ```
    pub struct KmeansSmote {
        /// Neighbours within a cluster to choose a partner from.
        k: usize = 5 => Bounds::NEIGHBOURS,
        /// Clusters of all rows together.
        clusters: usize = 8 => Bounds::between(1.0, 1e4),
        /// A cluster is used if (other rows + 1) / (class rows + 1) is below this.
        imbalance_threshold: f64 = 1.0 => Bounds::POSITIVE,
        /// The power of the mean distance in a cluster's weight; `auto` is the number of columns.
        density_exponent: Option<f64> = None => Bounds::POSITIVE,
    }
}

impl Sampler for KmeansSmote {
    const NAME: &'static str = "kmeans-smote";
    const TITLE: &'static str = "KMeans-SMOTE";

    fn resample(&self, train: &Train, targets: &[usize], seed: Seed) -> Result<Resampled> {
        let (x, start) = (&train.data.x, seed.child("k-means", 0));
        let key = [self.clusters, start.0 as usize];
        let clusters = train.shared("k-means", &key, 0, || {
            kmeans(x, &x.all_rows(), self.clusters, &mut start.rng())
        });
        let exponent = self.density_exponent.unwrap_or(x.columns() as f64);
        let mut smote = Interpolator::new(train, targets, self.k, seed.rng());
        for (class, count) in train.shortfalls(targets) {
            let own_rows = |cluster: &Vec<usize>| {
                let own: Vec<usize> =
                    cluster.iter().copied().filter(|&row| train.data.y[row] == class).collect();
                let imbalance = (cluster.len() - own.len() + 1) as f64 / (own.len() + 1) as f64;
                (own.len() > 1 && imbalance < self.imbalance_threshold).then_some(own)
            };
            let usable: Vec<Vec<usize>> = clusters.iter().filter_map(own_rows).collect();
            // In logarithms, because a high power of a distance overflows.
            let log_weight = |rows: &Vec<usize>| {
                exponent * libm::log(mean_distance(x, rows)) - libm::log(rows.len() as f64)
            };
            let mut weights: Vec<f64> = usable.iter().map(log_weight).collect();
            match weights.iter().any(|weight| weight.is_finite()) {
                true => math::softmax(&mut weights),
                false => weights.fill(0.0),
            }
            smote.in_clusters(class, count, &usable, &weights);
        }
        Ok(smote.output)
    }
}

/// Over all distinct pairs.
fn mean_distance(x: &Matrix, rows: &[usize]) -> f64 {
    let points = ColumnMajor::new(Rows::new(x, rows));
    let mut sums = vec![0.0; rows.len()];
    rows.iter()
        .enumerate()
        .for_each(|(position, &row)| points.add_distances(&[x.row(row)], &mut sums[..position]));
    sums.iter().sum::<f64>() / (rows.len() * (rows.len() - 1) / 2) as f64
}
