//! Turns a method's grid into the candidates that are tried.

use crate::Registry;
use crate::config::methods::THEN;
use base::params::{AUTO, About, Settings, Value};
use base::{Error, Result, Seed, limits, refuse};
use classifiers::ClassifierEntry;
use itertools::Itertools;
use records::sheets::SEPARATOR;
use records::{Key, Method};
use samplers::{Effect, RATIO, Resampled, SamplerEntry, Train};
use std::collections::{BTreeMap, HashMap, HashSet};

type Grid = BTreeMap<String, Vec<Value>>;

/// Points that are looked at for each one wanted, before a grid is taken to have no more valid ones.
const PATIENCE: usize = 200;

pub struct SamplerSearch {
    first: SamplerEntry,
    then: Option<SamplerEntry>,
    pub candidates: Vec<Candidate>,
    /// Per classifier, the positions of the candidates that its budget allows, in the order tried.
    pub tried: Vec<Vec<usize>>,
    /// Changes when the code does.
    pub fingerprint: String,
}

pub struct Candidate {
    pub first: Settings,
    pub then: Settings,
    /// The tuned values, as the results list them.
    pub shown: String,
    /// Equal for candidates that differ only in the first sampler's `ratio`.
    apart_from_ratio: Key,
}

impl SamplerSearch {
    pub fn new(
        method: &Method,
        registry: &Registry,
        budgets: &[usize],
        seed: Seed,
    ) -> Result<Self> {
        let first = registry.sampler(&method.name)?;
        let then = method.then.as_deref().map(|name| registry.sampler(name)).transpose()?;
        let resolve = |point: &Settings| {
            let (later, own): (Settings, Settings) =
                point.clone().into_iter().partition(|(name, _)| name.starts_with(THEN));
            let later = later
                .into_iter()
                .map(|(name, value)| (name[THEN.len()..].to_owned(), value))
                .collect();
            let then = then
                .as_ref()
                .map(|then| then.about.resolve(&later))
                .transpose()?
                .unwrap_or_default();
            let others: Vec<_> = point
                .iter()
                .filter(|(name, _)| *name != RATIO || first.effect != Effect::Adds)
                .collect();
            Ok(Candidate {
                first: first.about.resolve(&own)?,
                then,
                shown: shown(&method.grid, point),
                apart_from_ratio: Key::of(format!("{others:?}")),
            })
        };
        let default = |name: &str| {
            let (about, name) = name
                .strip_prefix(THEN)
                .zip(then.as_ref())
                .map_or((&first.about, name), |(name, then)| (&then.about, name));
            about.param(name).map_or(AUTO.into(), |param| param.default.clone())
        };
        let (mut candidates, mut positions, mut tried) = (Vec::new(), HashMap::new(), Vec::new());
        for &budget in budgets {
            let place = |candidate: Candidate| {
                *positions
                    .entry(format!("{:?} {:?}", candidate.first, candidate.then))
                    .or_insert_with(|| {
                        candidates.push(candidate);
                        candidates.len() - 1
                    })
            };
            tried.push(
                search(&method.grid, budget, seed, default, resolve)?
                    .into_iter()
                    .map(place)
                    .collect(),
            );
        }
        let fingerprint = [&first]
            .into_iter()
            .chain(&then)
            .map(|entry| registry.fingerprint(&entry.about))
            .join(" ");
        Ok(Self { first, then, candidates, tried, fingerprint })
    }

    pub fn resample(&self, candidate: usize, train: &Train, seed: Seed) -> Result<Resampled> {
        let Candidate { first, then, .. } = &self.candidates[candidate];
        let output = self.first.resample(first, train, seed)?;
        match &self.then {
            Some(next) => output.then(seed, |train, seed| next.resample(then, train, seed)),
            None => Ok(output),
        }
    }

    /// For each of `candidates`, the first of them that does the same work on classes of these
    /// sizes. Ratios past balance all do.
    pub fn twins(&self, candidates: &[usize], counts: &[usize]) -> Vec<usize> {
        let mut earliest = HashMap::new();
        let twin = |&number: &usize| {
            let candidate = &self.candidates[number];
            *earliest
                .entry((candidate.apart_from_ratio, self.first.targets(&candidate.first, counts)))
                .or_insert(number)
        };
        candidates.iter().map(twin).collect()
    }
}

pub struct ClassifierSearch {
    pub entry: ClassifierEntry,
    pub candidates: Vec<Settings>,
    pub shown: Vec<String>,
    /// Fits per training set: stages share one.
    pub fits: usize,
    pub fingerprint: String,
}

impl ClassifierSearch {
    /// A classifier's grid is always searched whole.
    pub fn new(method: &Method, registry: &Registry) -> Result<Self> {
        let entry = registry.classifier(&method.name)?;
        if size(&method.grid) > limits::GRID_VALUES {
            refuse!(
                "this classifier's grid is past the limit of {} candidates",
                limits::GRID_VALUES
            );
        }
        let about: &About = &entry.about;
        let candidates: Vec<Settings> =
            in_order(&method.grid).map(|point| about.resolve(&point)).collect::<Result<_>>()?;
        let shown = candidates.iter().map(|point| shown(&method.grid, point)).collect();
        let stages = entry.staged_by.and_then(|name| method.grid.get(name)).map_or(1, Vec::len);
        Ok(Self {
            fits: candidates.len() / stages,
            fingerprint: registry.fingerprint(about).to_string(),
            entry,
            candidates,
            shown,
        })
    }
}

fn size(grid: &Grid) -> usize {
    grid.values().fold(1, |size, values| size.saturating_mul(values.len()))
}

fn shown(grid: &Grid, point: &Settings) -> String {
    point
        .iter()
        .filter(|(name, _)| grid.get(*name).is_some_and(|values| values.len() > 1))
        .map(|(name, value)| format!("{name}={value}"))
        .join(SEPARATOR)
}

fn point(grid: &Grid, positions: &[usize]) -> Settings {
    grid.iter()
        .zip(positions)
        .map(|((name, values), &position)| (name.clone(), values[position].clone()))
        .collect()
}

fn in_order(grid: &Grid) -> impl Iterator<Item = Settings> {
    grid.values()
        .map(|values| 0..values.len())
        .multi_cartesian_product()
        .map(|positions| point(grid, &positions))
}

/// The whole grid if its valid points are within `budget`, and otherwise a sample.
fn search<C>(
    grid: &Grid,
    budget: usize,
    seed: Seed,
    default: impl Fn(&str) -> Value,
    resolve: impl Fn(&Settings) -> Result<C>,
) -> Result<Vec<C>> {
    let attempts = PATIENCE * budget;
    if size(grid) <= attempts {
        let valid: Vec<C> =
            in_order(grid).flat_map(|point| resolve(&point)).take(budget + 1).collect();
        if (1..=budget).contains(&valid.len()) {
            return Ok(valid);
        }
    }
    let sample: Vec<C> = sampled(grid, seed, default, attempts)
        .flat_map(|point| resolve(&point))
        .take(budget)
        .collect();
    if sample.is_empty() {
        let cause = in_order(grid).next().and_then(|point| resolve(&point).err());
        return Err(cause
            .unwrap_or_else(|| Error::Input("almost no point of this grid is valid".to_owned())));
    }
    Ok(sample)
}

/// Distinct points, starting nearest the defaults. Each parameter deals its values from a deck that
/// is reshuffled when it runs out, so any number of draws covers every axis evenly.
fn sampled(
    grid: &Grid,
    seed: Seed,
    default: impl Fn(&str) -> Value,
    draws: usize,
) -> impl Iterator<Item = Settings> {
    let deck = |(name, values): (&String, &Vec<Value>)| {
        let (mut rng, first) = (seed.child(name, 0).rng(), nearest(values, &default(name)));
        let mut deck: Vec<usize> =
            (0..values.len()).filter(|&position| position != first).collect();
        rng.shuffle(&mut deck);
        deck.push(first);
        let size = values.len();
        move || {
            if deck.is_empty() {
                deck.extend(0..size);
                rng.shuffle(&mut deck);
            }
            deck.pop().expect("a value")
        }
    };
    let mut decks: Vec<_> = grid.iter().map(deck).collect();
    let mut seen = HashSet::new();
    let drawn =
        (0..draws).map(move |_| decks.iter_mut().map(|deal| deal()).collect::<Vec<usize>>());
    drawn
        .filter(move |positions| seen.insert(positions.clone()))
        .map(|positions| point(grid, &positions))
}

/// A default of `auto`, such as full balance, is nearest to the largest number.
fn nearest(values: &[Value], default: &Value) -> usize {
    let closeness = |value: &Value| match (value.number(), default.number()) {
        _ if value == default => f64::INFINITY,
        (Some(number), Some(default)) => -(number - default).abs(),
        (Some(number), None) => number,
        (None, _) => f64::NEG_INFINITY,
    };
    base::math::argmax(&values.iter().map(closeness).collect::<Vec<_>>())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tenths(names: &[&str]) -> Grid {
        names
            .iter()
            .map(|&name| (name.to_owned(), (1..=10).map(Value::Integer).collect()))
            .collect()
    }

    fn points(grid: &Grid, budget: usize) -> Vec<Settings> {
        search(grid, budget, Seed(1), |_| Value::Real(4.2), |point| Ok(point.clone())).unwrap()
    }

    #[test]
    fn a_huge_grid_is_sampled_evenly_from_the_defaults() {
        let grid = tenths(&["a", "b", "c", "d", "e", "f", "g", "h", "i"]);
        let sample = points(&grid, 160);
        assert!(sample[0].values().all(|value| *value == Value::Integer(4)));
        assert_eq!(points(&grid, 16), sample[..16]);
        for (name, values) in &grid {
            assert!(
                values.iter().all(|value| sample
                    .iter()
                    .filter(|point| point[name] == *value)
                    .count()
                    == 16)
            );
        }
    }

    #[test]
    fn a_grid_within_budget_is_searched_whole() {
        let distinct = |budget| {
            points(&tenths(&["a", "b"]), budget)
                .iter()
                .map(|point| format!("{point:?}"))
                .unique()
                .count()
        };
        assert_eq!([distinct(99), distinct(100), distinct(500)], [99, 100, 100]);
    }
}
