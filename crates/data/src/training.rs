use crate::{Dataset, folds, time};
use base::{Matrix, Seed};

/// The rows to learn from. Nothing is learnt from any other row of the data set.
#[derive(Clone, Copy)]
pub struct Training<'a> {
    pub dataset: &'a Dataset,
    /// The data set's own values, or a copy with noise.
    pub values: &'a Matrix,
    /// Of all its rows, likewise.
    pub labels: &'a [usize],
    pub rows: &'a [usize],
    pub seed: Seed,
    /// Whether what is learnt will only meet other rows of `values`, as in cross-validation. If
    /// those have no gaps, it saves the time of finding medians.
    pub is_fold: bool,
}

impl<'a> Training<'a> {
    pub fn new(dataset: &'a Dataset, rows: &'a [usize], seed: Seed) -> Self {
        let Dataset { values, labels, .. } = dataset;
        Self { dataset, values, labels, rows, seed, is_fold: false }
    }

    pub fn labels_of(&self, rows: &[usize]) -> Vec<usize> {
        rows.iter().map(|&row| self.labels[row]).collect()
    }

    pub fn class_counts(&self) -> Vec<usize> {
        base::class_counts(&self.labels_of(self.rows), self.dataset.classes.len())
    }

    /// The fold, of `count`, of each of `rows`. Folds are stratified, and keep groups together.
    pub fn assign_folds(&self, count: usize, seed: Seed) -> Vec<usize> {
        let groups = self.of_rows(&self.dataset.groups);
        let labels = self.labels_of(self.rows);
        let classes = self.dataset.classes.len();
        folds::assign(&labels, classes, groups.as_deref(), count, &mut seed.rng())
    }

    /// For each of `count` inner folds, the positions among `rows` to train on and to test. With too
    /// few rows, groups or times, some are empty.
    pub fn splits(&self, count: usize, seed: Seed) -> Vec<(Vec<usize>, Vec<usize>)> {
        let Some(times) = self.of_rows(&self.dataset.times) else {
            let fold_of = self.assign_folds(count, seed);
            return (0..count).map(|fold| folds::split(&fold_of, fold)).collect();
        };
        let period_of = time::periods(&times, count + 1);
        let groups = self.of_rows(&self.dataset.groups);
        (0..count).map(|fold| time::split(&period_of, groups.as_deref(), fold)).collect()
    }

    fn of_rows(&self, of_all: &Option<Vec<usize>>) -> Option<Vec<usize>> {
        of_all.as_ref().map(|values| self.rows.iter().map(|&row| values[row]).collect())
    }
}
