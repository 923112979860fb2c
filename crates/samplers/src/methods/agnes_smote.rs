//! The paper's formulas are reconstructed from its prose; docs/agnes-smote.md says which and how.

use crate::steps::linkage::{MEMORY_BYTES, average_linkage, guarded_linkage};
use crate::steps::{interpolate::towards, quota};
use crate::{Fallback, Resampled, Sampler, Train};
use base::params::Bounds;
use base::{Matrix, Result, Rng, Seed, math};
use neighbors::{ColumnMajor, Neighbors, Norm, Rows};
use rayon::prelude::*;

base::choice! {
    pub enum ClusterWeight {
        Complement = "complement",
        Inverse = "inverse",
    }
}

base::choice! {
    pub enum SeedWeight {
        InverseSum = "inverse-sum",
        SumOfInverses = "sum-of-inverses",
    }
}

base::choice! {
    pub enum Singletons {
        Skip = "skip",
        Copy = "copy",
    }
}

base::parameters! {
    /// Filters noise, clusters each smaller class around the others, and adds rows inside triangles.
    ///
    /// ```
    /// # use samplers::{AgnesSmote, Request, Sampler};
    /// let (x, y) = samplers::example();
    /// let resampled = AgnesSmote { f: 0.6, ..Default::default() }.fit_resample(x.view(), &y, &Request::default()).unwrap();
    /// assert_eq!(resampled.y.iter().filter(|&&label| label == "b").count() * 2, resampled.y.len());
    /// ```
    pub struct AgnesSmote {
        /// Clusters merge up to this many times the class's typical median distance.
        f: f64 = 1.0 => Bounds::POSITIVE,
        /// Neighbours that weigh a seed, and neighbours in its cluster to build triangles from.
        k: usize = 5 => Bounds::between(2.0, 1000.0),
        /// A row is noise if at least this many of its 5 neighbours are of other classes; 6 keeps all.
        noise_votes: usize = 5 => Bounds::between(1.0, 6.0),
        /// A cluster's weight: one minus its share of the class, or one over its size.
        cluster_weight: ClusterWeight = ClusterWeight::Complement,
        /// A seed's weight, from its distances to the nearest rows of other classes.
        seed_weight: SeedWeight = SeedWeight::InverseSum,
        /// Whether clusters of one row get no new rows, or copies.
        singletons: Singletons = Singletons::Skip,
    }
}

const NOISE_NEIGHBOURS: usize = 5;

impl Sampler for AgnesSmote {
    const NAME: &'static str = "agnes-smote";
    const TITLE: &'static str = "AGNES-SMOTE";

    fn meets_targets(&self) -> bool {
        false
    }

    fn resample(&self, train: &Train, targets: &[usize], seed: Seed) -> Result<Resampled> {
        let (mut output, mut rng) = (Resampled::start(train, targets), seed.rng());
        let mut keep = self.trusted_rows(train, &mut output);
        let cleaned = |rows: &Vec<usize>| rows.iter().filter(|&&row| keep[row]).count();
        let largest = &train.members[train.classes_by_size()[0]];
        for (class, _) in train.shortfalls(targets) {
            // Balance means the size that the largest class has after filtering.
            let goal = if targets[class] <= largest.len() {
                targets[class].min(cleaned(largest))
            } else {
                targets[class]
            };
            let (own, rest): (Vec<usize>, Vec<usize>) = (0..keep.len())
                .filter(|&row| keep[row])
                .partition(|&row| train.data.y[row] == class);
            if goal <= own.len() {
                continue;
            }
            let key = [class, self.noise_votes, self.f.to_bits() as usize];
            let mut clusters = Vec::clone(
                &train.shared("agnes", &key, 0, || self.cluster(&train.data.x, &own, &rest)),
            );
            clusters.retain(|rows| rows.len() > 1 || self.singletons == Singletons::Copy);
            if clusters.is_empty() {
                output.report(
                    class,
                    if own.len() == 1 {
                        Fallback::COPIED
                    } else {
                        "no rows merged, so the class was taken as one cluster"
                    },
                );
                clusters.push(own.clone());
            }
            let seed_weights = self.seed_weights(&train.data.x, &own, &rest);
            let quotas =
                quota::apportion(goal - own.len(), &self.cluster_weights(&clusters), &mut rng);
            for (rows, count) in clusters.iter().zip(quotas) {
                let totals = math::running_totals(
                    rows.iter().map(|row| seed_weights[own.partition_point(|other| other < row)]),
                );
                self.add_triangles(train, rows, &totals, count, &mut rng, &mut output);
            }
        }
        keep.resize(output.data.y.len(), true);
        output.retain(keep);
        Ok(output)
    }
}

impl AgnesSmote {
    fn trusted_rows(&self, train: &Train, output: &mut Resampled) -> Vec<bool> {
        let nearest = train.neighbors(NOISE_NEIGHBOURS);
        let trusted = |(row, &class): (usize, &usize)| {
            train.count_strangers(class, nearest.of(row, NOISE_NEIGHBOURS)) < self.noise_votes
        };
        let mut keep: Vec<bool> = train.data.y.iter().enumerate().map(trusted).collect();
        for (class, rows) in train.members.iter().enumerate() {
            if rows.iter().filter(|&&row| keep[row]).count() < rows.len().min(2) {
                rows.iter().for_each(|&row| keep[row] = true);
                output.report(class, "left unfiltered, as fewer than two rows would remain");
            }
        }
        keep
    }

    fn cluster(&self, x: &Matrix, own: &[usize], rest: &[usize]) -> Vec<Vec<usize>> {
        if own.len() == 1 {
            return vec![own.to_vec()];
        }
        let height = self.f * mean_median_distance(x, own);
        guarded_linkage(
            x,
            own,
            &average_linkage(x, rest, height, MEMORY_BYTES),
            height,
            MEMORY_BYTES,
        )
    }

    fn cluster_weights(&self, clusters: &[Vec<usize>]) -> Vec<f64> {
        let rows: usize = clusters.iter().map(Vec::len).sum();
        let weight = |cluster: &Vec<usize>| match self.cluster_weight {
            ClusterWeight::Complement => (rows - cluster.len()) as f64,
            ClusterWeight::Inverse => 1.0 / cluster.len() as f64,
        };
        clusters.iter().map(weight).collect()
    }

    fn seed_weights(&self, x: &Matrix, own: &[usize], rest: &[usize]) -> Vec<f64> {
        let nearest =
            Neighbors::between(Rows::new(x, rest), Rows::new(x, own), self.k, Norm::Euclidean);
        let inverse = |distance: f64| 1.0 / distance.max(1e-12);
        let weight = |(member, &row): (usize, &usize)| {
            let distances = nearest
                .of(member, self.k)
                .iter()
                .map(|&other| Norm::Euclidean.distance(x.row(row), x.row(other as usize)));
            match self.seed_weight {
                SeedWeight::InverseSum => inverse(distances.sum()),
                SeedWeight::SumOfInverses => distances.map(inverse).sum(),
            }
        };
        own.iter().enumerate().map(weight).collect()
    }

    /// Each corner of a triangle gives one row, on its way to the centroid. Clusters of two rows
    /// make segments, and those of one make copies.
    fn add_triangles(
        &self,
        train: &Train,
        rows: &[usize],
        seed_totals: &[f64],
        mut count: usize,
        rng: &mut Rng,
        output: &mut Resampled,
    ) {
        let x = &train.data.x;
        let partners = Neighbors::within(x, rows, rows, self.k, Norm::Euclidean);
        while count > 0 {
            let seed = rng.weighted(seed_totals);
            let mut corners = vec![rows[seed]];
            corners.extend(
                rng.sample(partners.of(seed, self.k), 2).into_iter().map(|row| row as usize),
            );
            let centroid = x.mean(&corners);
            for _ in 0..corners.len().min(count) {
                towards(output.add(train, &corners), &centroid, rng.unit());
                corners.rotate_left(1);
                count -= 1;
            }
        }
    }
}

/// The mean, over the rows, of each one's median distance to the others.
fn mean_median_distance(x: &Matrix, rows: &[usize]) -> f64 {
    let points = ColumnMajor::new(Rows::new(x, rows));
    let median = |position: usize| {
        let mut distances = vec![0.0; rows.len()];
        points.add_distances(&[x.row(rows[position])], &mut distances);
        distances.swap_remove(position);
        math::median(&mut distances)
    };
    let medians: Vec<f64> = (0..rows.len()).into_par_iter().with_min_len(256).map(median).collect();
    medians.iter().sum::<f64>() / rows.len() as f64
}
