//! The inner folds of the training rows.

use crate::stages::Input;
use base::{Labelled, Matrix, Seed};
use data::{Encoder, Encoding, Training};
use std::ops::Range;

/// Rows to train on, and rows to judge that by.
pub struct InnerFold {
    pub train: Vec<usize>,
    pub test: Vec<usize>,
    pub seed: Seed,
}

/// An inner fold, encoded and scaled.
pub struct Split {
    pub train: Labelled,
    categories: Vec<Range<usize>>,
    pub test: Matrix,
    pub truth: Vec<usize>,
    seed: Seed,
}

impl Split {
    pub fn input(&self, positive: Option<usize>) -> Input<'_> {
        Input::new(&self.train, self.categories.clone(), positive, self.seed)
    }
}

impl InnerFold {
    /// There may be fewer than `count`, if there are too few rows, groups or times.
    pub fn all(training: &Training, count: usize) -> Vec<Self> {
        let rows = |places: Vec<usize>| places.into_iter().map(|own| training.rows[own]).collect();
        let fold = |(number, (train, test))| Self {
            train: rows(train),
            test: rows(test),
            seed: training.seed.child("inner", number),
        };
        let splits = training.splits(count, training.seed.child("folds", 0));
        splits
            .into_iter()
            .enumerate()
            .map(fold)
            .filter(|fold| !fold.train.is_empty() && !fold.test.is_empty())
            .collect()
    }

    pub fn training<'a>(&'a self, outer: &Training<'a>) -> Training<'a> {
        Training { rows: &self.train, seed: self.seed, is_fold: true, ..*outer }
    }

    pub fn split(&self, outer: &Training, encoding: Encoding) -> Split {
        let (encoder, train) = encode(&self.training(outer), encoding);
        Split {
            train,
            categories: encoder.categories(),
            test: encoder.encode(outer.values, &self.test),
            truth: outer.labels_of(&self.test),
            seed: self.seed,
        }
    }
}

pub fn encode(training: &Training, encoding: Encoding) -> (Encoder, Labelled) {
    let (encoder, x) = Encoder::learn(training, encoding);
    let y = training.labels_of(training.rows);
    (encoder, Labelled { x, y, classes: training.dataset.classes.len() })
}
