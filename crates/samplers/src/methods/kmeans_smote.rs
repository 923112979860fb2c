use crate::steps::{interpolate::Interpolator, kmeans::kmeans};
use crate::{Resampled, Sampler, Train};
use base::params::{Bounds, Reference};
use base::progress::Task;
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
    const REFERENCE: Option<Reference> = Some(
        Reference::article(
            "G. Douzas and F. Bacao and F. Last",
            "Improving imbalanced learning through a heuristic oversampling method based \
             on k-means and SMOTE",
            "Information Sciences",
            2018,
        )
        .with_doi("10.1016/j.ins.2018.06.056"),
    );

    fn resample(&self, train: &Train, targets: &[usize], seed: Seed) -> Result<Resampled> {
        let x = &train.data.x;
        let clusters = train.shared_clusters("k-means", &[self.clusters as u64, seed.0], || {
            kmeans(x, &x.all_rows(), self.clusters, &mut seed.child("k-means", 0).rng())
        });
        let mut smote = Interpolator::new(train, targets, self.k, seed.rng());
        train.grow_classes(targets, |class, count| {
            let own_rows = |cluster: &Vec<usize>| self.dominant_rows(train, class, cluster);
            let usable: Vec<Vec<usize>> = clusters.iter().filter_map(own_rows).collect();
            smote.in_clusters(class, count, &usable, &self.sparsities(x, &usable));
        });
        Ok(smote.output)
    }
}

impl KmeansSmote {
    /// The cluster's rows of `class`, if they dominate it.
    fn dominant_rows(&self, train: &Train, class: usize, cluster: &[usize]) -> Option<Vec<usize>> {
        let own: Vec<usize> =
            cluster.iter().copied().filter(|&row| train.data.y[row] == class).collect();
        let imbalance = (cluster.len() - own.len() + 1) as f64 / (own.len() + 1) as f64;
        (own.len() > 1 && imbalance < self.imbalance_threshold).then_some(own)
    }

    /// Each cluster's sampling weight.
    fn sparsities(&self, x: &Matrix, clusters: &[Vec<usize>]) -> Vec<f64> {
        let exponent = self.density_exponent.unwrap_or(x.columns() as f64);
        // In logarithms, because a high power of a distance overflows.
        let log_weight = |rows: &Vec<usize>| {
            exponent * libm::log(mean_distance(x, rows)) - libm::log(rows.len() as f64)
        };
        let mut weights: Vec<f64> = clusters.iter().map(log_weight).collect();
        if weights.iter().any(|weight| weight.is_finite()) {
            math::softmax(&mut weights);
        } else {
            weights.fill(0.0);
        }
        weights
    }
}

/// Over all distinct pairs.
fn mean_distance(x: &Matrix, rows: &[usize]) -> f64 {
    let pairs = rows.len() * (rows.len() - 1) / 2;
    let task = Task::start("measuring clusters", pairs);
    let points = ColumnMajor::new(Rows::new(x, rows));
    let mut sums = vec![0.0; rows.len()];
    for (position, &row) in rows.iter().enumerate() {
        points.add_distances(&[x.row(row)], &mut sums[..position]);
        task.advance(position);
    }
    sums.iter().sum::<f64>() / pairs as f64
}
