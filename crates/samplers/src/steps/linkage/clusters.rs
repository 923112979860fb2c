use base::{Matrix, progress};
use neighbors::{ColumnMajor, Rows};
use std::sync::Arc;

/// Clusters of rows that can be merged, each known by the position of one of its rows.
///
/// A cluster's *profile* is the sum of its members' distances to every row, followed by the sum
/// of their mean distances to each of some fixed groups. Profiles add up when clusters merge and
/// never go stale. Only those of large clusters are kept, which bounds the memory.
pub struct Clusters<'a> {
    x: &'a Matrix,
    rows: &'a [usize],
    groups: &'a [Vec<usize>],
    /// `rows`, then the rows of each group.
    targets: ColumnMajor,
    /// Per cluster, its positions in `rows`; empty once it has been merged into another.
    members: Vec<Vec<usize>>,
    cluster_of: Vec<u32>,
    /// Per cluster, one over its size.
    shares: Vec<f64>,
    profiles: Vec<Option<Profile>>,
    keep_from_size: usize,
}

pub type Profile = Arc<Vec<f64>>;

impl<'a> Clusters<'a> {
    pub fn singletons(
        x: &'a Matrix,
        rows: &'a [usize],
        groups: &'a [Vec<usize>],
        memory: usize,
    ) -> Self {
        let profile_bytes = (rows.len() + groups.len()) * size_of::<f64>();
        Self {
            x,
            rows,
            groups,
            targets: ColumnMajor::new(Rows::new(x, &[rows, &groups.concat()].concat())),
            members: (0..rows.len()).map(|position| vec![position]).collect(),
            cluster_of: (0..rows.len() as u32).collect(),
            shares: vec![1.0; rows.len()],
            profiles: vec![None; rows.len()],
            keep_from_size: (rows.len() * profile_bytes).div_ceil(memory),
        }
    }

    pub fn size(&self, cluster: usize) -> usize {
        self.members[cluster].len()
    }

    pub fn profile(&mut self, cluster: usize) -> Profile {
        progress::checkpoint();
        let profile =
            self.profiles[cluster].clone().unwrap_or_else(|| Arc::new(self.measure(cluster)));
        self.remember(cluster, &profile);
        profile
    }

    fn remember(&mut self, cluster: usize, profile: &Profile) {
        self.profiles[cluster] =
            (self.size(cluster) >= self.keep_from_size).then(|| Arc::clone(profile));
    }

    fn measure(&self, cluster: usize) -> Vec<f64> {
        let points: Vec<&[f64]> =
            self.members[cluster].iter().map(|&position| self.x.row(self.rows[position])).collect();
        let mut sums = vec![0.0; self.rows.len() + self.groups.iter().map(Vec::len).sum::<usize>()];
        self.targets.add_distances(&points, &mut sums);
        let mut start = self.rows.len();
        for (number, group) in self.groups.iter().enumerate() {
            sums[self.rows.len() + number] =
                sums[start..start + group.len()].iter().sum::<f64>() / group.len() as f64;
            start += group.len();
        }
        sums.truncate(self.rows.len() + self.groups.len());
        sums.shrink_to_fit();
        sums
    }

    /// The mean distance from `cluster` to every cluster: infinite for itself and for merged ones.
    pub fn distances(&self, cluster: usize, profile: &[f64]) -> Vec<f64> {
        let mut sums = vec![0.0; self.rows.len()];
        for (&other, sum) in self.cluster_of.iter().zip(profile) {
            sums[other as usize] += sum;
        }
        sums_to_means(&mut sums, &self.shares, self.shares[cluster]);
        sums[cluster] = f64::INFINITY;
        sums
    }

    /// The mean distance from `cluster` to each fixed group.
    pub fn group_distances(&self, cluster: usize, profile: &[f64]) -> impl Iterator<Item = f64> {
        profile[self.rows.len()..].iter().map(move |sum| sum * self.shares[cluster])
    }

    /// Merges the second cluster into the first, and returns the new profile.
    pub fn merge(
        &mut self,
        (kept, mut profile): (usize, Profile),
        (gone, other): (usize, Profile),
    ) -> Profile {
        self.profiles[kept] = None;
        self.close(gone);
        for (sum, other) in Arc::make_mut(&mut profile).iter_mut().zip(&*other) {
            *sum += other;
        }
        let moved = std::mem::take(&mut self.members[gone]);
        for &position in &moved {
            self.cluster_of[position] = kept as u32;
        }
        self.members[kept].extend(moved);
        self.shares[kept] = 1.0 / self.size(kept) as f64;
        self.remember(kept, &profile);
        profile
    }

    /// Takes a cluster out of all further distances, as no more can join it.
    pub fn close(&mut self, cluster: usize) {
        self.profiles[cluster] = None;
        self.shares[cluster] = 0.0;
    }

    pub fn is_open(&self, cluster: usize) -> bool {
        self.shares[cluster] > 0.0
    }

    /// Each cluster's rows in order, and the clusters by their first rows.
    pub fn into_rows(self) -> Vec<Vec<usize>> {
        let mut clusters: Vec<Vec<usize>> =
            self.members.into_iter().filter(|members| !members.is_empty()).collect();
        for members in &mut clusters {
            for position in members.iter_mut() {
                *position = self.rows[*position];
            }
            members.sort_unstable();
        }
        clusters.sort_unstable();
        clusters
    }
}

#[base::vectorise]
fn sums_to_means(sums: &mut [f64], shares: &[f64], own_share: f64) {
    for (sum, &share) in sums.iter_mut().zip(shares) {
        *sum = if share > 0.0 { *sum * (share * own_share) } else { f64::INFINITY };
    }
}

/// The position of the first smallest distance, and that distance.
#[base::vectorise]
pub fn nearest(distances: &[f64]) -> (usize, f64) {
    // Distances are not negative, so their bits are in the same order, and integers vectorise.
    let least = distances.iter().map(|distance| distance.to_bits()).fold(u64::MAX, u64::min);
    let position = distances.iter().position(|distance| distance.to_bits() == least);
    (position.unwrap_or(0), f64::from_bits(least))
}
