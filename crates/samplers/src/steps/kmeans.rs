//! Lloyd's k-means from one k-means++ start.

use base::{Matrix, Rng, math, progress};
use neighbors::{ColumnMajor, Rows, squared_distance};

pub const MOST_ROUNDS: usize = 300;
/// Rounds end once the centres move by less than this share of the mean column variance.
const TOLERANCE: f64 = 1e-4;

/// The rows of each cluster. There are fewer than `clusters` if there are too few distinct rows.
pub fn kmeans(x: &Matrix, rows: &[usize], clusters: usize, rng: &mut Rng) -> Vec<Vec<usize>> {
    let mut nearest = Assignment::new(x, rows);
    let mut centres = vec![x.row(rng.pick(rows)).to_vec()];
    nearest.offer(0, &centres[0]);
    while centres.len() < clusters && nearest.squares.iter().any(|&square| square > 0.0) {
        let totals = math::running_totals(nearest.squares.iter().copied());
        let centre = x.row(rows[rng.weighted(&totals)]);
        nearest.offer(centres.len(), centre);
        centres.push(centre.to_vec());
    }
    let settled = settled_movement(x, rows);
    for _ in 0..MOST_ROUNDS {
        let mut movement = 0.0;
        for (centre, members) in centres.iter_mut().zip(nearest.members(rows, clusters)) {
            if !members.is_empty() {
                let mean = x.mean(&members);
                movement += squared_distance(centre, &mean);
                *centre = mean;
            }
        }
        nearest.squares.fill(f64::INFINITY);
        for (cluster, centre) in centres.iter().enumerate() {
            nearest.offer(cluster, centre);
        }
        if movement <= settled {
            break;
        }
    }
    nearest.members(rows, clusters).into_iter().filter(|members| !members.is_empty()).collect()
}

/// The centres' total squared movement at which rounds end.
pub fn settled_movement(x: &Matrix, rows: &[usize]) -> f64 {
    let total_variance: f64 = x.variance(rows, &x.mean(rows)).iter().sum();
    TOLERANCE * total_variance / x.columns() as f64
}

/// The `rows` of each of `count` clusters, given the cluster of each.
pub fn rows_by_cluster(rows: &[usize], clusters: &[usize], count: usize) -> Vec<Vec<usize>> {
    let mut members = base::rows_by_class(clusters, count);
    for position in members.iter_mut().flatten() {
        *position = rows[*position];
    }
    members
}

/// Each row's nearest centre so far.
struct Assignment {
    points: ColumnMajor,
    clusters: Vec<usize>,
    squares: Vec<f64>,
    offered: Vec<f64>,
}

impl Assignment {
    fn new(x: &Matrix, rows: &[usize]) -> Self {
        Self {
            points: ColumnMajor::new(Rows::new(x, rows)),
            clusters: vec![0; rows.len()],
            squares: vec![f64::INFINITY; rows.len()],
            offered: vec![0.0; rows.len()],
        }
    }

    fn offer(&mut self, cluster: usize, centre: &[f64]) {
        progress::checkpoint();
        self.points.squared_distances(centre, &mut self.offered);
        keep_nearer(&mut self.clusters, &mut self.squares, cluster, &self.offered);
    }

    fn members(&self, rows: &[usize], clusters: usize) -> Vec<Vec<usize>> {
        rows_by_cluster(rows, &self.clusters, clusters)
    }
}

#[base::vectorise]
fn keep_nearer(clusters: &mut [usize], squares: &mut [f64], cluster: usize, offered: &[f64]) {
    for ((own, square), &offered) in clusters.iter_mut().zip(squares).zip(offered) {
        let is_nearer = offered < *square;
        *own = if is_nearer { cluster } else { *own };
        *square = if is_nearer { offered } else { *square };
    }
}
