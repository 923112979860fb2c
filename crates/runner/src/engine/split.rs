//! The training and test sets of every outer and inner fold.
//!
//! All methods see the same rows and the same noise; only the scaling can differ between samplers.
//! Nothing is learnt from a row that is held out.

use super::{Plan, Task};
use base::{Labelled, Matrix, Scale, Seed};
use data::{Dataset, Encoder, folds};
use noise::Flips;
use records::NoiseKind;
use std::borrow::Cow;

/// Encoded and scaled rows, with the seed for whatever is fitted to them.
pub struct Split {
    pub train: Labelled,
    pub test: Matrix,
    pub truth: Vec<usize>,
    pub seed: Seed,
}

pub struct OuterFold<'a> {
    plan: &'a Plan,
    dataset: &'a Dataset,
    /// With this fold's noise on its training rows.
    values: Cow<'a, Matrix>,
    labels: Vec<usize>,
    pub train_rows: Vec<usize>,
    pub test_rows: Vec<usize>,
    scale: Scale,
    seed: Seed,
}

impl<'a> OuterFold<'a> {
    pub fn new(plan: &'a Plan, task: Task) -> Self {
        let dataset = &plan.datasets[task.dataset];
        let repeat = plan.seeds[task.dataset].child("repeat", task.repeat);
        let (train_rows, test_rows) =
            folds::split(&plan.outer_folds(task.dataset, task.repeat), task.fold);
        let (values, labels, seed) = (
            Cow::Borrowed(&dataset.values),
            dataset.labels.clone(),
            repeat.child("fold", task.fold),
        );
        let scale = plan.experiment.scale(task.sampler);
        let mut fold = Self { plan, dataset, values, labels, train_rows, test_rows, scale, seed };
        if plan.conditions[task.condition].level > 0.0 {
            fold.add_noise(plan.conditions[task.condition]);
        }
        fold
    }

    fn add_noise(&mut self, condition: records::Condition) {
        let (experiment, mut rng) = (&self.plan.experiment, self.seed.child("noise", 0).rng());
        let encoded;
        let flips = match experiment.noise.kind {
            NoiseKind::Uniform => Flips::Uniform,
            NoiseKind::Class => Flips::ByClass(&experiment.noise.matrix),
            NoiseKind::Feature => {
                encoded =
                    Encoder::fit(self.dataset, &self.values, &self.train_rows, experiment.scale).1;
                Flips::NearBorder(&encoded)
            }
            NoiseKind::Gaussian => {
                let numeric: Vec<usize> = (0..self.values.columns())
                    .filter(|&column| self.dataset.features[column].levels.is_empty())
                    .collect();
                return noise::shake_features(
                    self.values.to_mut(),
                    &self.train_rows,
                    &numeric,
                    condition.level,
                    &mut rng,
                );
            }
        };
        let mut labels = pick(&self.labels, &self.train_rows);
        noise::flip_labels(
            &mut labels,
            self.dataset.classes.len(),
            condition.level,
            condition.classes,
            flips,
            &mut rng,
        );
        self.train_rows.iter().zip(labels).for_each(|(&row, label)| self.labels[row] = label);
    }

    pub fn outer(&self) -> Split {
        self.split(&self.train_rows, &self.test_rows, self.seed)
    }

    /// The splits of the training rows, one at a time. There may be fewer than asked for, if there
    /// are too few rows or groups.
    pub fn inner(&self) -> impl Iterator<Item = Split> {
        let (count, rows) = (self.plan.experiment.tuning.folds, &self.train_rows);
        let groups = self.dataset.groups.as_ref().map(|groups| pick(groups, rows));
        let fold_of = folds::assign(
            &pick(&self.labels, rows),
            self.dataset.classes.len(),
            groups.as_deref(),
            count,
            &mut self.seed.child("folds", 0).rng(),
        );
        (0..count).filter_map(move |fold| {
            let (train, test) = folds::split(&fold_of, fold);
            (!train.is_empty() && !test.is_empty()).then(|| {
                self.split(&pick(rows, &train), &pick(rows, &test), self.seed.child("inner", fold))
            })
        })
    }

    pub fn split(&self, train: &[usize], test: &[usize], seed: Seed) -> Split {
        let (encoder, x) = Encoder::fit(self.dataset, &self.values, train, self.scale);
        let train =
            Labelled { x, y: pick(&self.labels, train), classes: self.dataset.classes.len() };
        Split {
            train,
            test: encoder.encode(&self.values, test),
            truth: pick(&self.labels, test),
            seed,
        }
    }
}

fn pick(values: &[usize], positions: &[usize]) -> Vec<usize> {
    positions.iter().map(|&position| values[position]).collect()
}
