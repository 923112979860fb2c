//! Resampling for callers with data in their own units: Rust, Python and the `resample` command.

use crate::growth::{PROPORTION, RATIO};
use crate::{Effect, Fallback, Origin, Resampled, SamplerEntry, Train};
use base::params::{Settings, Value};
use base::{Labelled, Matrix, NumberKind, Result, Scale, Scaler, Seed, refuse};
use ndarray::{Array2, ArrayView2};
use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::ops::Range;

/// How many rows each class should end with.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum Amount {
    /// The method's own amount, which is usually full balance.
    #[default]
    Own,
    /// For oversamplers: new rows as a percentage of each class, up to balance.
    Ratio(f64),
    /// For oversamplers: new rows as a share of each class's gap to the largest.
    Proportion(f64),
    /// A row count per class, in the sorted order of the labels. A method that aims at exact
    /// counts meets them or is refused. One that cleans may edit each class that is above its count.
    Counts(Vec<usize>),
}

/// How to resample. Name the fields that matter, and end with `..Request::default()`.
#[derive(Debug, Clone, Default)]
pub struct Request {
    pub amount: Amount,
    /// The units in which distances and energies are measured.
    pub scale: Scale,
    pub seed: u64,
    /// Gives new and moved values as the method made them. Otherwise two-valued and whole-number
    /// columns stay so, within their range.
    pub raw: bool,
    /// The kind of each column, from a caller that knows them. Otherwise the values decide.
    pub kinds: Option<Vec<NumberKind>>,
    /// The columns whose numbers are codes of a category's levels. A sampler that would measure
    /// them as numbers refuses.
    pub categories: Vec<usize>,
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
        given.extend(match request.amount {
            Amount::Ratio(percent) => Some((RATIO.to_owned(), Value::Real(percent))),
            Amount::Proportion(share) => Some((PROPORTION.to_owned(), Value::Real(share))),
            Amount::Own | Amount::Counts(_) => None,
        });
        let settings = self.about.resolve(&given)?;
        if let Some(kinds) = request.kinds.as_ref().filter(|kinds| kinds.len() != data.x.columns())
        {
            refuse!("there are {} columns but {} kinds", data.x.columns(), kinds.len());
        }
        let counts = data.class_counts();
        let targets = match &request.amount {
            Amount::Counts(targets) => self.checked_targets(&counts, targets)?,
            _ => self.targets(&settings, &counts),
        };
        let categories = self.checked_categories(&request.categories, data.x.columns())?;
        let scaler = fit_scaler(&data.x, request);
        let mut scaled = data.clone();
        scaler.apply(&mut scaled.x);
        let mut train = Train::new(&scaled);
        train.categories = categories;
        let mut output = self.resample_to(&settings, &train, &targets, Seed(request.seed))?;
        if matches!(request.amount, Amount::Counts(_)) && (self.meets_targets)(&settings) {
            self.check_met(&counts, &targets, &output)?;
        }
        restore_units(&mut output, &data.x, &scaler, request);
        Ok(output)
    }

    fn checked_categories(&self, named: &[usize], columns: usize) -> Result<Vec<Range<usize>>> {
        if !named.is_empty() && !self.takes_categories {
            refuse!("{} takes no categories; encode them first, or use smote-nc", self.about.name);
        }
        if let Some(column) = named.iter().find(|&&column| column >= columns) {
            refuse!("column number {column} cannot be a category: there are {columns} columns");
        }
        let distinct: BTreeSet<usize> = named.iter().copied().collect();
        Ok(distinct.into_iter().map(|column| column..column + 1).collect())
    }

    fn check_met(&self, counts: &[usize], targets: &[usize], output: &Resampled) -> Result<()> {
        let reached = output.data.class_counts();
        let Some(class) = (0..targets.len()).find(|&class| reached[class] != targets[class]) else {
            return Ok(());
        };
        let fallbacks = output.fallbacks.iter().filter(|fallback| fallback.class == class);
        let causes: String = fallbacks.map(|fallback| format!("; {}", fallback.what)).collect();
        refuse!(
            "{} cannot take class number {class} from {} rows to {}: it would end with {}{causes}",
            self.about.name,
            counts[class],
            targets[class],
            reached[class]
        )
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

/// Codes must come back exactly, so they pose as columns of zeros, which no scale changes.
fn fit_scaler(x: &Matrix, request: &Request) -> Scaler {
    if request.categories.is_empty() {
        return Scaler::fit(request.scale, x);
    }
    let mut numbers = x.clone();
    for row in numbers.iter_mut() {
        for &column in &request.categories {
            row[column] = 0.0;
        }
    }
    Scaler::fit(request.scale, &numbers)
}

/// Takes `output` back to the units of `input`, and to the kinds of its columns.
fn restore_units(output: &mut Resampled, input: &Matrix, scaler: &Scaler, request: &Request) {
    // Methods that only keep and copy rows never need them.
    let kinds = LazyCell::new(|| discrete_columns(input, request));
    for (row, origin) in output.data.x.iter_mut().zip(&mut output.origins) {
        let parent = input.row(origin.parents().next().unwrap_or(0));
        if let Origin::Original(_) = origin {
            row.copy_from_slice(parent);
            continue;
        }
        scaler.undo(row, parent);
        if row != parent {
            let is_new = matches!(origin, Origin::Synthetic(_));
            for &(column, kind) in kinds.iter() {
                // A value that stands in for a missing one may be of another kind. A row that
                // only moves keeps it, so that the caller can see that it was not touched.
                if is_new || row[column] != parent[column] {
                    row[column] = kind.nearest(row[column]);
                }
            }
        }
        if let Origin::Moved(source) = *origin
            && row == parent
        {
            *origin = Origin::Original(source);
        }
    }
}

/// The columns that cannot hold just any value, with their kinds.
fn discrete_columns(x: &Matrix, request: &Request) -> Vec<(usize, NumberKind)> {
    if request.raw {
        return Vec::new();
    }
    let kind = |column: usize| match &request.kinds {
        Some(kinds) => kinds[column],
        None => kind_of_column(x, column),
    };
    (0..x.columns())
        .map(|column| (column, kind(column)))
        .filter(|(_, kind)| *kind != NumberKind::Measurement)
        .collect()
}

fn kind_of_column(x: &Matrix, column: usize) -> NumberKind {
    let values = x.iter().map(|row| row[column]);
    // Reading down a column is slow, and the first rows are enough to show most measurements.
    let first = values.clone().take(8);
    let vary = first.clone().any(|value| value != x.at(0, column));
    if vary && NumberKind::of(first) == NumberKind::Measurement {
        NumberKind::Measurement
    } else {
        NumberKind::of(values)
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
