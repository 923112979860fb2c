//! Finds rows that are copies of one another. Tested on a copy of a training row, a model only
//! shows its memory.
//!
//! Equal rows are not always copies: with a few categories or coarse numbers they are bound to
//! occur, and will in new data too. So their measurements must make that implausible.

use crate::{ColumnKind, Feature};
use base::Matrix;
use itertools::Itertools;
use rayon::prelude::*;

/// A column with fewer distinct values is coarse, as a category is.
const FEWEST_VALUES: usize = 10;
/// The fewest copied rows that coarse columns can reveal.
const FEWEST_COARSE_COPIES: usize = 20;
/// Distinct values on each side over which a column's density is estimated.
const WINDOW: usize = 3;
/// How many equal rows chance may be expected to give a row, for its own to count as copies. The
/// first bound under which the table has far more of them than chance explains is used.
const BOUNDS: [f64; 3] = [0.5, 1e-2, 1e-4];

/// 2⁶⁴ over the golden ratio, as in Fibonacci hashing.
const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;

/// The sets of rows with equal features, whatever their labels, that chance does not explain.
pub fn find(features: &[Feature], values: &Matrix) -> Vec<Vec<usize>> {
    let bits = |row: usize| values.row(row).iter().map(|value| value.to_bits());
    // Any fixed order brings equal rows together, and one by a hash seldom has to fetch the rows.
    let mix = |hash: u64, bits: u64| (hash.rotate_left(29) ^ bits).wrapping_mul(MULTIPLIER);
    let hashed = (0..values.rows()).into_par_iter().map(|row| (bits(row).fold(0, mix), row));
    let mut hashed: Vec<(u64, usize)> = hashed.collect();
    let order = |&(hash, row): &(u64, usize), &(other_hash, other): &(u64, usize)| {
        hash.cmp(&other_hash).then_with(|| bits(row).cmp(bits(other)))
    };
    hashed.par_sort_by(order);
    let sets = || hashed.chunk_by(|a, b| order(a, b).is_eq());
    if sets().count() == values.rows() {
        return Vec::new();
    }
    let sets: Vec<Vec<usize>> =
        sets().map(|set| set.iter().map(|&(_, row)| row).collect()).collect();
    let column = |column: usize| sets.iter().map(|rows| values.at(rows[0], column)).collect_vec();
    // Per distinct row, the equal rows to be expected if the columns were independent.
    let mut expected = vec![sets.len() as f64; sets.len()];
    let mut coarse = Vec::new();
    for (number, feature) in features.iter().enumerate() {
        let column = column(number);
        let is_number = feature.kind != ColumnKind::Category;
        let Some(frequencies) = is_number.then(|| Frequencies::of(&column)).flatten() else {
            coarse.push(number);
            continue;
        };
        for (expected, &value) in expected.iter_mut().zip(&column) {
            *expected *= frequencies.chance_of(value);
        }
    }
    let copied = unexplained(&sets, &expected);
    if !copied.is_empty() {
        return copied;
    }

    // Enough coarse columns are evidence too, as in a long questionnaire. They often depend on one
    // another, so three count as one.
    for column in coarse.into_iter().map(column) {
        let counts = column.iter().map(|value| value.to_bits()).counts();
        for (expected, value) in expected.iter_mut().zip(&column) {
            *expected *= libm::cbrt(counts[&value.to_bits()] as f64 / column.len() as f64);
        }
    }
    let copied = unexplained(&sets, &expected);
    // A few people give every question the same answer.
    if copied.len() >= FEWEST_COARSE_COPIES { copied } else { Vec::new() }
}

/// Those `sets` of several rows that are far more than the `expected` equal rows can explain.
fn unexplained(sets: &[Vec<usize>], expected: &[f64]) -> Vec<Vec<usize>> {
    for bound in BOUNDS {
        let unlikely = || sets.iter().zip(expected).filter(|(_, expected)| **expected < bound);
        let by_chance = unlikely().map(|(_, expected)| expected / 2.0).sum::<f64>();
        let copied = unlikely().filter(|(rows, _)| rows.len() > 1);
        let copied: Vec<Vec<usize>> = copied.map(|(rows, _)| rows.to_vec()).collect();
        // By Chebyshev's inequality, a count is 30 deviations high about once in a thousand tables.
        if copied.len() as f64 > 5.0 * by_chance + 30.0 * by_chance.sqrt() {
            return copied;
        }
    }
    Vec::new()
}

/// A column's distinct values, each with the chance that another row has it too.
struct Frequencies {
    values: Vec<f64>,
    chances: Vec<f64>,
}

impl Frequencies {
    fn of(column: &[f64]) -> Option<Self> {
        let mut known: Vec<f64> = column.iter().copied().filter(|value| !value.is_nan()).collect();
        known.par_sort_unstable_by(f64::total_cmp);
        let (counts, values): (Vec<usize>, Vec<f64>) = known.into_iter().dedup_with_count().unzip();
        if values.len() < FEWEST_VALUES {
            return None;
        }
        let step = values.windows(2).map(|pair| pair[1] - pair[0]).fold(f64::INFINITY, f64::min);
        let chance = |at: usize| {
            let first = at.saturating_sub(WINDOW);
            let last = (at + WINDOW).min(values.len() - 1);
            // A value seen once could still recur, as often as its neighbours crowd the steps nearby.
            let crowding = (last - first) as f64 * step / (values[last] - values[first]);
            crowding.max((counts[at] - 1) as f64) / column.len() as f64
        };
        Some(Self { chances: (0..values.len()).map(chance).collect(), values })
    }

    fn chance_of(&self, value: f64) -> f64 {
        // Zeros and gaps come together, as in the rows of idle accounts.
        if value == 0.0 || value.is_nan() {
            return 1.0;
        }
        self.chances[self.values.partition_point(|&known| known < value)]
    }
}

/// Joins the groups that hold copies of one row, and numbers them from 0 again.
pub fn join_groups(groups: &[usize], copies: &[Vec<usize>]) -> Vec<usize> {
    fn root(parents: &mut [usize], mut group: usize) -> usize {
        while parents[group] != group {
            parents[group] = parents[parents[group]];
            group = parents[group];
        }
        group
    }
    let mut parents: Vec<usize> = (0..groups.len()).collect();
    for (&row, &copy) in copies.iter().flat_map(|rows| rows.iter().tuple_windows()) {
        let roots = [row, copy].map(|row| root(&mut parents, groups[row]));
        parents[roots[0].max(roots[1])] = roots[0].min(roots[1]);
    }
    let roots: Vec<usize> = groups.iter().map(|&group| root(&mut parents, group)).collect();
    let distinct: Vec<usize> = roots.iter().copied().sorted_unstable().dedup().collect();
    roots.iter().map(|root| distinct.partition_point(|other| other < root)).collect()
}
