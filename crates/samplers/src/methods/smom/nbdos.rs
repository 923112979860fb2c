//! Neighbourhood-based clustering for discovering outstanding instances.

use crate::Train;
use neighbors::Norm;

pub struct Nbdos {
    pub k: usize,
    /// A row is a core if this share of its `k` neighbours is of its class.
    pub core_share: f64,
    pub least_size: usize,
}

impl Nbdos {
    /// Per member of the class: is it in a cluster that is large enough? `positions` has each row's
    /// position in its class.
    pub fn outstanding(&self, train: &Train, class: usize, positions: &[usize]) -> Vec<bool> {
        let members = train.members[class].len();
        let partners = train.partners(class, self.k);
        let counts = train.shared("own neighbours", &[class, self.k], 0, || {
            own_class_neighbors(train, class, self.k)
        });
        let same_class = |member: usize| {
            partners.of(member, counts[member]).iter().map(|&row| positions[row as usize])
        };
        let needed = self.core_share * train.clamp(self.k) as f64 - 1e-9;
        let is_core: Vec<bool> =
            (0..members).map(|member| counts[member] as f64 >= needed).collect();
        let cores = || (0..members).filter(|&member| is_core[member]);

        // Neighbouring cores reach each other both ways, so a cluster is a connected set of cores,
        // named by the first, with the other rows that no earlier cluster has reached.
        let mut connected = DisjointSets::singletons(members);
        for core in cores() {
            for neighbor in same_class(core).filter(|&neighbor| is_core[neighbor]) {
                connected.union(core, neighbor);
            }
        }
        let no_cluster = members;
        let mut cluster_of = vec![no_cluster; members];
        for core in cores() {
            let cluster = connected.find(core);
            for member in same_class(core).chain([core]) {
                cluster_of[member] = cluster_of[member].min(cluster);
            }
        }
        let sizes = base::class_counts(&cluster_of, members + 1);
        let is_large =
            |&cluster: &usize| cluster != no_cluster && sizes[cluster] >= self.least_size;
        cluster_of.iter().map(is_large).collect()
    }
}

/// Per member of the class, how many of its `k` nearest rows are of that class. As in the author's
/// code, a tie in distance goes to the member's own class.
fn own_class_neighbors(train: &Train, class: usize, k: usize) -> Vec<usize> {
    let x = &train.data.x;
    let surroundings = train.surroundings(class, k);
    let partners = train.partners(class, k);
    let count = |(member, &row): (usize, &usize)| {
        let distance = |other: &u32| Norm::Euclidean.distance(x.row(row), x.row(*other as usize));
        let nearest = surroundings.of(member, k);
        let reach = nearest.last().map_or(0.0, distance);
        let nearer = &nearest[..nearest.partition_point(|other| distance(other) < reach)];
        let places = nearest.len() - train.count_outside(class, nearer);
        partners.of(member, places).partition_point(|partner| distance(partner) <= reach)
    };
    train.members[class].iter().enumerate().map(count).collect()
}

/// Each set is named by its lowest member.
struct DisjointSets {
    parents: Vec<usize>,
}

impl DisjointSets {
    fn singletons(count: usize) -> Self {
        Self { parents: (0..count).collect() }
    }

    fn find(&mut self, mut member: usize) -> usize {
        while self.parents[member] != member {
            self.parents[member] = self.parents[self.parents[member]];
            member = self.parents[member];
        }
        member
    }

    fn union(&mut self, first: usize, second: usize) {
        let first = self.find(first);
        let second = self.find(second);
        self.parents[first.max(second)] = first.min(second);
    }
}
