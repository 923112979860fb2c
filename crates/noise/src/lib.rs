//! Corrupts training rows, to see which methods cope.
//!
//! ```
//! use noise::{Flips, Seed, flip_labels};
//!
//! let clean = [0, 0, 0, 0, 0, 0, 0, 1, 1, 2];
//! let mut labels = clean;
//! flip_labels(&mut labels, 3, 0.2, None, Flips::Uniform, &mut Seed(1).rng());
//! let flipped = labels.iter().zip(clean).filter(|&(&now, before)| now != before);
//! assert_eq!(flipped.count(), 2);
//! ```

pub use base::{Matrix, Rng, Seed};

use base::math;
use neighbors::{Neighbors, Norm, Rows};

/// Label noise: who gets a wrong label, and which.
#[derive(Debug, Clone, Copy)]
pub enum Flips<'a> {
    /// Any row, to any other class.
    Uniform,
    /// By class. A row of the matrix weighs the labels that its class may get, so its sum is how
    /// prone that class is. The diagonal is ignored.
    ByClass(&'a [Vec<f64>]),
    /// Rows nearer to another class flip more often, to that class. These are their coordinates.
    NearBorder(&'a Matrix),
}

/// Gives wrong labels to `round(level × n)` of the n rows that can flip.
///
/// With `noisy_classes`, that many classes are drawn and only their rows can flip. For one
/// generator, a higher level flips the rows of a lower one in the same way, and more.
pub fn flip_labels(
    labels: &mut [usize],
    classes: usize,
    level: f64,
    noisy_classes: Option<usize>,
    flips: Flips,
    rng: &mut Rng,
) {
    let members = base::rows_by_class(labels, classes);
    let mut affected: Vec<usize> = (0..classes).collect();
    rng.shuffle(&mut affected);
    affected.truncate(noisy_classes.unwrap_or(classes));
    affected.sort_unstable();

    // Drawing without replacement by weight: each row waits an exponential time at its own rate.
    let mut queue: Vec<(f64, Flip)> = Vec::new();
    for class in affected {
        for flip in possible_flips(flips, labels, class, &members, rng) {
            if flip.rate > 0.0 {
                let wait = -libm::log(1.0 - rng.unit()) / flip.rate;
                queue.push((wait, flip));
            }
        }
    }
    queue.sort_by(|(first, _), (second, _)| first.total_cmp(second));
    let count = (level * queue.len() as f64).round() as usize;
    for (_, flip) in queue.iter().take(count) {
        labels[flip.row] = flip.label;
    }
}

/// The label that a row would get, and how prone it is to that.
struct Flip {
    row: usize,
    label: usize,
    rate: f64,
}

/// One for each row of a class.
fn possible_flips(
    flips: Flips,
    labels: &[usize],
    class: usize,
    members: &[Vec<usize>],
    rng: &mut Rng,
) -> Vec<Flip> {
    let rows = &members[class];
    if let Flips::NearBorder(x) = flips
        && rows.len() < labels.len()
    {
        let others: Vec<usize> = (0..labels.len()).filter(|&row| labels[row] != class).collect();
        let nearest =
            Neighbors::between(Rows::new(x, &others), Rows::new(x, rows), 1, Norm::Euclidean);
        let to_nearest = |(member, &row): (usize, &usize)| {
            let other = nearest.of(member, 1)[0] as usize;
            let distance = Norm::Euclidean.distance(x.row(row), x.row(other));
            Flip { row, label: labels[other], rate: 1.0 / distance.max(1e-12) }
        };
        return rows.iter().enumerate().map(to_nearest).collect();
    }
    let weight = |other: usize| match flips {
        _ if other == class => 0.0,
        Flips::ByClass(matrix) => matrix[class][other],
        _ => 1.0,
    };
    let totals = math::running_totals((0..members.len()).map(weight));
    let rate = totals[totals.len() - 1];
    rows.iter().map(|&row| Flip { row, label: rng.weighted(&totals), rate }).collect()
}

/// Adds Gaussian noise to some columns of some rows, with `level` times the standard deviation
/// that each column has in those rows. Missing values stay missing.
pub fn shake_features(
    x: &mut Matrix,
    rows: &[usize],
    columns: &[usize],
    level: f64,
    rng: &mut Rng,
) {
    for &column in columns {
        let values = rows.iter().map(|&row| x.at(row, column));
        let known = Matrix::new(values.filter(|value| !value.is_nan()).collect(), 1);
        let all = known.all_rows();
        let deviation = known.variance(&all, &known.mean(&all))[0].sqrt();
        for &row in rows {
            x.row_mut(row)[column] += level * deviation * rng.normal();
        }
    }
}
