//! The ellipsoid of a class's seeds.

use super::add_along;
use base::{Matrix, progress};
use nalgebra::DMatrix;

pub struct Ellipsoid {
    pub centre: Vec<f64>,
    /// Principal axes, longest first, each as long as the standard deviation along it.
    pub axes: Vec<Vec<f64>>,
    /// Each seed's Mahalanobis distance from the centre.
    pub radii: Vec<f64>,
}

/// One term of a singular value decomposition. Both vectors have length one.
struct Component {
    singular_value: f64,
    /// A weight for each of the vectors that were decomposed.
    weights: Vec<f64>,
    /// The direction of their weighted sum.
    direction: Vec<f64>,
}

impl Ellipsoid {
    /// With its key, which is as long as its radii.
    pub fn bytes(&self) -> usize {
        ((1 + self.axes.len()) * self.centre.len() + 2 * self.radii.len()) * size_of::<f64>()
    }

    pub fn fit(x: &Matrix, seeds: &[usize]) -> Self {
        let centre = x.mean(seeds);
        let variances = x.variance(seeds, &centre);
        let columns: Vec<usize> =
            (0..x.columns()).filter(|&column| variances[column] > 0.0).collect();
        let offset = |row: usize, column: usize| x.at(row, column) - centre[column];
        let of_seed = |&row: &usize| columns.iter().map(|&column| offset(row, column)).collect();
        let of_column = |&column: &usize| seeds.iter().map(|&row| offset(row, column)).collect();
        // The work is cubic in the number of vectors, so they are whichever are fewer.
        let is_wide = seeds.len() < columns.len();
        let vectors: Vec<Vec<f64>> = match is_wide {
            true => seeds.iter().map(of_seed).collect(),
            false => columns.iter().map(of_column).collect(),
        };

        let count = seeds.len() as f64;
        let mut axes = Vec::new();
        let mut squared_radii = vec![0.0; seeds.len()];
        for Component { singular_value, weights, direction } in decompose(&vectors) {
            let (by_seed, by_column) =
                if is_wide { (weights, direction) } else { (direction, weights) };
            for (square, share) in squared_radii.iter_mut().zip(by_seed) {
                *square += count * share * share;
            }
            let deviation = singular_value / count.sqrt();
            let mut axis = vec![0.0; x.columns()];
            for (&column, share) in columns.iter().zip(by_column) {
                axis[column] = share * deviation;
            }
            axes.push(axis);
        }
        Self { centre, axes, radii: squared_radii.into_iter().map(f64::sqrt).collect() }
    }
}

/// The largest first, from the eigenvectors of the vectors' dot products.
fn decompose(vectors: &[Vec<f64>]) -> Vec<Component> {
    /// An eigenvalue below this share of the largest is rounding error.
    const FLAT: f64 = 1e-10;
    let Some(first) = vectors.first() else { return Vec::new() };
    // The decomposition reads the lower triangle only.
    let product = |i: usize, j: usize| {
        progress::checkpoint();
        if i >= j { neighbors::dot(&vectors[i], &vectors[j]) } else { 0.0 }
    };
    let eigen = DMatrix::from_fn(vectors.len(), vectors.len(), product).symmetric_eigen();
    let least = FLAT * eigen.eigenvalues.max();
    let mut order: Vec<usize> =
        (0..vectors.len()).filter(|&axis| eigen.eigenvalues[axis] > least).collect();
    order.sort_by(|&a, &b| eigen.eigenvalues[b].total_cmp(&eigen.eigenvalues[a]));
    let component = |axis: usize| {
        progress::checkpoint();
        let singular_value = eigen.eigenvalues[axis].sqrt();
        let weights = eigen.eigenvectors.column(axis).as_slice().to_vec();
        let mut direction = vec![0.0; first.len()];
        add_along(&mut direction, vectors, &weights, 1.0 / singular_value);
        Component { singular_value, weights, direction }
    };
    order.into_iter().map(component).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use base::Seed;

    #[test]
    fn the_axes_give_back_the_covariance_of_tall_and_wide_classes() {
        for (rows, columns) in [(12, 4), (4, 12)] {
            let mut rng = Seed(1).rng();
            let x = Matrix::new((0..rows * columns).map(|_| rng.normal()).collect(), columns);
            let Ellipsoid { centre, axes, radii } = Ellipsoid::fit(&x, &x.all_rows());
            let rank = columns.min(rows - 1);
            assert_eq!(axes.len(), rank);
            for (i, j) in (0..columns).flat_map(|i| (0..columns).map(move |j| (i, j))) {
                let products = x.iter().map(|row| (row[i] - centre[i]) * (row[j] - centre[j]));
                let from_axes: f64 = axes.iter().map(|axis| axis[i] * axis[j]).sum();
                assert!((products.sum::<f64>() / rows as f64 - from_axes).abs() < 1e-12);
            }
            // The mean squared Mahalanobis distance of a sample is its rank.
            let mean_square = neighbors::dot(&radii, &radii) / rows as f64;
            assert!((mean_square - rank as f64).abs() < 1e-9);
        }
    }
}
