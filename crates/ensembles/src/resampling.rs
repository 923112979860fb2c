//! A built-in sampler, as an ensemble runs it for each member.

use crate::sample::{Sample, Source, train_on};
use base::params::{Bounds, Field, Kind, Settings, Value};
use base::{Result, Rng, Seed, unknown};
use samplers::{RandomOver, RandomUnder, Sampler, SamplerEntry, SmoteNc};
use std::borrow::Cow;
use std::sync::LazyLock;

static SAMPLERS: LazyLock<Vec<SamplerEntry>> = LazyLock::new(samplers::registry);
/// A classifier is not told which columns are categories, so SMOTE-NC would be plain SMOTE here.
static NAMES: LazyLock<Vec<&str>> = LazyLock::new(|| {
    let names = SAMPLERS.iter().map(|entry| entry.about.name.as_str());
    names.filter(|&name| name != SmoteNc::NAME).collect()
});

/// A parameter that names a built-in sampler, as experiment files do.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct SamplerName(pub &'static str);

impl Field for SamplerName {
    fn kind(_: Bounds) -> Kind {
        Kind::Choice(&NAMES)
    }

    fn to_value(&self) -> Value {
        self.0.into()
    }

    fn from_value(value: &Value) -> Option<Self> {
        NAMES.iter().copied().find(|&name| *value == name.into()).map(Self)
    }
}

/// The draw with replacement that comes before the sampler.
#[derive(Clone, Copy, PartialEq)]
pub enum Bootstrap {
    None,
    AllRows,
    /// Keeps the size of every class.
    EachClass,
}

pub struct Resampling {
    bootstrap: Bootstrap,
    sampler: &'static SamplerEntry,
    settings: Settings,
}

impl Resampling {
    /// The sampler has its defaults.
    pub fn new(bootstrap: Bootstrap, name: SamplerName) -> Result<Self> {
        let sampler = SAMPLERS.iter().find(|entry| entry.about.name == name.0);
        let sampler = sampler.ok_or_else(|| unknown("sampler", name.0, NAMES.iter()))?;
        Ok(Self { bootstrap, sampler, settings: sampler.about.defaults() })
    }

    /// Sets the sampler's `k`, if it has one.
    pub fn with_k(mut self, k: usize) -> Result<Self> {
        if let Some(value) = self.settings.get_mut("k") {
            *value = k.to_value();
            self.settings = self.sampler.about.resolve(&self.settings)?;
        }
        Ok(self)
    }

    /// `weights` are those of the source's rows by now.
    pub fn draw(&self, source: &Source, weights: Option<&[f64]>, seed: Seed) -> Result<Sample> {
        let mut rng = seed.child("bootstrap", 0).rng();
        let pools = self.bootstrap(source, &mut rng);
        // These two only choose rows, which is far quicker than copying the table for them.
        if [RandomUnder::NAME, RandomOver::NAME].contains(&self.sampler.about.name.as_str()) {
            let counts: Vec<usize> = pools.iter().map(Vec::len).collect();
            let targets = self.sampler.targets(&self.settings, &counts);
            return Ok(source.select(&resize(&pools, &targets, &mut rng), weights));
        }
        let mut input = pools.concat();
        // Without a bootstrap, this makes it the source's own rows.
        input.sort_unstable();
        let output = if self.bootstrap == Bootstrap::None {
            self.sampler.resample(&self.settings, &source.train, seed)?
        } else {
            let data = source.fit.data.select(&input);
            self.sampler.resample(&self.settings, &train_on(&data, source.fit), seed)?
        };
        Ok(source.adopt(&output, &input, weights))
    }

    /// The rows of each class, with repeats.
    fn bootstrap<'s>(&self, source: &'s Source, rng: &mut Rng) -> Cow<'s, [Vec<usize>]> {
        let members = &source.train.members;
        match self.bootstrap {
            Bootstrap::None => members.into(),
            Bootstrap::EachClass => {
                members.iter().map(|rows| with_replacement(rows, rows.len(), rng)).collect()
            }
            Bootstrap::AllRows => {
                let y = &source.fit.data.y;
                let mut pools = vec![Vec::new(); members.len()];
                for _ in 0..y.len() {
                    let row = rng.below(y.len());
                    pools[y[row]].push(row);
                }
                pools.into()
            }
        }
    }
}

/// Brings each pool to its target by dropping or repeating random rows.
fn resize(pools: &[Vec<usize>], targets: &[usize], rng: &mut Rng) -> Vec<usize> {
    let mut rows = Vec::with_capacity(targets.iter().sum());
    for (pool, &target) in pools.iter().zip(targets) {
        rows.extend(rng.sample(pool, target));
        rows.extend(with_replacement(pool, target.saturating_sub(pool.len()), rng));
    }
    rows
}

/// `count` random rows of a pool, or none if it is empty.
pub fn with_replacement(pool: &[usize], count: usize, rng: &mut Rng) -> Vec<usize> {
    let count = if pool.is_empty() { 0 } else { count };
    (0..count).map(|_| rng.pick(pool)).collect()
}
