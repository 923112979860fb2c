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
    weights: Option<Vec<f64>>,
    /// As [`Reuse::sources`].
    sources: Vec<u32>,
    pub fallback: Option<Fallback>,
}

impl<'a> Source<'a> {
    pub fn new(fit: Fit<'a>) -> Self {
        Self { fit, train: train_on(fit.data, fit), shared: Shared::new(fit.data) }
    }

    /// The size of the smallest class that has rows.
    pub fn smallest_class(&self) -> usize {
        self.train.counts().into_iter().filter(|&count| count > 0).min().unwrap_or(0)
    }

    /// A sample of these rows. One that was drawn twice stands once and weighs double.
    pub fn select(&self, drawn: &[usize], weights: Option<&[f64]>) -> Sample {
        let mut times = vec![0_u32; self.fit.data.y.len()];
        for &row in drawn {
            times[row] += 1;
        }
        let rows: Vec<usize> = (0..times.len()).filter(|&row| times[row] > 0).collect();
        let weigh = |&row: &usize| f64::from(times[row]) * weights.map_or(1.0, |all| all[row]);
        let is_weighted = weights.is_some() || rows.len() < drawn.len();
        Sample {
            data: self.fit.data.select(&rows),
            weights: is_weighted.then(|| rows.iter().map(weigh).collect()),
            sources: rows.iter().map(|&row| row as u32).collect(),
            fallback: None,
        }
    }

    /// A sampler's output, where its input was the rows `input`. A new row has no boosted weight,
    /// so it gets the one that its seed had at the start.
    pub fn adopt(&self, output: Resampled, input: &[usize], weights: Option<&[f64]>) -> Sample {
        let weigh = |origin: &Origin, weights: &[f64]| match *origin {
            Origin::Original(row) | Origin::Moved(row) => weights[input[row as usize]],
            Origin::Synthetic(_) => {
                origin.parents().next().map_or(1.0, |seed| self.fit.weight(input[seed]))
            }
        };
        let source = |origin: &Origin| match *origin {
            Origin::Original(row) => input[row as usize] as u32,
            _ => Reuse::NEW,
        };
        let origins = &output.origins;
        Sample {
            weights: weights.map(|all| origins.iter().map(|origin| weigh(origin, all)).collect()),
            sources: origins.iter().map(source).collect(),
            fallback: (!output.fallbacks.is_empty()).then_some(Fallback::Sampler),
            data: output.data,
        }
    }

    pub fn fit_to<'s>(&'s self, sample: &'s Sample, seed: Seed) -> Fit<'s> {
        Fit {
            weights: sample.weights.as_deref(),
            positive: self.fit.positive,
            shared: Some(Reuse { shared: &self.shared, sources: &sample.sources }),
            ..Fit::new(&sample.data, seed)
        }
    }
}

/// Some of the rows of `fit`, as a sampler's input.
pub fn train_on<'a>(data: &'a Labelled, fit: Fit) -> Train<'a> {
    let mut train = Train::new(data);
    train.positive = fit.positive;
    train
}
