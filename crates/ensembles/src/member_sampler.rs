//! The sampler that an ensemble is given, as one of its parameters.

use base::params::{Bounds, Field, Kind, Settings, Value};
use base::{Result, Seed, unknown};
use samplers::{RandomOver, RandomUnder, Resampled, Sampler, SamplerEntry, Train};
use std::any::TypeId;
use std::fmt;
use std::sync::{Arc, LazyLock};

/// For defaults, and for an ensemble used as a library. A pipeline brings its own registry's
/// samplers through [`around`](crate::around()).
static BUILT_IN: LazyLock<Vec<Arc<SamplerEntry>>> =
    LazyLock::new(|| samplers::registry().into_iter().map(Arc::new).collect());
static NAMES: LazyLock<Vec<&str>> =
    LazyLock::new(|| BUILT_IN.iter().map(|entry| entry.about.name.as_str()).collect());

/// Any sampler with its settings. As a plain value it is a built-in one's name.
#[derive(Clone)]
pub struct MemberSampler {
    entry: Arc<SamplerEntry>,
    settings: Settings,
}

impl MemberSampler {
    /// Refuses parameters that are out of bounds.
    pub fn of<S: Sampler>(sampler: &S) -> Result<Self> {
        Self::new(Arc::new(SamplerEntry::of::<S>("")), &sampler.settings())
    }

    /// A built-in sampler at its defaults.
    pub fn named(name: &str) -> Result<Self> {
        let entry = BUILT_IN.iter().find(|entry| entry.about.name == name);
        let entry = entry.ok_or_else(|| unknown("sampler", name, NAMES.iter()))?;
        Self::new(Arc::clone(entry), &Settings::new())
    }

    /// For an ensemble's default.
    pub(crate) fn default_of<S: Sampler>() -> Self {
        Self::named(S::NAME).expect("a built-in sampler")
    }

    pub(crate) fn new(entry: Arc<SamplerEntry>, given: &Settings) -> Result<Self> {
        Ok(Self { settings: entry.about.resolve(given)?, entry })
    }

    /// With this `k`, if it has one.
    pub(crate) fn with_k(&self, k: usize) -> Result<Self> {
        let mut settings = self.settings.clone();
        if let Some(value) = settings.get_mut("k") {
            *value = k.to_value();
        }
        Self::new(Arc::clone(&self.entry), &settings)
    }

    /// Whether it is one of the two that drop or repeat random rows, and do no more.
    pub(crate) fn only_draws_rows(&self) -> bool {
        let own = self.entry.about.type_id;
        [TypeId::of::<RandomUnder>(), TypeId::of::<RandomOver>()].map(Some).contains(&own)
    }

    pub(crate) fn targets(&self, counts: &[usize]) -> Vec<usize> {
        self.entry.targets(&self.settings, counts)
    }

    pub(crate) fn resample(&self, train: &Train, seed: Seed) -> Result<Resampled> {
        self.entry.resample(&self.settings, train, seed)
    }
}

impl Field for MemberSampler {
    fn kind(_: Bounds) -> Kind {
        Kind::Choice(&NAMES)
    }

    fn to_value(&self) -> Value {
        self.entry.about.name.as_str().into()
    }

    fn from_value(value: &Value) -> Option<Self> {
        Self::named(&value.to_string()).ok()
    }
}

impl PartialEq for MemberSampler {
    fn eq(&self, other: &Self) -> bool {
        self.entry.about.name == other.entry.about.name && self.settings == other.settings
    }
}

impl fmt::Debug for MemberSampler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {:?}", self.entry.about.name, self.settings)
    }
}
