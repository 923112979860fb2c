//! From a data set's columns to the numbers that methods see.

mod choice;
mod codes;
mod target;

pub use choice::CategoryEncoding;
pub(crate) use choice::choose;
pub use codes::Coded;

use crate::read::excerpt;
use crate::{ColumnKind, Dataset, Feature, Training};
use base::{Gaps, Labelled, Matrix, Result, Scale, Scaler, Seed, limits, math, refuse};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use target::Rates;

/// Imputes, encodes categories and scales, with everything it knows taken from training rows.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Encoder {
    columns: Vec<Column>,
    /// The features whose gaps are flagged, in the last columns.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    flagged: Vec<usize>,
    width: usize,
    scaler: Scaler,
}

/// What a pipeline asks of its encoder. A [`Scale`] alone fills the gaps.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Encoding {
    pub scale: Scale,
    pub gaps: Gaps,
}

impl From<Scale> for Encoding {
    fn from(scale: Scale) -> Self {
        Self { scale, gaps: Gaps::Fill }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Column {
    /// Where its outputs begin.
    start: usize,
    coding: Coding,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Coding {
    Number {
        median: f64,
    },
    OneHot {
        /// The levels that training rows have, an output each. Others encode as zeros.
        levels: Vec<usize>,
        /// The most frequent, which fills gaps.
        usual: usize,
    },
    Target(Rates),
}

impl Coding {
    fn learn(training: &Training, number: usize, needs_median: bool) -> Self {
        let feature = &training.dataset.features[number];
        let values = training.rows.iter().map(|&row| training.values.at(row, number));
        let known = values.filter(|value| !value.is_nan());
        match feature.kind {
            ColumnKind::Category if feature.is_target_encoded => {
                Self::Target(Rates::learn(training, number))
            }
            ColumnKind::Category => {
                let known: Vec<usize> = known.map(|level| level as usize).collect();
                let counts = base::class_counts(&known, feature.levels.len());
                let usual = math::argmax(&counts);
                let seen = (0..counts.len()).filter(|&level| counts[level] > 0 || level == usual);
                Self::OneHot { levels: seen.collect(), usual }
            }
            _ => {
                let mut known = if needs_median { known.collect() } else { Vec::new() };
                Self::Number {
                    median: if known.is_empty() { 0.0 } else { math::median(&mut known) },
                }
            }
        }
    }

    fn width(&self) -> usize {
        match self {
            Self::Number { .. } => 1,
            Self::OneHot { levels, .. } => levels.len(),
            Self::Target(rates) => rates.width(),
        }
    }

    /// Fills the start of `outputs`, which are zeros.
    #[inline]
    fn write(&self, value: f64, outputs: &mut [f64]) {
        match self {
            Self::Number { median } => outputs[0] = if value.is_nan() { *median } else { value },
            Self::OneHot { levels, usual } => {
                let level = if value.is_nan() { *usual } else { value as usize };
                if let Ok(offset) = levels.binary_search(&level) {
                    outputs[offset] = 1.0;
                }
            }
            Self::Target(rates) => rates.write(value, outputs),
        }
    }

    fn suits(&self, feature: &Feature) -> bool {
        let is_category = feature.kind == ColumnKind::Category;
        match self {
            Self::Number { median } => !is_category && median.abs() <= limits::MAGNITUDE,
            Self::OneHot { levels, usual } => {
                is_category
                    && !feature.is_target_encoded
                    && levels.is_sorted_by(|a, b| a < b)
                    && levels.contains(usual)
                    && levels.iter().all(|&level| level < feature.levels.len())
            }
            Self::Target(rates) => {
                is_category && feature.is_target_encoded && rates.suit(feature.levels.len())
            }
        }
    }
}

impl Encoder {
    /// Learns from the training rows, and encodes them.
    ///
    /// Train on that matrix. In it, a target-encoded value owes nothing to its own row's label,
    /// which [`encode`](Self::encode) can promise only of other rows.
    pub fn learn(training: &Training, encoding: impl Into<Encoding>) -> (Self, Matrix) {
        let Encoding { scale, gaps } = encoding.into();
        let needs_medians = !training.is_fold || !training.values.is_finite();
        let learn = |number| Coding::learn(training, number, needs_medians);
        let features = 0..training.dataset.features.len();
        // Folds have a thread each already.
        let codings: Vec<Coding> = match training.is_fold {
            true => features.map(learn).collect(),
            false => features.into_par_iter().map(learn).collect(),
        };
        let mut columns = Vec::new();
        let mut width = 0;
        for coding in codings {
            let start = width;
            width += coding.width();
            columns.push(Column { start, coding });
        }
        let mut flagged = match gaps {
            Gaps::Fill => Vec::new(),
            Gaps::Flag => features_with_gaps(training),
        };
        flagged.truncate(limits::COLUMNS.saturating_sub(width));
        width += flagged.len();
        let mut x = expand(&columns, &flagged, width, training.values, training.rows);
        let mut fold_of = None;
        for (number, column) in columns.iter().enumerate() {
            if let Coding::Target(_) = column.coding {
                let fold_of = fold_of.get_or_insert_with(|| target::folds(training));
                target::cross_fit(training, number, fold_of, &mut x, column.start);
            }
        }
        let scaler = Scaler::fit(scale, &x);
        scaler.apply(&mut x);
        (Self { columns, flagged, width, scaler }, x)
    }

    /// Encodes a whole data set in its own units, for resampling it.
    pub fn unscaled(dataset: &Dataset) -> (Self, Labelled) {
        let rows = dataset.values.all_rows();
        let training = Training { is_fold: true, ..Training::new(dataset, &rows, Seed(0)) };
        let (encoder, x) = Self::learn(&training, Scale::None);
        (encoder, Labelled { x, y: dataset.labels.clone(), classes: dataset.classes.len() })
    }

    /// Encodes rows that it did not learn from. A level past a feature's last is one never seen.
    pub fn encode(&self, values: &Matrix, rows: &[usize]) -> Matrix {
        let mut x = expand(&self.columns, &self.flagged, self.width, values, rows);
        self.scaler.apply(&mut x);
        x
    }

    /// The number of columns that it makes.
    pub fn width(&self) -> usize {
        self.width
    }

    /// Refuses a stored encoder that is damaged, or was not learnt for these features.
    pub fn check(&self, features: &[Feature]) -> Result<()> {
        if features.is_empty() || self.columns.len() != features.len() {
            refuse!(
                "its encoder has {} columns for {} features",
                self.columns.len(),
                features.len()
            );
        }
        let mut width = 0;
        for (column, feature) in self.columns.iter().zip(features) {
            if column.start != width || !column.coding.suits(feature) {
                refuse!("its encoder does not suit column `{}`", excerpt(&feature.name));
            }
            width += column.coding.width();
        }
        if self.flagged.iter().any(|&feature| feature >= features.len()) {
            refuse!("its encoder flags the gaps of a column that it does not have");
        }
        width += self.flagged.len();
        if width != self.width || width > limits::COLUMNS || !self.scaler.suits(width) {
            refuse!("its encoder cannot scale {width} columns");
        }
        Ok(())
    }

    /// A feature's part of an encoded row.
    #[inline]
    pub(crate) fn outputs<'a>(&self, feature: usize, row: &'a [f64]) -> &'a [f64] {
        let Column { start, coding } = &self.columns[feature];
        &row[*start..][..coding.width()]
    }

    /// One feature of an unscaled encoded row: its number, or the position of its nearest level.
    /// A target-encoded level is NaN, because unrelated levels have the same rates.
    #[inline]
    pub(crate) fn decode(&self, feature: usize, row: &[f64]) -> f64 {
        let outputs = self.outputs(feature, row);
        match &self.columns[feature].coding {
            Coding::Number { .. } => outputs[0],
            Coding::OneHot { levels, .. } => levels[math::argmax(outputs)] as f64,
            Coding::Target(_) => f64::NAN,
        }
    }
}

fn features_with_gaps(training: &Training) -> Vec<usize> {
    let mut has_gap = vec![false; training.values.columns()];
    for &row in training.rows {
        for (has_gap, value) in has_gap.iter_mut().zip(training.values.row(row)) {
            *has_gap |= value.is_nan();
        }
    }
    (0..has_gap.len()).filter(|&feature| has_gap[feature]).collect()
}

fn expand(
    columns: &[Column],
    flagged: &[usize],
    width: usize,
    values: &Matrix,
    rows: &[usize],
) -> Matrix {
    let mut x = Matrix::zeros(rows.len(), width);
    for (encoded, &row) in x.iter_mut().zip(rows) {
        for (column, &value) in columns.iter().zip(values.row(row)) {
            column.coding.write(value, &mut encoded[column.start..]);
        }
        for (flag, &feature) in encoded[width - flagged.len()..].iter_mut().zip(flagged) {
            *flag = f64::from(values.at(row, feature).is_nan());
        }
    }
    x
}
