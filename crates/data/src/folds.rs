//! Stratified folds, with or without groups.

use crate::{Dataset, time};
use base::{Rng, Seed};
use itertools::Itertools;
use std::collections::BTreeMap;

/// Each row's outer fold: the data's own, or one of `count` drawn from `seed`.
pub fn outer(dataset: &Dataset, count: usize, seed: Seed) -> Vec<usize> {
    const MOST_DRAWS: usize = 50;
    if let Some(fixed) = &dataset.fixed_folds {
        return fixed.clone();
    }
    let groups = dataset.groups.as_deref();
    let mut rng = seed.rng();
    let mut draw = || assign(&dataset.labels, dataset.classes.len(), groups, count, &mut rng);
    let mut fold_of = draw();
    // Groups that mix classes can bring all of one class into a single fold.
    for _ in 1..MOST_DRAWS {
        if groups.is_none() || confined_class(dataset, &fold_of).is_none() {
            break;
        }
        fold_of = draw();
    }
    fold_of
}

/// The rows to train on and to test in one of `count` outer folds.
pub fn outer_split(
    dataset: &Dataset,
    count: usize,
    seed: Seed,
    fold: usize,
) -> (Vec<usize>, Vec<usize>) {
    match dataset.times.as_ref().filter(|_| dataset.fixed_folds.is_none()) {
        Some(times) => {
            time::split(&time::periods(times, count + 1), dataset.groups.as_deref(), fold)
        }
        None => split(&outer(dataset, count, seed), fold),
    }
}

/// The first class whose rows all lie in one part, such as one fold or one group.
pub fn confined_class(dataset: &Dataset, part_of: &[usize]) -> Option<usize> {
    base::rows_by_class(&dataset.labels, dataset.classes.len())
        .iter()
        .position(|rows| rows.iter().map(|&row| part_of[row]).all_equal())
}

/// Each row's fold. Rows of one group share a fold. With too few rows or groups, the last folds
/// stay empty.
pub fn assign(
    labels: &[usize],
    classes: usize,
    groups: Option<&[usize]>,
    folds: usize,
    rng: &mut Rng,
) -> Vec<usize> {
    let Some(groups) = groups else { return rng.stratified_parts(labels, classes, folds) };
    let mut members = base::rows_by_class(groups, groups.iter().max().map_or(0, |last| last + 1));
    members.retain(|rows| !rows.is_empty());
    // By first row, so that the groups' names do not matter.
    members.sort_by_key(|rows| rows[0]);
    rng.shuffle(&mut members);
    // Large groups go first, while small ones can still make up for them. Finer sorting would
    // make every repeat the same.
    members.sort_by_key(|rows| std::cmp::Reverse(rows.len() * folds * 4 / labels.len()));

    let totals = base::class_counts(labels, classes);
    let mut shares = vec![vec![0.0; classes]; folds];
    let mut sizes = vec![0; folds];
    let mut fold_of = vec![0; labels.len()];
    for rows in members {
        let runs = rows.iter().map(|&row| labels[row]).sorted_unstable().dedup_with_count();
        let own: Vec<(usize, f64)> =
            runs.map(|(count, class)| (class, count as f64 / totals[class] as f64)).collect();
        // The fold with least of what this group brings keeps each class's shares most even.
        let overlap = |fold: usize| {
            own.iter().map(|&(class, share)| share * shares[fold][class]).sum::<f64>()
        };
        let fold = (0..folds)
            .min_by(|&a, &b| overlap(a).total_cmp(&overlap(b)).then(sizes[a].cmp(&sizes[b])))
            .expect("some folds");
        for &(class, share) in &own {
            shares[fold][class] += share;
        }
        sizes[fold] += rows.len();
        for row in rows {
            fold_of[row] = fold;
        }
    }
    fold_of
}

/// The positions outside a fold and those in it.
pub fn split(fold_of: &[usize], fold: usize) -> (Vec<usize>, Vec<usize>) {
    (0..fold_of.len()).partition(|&row| fold_of[row] != fold)
}

/// An independent part of the data: a group, or else a row.
struct Unit {
    first_row: usize,
    /// What it adds to the variance of a score in which all classes weigh the same.
    variance: f64,
}

fn units(labels: &[usize], classes: usize, groups: Option<&[usize]>) -> Vec<Unit> {
    let totals = base::class_counts(labels, classes);
    let unit = |rows: &[usize]| {
        let weight: f64 = rows.iter().map(|&row| 1.0 / totals[labels[row]] as f64).sum();
        Unit { first_row: rows[0], variance: weight * weight }
    };
    let group = |row: usize| groups.map_or(row, |groups| groups[row]);
    let rows = (0..labels.len()).sorted_by_key(|&row| group(row)).collect_vec();
    let units = rows.chunk_by(|&a, &b| group(a) == group(b)).map(unit);
    units.sorted_by_key(|unit| unit.first_row).collect()
}

/// How alike two draws of [`outer`] are, whatever the order of their folds: the mean of Cramér's V²
/// over pairs of draws. It is 1 if they always agree, and nears 0 with many small groups.
pub fn overlap(dataset: &Dataset, count: usize) -> f64 {
    const DRAWS: usize = 8;
    let units = units(&dataset.labels, dataset.classes.len(), dataset.groups.as_deref());
    let draws = (0..DRAWS).map(|draw| outer(dataset, count, Seed(0).child("overlap", draw)));
    let draws = draws.collect_vec();
    let agreement = |(first, second): (&Vec<usize>, &Vec<usize>)| {
        let mut table = BTreeMap::<(usize, usize), f64>::new();
        let mut row_totals = vec![0.0; count];
        let mut column_totals = vec![0.0; count];
        for unit in &units {
            let row = first[unit.first_row];
            let column = second[unit.first_row];
            *table.entry((row, column)).or_default() += unit.variance;
            row_totals[row] += unit.variance;
            column_totals[column] += unit.variance;
        }
        let terms = table
            .iter()
            .map(|(&(row, column), cell)| cell * cell / (row_totals[row] * column_totals[column]));
        (terms.sum::<f64>() - 1.0) / (count - 1) as f64
    };
    let agreements = draws.iter().tuple_combinations().map(agreement).collect_vec();
    let mean = agreements.iter().sum::<f64>() / agreements.len() as f64;
    (mean * 1000.0).round() / 1000.0
}

/// The rows that a hold-out tests, for a jackknife that leaves out one block of them at a time.
pub struct TestSet {
    labels: Vec<usize>,
    classes: usize,
    /// Rows that are not independent: those of one group, or else of one time.
    groups: Option<Vec<usize>>,
    /// Without groups, blocks are periods, because rows that are near in time are alike.
    is_timed: bool,
}

impl TestSet {
    const FEWEST_BLOCKS: usize = 5;
    const MOST_BLOCKS: usize = 20;

    pub fn new(dataset: &Dataset, rows: &[usize]) -> Self {
        let pick = |values: &[usize]| rows.iter().map(|&row| values[row]).collect();
        Self {
            labels: pick(&dataset.labels),
            classes: dataset.classes.len(),
            groups: dataset.groups.as_deref().or(dataset.times.as_deref()).map(pick),
            is_timed: dataset.groups.is_none() && dataset.times.is_some(),
        }
    }

    /// About as many as the rarest class has rows or groups. More would be degrees of freedom that
    /// the data does not have.
    pub fn block_count(&self) -> usize {
        let units = units(&self.labels, self.classes, self.groups.as_deref());
        let total: f64 = units.iter().map(|unit| unit.variance).sum();
        let squares: f64 = units.iter().map(|unit| unit.variance * unit.variance).sum();
        let effective = (total * total / squares) as usize;
        effective.clamp(Self::FEWEST_BLOCKS, Self::MOST_BLOCKS).min(units.len())
    }

    /// Each row's block, of `count`.
    pub fn blocks(&self, count: usize, seed: Seed) -> Vec<usize> {
        match self.groups.as_deref() {
            Some(times) if self.is_timed => time::periods(times, count),
            groups => assign(&self.labels, self.classes, groups, count, &mut seed.rng()),
        }
    }
}
