//! Samplers by name.

use crate::growth::{GrowthParams, RATIO};
use crate::{Effect, Growth, Resampled, Sampler, Train};
use base::params::{About, Settings};
use base::{Error, Result, Seed, limits, refuse};
use std::sync::Arc;

type Resample = dyn Fn(&Settings, &Train, &[usize], Seed) -> Result<Resampled> + Send + Sync;

/// Every `Settings` here must come from [`About::resolve`].
#[derive(Clone)]
pub struct SamplerEntry {
    pub about: About,
    pub effect: Effect,
    pub takes_categories: bool,
    pub meets_targets: fn(&Settings) -> bool,
    growth: GrowthParams,
    targets: fn(&Settings, &[usize], Growth) -> Vec<usize>,
    run: Arc<Resample>,
}

impl SamplerEntry {
    /// `source` is the text of the sampler's file. Cached results last until it changes.
    pub fn of<S: Sampler>(source: &str) -> Self {
        let about = About::of::<S>(S::NAME, S::TITLE, source, |settings| {
            S::from_settings(settings).check()
        });
        let about = about.with_reference(S::REFERENCE);
        let run = |settings: &Settings, train: &Train, targets: &[usize], seed| {
            S::from_settings(settings).resample(train, targets, seed)
        };
        Self {
            takes_categories: S::TAKES_CATEGORIES,
            meets_targets: |settings| S::from_settings(settings).meets_targets(),
            targets: |settings, counts, growth| S::from_settings(settings).targets(counts, growth),
            ..Self::new(about, S::EFFECT, run)
        }
    }

    /// An entry for a sampler that is not a Rust type.
    pub fn new(
        mut about: About,
        effect: Effect,
        run: impl Fn(&Settings, &Train, &[usize], Seed) -> Result<Resampled> + Send + Sync + 'static,
    ) -> Self {
        let growth = match effect {
            Effect::Adds => GrowthParams::add_to(&mut about),
            _ => GrowthParams::default(),
        };
        let targets = |_: &Settings, counts: &[usize], growth| Effect::Adds.targets(counts, growth);
        Self {
            about,
            effect,
            takes_categories: false,
            meets_targets: |_| false,
            growth,
            targets,
            run: Arc::new(run),
        }
    }

    /// The row count per class that these settings ask for.
    pub fn targets(&self, settings: &Settings, counts: &[usize]) -> Vec<usize> {
        (self.targets)(settings, counts, self.growth.growth(settings))
    }

    /// The parameters that act on the output only through [`targets`](Self::targets).
    pub fn amount_params(&self) -> &[&'static str] {
        self.growth.names()
    }

    /// Resamples towards the sampler's own targets.
    pub fn resample(&self, settings: &Settings, train: &Train, seed: Seed) -> Result<Resampled> {
        self.resample_to(settings, train, &self.targets(settings, &train.counts()), seed)
    }

    pub fn resample_to(
        &self,
        settings: &Settings,
        train: &Train,
        targets: &[usize],
        seed: Seed,
    ) -> Result<Resampled> {
        let rows = targets.iter().fold(0_usize, |rows, &target| rows.saturating_add(target));
        if rows > limits::RESAMPLED_ROWS || rows * train.data.x.columns() > limits::VALUES {
            refuse!(
                "{} would make {rows} rows, past the limit of {} rows or {} values; set a lower `{RATIO}`",
                self.about.name,
                limits::RESAMPLED_ROWS,
                limits::VALUES
            );
        }
        let mut output = (self.run)(settings, train, targets, seed)?;
        output.positive = train.positive;
        output.categories.clone_from(&train.categories);
        if output.data.y.is_empty() || !output.data.x.is_finite() {
            return Err(Error::Failed(format!(
                "{} returned no rows, or values that are not finite",
                self.about.name
            )));
        }
        Ok(output)
    }
}
