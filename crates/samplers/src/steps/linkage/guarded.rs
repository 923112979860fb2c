use super::clusters::{Clusters, nearest};
use base::Matrix;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Like [`average_linkage`](super::average_linkage), but two clusters stay apart if one of the
/// `guards` is closer to each of them than they are to each other.
///
/// Such blocks break the nearest-neighbour chain. Instead each cluster proposes its nearest
/// unblocked partner, and proposes again if that partner has changed by the time its turn comes.
pub fn guarded_linkage(
    x: &Matrix,
    rows: &[usize],
    guards: &[Vec<usize>],
    height: f64,
    memory: usize,
) -> Vec<Vec<usize>> {
    let clusters = Clusters::singletons(x, rows, guards, memory);
    let mut state =
        State { clusters, height, near_guards: Vec::new(), proposals: BinaryHeap::new() };
    // A pair needs only one proposer, so each row looks at those before it.
    for cluster in 0..rows.len() {
        let profile = state.clusters.profile(cluster);
        state.near_guards.push(state.guards_near(cluster, &profile));
        state.propose(cluster, &profile);
    }
    while let Some(Reverse(proposal)) = state.proposals.pop() {
        let Proposal { pair: [proposer, partner], sizes, .. } = proposal;
        if state.clusters.size(proposer) != sizes[0] {
            continue;
        }
        let mut profile = state.clusters.profile(proposer);
        if state.clusters.size(partner) == sizes[1] {
            let other = state.clusters.profile(partner);
            profile = state.clusters.merge((proposer, profile), (partner, other));
            state.near_guards[proposer] = state.guards_near(proposer, &profile);
            state.near_guards[partner] = Vec::new();
        }
        state.propose(proposer, &profile);
    }
    state.clusters.into_rows()
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Proposal {
    distance_bits: u64,
    pair: [usize; 2],
    /// A cluster whose size has changed is no longer the one that was meant.
    sizes: [usize; 2],
}

struct State<'a> {
    clusters: Clusters<'a>,
    height: f64,
    /// Per cluster, the guards that are close enough to block a merge, in order, with their distances.
    near_guards: Vec<Vec<(usize, f64)>>,
    proposals: BinaryHeap<Reverse<Proposal>>,
}

impl State<'_> {
    fn guards_near(&self, cluster: usize, profile: &[f64]) -> Vec<(usize, f64)> {
        self.clusters
            .group_distances(cluster, profile)
            .enumerate()
            .filter(|&(_, distance)| distance < self.height)
            .collect()
    }

    fn blocked(&self, [first, second]: [usize; 2], gap: f64) -> bool {
        let others = &self.near_guards[second];
        let near_second = |guard| {
            others
                .binary_search_by_key(&guard, |&(other, _)| other)
                .is_ok_and(|place| others[place].1 < gap)
        };
        self.near_guards[first]
            .iter()
            .any(|&(guard, distance)| distance < gap && near_second(guard))
    }

    fn propose(&mut self, cluster: usize, profile: &[f64]) {
        let distances = &self.clusters.distances(cluster, profile)[..self.near_guards.len()];
        let allowed = |&(other, distance): &(usize, f64)| {
            distance <= self.height && !self.blocked([cluster, other], distance)
        };
        let mut partner = Some(nearest(distances)).filter(allowed);
        if partner.is_none() {
            for (other, &distance) in distances.iter().enumerate() {
                let is_nearer = partner.is_none_or(|(_, least)| distance < least);
                if is_nearer && allowed(&(other, distance)) {
                    partner = Some((other, distance));
                }
            }
        }
        if let Some((partner, distance)) = partner {
            let pair = [cluster, partner];
            self.proposals.push(Reverse(Proposal {
                distance_bits: distance.to_bits(),
                pair,
                sizes: pair.map(|cluster| self.clusters.size(cluster)),
            }));
        }
    }
}
