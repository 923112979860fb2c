//! Each column as a polynomial of a row's rank, by least squares.

use base::Matrix;

/// Gram's polynomials are orthogonal over the ranks, so the fit needs no system of equations.
pub struct Curve {
    ranks: usize,
    /// A row per polynomial, from degree 0.
    coefficients: Matrix,
}

impl Curve {
    pub fn fit(x: &Matrix, ranked: &[usize], degree: usize) -> Self {
        let ranks = ranked.len();
        let terms = ranks.min(degree + 1);
        let mean = x.mean(ranked);
        let mut coefficients = Matrix::zeros(terms, x.columns());
        let mut norms = vec![0.0; terms];
        for (rank, &row) in ranked.iter().enumerate() {
            for (term, basis) in gram(ranks, rank as f64).take(terms).enumerate() {
                norms[term] += basis * basis;
                let offsets = x.row(row).iter().zip(&mean).map(|(value, mean)| value - mean);
                for (sum, offset) in coefficients.row_mut(term).iter_mut().zip(offsets) {
                    *sum += basis * offset;
                }
            }
        }
        for (sums, norm) in coefficients.iter_mut().zip(norms) {
            for sum in sums {
                *sum /= norm;
            }
        }
        coefficients.row_mut(0).copy_from_slice(&mean);
        Self { ranks, coefficients }
    }

    pub fn at(&self, column: usize, rank: f64) -> f64 {
        let terms = self.coefficients.iter().zip(gram(self.ranks, rank));
        terms.map(|(coefficients, basis)| coefficients[column] * basis).sum()
    }
}

/// The value at `rank` of each polynomial in turn, by their three-term recurrence.
fn gram(ranks: usize, rank: f64) -> impl Iterator<Item = f64> {
    let ranks = ranks as f64;
    let centred = (rank - (ranks - 1.0) / 2.0) / ranks;
    let mut previous = 0.0;
    let mut current = 1.0;
    (0_u32..).map(move |degree| {
        let square = f64::from(degree * degree);
        let damping = square * (1.0 - square / (ranks * ranks)) / (16.0 * square - 4.0);
        let next = centred * current - damping * previous;
        previous = std::mem::replace(&mut current, next);
        previous
    })
}
