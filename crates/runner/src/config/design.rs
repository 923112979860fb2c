//! Decides how each data set is validated, and refuses one on which no score would mean anything.

use crate::engine::Plan;
use base::{Error, Result, Seed, refuse};
use data::{Dataset, folds};
use itertools::Itertools;
use records::Design;

/// The design and its number of outer folds. `asked` is that of the experiment.
pub fn resolve(name: &str, dataset: &Dataset, asked: usize) -> Result<(Design, usize)> {
    if let Some(class) = dataset.class_counts().iter().position(|&rows| rows < 2) {
        let cause = "it has only one row. Remove the row, or merge the class with another";
        return Err(unusable_class(name, dataset, class, cause));
    }
    if let Some(fold_of) = &dataset.fixed_folds {
        return fixed(name, dataset, fold_of);
    }
    if let Some(times) = &dataset.times {
        return by_time(name, dataset, times, asked);
    }
    let Some(groups) = &dataset.groups else {
        require_enough(name, dataset.labels.len(), "rows", asked)?;
        return Ok((Design::RandomFolds, asked));
    };
    if let Some(class) = folds::confined_class(dataset, groups) {
        let cause = match dataset.copies {
            0 => "all its rows are in one group. It needs rows in at least two",
            _ => "all its rows are in one group, or are copies of one row, and so share a fold",
        };
        return Err(unusable_class(name, dataset, class, cause));
    }
    require_enough(name, groups.iter().unique().count(), "groups", asked)?;
    Ok((Design::GroupFolds { overlap: folds::overlap(dataset, asked) }, asked))
}

fn fixed(name: &str, dataset: &Dataset, fold_of: &[usize]) -> Result<(Design, usize)> {
    let (_, test_rows) = folds::split(fold_of, 0);
    if let Some(class) = folds::confined_class(dataset, fold_of) {
        let is_tested = test_rows.iter().any(|&row| dataset.labels[row] == class);
        let cause = match (dataset.is_hold_out, is_tested) {
            (true, true) => "all its rows are test rows. It needs training rows too",
            (true, false) => "all its rows are training rows. It needs test rows too",
            (false, _) => "all its rows are in one fold. It needs rows in at least two",
        };
        return Err(unusable_class(name, dataset, class, cause));
    }
    if dataset.is_hold_out {
        let blocks = folds::TestSet::new(dataset, &test_rows).block_count();
        return Ok((Design::HoldOut { blocks }, 1));
    }
    Ok((Design::FixedFolds, fold_of.iter().max().map_or(0, |last| last + 1)))
}

fn by_time(
    name: &str,
    dataset: &Dataset,
    times: &[usize],
    folds: usize,
) -> Result<(Design, usize)> {
    // The first period is never tested.
    require_enough(name, times.iter().copied().max().unwrap_or(0), "times after its first", folds)?;
    let classes = dataset.classes.len();
    let counts = |rows: &[usize]| {
        base::class_counts(&rows.iter().map(|&row| dataset.labels[row]).collect_vec(), classes)
    };
    let mut tested = Vec::new();
    for fold in 0..folds {
        let (train, test) = folds::outer_split(dataset, folds, Seed(0), fold);
        if let Some(class) = counts(&train).iter().position(|&rows| rows == 0) {
            let cause = match dataset.groups {
                Some(_) => {
                    "a fold has no earlier row of it outside the groups that it tests. Lower `folds` under [validation], or remove `time` or `group`"
                }
                None => {
                    "the first period has no row of it. Lower `folds` under [validation], or remove `time`"
                }
            };
            return Err(unusable_class(name, dataset, class, cause));
        }
        tested.extend(test);
    }
    if let Some(class) = counts(&tested).iter().position(|&rows| rows == 0) {
        let cause = "all its rows are in the first period. Raise `folds` under [validation], or remove `time`";
        return Err(unusable_class(name, dataset, class, cause));
    }
    Ok((Design::TimeFolds, folds))
}

fn require_enough(name: &str, count: usize, units: &str, folds: usize) -> Result<()> {
    if count < folds {
        refuse!(
            "`{name}` has {count} {units}, too few for {folds} folds; lower `folds` under [validation]"
        );
    }
    Ok(())
}

/// Groups that mix several rare classes may allow no split that parts each of them.
pub fn check_drawn_folds(plan: &Plan) -> Result<()> {
    for (number, info) in plan.experiment.datasets.iter().enumerate() {
        if !matches!(info.design, Design::GroupFolds { .. }) {
            continue;
        }
        let dataset = &plan.datasets[number];
        for repeat in 0..plan.experiment.validation.repeats {
            let fold_of = folds::outer(dataset, info.folds, plan.fold_seed(number, repeat));
            if let Some(class) = folds::confined_class(dataset, &fold_of) {
                let cause = "its groups fall into one fold. Raise `folds` under [validation]";
                return Err(unusable_class(&info.name, dataset, class, cause));
            }
        }
    }
    Ok(())
}

fn unusable_class(name: &str, dataset: &Dataset, class: usize, cause: &str) -> Error {
    Error::Input(format!(
        "class {:?} of `{name}` cannot be both trained on and tested: {cause}",
        dataset.classes[class]
    ))
}
