use crate::{ColumnKind, Dataset};
use base::{Labelled, Matrix, Scale, Scaler, math};
use serde::{Deserialize, Serialize};

/// Imputes, one-hot encodes and scales, with everything it knows taken from training rows.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Encoder {
    columns: Vec<Column>,
    width: usize,
    scaler: Scaler,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Column {
    /// The median, or the most frequent level.
    fill: f64,
    /// Where its outputs begin.
    start: usize,
    /// For categories, the levels that training rows have, an output each. Others encode as zeros.
    levels: Option<Vec<usize>>,
}

impl Column {
    fn of_numbers(mut known: Vec<f64>, start: usize) -> Self {
        let fill = if known.is_empty() { 0.0 } else { math::median(&mut known) };
        Self { fill, start, levels: None }
    }

    fn of_categories(known: &[usize], levels: usize, start: usize) -> Self {
        let counts = base::class_counts(known, levels);
        let usual = math::argmax(&counts);
        let seen = (0..levels).filter(|&level| counts[level] > 0 || level == usual);
        Self { fill: usual as f64, start, levels: Some(seen.collect()) }
    }
}

impl Encoder {
    /// Learns from `rows` of `values`, which are `dataset`'s or a noisy copy, and encodes those rows.
    pub fn fit(dataset: &Dataset, values: &Matrix, rows: &[usize], scale: Scale) -> (Self, Matrix) {
        Self::learn(dataset, values, rows, scale, true)
    }

    /// As [`fit`](Self::fit), for an encoder that will only meet other rows of `values`. If those
    /// have no gaps, it saves the time of finding medians.
    pub fn fit_within(
        dataset: &Dataset,
        values: &Matrix,
        rows: &[usize],
        scale: Scale,
    ) -> (Self, Matrix) {
        Self::learn(dataset, values, rows, scale, !values.is_finite())
    }

    fn learn(
        dataset: &Dataset,
        values: &Matrix,
        rows: &[usize],
        scale: Scale,
        needs_medians: bool,
    ) -> (Self, Matrix) {
        let mut columns = Vec::new();
        let mut width = 0;
        for (number, feature) in dataset.features.iter().enumerate() {
            let known =
                rows.iter().map(|&row| values.at(row, number)).filter(|value| !value.is_nan());
            let column = match feature.kind {
                ColumnKind::Category => {
                    let known: Vec<usize> = known.map(|level| level as usize).collect();
                    Column::of_categories(&known, feature.levels.len(), width)
                }
                _ if needs_medians => Column::of_numbers(known.collect(), width),
                _ => Column::of_numbers(Vec::new(), width),
            };
            width += column.levels.as_ref().map_or(1, Vec::len);
            columns.push(column);
        }
        let mut x = expand(&columns, width, values, rows);
        let scaler = Scaler::fit(scale, &x);
        scaler.apply(&mut x);
        (Self { columns, width, scaler }, x)
    }

    /// Encodes a whole data set in its own units, for resampling it.
    pub fn unscaled(dataset: &Dataset) -> (Self, Labelled) {
        let (encoder, x) =
            Self::fit_within(dataset, &dataset.values, &dataset.values.all_rows(), Scale::None);
        (encoder, Labelled { x, y: dataset.labels.clone(), classes: dataset.classes.len() })
    }

    pub fn encode(&self, values: &Matrix, rows: &[usize]) -> Matrix {
        let mut x = expand(&self.columns, self.width, values, rows);
        self.scaler.apply(&mut x);
        x
    }

    /// One feature of an unscaled encoded row: its number, or the position of its nearest level.
    #[inline]
    pub(crate) fn decode(&self, feature: usize, row: &[f64]) -> f64 {
        let Column { start, levels, .. } = &self.columns[feature];
        levels.as_ref().map_or(row[*start], |levels| {
            levels[math::argmax(&row[*start..][..levels.len()])] as f64
        })
    }
}

fn expand(columns: &[Column], width: usize, values: &Matrix, rows: &[usize]) -> Matrix {
    let mut x = Matrix::zeros(rows.len(), width);
    for (encoded, &row) in x.iter_mut().zip(rows) {
        for (column, &value) in columns.iter().zip(values.row(row)) {
            let value = if value.is_nan() { column.fill } else { value };
            match column.levels.as_ref().map(|levels| levels.binary_search(&(value as usize))) {
                None => encoded[column.start] = value,
                Some(Ok(offset)) => encoded[column.start + offset] = 1.0,
                Some(Err(_)) => {}
            }
        }
    }
    x
}
