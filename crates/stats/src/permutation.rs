//! The p-value of Friedman's statistic, by reordering each data set's ranks.
//!
//! The statistic rises with the sum of the squared rank sums, which is a whole number for doubled
//! ranks, so comparing it is free of rounding error.

use base::Seed;
use itertools::Itertools;

/// With the observed order, the most orders that are tried.
const ORDERS: usize = 20_000;
/// Sampling stops at so many orders that are as extreme as the observed one, which is Besag and
/// Clifford's rule. Any p-value up to 0.05 gets the whole sample.
const ENOUGH_EXTREMES: usize = 1_000;
/// A larger table is slow to shuffle, and χ² fits it.
const MOST_RANKS: usize = 3_000;

fn sum_of_squares(rows: &[impl AsRef<[usize]>], methods: usize) -> usize {
    let total = |method: usize| rows.iter().map(|row| row.as_ref()[method]).sum::<usize>();
    (0..methods).map(|method| total(method).pow(2)).sum()
}

/// Over every order. `None` if there are too many.
pub(crate) fn enumerated(rows: &[Vec<usize>], methods: usize) -> Option<f64> {
    // Renaming the methods changes nothing, so the first row can stay as it is.
    let [first, others @ ..] = rows else { return Some(1.0) };
    let factors = others.iter().flat_map(|_| 1..=methods);
    let orders = factors.fold(1, usize::saturating_mul);
    if orders > ORDERS {
        return None;
    }
    let observed = sum_of_squares(rows, methods);
    let choices = others.iter().map(|row| row.iter().copied().permutations(methods).collect_vec());
    Some(count_extremes(first, &choices.collect_vec(), observed) as f64 / orders as f64)
}

/// In how many ways one choice for each remaining row brings `totals` to `observed` or beyond.
fn count_extremes(totals: &[usize], choices: &[Vec<Vec<usize>>], observed: usize) -> usize {
    let [next, later @ ..] = choices else {
        return usize::from(sum_of_squares(&[totals], totals.len()) >= observed);
    };
    let with_row = |row: &Vec<usize>| {
        let totals = totals.iter().zip(row).map(|(total, rank)| total + rank).collect_vec();
        count_extremes(&totals, later, observed)
    };
    next.iter().map(with_row).sum()
}

/// Over a seeded sample of orders. `None` if the table is too large.
pub(crate) fn sampled(rows: &[Vec<usize>], methods: usize) -> Option<f64> {
    if rows.len() * methods > MOST_RANKS {
        return None;
    }
    let observed = sum_of_squares(rows, methods);
    // Sorted, so that the order of a table's rows and columns cannot move its p-value.
    let sorted = rows.iter().map(|row| row.iter().copied().sorted().collect_vec());
    let mut shuffled = sorted.sorted().collect_vec();
    let mut rng = Seed(0).rng();
    let mut extremes = 0;
    for drawn in 1..ORDERS {
        for row in &mut shuffled {
            rng.shuffle(row);
        }
        extremes += usize::from(sum_of_squares(&shuffled, methods) >= observed);
        if extremes == ENOUGH_EXTREMES {
            return Some(extremes as f64 / drawn as f64);
        }
    }
    Some((extremes + 1) as f64 / ORDERS as f64)
}
