//! The training and test rows of one outer fold. All pipelines see the same rows and the same noise.

use super::{Plan, Task};
use base::{Matrix, Seed};
use data::{Dataset, Encoder, Training, folds};
use noise::Flips;
use records::{Condition, Experiment, NoiseKind};
use std::borrow::Cow;

pub struct OuterFold<'a> {
    dataset: &'a Dataset,
    /// With this fold's noise on its training rows.
    values: Cow<'a, Matrix>,
    labels: Cow<'a, [usize]>,
    train_rows: Vec<usize>,
    pub test_rows: Vec<usize>,
    seed: Seed,
}

impl<'a> OuterFold<'a> {
    pub fn new(plan: &'a Plan, task: Task) -> Self {
        let dataset = &plan.datasets[task.dataset];
        let count = plan.experiment.datasets[task.dataset].folds;
        let seed = plan.fold_seed(task.dataset, task.repeat);
        let (train_rows, test_rows) = folds::outer_split(dataset, count, seed, task.fold);
        let mut fold = Self {
            dataset,
            values: Cow::Borrowed(&dataset.values),
            labels: Cow::Borrowed(&dataset.labels),
            train_rows,
            test_rows,
            seed: plan.seed(task.dataset).child("repeat", task.repeat).child("fold", task.fold),
        };
        let condition = plan.conditions[task.condition];
        if condition.level > 0.0 {
            fold.add_noise(&plan.experiment, condition);
        }
        fold
    }

    pub fn training(&self) -> Training<'_> {
        Training {
            dataset: self.dataset,
            values: &self.values,
            labels: &self.labels,
            rows: &self.train_rows,
            seed: self.seed,
            is_fold: true,
        }
    }

    fn add_noise(&mut self, experiment: &Experiment, Condition { level, classes }: Condition) {
        let mut rng = self.seed.child("noise", 0).rng();
        let encoded;
        let flips = match experiment.noise.kind {
            NoiseKind::Uniform => Flips::Uniform,
            NoiseKind::Class => Flips::ByClass(&experiment.noise.matrix),
            NoiseKind::Feature => {
                (_, encoded) = Encoder::learn(&self.training(), experiment.scale);
                Flips::NearBorder(&encoded)
            }
            NoiseKind::Gaussian => {
                let is_numeric = |&column: &usize| self.dataset.features[column].levels.is_empty();
                let numeric: Vec<usize> = (0..self.values.columns()).filter(is_numeric).collect();
                let values = self.values.to_mut();
                return noise::shake_features(values, &self.train_rows, &numeric, level, &mut rng);
            }
        };
        let mut noisy = self.training().labels_of(&self.train_rows);
        noise::flip_labels(&mut noisy, self.dataset.classes.len(), level, classes, flips, &mut rng);
        let labels = self.labels.to_mut();
        for (&row, label) in self.train_rows.iter().zip(noisy) {
            labels[row] = label;
        }
    }
}
