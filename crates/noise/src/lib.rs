//! Corrupts training rows, to see which methods cope.

use base::{Matrix, Rng, math};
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
    let mut queue: Vec<(f64, usize, usize)> = Vec::new();
    for class in affected {
        for (&row, (rate, label)) in
            members[class].iter().zip(rates_and_labels(flips, labels, class, &members, rng))
        {
            if rate > 0.0 {
                queue.push((-libm::log(1.0 - rng.unit()) / rate, row, label));
            }
        }
    }
    queue.sort_by(|a, b| a.0.total_cmp(&b.0));
    let count = (level * queue.len() as f64).round() as usize;
    queue.iter().take(count).for_each(|&(_, row, label)| labels[row] = label);
}

/// For each row of a class, how prone it is and the label that it would get.
fn rates_and_labels(
    flips: Flips,
    labels: &[usize],
    class: usize,
    members: &[Vec<usize>],
    rng: &mut Rng,
) -> Vec<(f64, usize)> {
    let rows = &members[class];
    let weight = |other: usize| match flips {
        _ if other == class => 0.0,
        Flips::ByClass(matrix) => matrix[class][other],
        _ => 1.0,
    };
    if let Flips::NearBorder(x) = flips
        && rows.len() < labels.len()
    {
        let others: Vec<usize> = (0..labels.len()).filter(|&row| labels[row] != class).collect();
        let nearest =
            Neighbors::between(Rows::new(x, &others), Rows::new(x, rows), 1, Norm::Euclidean);
        let by_nearest = |(member, &row): (usize, &usize)| {
            let other = nearest.of(member, 1)[0] as usize;
            (1.0 / Norm::Euclidean.distance(x.row(row), x.row(other)).max(1e-12), labels[other])
        };
        return rows.iter().enumerate().map(by_nearest).collect();
    }
    let totals = math::running_totals((0..members.len()).map(weight));
    rows.iter().map(|_| (totals[totals.len() - 1], rng.weighted(&totals))).collect()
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
        let known = Matrix::new(
            rows.iter().map(|&row| x.at(row, column)).filter(|value| !value.is_nan()).collect(),
            1,
        );
        let deviation = known.variance(&known.all_rows(), &known.mean(&known.all_rows()))[0].sqrt();
        rows.iter().for_each(|&row| x.row_mut(row)[column] += level * deviation * rng.normal());
    }
}
