//! Picks the points of a grid that a budget allows.

use base::params::Value;
use base::{Error, Result, Seed};
use itertools::Itertools;
use std::collections::HashSet;

/// Points that are looked at for each one wanted, before a grid is taken to have no more valid ones.
const PATIENCE: usize = 200;

/// One parameter of one stage.
pub struct Axis<'a> {
    /// The stage's position in its pipeline.
    pub stage: usize,
    pub name: &'a str,
    pub values: &'a [Value],
    pub default: Value,
}

/// A position among the values of each axis.
pub type Point = Vec<usize>;

impl Axis<'_> {
    /// Orders the axes and names their random streams, so changing it would move scores.
    pub fn key(&self) -> String {
        "then.".repeat(self.stage) + self.name
    }

    /// A default of `auto`, such as full balance, is nearest to the largest number.
    fn nearest_to_default(&self) -> usize {
        let closeness = |value: &Value| match (value.number(), self.default.number()) {
            _ if *value == self.default => f64::INFINITY,
            (Some(number), Some(default)) => -(number - default).abs(),
            (Some(number), None) => number,
            (None, _) => f64::NEG_INFINITY,
        };
        base::math::argmax(&self.values.iter().map(closeness).collect_vec())
    }

    /// Endless positions, starting nearest the default. They are dealt from a deck that is
    /// reshuffled when it runs out, so any number of draws covers the axis evenly.
    fn dealer(&self, seed: Seed) -> impl FnMut() -> usize + use<> {
        let size = self.values.len();
        let first = self.nearest_to_default();
        let mut rng = seed.child(&self.key(), 0).rng();
        let mut deck = (0..size).filter(|&position| position != first).collect_vec();
        rng.shuffle(&mut deck);
        deck.push(first);
        move || {
            if deck.is_empty() {
                deck.extend(0..size);
                rng.shuffle(&mut deck);
            }
            deck.pop().expect("an axis has a value")
        }
    }
}

pub fn size<'a>(axes: impl IntoIterator<Item = &'a Axis<'a>>) -> usize {
    axes.into_iter().fold(1, |size, axis| size.saturating_mul(axis.values.len()))
}

/// Every point, with the last axis changing fastest.
pub fn in_order(axes: &[Axis]) -> impl Iterator<Item = Point> + use<> {
    axes.iter().map(|axis| 0..axis.values.len()).multi_cartesian_product()
}

/// The whole grid if its valid points are within `budget`, and otherwise a sample. A point is
/// valid if `resolve` accepts it.
pub fn within_budget<T>(
    axes: &[Axis],
    budget: usize,
    seed: Seed,
    resolve: impl Fn(&Point) -> Result<T>,
) -> Result<Vec<T>> {
    let attempts = PATIENCE * budget;
    if size(axes) <= attempts {
        let valid = in_order(axes).flat_map(|point| resolve(&point)).take(budget + 1).collect_vec();
        if (1..=budget).contains(&valid.len()) {
            return Ok(valid);
        }
    }
    let points = sampled(axes, seed, attempts);
    let sample = points.flat_map(|point| resolve(&point)).take(budget).collect_vec();
    if sample.is_empty() {
        resolve(&vec![0; axes.len()])?;
        return Err(Error::Input("almost no point of this grid is valid".to_owned()));
    }
    Ok(sample)
}

/// The distinct points among so many draws.
fn sampled(axes: &[Axis], seed: Seed, draws: usize) -> impl Iterator<Item = Point> {
    let mut dealers = axes.iter().map(|axis| axis.dealer(seed)).collect_vec();
    let mut seen = HashSet::new();
    (0..draws)
        .map(move |_| dealers.iter_mut().map(|deal| deal()).collect())
        .filter(move |point: &Point| seen.insert(point.clone()))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Points of a grid whose axes run from 1 to 10, with defaults nearest to 4.
    fn points(names: &[&str], budget: usize) -> Vec<Point> {
        let values = (1..=10).map(Value::Integer).collect_vec();
        let axis = |name| Axis { stage: 0, name, values: &values, default: Value::Real(4.2) };
        let axes = names.iter().copied().map(axis).collect_vec();
        within_budget(&axes, budget, Seed(1), |point| Ok(point.clone())).unwrap()
    }

    #[test]
    fn a_huge_grid_is_sampled_evenly_from_the_defaults() {
        let names = ["a", "b", "c", "d", "e", "f", "g", "h", "i"];
        let sample = points(&names, 160);
        assert_eq!(sample[0], [3; 9]);
        assert_eq!(points(&names, 16), sample[..16]);
        for axis in 0..names.len() {
            let times = sample.iter().counts_by(|point| point[axis]);
            assert_eq!(times.into_values().collect_vec(), [16; 10]);
        }
    }

    #[test]
    fn a_grid_within_budget_is_searched_whole() {
        let distinct = |budget| points(&["a", "b"], budget).iter().unique().count();
        assert_eq!([distinct(99), distinct(100), distinct(500)], [99, 100, 100]);
    }
}
