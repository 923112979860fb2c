//! The rows that one member learns from.

use crate::fallback::Fallback;
use base::{Labelled, Seed};
use classifiers::{Fit, Reuse, Shared};
use samplers::{Origin, Resampled, Train};

/// An ensemble's training rows, with the work that its members share: neighbours for the sampler,
/// and sorted columns for the trees.
pub struct Source<'a> {
    pub fit: Fit<'a>,
    pub train: Train<'a>,
    shared: Shared<'a>,
}

pub struct Sample {
    data: Labelled,
    weights: Vec<f64>,
    /// As [`Reuse::sources`].
    sources: Vec<u32>,
    pub fallback: Option<Fallback>,
}

struct Drawn {
    row: usize,
    weight: f64,
}

impl<'a> Source<'a> {
    pub fn new(fit: Fit<'a>) -> Self {
        Self { fit, train: train_on(fit.data, fit), shared: Shared::new(fit.data) }
    }

    /// A sample of these rows, where `weights` are those of all rows.
    pub fn select(&self, drawn: &[usize], weights: Option<&[f64]>) -> Sample {
        let weigh = |&row: &usize| Drawn { row, weight: weights.map_or(1.0, |all| all[row]) };
        self.merge(drawn.iter().map(weigh))
    }

    /// A sampler's output, where its input was the rows `input`. A new row has no boosted weight,
    /// so it gets the one that its seed had at the start.
    pub fn adopt(&self, output: &Resampled, input: &[usize], weights: Option<&[f64]>) -> Sample {
        let data = self.fit.data;
        let mut copies = Vec::with_capacity(output.origins.len());
        let mut new_rows = Vec::new();
        for (row, origin) in output.origins.iter().enumerate() {
            let seed = origin.parents().next().map(|seed| input[seed]);
            let weight = seed.map_or(1.0, |seed| match origin {
                Origin::Synthetic(_) => self.fit.weight(seed),
                _ => weights.map_or(1.0, |all| all[seed]),
            });
            // In a bootstrap, a row's nearest neighbour is often itself, so SMOTE makes copies too.
            let is_same = |&seed: &usize| {
                data.y[seed] == output.data.y[row] && data.x.row(seed) == output.data.x.row(row)
            };
            match seed.filter(is_same) {
                Some(row) => copies.push(Drawn { row, weight }),
                None => new_rows.push(Drawn { row, weight }),
            }
        }
        let mut sample = self.merge(copies.into_iter());
        for Drawn { row, weight } in new_rows {
            sample.data.x.push(output.data.x.row(row));
            sample.data.y.push(output.data.y[row]);
            sample.weights.push(weight);
            sample.sources.push(Reuse::NEW);
        }
        sample.fallback = (!output.fallbacks.is_empty()).then_some(Fallback::Sampler);
        sample
    }

    /// A row that was drawn twice stands once and weighs double. The rows keep their order, so that
    /// their sorted columns can be reused.
    fn merge(&self, drawn: impl Iterator<Item = Drawn>) -> Sample {
        let mut totals = vec![0.0; self.fit.data.y.len()];
        for Drawn { row, weight } in drawn {
            totals[row] += weight;
        }
        let rows: Vec<usize> = (0..totals.len()).filter(|&row| totals[row] > 0.0).collect();
        Sample {
            data: self.fit.data.select(&rows),
            weights: rows.iter().map(|&row| totals[row]).collect(),
            sources: rows.iter().map(|&row| row as u32).collect(),
            fallback: None,
        }
    }

    pub fn fit_to<'s>(&'s self, sample: &'s Sample, seed: Seed) -> Fit<'s> {
        // Trees are quicker without weights.
        let is_weighted = sample.weights.iter().any(|&weight| weight != 1.0);
        Fit {
            weights: is_weighted.then_some(&sample.weights),
            positive: self.fit.positive,
            categories: self.fit.categories,
            shared: Some(Reuse { shared: &self.shared, sources: &sample.sources }),
            ..Fit::new(&sample.data, seed)
        }
    }
}

/// Some of the rows of `fit`, as a sampler's input.
pub fn train_on<'a>(data: &'a Labelled, fit: Fit) -> Train<'a> {
    let mut train = Train::new(data);
    train.positive = fit.positive;
    train.categories = fit.categories.to_vec();
    train
}
