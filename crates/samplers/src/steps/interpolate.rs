//! SMOTE's step: new rows on the segments between seeds and their nearest neighbours of the same class.

use super::quota;
use crate::{Fallback, Resampled, Train};
use base::{Rng, progress};
use neighbors::{Neighbors, Norm};

/// Moves `row` the given fraction of the way to `target`.
#[inline]
pub fn towards(row: &mut [f64], target: &[f64], fraction: f64) {
    for (value, target) in row.iter_mut().zip(target) {
        *value += fraction * (target - *value);
    }
}

/// A random position below `count` that is not `own`, unless there is no other.
#[inline]
pub fn other_than(own: usize, count: usize, rng: &mut Rng) -> usize {
    if count == 1 { own } else { (own + 1 + rng.below(count - 1)) % count }
}

/// Adds SMOTE rows to one output.
pub struct Interpolator<'a> {
    train: &'a Train<'a>,
    k: usize,
    /// The most that a new row goes of the way to its partner. Below zero it goes the other way.
    pub reach: f64,
    pub rng: Rng,
    pub output: Resampled,
}

impl<'a> Interpolator<'a> {
    pub fn new(train: &'a Train<'a>, targets: &[usize], k: usize, rng: Rng) -> Self {
        Self { train, k, reach: 1.0, rng, output: Resampled::start(train, targets) }
    }

    /// Plain SMOTE: every member of the class is a seed equally often.
    pub fn evenly(&mut self, class: usize, count: usize) {
        let quotas = quota::spread(count, self.train.members[class].len(), &mut self.rng);
        self.by_quota(class, &quotas);
    }

    /// Seeds are the members with at least half, but not all, of their `m` neighbours from other classes.
    pub fn along_border(&mut self, class: usize, count: usize, m: usize) {
        let border = borderline_members(self.train, class, m);
        if border.is_empty() {
            self.output.report(class, "no borderline row, so plain SMOTE was used");
            return self.evenly(class, count);
        }
        self.evenly_from(class, count, &border);
    }

    /// The members at these positions within the class are seeds equally often.
    pub fn evenly_from(&mut self, class: usize, count: usize, seeds: &[usize]) {
        let mut quotas = vec![0; self.train.members[class].len()];
        for (&member, quota) in seeds.iter().zip(quota::spread(count, seeds.len(), &mut self.rng)) {
            quotas[member] = quota;
        }
        self.by_quota(class, &quotas);
    }

    /// Each member of the class seeds its own number of rows.
    pub fn by_quota(&mut self, class: usize, quotas: &[usize]) {
        self.add_rows(&self.train.members[class], &self.train.partners(class, self.k), quotas);
    }

    /// SMOTE inside each cluster of one class, in proportion to `weights`. With no cluster, plain SMOTE.
    pub fn in_clusters(
        &mut self,
        class: usize,
        count: usize,
        clusters: &[Vec<usize>],
        weights: &[f64],
    ) {
        if clusters.is_empty() {
            self.output.report(class, "no usable cluster, so plain SMOTE was used");
            return self.evenly(class, count);
        }
        let counts = quota::apportion(count, weights, &mut self.rng);
        for (rows, count) in clusters.iter().zip(counts).filter(|&(_, count)| count > 0) {
            let quotas = quota::spread(count, rows.len(), &mut self.rng);
            let partners =
                Neighbors::within(&self.train.data.x, rows, rows, self.k, Norm::Euclidean);
            self.add_rows(rows, &partners, &quotas);
        }
    }

    fn add_rows(&mut self, seeds: &[usize], partners: &Neighbors, quotas: &[usize]) {
        let data = self.train.data;
        if seeds.len() <= self.k {
            self.output.report(data.y[seeds[0]], Fallback::too_few_rows(seeds.len()));
        }
        for (position, (&seed, &quota)) in seeds.iter().zip(quotas).enumerate() {
            progress::checkpoint();
            let partners = partners.of(position, self.k);
            for _ in 0..quota {
                let partner =
                    if partners.is_empty() { seed } else { self.rng.pick(partners) as usize };
                let row = self.output.add(self.train, &[seed, partner]);
                towards(row, data.x.row(partner), self.reach * self.rng.unit());
            }
        }
    }
}

/// Positions within the class of the rows that Borderline-SMOTE calls in danger.
pub fn borderline_members(train: &Train, class: usize, m: usize) -> Vec<usize> {
    let m = train.clamp(m);
    let others = train.other_class_neighbors(class, m);
    (0..others.len()).filter(|&member| 2 * others[member] >= m && others[member] < m).collect()
}
