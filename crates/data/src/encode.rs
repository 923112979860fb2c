use crate::Dataset;
use base::{Labelled, Matrix, Scale, Scaler, math};

/// Imputes, one-hot encodes and scales, with everything it knows taken from training rows.
pub struct Encoder {
    columns: Vec<Column>,
    width: usize,
    scaler: Scaler,
}

struct Column {
    /// The median, or the most frequent level.
    fill: f64,
    /// Where its outputs begin.
    start: usize,
    /// For categories, the levels that training rows have, an output each. Others encode as zeros.
    levels: Option<Vec<usize>>,
}

impl Encoder {
    /// Learns from `rows` of `values`, which are `dataset`'s or a noisy copy, and encodes those rows.
    pub fn fit(dataset: &Dataset, values: &Matrix, rows: &[usize], scale: Scale) -> (Self, Matrix) {
        let complete = values.is_finite();
        let mut width = 0;
        let learn = |(number, feature): (usize, &crate::Feature)| {
            let known =
                || rows.iter().map(|&row| values.at(row, number)).filter(|value| !value.is_nan());
            let (fill, levels) = if feature.levels.is_empty() {
                let mut known: Vec<f64> = if complete { Vec::new() } else { known().collect() };
                (if known.is_empty() { 0.0 } else { math::median(&mut known) }, None)
            } else {
                let counts = base::class_counts(
                    &known().map(|level| level as usize).collect::<Vec<_>>(),
                    feature.levels.len(),
                );
                let usual = math::argmax(&counts);
                (
                    usual as f64,
                    Some(
                        (0..counts.len())
                            .filter(|&level| counts[level] > 0 || level == usual)
                            .collect::<Vec<_>>(),
                    ),
                )
            };
            let start = width;
            width += levels.as_ref().map_or(1, Vec::len);
            Column { fill, start, levels }
        };
        let columns: Vec<Column> = dataset.features.iter().enumerate().map(learn).collect();
        let mut x = expand(&columns, width, values, rows);
        let scaler = Scaler::fit(scale, &x);
        scaler.apply(&mut x);
        (Self { columns, width, scaler }, x)
    }

    /// Encodes a whole data set in its own units, for resampling it.
    pub fn unscaled(dataset: &Dataset) -> (Self, Labelled) {
        let (encoder, x) =
            Self::fit(dataset, &dataset.values, &dataset.values.all_rows(), Scale::None);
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
