//! Distances between the members of a class, where some or all columns are categories.

use super::levels::Category;
use crate::Train;
use base::{Matrix, math};
use neighbors::{ColumnMajor, Norm, Rows};

pub struct Distance<'a> {
    categories: &'a [Category],
    metric: Metric,
}

enum Metric {
    /// Euclidean, where a different level counts as the median of the numbers' standard deviations.
    Mixed { numbers: Matrix, by_column: ColumnMajor, squared_penalty: f64 },
    /// The value difference metric: levels are as far apart as their shares of the classes.
    ValueDifference { shares: Vec<Matrix> },
}

impl<'a> Distance<'a> {
    pub fn new(train: &Train, members: &[usize], categories: &'a [Category]) -> Self {
        let x = &train.data.x;
        let is_number = |column: &usize| !train.categories.iter().any(|own| own.contains(column));
        let columns: Vec<usize> = (0..x.columns()).filter(is_number).collect();
        if columns.is_empty() {
            let shares = categories.iter().map(|own| own.class_shares(train.data)).collect();
            return Self { categories, metric: Metric::ValueDifference { shares } };
        }
        let values = members.iter().flat_map(|&row| columns.iter().map(move |&own| x.at(row, own)));
        let numbers = Matrix::new(values.collect(), columns.len());
        let all = numbers.all_rows();
        let variances = numbers.variance(&all, &numbers.mean(&all));
        let penalty = math::median(&mut variances.into_iter().map(f64::sqrt).collect::<Vec<_>>());
        let by_column = ColumnMajor::new(Rows::new(&numbers, &all));
        let metric = Metric::Mixed { numbers, by_column, squared_penalty: penalty * penalty };
        Self { categories, metric }
    }

    pub fn has_numbers(&self) -> bool {
        matches!(self.metric, Metric::Mixed { .. })
    }

    /// The squared distance from one member to each.
    pub fn write_squares(&self, member: usize, squares: &mut [f64]) {
        match &self.metric {
            Metric::Mixed { numbers, by_column, squared_penalty } => {
                by_column.squared_distances(numbers.row(member), squares);
                for Category { levels, .. } in self.categories {
                    add_mismatches(squares, levels, levels[member], *squared_penalty);
                }
            }
            Metric::ValueDifference { shares } => {
                squares.fill(0.0);
                for (Category { levels, .. }, shares) in self.categories.iter().zip(shares) {
                    let own = shares.row(levels[member] as usize);
                    let gaps = shares.iter().map(|other| Norm::Manhattan.distance(own, other));
                    let by_level: Vec<f64> = gaps.map(|gap| gap * gap).collect();
                    for (square, &level) in squares.iter_mut().zip(levels) {
                        *square += by_level[level as usize];
                    }
                }
            }
        }
    }
}

#[base::vectorise]
fn add_mismatches(squares: &mut [f64], levels: &[u32], own: u32, squared_penalty: f64) {
    for (square, &level) in squares.iter_mut().zip(levels) {
        *square += if level == own { 0.0 } else { squared_penalty };
    }
}
