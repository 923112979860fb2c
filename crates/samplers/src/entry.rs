//! Samplers by name.

use crate::{Effect, RATIO, Resampled, Sampler, Train};
use base::params::{AUTO, About, Bounds, Kind, Param, Settings, Value};
use base::{Error, Result, Seed, limits, refuse};
use std::sync::Arc;

type Resample = dyn Fn(&Settings, &Train, &[usize], Seed) -> Result<Resampled> + Send + Sync;

/// Every `Settings` here must come from [`About::resolve`].
#[derive(Clone)]
pub struct SamplerEntry {
    pub about: About,
    pub effect: Effect,
    pub meets_targets: fn(&Settings) -> bool,
    targets: fn(&Settings, &[usize], Option<f64>) -> Vec<usize>,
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
            meets_targets: |settings| S::from_settings(settings).meets_targets(),
            targets: |settings, counts, ratio| S::from_settings(settings).targets(counts, ratio),
            ..Self::new(about, S::EFFECT, run)
        }
    }

    /// An entry for a sampler that is not a Rust type.
    pub fn new(
        mut about: About,
        effect: Effect,
        run: impl Fn(&Settings, &Train, &[usize], Seed) -> Result<Resampled> + Send + Sync + 'static,
    ) -> Self {
        if effect == Effect::Adds {
            about.params.push(Param {
                name: RATIO.to_owned(),
                // Up to 1, the user most likely means a fraction, as imbalanced-learn does.
                kind: Kind::OrAuto(Box::new(Kind::Real(Bounds { least: 1.0, ..Bounds::POSITIVE }))),
                default: AUTO.into(),
                help: "New rows as a percentage of each class, up to balance; `auto` is the method's own amount.".to_owned(),
            });
        }
        let targets = |_: &Settings, counts: &[usize], ratio| Effect::Adds.targets(counts, ratio);
        Self { about, effect, meets_targets: |_| false, targets, run: Arc::new(run) }
    }

    /// The row count per class that these settings ask for.
    pub fn targets(&self, settings: &Settings, counts: &[usize]) -> Vec<usize> {
        (self.targets)(settings, counts, settings.get(RATIO).and_then(Value::number))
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
        if output.data.y.is_empty() || !output.data.x.is_finite() {
            return Err(Error::Failed(format!(
                "{} returned no rows, or values that are not finite",
                self.about.name
            )));
        }
        Ok(output)
    }
}
