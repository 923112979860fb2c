//! `[[samplers]]` and `[[classifiers]]`.

use super::Document;
use crate::Registry;
use base::params::{About, Value};
use base::{Error, Result, limits, refuse, unknown};
use itertools::{Itertools, iproduct};
use records::{Method, Overrides};
use serde::Deserialize;
use std::collections::BTreeMap;

pub const THEN: &str = "then.";

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Sampler,
    Classifier,
}

impl Role {
    pub fn key(self) -> &'static str {
        if self == Self::Sampler { "samplers" } else { "classifiers" }
    }

    fn own_keys(self) -> &'static [&'static str] {
        match self {
            Self::Sampler => &["name", "python", "label", "ranked", "then", "with"],
            Self::Classifier => &["name", "python", "label", "repeats", "budget", "quick_budget"],
        }
    }
}

pub fn resolve(
    document: &Document,
    registry: &Registry,
    role: Role,
    tables: &[toml::Table],
) -> Result<Vec<Method>> {
    let mut methods: Vec<Method> = Vec::new();
    for (number, table) in tables.iter().enumerate() {
        let entry =
            Entry { document, registry, role, table, place: format!("{}.{number}", role.key()) };
        let method = entry.method()?;
        let is_new = methods.iter().all(|known| known.label != method.label);
        document.require(&entry.place_of("label"), is_new, || {
            format!("two {} are labelled `{}`; give one its own `label`", role.key(), method.label)
        })?;
        methods.push(method);
    }
    Ok(methods)
}

/// Every classifier must take what a sampler's `with` gives it, and leave that to the sampler.
pub fn check_overrides(
    document: &Document,
    registry: &Registry,
    samplers: &[Method],
    classifiers: &[Method],
) -> Result<()> {
    let check = |classifier: &Method, name: &String, value: &Value| {
        let about = registry.classifier(&classifier.name)?.about;
        let param = about.param(name)?;
        if classifier.grid.get(name).is_some_and(|own| *own != [param.default.clone()]) {
            refuse!("the classifier `{}` sets `{name}` too; set it in one place", classifier.label);
        }
        param.accept(value).map(drop)
    };
    for (number, sampler) in samplers.iter().enumerate() {
        for ((name, value), classifier) in iproduct!(&sampler.with.for_classifier(), classifiers) {
            check(classifier, name, value)
                .map_err(|error| document.at(&format!("samplers.{number}.with"), error))?;
        }
    }
    Ok(())
}

struct Entry<'a> {
    document: &'a Document,
    registry: &'a Registry,
    role: Role,
    table: &'a toml::Table,
    place: String,
}

impl Entry<'_> {
    fn place_of(&self, key: &str) -> String {
        format!("{}.{key}", self.place)
    }

    fn at(&self, key: &str, error: Error) -> Error {
        self.document.at(&self.place_of(key), error)
    }

    fn get<'de, T: Deserialize<'de>>(&self, key: &str, expected: &str) -> Result<Option<T>> {
        let value = self.table.get(key).map(|value| value.clone().try_into());
        value
            .transpose()
            .map_err(|_| self.at(key, Error::Input(format!("`{key}` must be {expected}"))))
    }

    fn limit(&self, key: &str) -> Result<Option<usize>> {
        Ok(self.get::<std::num::NonZeroUsize>(key, "a whole number, 1 or more")?.map(usize::from))
    }

    fn method(&self) -> Result<Method> {
        let about = self.about()?;
        let mut grid = self.grid(&about, self.role.own_keys())?;
        let then = match self.table.get("then") {
            None => None,
            Some(then) => {
                let table = then
                    .as_table()
                    .cloned()
                    .unwrap_or_else(|| [("name".to_owned(), then.clone())].into_iter().collect());
                let entry = Entry { table: &table, place: self.place_of("then"), ..*self };
                let about = entry.about()?;
                grid.extend(
                    entry
                        .grid(&about, &["name", "python"])?
                        .into_iter()
                        .map(|(name, values)| (format!("{THEN}{name}"), values)),
                );
                Some(about.name)
            }
        };
        let class_or_name = |name: &str| name.rsplit(':').next().unwrap_or(name).to_owned();
        let label = self.get("label", "text")?.unwrap_or_else(|| {
            [&about.name].into_iter().chain(&then).map(|name| class_or_name(name)).join("+")
        });
        let ranked = self.get("ranked", "true or false")?.unwrap_or(true);
        let (repeats, budget, quick_budget) =
            (self.limit("repeats")?, self.limit("budget")?, self.limit("quick_budget")?);
        let (name, with) = (about.name, self.overrides()?);
        Ok(Method { label, name, ranked, repeats, budget, quick_budget, then, with, grid })
    }

    fn overrides(&self) -> Result<Overrides> {
        const KEYS: [&str; 4] = ["scale", "scoring", "class_weight", "decision"];
        let table: toml::Table =
            self.get("with", "a table, such as { scale = \"none\" }")?.unwrap_or_default();
        let overrides = match table.keys().find(|key| !KEYS.contains(&key.as_str())) {
            Some(key) => Err(unknown("key of `with`", key, KEYS)),
            None => table
                .try_into()
                .map_err(|cause: toml::de::Error| Error::Input(cause.message().to_owned())),
        };
        overrides.map_err(|error| self.at("with", error))
    }

    fn about(&self) -> Result<About> {
        let (key, name): (_, String) =
            match (self.get("name", "text")?, self.get("python", "text")?) {
                (Some(name), None) => ("name", name),
                (None, Some(path)) => ("python", path),
                _ => {
                    return Err(
                        self.at("name", Error::Input("give either `name` or `python`".to_owned()))
                    );
                }
            };
        let is_path = name.contains(':');
        self.document.require(&self.place_of(key), is_path == (key == "python"), || {
            "a Python method is written as python = \"module:Class\"".to_owned()
        })?;
        let about = match self.role {
            Role::Sampler => self.registry.sampler(&name).map(|entry| entry.about),
            Role::Classifier => self.registry.classifier(&name).map(|entry| entry.about),
        };
        about.map_err(|error| self.at(key, error))
    }

    /// The values to try for every parameter, the defaults included.
    fn grid(&self, about: &About, own_keys: &[&str]) -> Result<BTreeMap<String, Vec<Value>>> {
        let mut grid: BTreeMap<String, Vec<Value>> =
            about.defaults().into_iter().map(|(name, value)| (name, vec![value])).collect();
        for (key, written) in self.table.iter().filter(|(key, _)| !own_keys.contains(&key.as_str()))
        {
            let known = || {
                about.params.iter().map(|param| param.name.as_str()).chain(own_keys.iter().copied())
            };
            let param = about
                .param(key)
                .map_err(|_| unknown(&format!("{} parameter", about.name), key, known()));
            let accepted = param.and_then(|param| {
                values(key, written)?
                    .iter()
                    .map(|value| param.accept(value))
                    .collect::<Result<Vec<_>>>()
            });
            let values = accepted.map_err(|error| self.at(key, error))?;
            grid.insert(
                key.clone(),
                values.into_iter().unique_by(|value| format!("{value:?}")).collect(),
            );
        }
        Ok(grid)
    }
}

/// One value, a list, or a range.
fn values(key: &str, written: &toml::Value) -> Result<Vec<Value>> {
    let one = |value: &toml::Value| {
        value
            .clone()
            .try_into()
            .map_err(|_| Error::Input(format!("`{key}` takes numbers, text, true or false")))
    };
    let values = match written {
        toml::Value::Array(list) => list.iter().map(one).collect::<Result<_>>()?,
        toml::Value::Table(table) => range(table)?,
        single => vec![one(single)?],
    };
    if !(1..=limits::GRID_VALUES).contains(&values.len()) {
        refuse!("`{key}` needs at least one value, and its limit is {}", limits::GRID_VALUES);
    }
    Ok(values)
}

fn range(table: &toml::Table) -> Result<Vec<Value>> {
    const KEYS: [&str; 3] = ["from", "to", "step"];
    if let Some(key) = table.keys().find(|key| !KEYS.contains(&key.as_str())) {
        return Err(unknown("range key", key, KEYS));
    }
    let number = |key| {
        table
            .get(key)
            .and_then(|value| value.as_float().or(value.as_integer().map(|whole| whole as f64)))
    };
    let [Some(from), Some(to), Some(step)] = KEYS.map(number) else {
        refuse!("a range needs the numbers `from`, `to` and `step`")
    };
    if !(step > 0.0 && step.is_finite() && from <= to && (to - from).is_finite()) {
        refuse!("a range needs `from` at most `to`, and a `step` above 0");
    }
    let steps = ((to - from) / step + 1e-9).min(limits::GRID_VALUES as f64) as usize;
    let value = |index: usize| match from + step * index as f64 {
        number if table.values().all(toml::Value::is_integer) => Value::Integer(number as i64),
        // Twelve digits make three steps of 0.1 the 0.3 that was meant.
        number => {
            Value::Real(format!("{number:.11e}").parse().expect("a number that was just printed"))
        }
    };
    Ok((0..=steps).map(value).collect())
}
