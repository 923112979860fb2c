//! Stratified folds, with or without groups.

use base::Rng;
use itertools::Itertools;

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
    let (mut shares, mut sizes) = (vec![vec![0.0; classes]; folds], vec![0; folds]);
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
        own.iter().for_each(|&(class, share)| shares[fold][class] += share);
        sizes[fold] += rows.len();
        rows.iter().for_each(|&row| fold_of[row] = fold);
    }
    fold_of
}

/// The positions outside a fold and those in it.
pub fn split(fold_of: &[usize], fold: usize) -> (Vec<usize>, Vec<usize>) {
    (0..fold_of.len()).partition(|&row| fold_of[row] != fold)
}
