//! Resampling for callers with data in their own units: Rust, Python and the `resample` command.

use crate::{Effect, Fallback, Origin, RATIO, Resampled, SamplerEntry, Train};
use base::params::{Settings, Value};
use base::{Labelled, Result, Scale, Scaler, Seed, refuse};
use ndarray::{Array2, ArrayView2};
use std::collections::BTreeSet;

/// How many rows each class should end with.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum Amount {
    /// The method's own amount, which is usually full balance.
    #[default]
    Own,
    /// For oversamplers: new rows as a percentage of each class, up to balance.
    Ratio(f64),
    /// A row count per class, in the sorted order of the labels.
    Counts(Vec<usize>),
}

#[derive(Debug, Clone, Default)]
pub struct Request {
    pub amount: Amount,
    /// The units in which distances and energies are measured.
    pub scale: Scale,
    pub seed: u64,
}

/// Resampled rows: those that were kept, in their order, and then the new ones.
#[derive(Debug, Clone)]
pub struct Arrays<L> {
    pub x: Array2<f64>,
    pub y: Vec<L>,
    pub origins: Vec<Origin>,
    /// Classes are numbered in the sorted order of the labels.
    pub fallbacks: Vec<Fallback>,
}

impl SamplerEntry {
    /// Validates `given`, resamples a scaled copy of `data`, and returns to its units. Values that
    /// the sampler did not change come back exactly.
    pub fn resample_in_units(
        &self,
        given: &Settings,
        data: &Labelled,
        request: &Request,
    ) -> Result<Resampled> {
        let mut given = given.clone();
        if let Amount::Ratio(ratio) = request.amount {
            given.insert(RATIO.to_owned(), Value::Real(ratio));
        }
        let settings = self.about.resolve(&given)?;
        let counts = data.class_counts();
        let targets = match &request.amount {
            Amount::Counts(targets) => self.checked_targets(&counts, targets)?,
            _ => self.targets(&settings, &counts),
        };
        let scaler = Scaler::fit(request.scale, &data.x);
        let mut scaled = data.clone();
        scaler.apply(&mut scaled.x);
        let mut output =
            self.resample_to(&settings, &Train::new(&scaled), &targets, Seed(request.seed))?;
        for (row, origin) in output.data.x.iter_mut().zip(&output.origins) {
            let parent = data.x.row(origin.parents().next().unwrap_or(0));
            match origin {
                Origin::Original(_) => row.copy_from_slice(parent),
                _ => scaler.undo(row, parent),
            }
        }
        Ok(output)
    }

    fn checked_targets(&self, counts: &[usize], targets: &[usize]) -> Result<Vec<usize>> {
        if targets.len() != counts.len() {
            refuse!("there are {} classes but {} target counts", counts.len(), targets.len());
        }
        for (class, (&count, &target)) in counts.iter().zip(targets).enumerate() {
            let possible = match self.effect {
                Effect::Adds => target >= count,
                Effect::Removes => (1..=count).contains(&target),
                Effect::Cleans => target <= count,
                Effect::Resizes => target > 0,
                Effect::Nothing => target == count,
            };
            if !possible {
                refuse!(
                    "{} cannot take class number {class} from {count} rows to {target}",
                    self.about.name
                );
            }
        }
        Ok(targets.to_vec())
    }
}

pub(crate) fn resample_arrays<L: Ord + Clone>(
    entry: &SamplerEntry,
    settings: &Settings,
    x: ArrayView2<f64>,
    y: &[L],
    request: &Request,
) -> Result<Arrays<L>> {
    let labels: Vec<&L> = y.iter().collect::<BTreeSet<_>>().into_iter().collect();
    let y = y.iter().map(|label| labels.partition_point(|known| *known < label)).collect();
    let output =
        entry.resample_in_units(settings, &Labelled::from_array(x, y, labels.len())?, request)?;
    let y = output.data.y.iter().map(|&class| labels[class].clone()).collect();
    Ok(Arrays { x: output.data.x.into(), y, origins: output.origins, fallbacks: output.fallbacks })
}

/// Data to try a sampler on: 40 rows of class `"a"` and 10 of class `"b"`, which overlap a little.
pub fn example() -> (Array2<f64>, Vec<&'static str>) {
    let mut rng = Seed(1).rng();
    let x =
        Array2::from_shape_fn((50, 2), |(row, _)| rng.normal() + if row < 40 { 0.0 } else { 1.5 });
    (x, [["a"; 40].as_slice(), &["b"; 10]].concat())
}
