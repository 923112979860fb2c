//! By Wang et al., Scientific Programming, 2020, article 8837357. The paper's formulas are
//! reconstructed from its prose; docs/agnes-smote.md says which and how.

use crate::steps::linkage::{MEMORY_BYTES, average_linkage, guarded_linkage};
use crate::steps::{interpolate::towards, quota};
use crate::{Fallback, Resampled, Sampler, Train};
use base::params::{Bounds, Reference};
use base::progress::{self, Task};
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
    const REFERENCE: Option<Reference> = Some(Reference::article(
        "Wang and others",
        "AGNES-SMOTE",
        "Scientific Programming, article 8837357",
        2020,
    ));

    fn meets_targets(&self) -> bool {
        false
    }

    fn resample(&self, train: &Train, targets: &[usize], seed: Seed) -> Result<Resampled> {
        let mut output = Resampled::start(train, targets);
        let mut rng = seed.rng();
        let mut keep = self.filter_noise(train, &mut output);
        let largest = &train.members[train.classes_by_size()[0]];
        let largest_filtered = largest.iter().filter(|&&row| keep[row]).count();
        train.grow_classes(targets, |class, _| {
            // Balance means the size that the largest class has after filtering.
            let goal = if targets[class] <= largest.len() {
                targets[class].min(largest_filtered)
            } else {
                targets[class]
            };
            let kept = (0..keep.len()).filter(|&row| keep[row]);
            let (own, rest) = kept.partition(|&row| train.data.y[row] == class);
            let sides = Sides { class, own, rest };
            if goal > sides.own.len() {
                self.oversample(train, &sides, goal - sides.own.len(), &mut rng, &mut output);
            }
        });
        keep.resize(output.data.y.len(), true);
        output.retain(keep);
        Ok(output)
    }
}

/// The rows that pass the noise filter: those of one class, and all others.
struct Sides {
    class: usize,
    own: Vec<usize>,
    rest: Vec<usize>,
}

impl AgnesSmote {
    /// Per row, whether it stays.
    fn filter_noise(&self, train: &Train, output: &mut Resampled) -> Vec<bool> {
        let nearest = train.neighbors(NOISE_NEIGHBOURS);
        let stays = |(row, &class): (usize, &usize)| {
            train.count_outside(class, nearest.of(row, NOISE_NEIGHBOURS)) < self.noise_votes
        };
        let mut keep: Vec<bool> = train.data.y.iter().enumerate().map(stays).collect();
        for (class, rows) in train.members.iter().enumerate() {
            if rows.iter().filter(|&&row| keep[row]).count() < rows.len().min(2) {
                for &row in rows {
                    keep[row] = true;
                }
                output.report(class, "left unfiltered, as fewer than two rows would remain");
            }
        }
        keep
    }

    fn oversample(
        &self,
        train: &Train,
        sides: &Sides,
        count: usize,
        rng: &mut Rng,
        output: &mut Resampled,
    ) {
        let key = [sides.class as u64, self.noise_votes as u64, self.f.to_bits()];
        let clusters = train.shared_clusters("AGNES", &key, || self.cluster(train, sides));
        let is_used = |rows: &&Vec<usize>| rows.len() > 1 || self.singletons == Singletons::Copy;
        let mut clusters: Vec<&Vec<usize>> = clusters.iter().filter(is_used).collect();
        if clusters.is_empty() {
            let what = match sides.own.len() {
                1 => Fallback::COPIED,
                _ => "no rows merged, so the class was taken as one cluster",
            };
            output.report(sides.class, what);
            clusters.push(&sides.own);
        }
        let seed_weights = self.seed_weights(train, sides);
        let weight_of =
            |&row: &usize| seed_weights[sides.own.partition_point(|&other| other < row)];
        let quotas = quota::apportion(count, &self.cluster_weights(&clusters), rng);
        for (rows, quota) in clusters.into_iter().zip(quotas).filter(|&(_, quota)| quota > 0) {
            let totals = math::running_totals(rows.iter().map(weight_of));
            self.add_triangles(train, rows, &totals, quota, rng, output);
        }
    }

    fn cluster(&self, train: &Train, sides: &Sides) -> Vec<Vec<usize>> {
        let Sides { class, own, rest } = sides;
        if own.len() == 1 {
            return vec![own.clone()];
        }
        let x = &train.data.x;
        let task = Task::start("clustering", 2 * own.len() + rest.len());
        let typical_distance = task.step(own.len(), || {
            let key = [*class, self.noise_votes];
            train.shared("mean median distance", &key, 0, || mean_median_distance(x, own))
        });
        let height = self.f * *typical_distance;
        let guards = task.step(rest.len(), || average_linkage(x, rest, height, MEMORY_BYTES));
        guarded_linkage(x, own, &guards, height, MEMORY_BYTES)
    }

    fn cluster_weights(&self, clusters: &[&Vec<usize>]) -> Vec<f64> {
        let rows: usize = clusters.iter().map(|rows| rows.len()).sum();
        let weight = |cluster: &&Vec<usize>| match self.cluster_weight {
            ClusterWeight::Complement => (rows - cluster.len()) as f64,
            ClusterWeight::Inverse => 1.0 / cluster.len() as f64,
        };
        clusters.iter().map(weight).collect()
    }

    fn seed_weights(&self, train: &Train, sides: &Sides) -> Vec<f64> {
        let Sides { class, own, rest } = sides;
        let x = &train.data.x;
        let nearest =
            train.shared("nearest opponents", &[*class, self.noise_votes], self.k, || {
                Neighbors::between(Rows::new(x, rest), Rows::new(x, own), self.k, Norm::Euclidean)
            });
        let inverse = |distance: f64| 1.0 / distance.max(1e-12);
        let weight = |(member, &row): (usize, &usize)| {
            let distance_to =
                |&other: &u32| Norm::Euclidean.distance(x.row(row), x.row(other as usize));
            let distances = nearest.of(member, self.k).iter().map(distance_to);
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
            progress::checkpoint();
            let seed = rng.weighted(seed_totals);
            let mut corners = vec![rows[seed]];
            let others = rng.sample(partners.of(seed, self.k), 2);
            corners.extend(others.into_iter().map(|row| row as usize));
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
    let task = Task::start("measuring distances", rows.len());
    let median = |position: usize| {
        task.advance(1);
        let mut distances = vec![0.0; rows.len()];
        points.add_distances(&[x.row(rows[position])], &mut distances);
        distances.swap_remove(position);
        math::median(&mut distances)
    };
    let medians: Vec<f64> = (0..rows.len()).into_par_iter().with_min_len(256).map(median).collect();
    medians.iter().sum::<f64>() / rows.len() as f64
}
