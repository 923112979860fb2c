//! Runs a pipeline's samplers and classifier, so that one that panics fails its own candidate only.

use crate::Search;
use base::params::Settings;
use base::{Error, Labelled, Result, Seed, progress};
use classifiers::Fit;
use samplers::{Fallback, Resampled, Train};
use std::ops::Range;

pub fn contain<T>(who: &str, work: impl FnOnce() -> Result<T>) -> Result<T> {
    progress::catch_panic(work).unwrap_or_else(|panic| {
        let formatted = panic.downcast_ref::<String>().map(String::as_str);
        let message = formatted.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
        Err(Error::Failed(format!("{who} panicked: {message}")))
    })
}

/// Encoded training rows, before any sampler.
pub struct Input<'a> {
    pub train: Train<'a>,
    seed: Seed,
}

impl<'a> Input<'a> {
    /// `categories` says which columns are one-hot.
    pub fn new(
        data: &'a Labelled,
        categories: Vec<Range<usize>>,
        positive: Option<usize>,
        seed: Seed,
    ) -> Self {
        let mut train = Train::new(data);
        train.categories = categories;
        train.positive = positive;
        Self { train, seed }
    }

    fn sampler_seed(&self) -> Seed {
        self.seed.child("sampler", 0)
    }

    /// The output of a branch's first sampler, or `None` if it has no sampler.
    pub fn first_sampler(&self, search: &Search, branch: usize) -> Result<Option<Resampled>> {
        let first = search.samplers.first().zip(search.branches[branch].samplers.first());
        let run = |(sampler, settings): (&samplers::SamplerEntry, &Settings)| {
            contain("the sampler", || sampler.resample(settings, &self.train, self.sampler_seed()))
        };
        first.map(run).transpose()
    }

    /// Passes that output through the branch's other samplers.
    pub fn later_samplers(
        &self,
        search: &Search,
        branch: usize,
        first: Option<Resampled>,
    ) -> Result<Option<Resampled>> {
        let later = || {
            let settings = &search.branches[branch].samplers;
            let stages = search.samplers.iter().zip(settings).skip(1);
            first.map(|first| run_after(first, stages, self.sampler_seed())).transpose()
        };
        contain("the sampler", later)
    }

    pub fn resample(&self, search: &Search, branch: usize) -> Result<Option<Resampled>> {
        self.later_samplers(search, branch, self.first_sampler(search, branch)?)
    }

    /// What a classifier learns from: the samplers' output, or else these rows.
    pub fn fit<'f>(&'f self, resampled: Option<&'f Resampled>) -> Fit<'f> {
        let data = resampled.map_or(self.train.data, |resampled| &resampled.data);
        Fit {
            positive: self.train.positive,
            categories: &self.train.categories,
            ..Fit::new(data, self.seed.child("classifier", 0))
        }
    }
}

/// Runs samplers in turn on the output of one that had this `seed`.
pub fn run_after<'a>(
    mut output: Resampled,
    stages: impl Iterator<Item = (&'a samplers::SamplerEntry, &'a Settings)>,
    mut seed: Seed,
) -> Result<Resampled> {
    for (sampler, settings) in stages {
        output = output.then(seed, |train, own_seed| {
            seed = own_seed;
            sampler.resample(settings, train, own_seed)
        })?;
    }
    Ok(output)
}

/// A weight per row of `data`, with a mean of one, if the pipeline gives its classes any.
pub fn row_weights(
    search: &Search,
    classes: &[String],
    data: &Labelled,
) -> Result<Option<Vec<f64>>> {
    let named = &search.pipeline.class_weights;
    if named.is_empty() {
        return Ok(None);
    }
    let by_class = data::by_class(classes, named, 1.0)?;
    let mean = data.y.iter().map(|&class| by_class[class]).sum::<f64>() / data.y.len() as f64;
    Ok(Some(data.y.iter().map(|&class| by_class[class] / mean).collect()))
}

pub fn fallbacks(resampled: Option<&Resampled>) -> &[Fallback] {
    resampled.map_or(&[], |resampled| &resampled.fallbacks)
}
