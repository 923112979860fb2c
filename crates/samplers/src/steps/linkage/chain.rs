use super::clusters::{Clusters, Profile, nearest};
use base::Matrix;
use base::progress::Task;

/// Profiles further down the chain than this are dropped, so a long chain costs no memory.
const HELD_LINKS: usize = 64;

struct Link {
    cluster: usize,
    /// From the cluster before it in the chain.
    distance: f64,
    profile: Option<Profile>,
}

/// Merges the two closest clusters of `rows` while they are at most `height` apart on average.
///
/// This is the nearest-neighbour chain: follow nearest neighbours until two clusters are each
/// other's, and merge those.
pub fn average_linkage(x: &Matrix, rows: &[usize], height: f64, memory: usize) -> Vec<Vec<usize>> {
    let mut clusters = Clusters::singletons(x, rows, &[], memory);
    let mut chain: Vec<Link> = Vec::new();
    // Each merge or closing leaves one open cluster fewer.
    let task = Task::start("clustering", rows.len());
    for start in 0..rows.len() {
        while clusters.is_open(start) {
            let first = Link { cluster: start, distance: f64::INFINITY, profile: None };
            let Link { cluster, distance: back, profile } = chain.pop().unwrap_or(first);
            let profile = profile.unwrap_or_else(|| clusters.profile(cluster));
            let mut distances = clusters.distances(cluster, &profile);
            // Rounding differs between the two directions of a distance, and must not close a loop.
            for link in &chain {
                distances[link.cluster] = f64::INFINITY;
            }
            let (next, distance) = nearest(&distances);
            if distance < back && distance <= height {
                if let Some(far) = chain.len().checked_sub(HELD_LINKS) {
                    chain[far].profile = None;
                }
                chain.push(Link { cluster, distance: back, profile: Some(profile) });
                chain.push(Link { cluster: next, distance, profile: None });
            } else if let Some(previous) = chain.pop() {
                let other = previous.profile.unwrap_or_else(|| clusters.profile(previous.cluster));
                let merged = clusters.merge((previous.cluster, other), (cluster, profile));
                if chain.is_empty() {
                    chain.push(Link { profile: Some(merged), ..previous });
                }
                task.advance(1);
            } else {
                clusters.close(cluster);
                task.advance(1);
            }
        }
    }
    clusters.into_rows()
}
