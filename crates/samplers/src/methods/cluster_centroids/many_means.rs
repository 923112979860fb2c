//! k-means for thousands of clusters. It finds nearest centres by neighbour search, where
//! [`kmeans`](crate::steps::kmeans::kmeans) measures every row against every centre.

use crate::steps::kmeans::{MOST_ROUNDS, rows_by_cluster, settled_movement};
use base::{Matrix, Rng, math, progress};
use neighbors::{Neighbors, Norm, Rows, squared_distance};

/// The rows of each cluster. There are fewer than `count` if there are too few distinct rows.
pub fn cluster(x: &Matrix, rows: &[usize], count: usize, rng: &mut Rng) -> Vec<Vec<usize>> {
    let mut means = Means::start(x, rows, count, rng);
    let settled = settled_movement(x, rows);
    for _ in 0..MOST_ROUNDS {
        if means.step() <= settled {
            break;
        }
    }
    means.members().into_iter().filter(|members| !members.is_empty()).collect()
}

struct Means<'a> {
    x: &'a Matrix,
    rows: &'a [usize],
    centres: Matrix,
    /// Per position in `rows`, the nearest centre.
    owners: Vec<usize>,
    /// And its squared distance.
    squares: Vec<f64>,
}

impl<'a> Means<'a> {
    /// Draws k-means++ centres, and brings the rows' distances up to date only now and then.
    fn start(x: &'a Matrix, rows: &'a [usize], count: usize, rng: &mut Rng) -> Self {
        let mut means = Self {
            x,
            rows,
            centres: x.select(&[rng.pick(rows)]),
            owners: vec![0; rows.len()],
            squares: vec![f64::INFINITY; rows.len()],
        };
        let positions: Vec<usize> = (0..rows.len()).collect();
        let mut known = 0;
        while known < means.centres.rows() {
            means.offer(&(known..means.centres.rows()).collect::<Vec<_>>(), &positions);
            known = means.centres.rows();
            if means.squares.iter().any(|&square| square > 0.0) {
                means.draw_centres(count, rng);
            }
        }
        means
    }

    /// A row is drawn by its old squared distance, and accepted with the share of it that the newer
    /// centres leave. That is the same as drawing by the true one.
    fn draw_centres(&mut self, count: usize, rng: &mut Rng) {
        let known = self.centres.rows();
        let totals = math::running_totals(self.squares.iter().copied());
        for _ in 0..(4 * known).clamp(64, 4096) {
            if self.centres.rows() >= count {
                break;
            }
            let position = rng.weighted(&totals);
            let row = self.x.row(self.rows[position]);
            let needed = rng.unit() * self.squares[position];
            let is_far = |centre: &[f64]| squared_distance(row, centre) > needed;
            if self.centres.iter().skip(known).all(is_far) {
                self.centres.push(row);
            }
        }
    }

    /// One round of Lloyd's algorithm. Returns the centres' total squared movement.
    fn step(&mut self) -> f64 {
        progress::checkpoint();
        let mut movement = 0.0;
        let mut moved = Vec::new();
        let mut still = Vec::new();
        for (number, members) in self.members().iter().enumerate() {
            let mean = self.x.mean(members);
            let centre = self.centres.row_mut(number);
            if members.is_empty() || *centre == mean {
                still.push(number);
            } else {
                movement += squared_distance(centre, &mean);
                centre.copy_from_slice(&mean);
                moved.push(number);
            }
        }
        // A centre that stood still can win only a row whose own centre drew away.
        let positions: Vec<usize> = (0..self.rows.len()).collect();
        let before = self.squares.clone();
        for &position in &positions {
            self.squares[position] = self.square(position, self.owners[position]);
        }
        self.offer(&moved, &positions);
        let is_farther = |&position: &usize| self.squares[position] > before[position];
        let farther: Vec<usize> = positions.into_iter().filter(is_farther).collect();
        self.offer(&still, &farther);
        movement
    }

    /// Gives each of these rows to the nearest of these centres, if that beats its own.
    fn offer(&mut self, centres: &[usize], positions: &[usize]) {
        let rows: Vec<usize> = positions.iter().map(|&position| self.rows[position]).collect();
        let points = Rows::new(&self.centres, centres);
        let nearest = Neighbors::between(points, Rows::new(self.x, &rows), 1, Norm::Euclidean);
        for (query, &position) in positions.iter().enumerate() {
            let Some(&centre) = nearest.of(query, 1).first() else { return };
            let square = self.square(position, centre as usize);
            if square < self.squares[position] {
                self.owners[position] = centre as usize;
                self.squares[position] = square;
            }
        }
    }

    fn square(&self, position: usize, centre: usize) -> f64 {
        squared_distance(self.x.row(self.rows[position]), self.centres.row(centre))
    }

    fn members(&self) -> Vec<Vec<usize>> {
        rows_by_cluster(self.rows, &self.owners, self.centres.rows())
    }
}
