//! One table of an experiment file that describes a method or a pipeline.

use super::layers::Place;
use super::{document, values};
use crate::Registry;
use base::params::About;
use base::{Result, unknown};
use itertools::Itertools;
use records::Stage;
use serde::de::DeserializeOwned;
use std::collections::BTreeMap;
use std::num::NonZeroUsize;

const PRESET: &str = "preset";

/// Keys under a name, which any method can start from.
pub type Presets<'a> = BTreeMap<String, Entry<'a>>;

#[derive(Clone, Copy)]
pub enum Role {
    Sampler,
    Classifier,
}

/// Each value knows its own place, since a preset may be in another file.
#[derive(Clone)]
pub struct Entry<'a> {
    pub place: Place<'a>,
    values: Vec<Keyed<'a>>,
}

#[derive(Clone)]
struct Keyed<'a> {
    key: String,
    value: toml::Value,
    place: Place<'a>,
}

impl<'a> Entry<'a> {
    pub fn new(place: Place<'a>, table: &toml::Table) -> Self {
        let keyed = |(key, value): (&String, &toml::Value)| Keyed {
            key: key.clone(),
            value: value.clone(),
            place: place.inside(key),
        };
        Self { values: table.iter().map(keyed).collect(), place }
    }

    /// Takes the keys that it lacks from the preset that it names, if any.
    pub fn with_preset(mut self, presets: &Presets<'a>) -> Result<Self> {
        // Without presets, the word is free for a Python method's own use.
        if presets.is_empty() && self.find("python").is_some() {
            return Ok(self);
        }
        let Some(name) = self.get::<String>(PRESET)? else { return Ok(self) };
        let Some(preset) = presets.get(&name) else {
            return Err(self.place_of(PRESET).locate(unknown(PRESET, &name, presets.keys())));
        };
        self.values.retain(|own| own.key != PRESET);
        let lacking = preset.values.iter().filter(|given| self.find(&given.key).is_none());
        self.values.extend(lacking.cloned().collect_vec());
        Ok(self)
    }

    fn find(&self, key: &str) -> Option<&Keyed<'a>> {
        self.values.iter().find(|keyed| keyed.key == key)
    }

    pub fn place_of(&self, key: &str) -> Place<'a> {
        self.find(key).map_or(&self.place, |keyed| &keyed.place).clone()
    }

    pub fn has(&self, key: &str) -> bool {
        self.find(key).is_some()
    }

    pub fn get<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>> {
        let Some(Keyed { value, place, .. }) = self.find(key) else { return Ok(None) };
        let typed = value.clone().try_into();
        typed.map(Some).map_err(|cause: toml::de::Error| {
            place.locate(document::reworded(cause.message()).at(format!("`{key}`")))
        })
    }

    /// As [`get`](Self::get), and removes the key.
    pub fn take<T: DeserializeOwned>(&mut self, key: &str) -> Result<Option<T>> {
        let value = self.get(key)?;
        self.values.retain(|keyed| keyed.key != key);
        Ok(value)
    }

    /// Gives a key that it has another value.
    pub fn replace(&mut self, key: &str, value: toml::Value) {
        if let Some(keyed) = self.values.iter_mut().find(|keyed| keyed.key == key) {
            keyed.value = value;
        }
    }

    /// Adds, as `key`, what another entry has under `their_key`.
    pub fn adopt(&mut self, key: &str, other: &Self, their_key: &str) {
        let renamed = |theirs: &Keyed<'a>| Keyed { key: key.to_owned(), ..theirs.clone() };
        self.values.extend(other.find(their_key).map(renamed));
    }

    pub fn limit(&self, key: &str) -> Result<Option<usize>> {
        let limit = self.get::<NonZeroUsize>(key).map_err(|_| {
            self.place_of(key).error(format!("`{key}` must be a whole number, 1 or more"))
        })?;
        Ok(limit.map(usize::from))
    }

    pub fn refuse_others(&self, what: &str, known: &[&str]) -> Result<()> {
        match self.values.iter().find(|keyed| !known.contains(&keyed.key.as_str())) {
            Some(Keyed { key, place, .. }) => Err(place.locate(unknown(what, key, known))),
            None => Ok(()),
        }
    }

    /// The table under `key`, or an empty one.
    pub fn table(&self, key: &str) -> Result<Self> {
        Ok(Self::new(self.place_of(key), &self.get(key)?.unwrap_or_default()))
    }

    /// The methods under `key`: a name, a table, or a list of those.
    pub fn methods(&self, key: &str, presets: &Presets<'a>) -> Result<Vec<Self>> {
        let method = |place: Place<'a>, value: &toml::Value| match value {
            toml::Value::Table(table) => Self::new(place, table).with_preset(presets),
            toml::Value::String(_) => {
                Ok(Self::new(place, &[("name".to_owned(), value.clone())].into_iter().collect()))
            }
            _ => Err(place.error(format!(
                "`{key}` takes a method's name, or a table such as {{ name = \"smote\", k = 3 }}"
            ))),
        };
        match self.find(key) {
            None => Ok(Vec::new()),
            Some(Keyed { value: toml::Value::Array(list), place, .. }) => {
                let numbered = list.iter().enumerate();
                numbered.map(|(number, value)| method(place.inside(number), value)).collect()
            }
            Some(Keyed { value, place, .. }) => Ok(vec![method(place.clone(), value)?]),
        }
    }

    pub fn about(&self, registry: &Registry, role: Role) -> Result<About> {
        let (key, name): (_, String) = match (self.get("name")?, self.get("python")?) {
            (Some(name), None) => ("name", name),
            (None, Some(path)) => ("python", path),
            _ => return Err(self.place_of("name").error("give either `name` or `python`")),
        };
        let place = self.place_of(key);
        place.require(About::is_foreign_name(&name) == (key == "python"), || {
            "a Python method is written as python = \"module:Class\"".to_owned()
        })?;
        let about = match role {
            Role::Sampler => registry.sampler(&name).map(|entry| entry.about),
            Role::Classifier => registry.classifier(&name).map(|entry| entry.about),
        };
        about.map_err(|error| place.locate(error))
    }

    /// The method with the values to try for every parameter, the defaults included. All keys but
    /// its name and `own_keys` are parameters.
    pub fn stage(&self, about: &About, own_keys: &[&str]) -> Result<Stage> {
        let own_keys = [&["name", "python"], own_keys].concat();
        let mut stage = Stage::new(&about.name);
        stage.grid.extend(about.defaults().into_iter().map(|(name, value)| (name, vec![value])));
        for Keyed { key, place, .. } in &self.values {
            if own_keys.contains(&key.as_str()) {
                continue;
            }
            if about.param(key).is_err() {
                let params = about.params.iter().map(|param| param.name.as_str());
                let what = format!("{} parameter", about.name);
                return Err(place.locate(unknown(&what, key, params.chain(own_keys))));
            }
            self.set_parameter(key, about, &mut stage)?;
        }
        Ok(stage)
    }

    /// Puts the values under `key` in the stage's grid, once its method has accepted them.
    pub fn set_parameter(&self, key: &str, about: &About, stage: &mut Stage) -> Result<()> {
        let Some(Keyed { value, place, .. }) = self.find(key) else { return Ok(()) };
        let accepted = || -> Result<Vec<_>> {
            let param = about.param(key)?;
            values::read(key, value)?.iter().map(|value| param.accept(value)).collect()
        };
        let values = accepted().map_err(|error| place.locate(error))?;
        let distinct = values.into_iter().unique_by(|value| format!("{value:?}"));
        stage.grid.insert(key.to_owned(), distinct.collect());
        Ok(())
    }
}
