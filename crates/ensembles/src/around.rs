//! An ensemble's registry entry for samplers that are chosen at run time, with their parameters.

use crate::MemberSampler;
use base::params::{About, Field, Kind, Param, SAMPLER, Settings, Value};
use base::{Result, refuse};
use classifiers::{Classifier, ClassifierEntry};
use samplers::SamplerEntry;
use std::sync::Arc;

const PREFIX: &str = "sampler.";

/// An ensemble with a `sampler` parameter.
pub(crate) trait TakesSampler: Classifier {
    fn sampler_mut(&mut self) -> &mut MemberSampler;
}

/// [`around`](crate::around()) for one ensemble.
pub(crate) fn entry<E: TakesSampler>(
    ensemble: &About,
    samplers: &[SamplerEntry],
    keys: &[&String],
) -> Result<ClassifierEntry> {
    let mut entry = ClassifierEntry::of::<E>(&ensemble.source);
    let default = ensemble.param(SAMPLER)?.default.clone();
    for param in entry.about.params.iter_mut().filter(|param| param.name == SAMPLER) {
        // The registry has looked the names up.
        param.kind = Kind::Any;
    }
    for key in keys {
        let Some(name) = key.strip_prefix(PREFIX) else { continue };
        let [sampler] = samplers else {
            refuse!("several samplers are given by their names alone; add a pipeline for each");
        };
        if name == "k" && ensemble.param("k").is_ok() {
            refuse!("{} sets its sampler's `k`; write `k` beside `{SAMPLER}`", ensemble.name);
        }
        let param = sampler.about.param(name)?.clone();
        entry.about.params.push(Param { name: (*key).clone(), ..param });
    }

    let choice = Choice { samplers: samplers.iter().cloned().map(Arc::new).collect(), default };
    let checked = choice.clone();
    entry.about.check = Arc::new(move |settings| {
        let sampler = checked.sampler(settings)?;
        let k = settings.get("k").and_then(usize::from_value);
        k.map_or(Ok(()), |k| sampler.with_k(k).map(drop))
    });
    Ok(entry.built_by(move |settings| {
        let mut plain = settings.clone();
        plain.insert(SAMPLER.to_owned(), choice.default.clone());
        let mut ensemble = E::from_settings(&plain);
        *ensemble.sampler_mut() = choice.sampler(settings)?;
        Ok(ensemble)
    }))
}

#[derive(Clone)]
struct Choice {
    samplers: Vec<Arc<SamplerEntry>>,
    default: Value,
}

impl Choice {
    /// The sampler that an ensemble's settings describe.
    fn sampler(&self, settings: &Settings) -> Result<MemberSampler> {
        let name = settings.get(SAMPLER).unwrap_or(&self.default).to_string();
        let Some(entry) = self.samplers.iter().find(|entry| entry.about.name == name) else {
            refuse!("`{SAMPLER}` must be the name of a sampler, not {name}");
        };
        let own = |(key, value): (&String, &Value)| {
            Some((key.strip_prefix(PREFIX)?.to_owned(), value.clone()))
        };
        MemberSampler::new(Arc::clone(entry), &settings.iter().filter_map(own).collect())
    }
}
