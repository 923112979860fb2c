use crate::{Result, limits, refuse};
use ndarray::{Array2, ArrayView2};
use serde::{Deserialize, Serialize};

/// Rows of numbers, stored one after another so that rows can be appended.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct Matrix {
    values: Vec<f64>,
    #[serde(skip)]
    rows: usize,
    columns: usize,
}

/// A matrix as it is read from a file.
#[derive(Deserialize)]
struct Unchecked {
    values: Vec<f64>,
    columns: usize,
}

impl TryFrom<Unchecked> for Matrix {
    type Error = crate::Error;

    fn try_from(Unchecked { values, columns }: Unchecked) -> Result<Self> {
        if columns == 0 || !values.len().is_multiple_of(columns) {
            refuse!("{} values do not fill rows of {columns}", values.len());
        }
        Ok(Self::new(values, columns))
    }
}

impl Matrix {
    /// # Panics
    /// If there are no columns or `values` does not fill whole rows.
    pub fn new(values: Vec<f64>, columns: usize) -> Self {
        assert!(columns > 0 && values.len().is_multiple_of(columns), "values must fill whole rows");
        Self { rows: values.len() / columns, values, columns }
    }

    pub fn zeros(rows: usize, columns: usize) -> Self {
        Self::new(vec![0.0; rows * columns], columns)
    }

    pub fn with_capacity(rows: usize, columns: usize) -> Self {
        Self::new(Vec::with_capacity(rows * columns), columns)
    }

    #[inline]
    pub fn rows(&self) -> usize {
        self.rows
    }

    #[inline]
    pub fn columns(&self) -> usize {
        self.columns
    }

    #[inline]
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    pub fn into_values(self) -> Vec<f64> {
        self.values
    }

    #[inline]
    pub fn at(&self, row: usize, column: usize) -> f64 {
        self.values[row * self.columns + column]
    }

    #[inline]
    pub fn row(&self, row: usize) -> &[f64] {
        &self.values[row * self.columns..][..self.columns]
    }

    #[inline]
    pub fn row_mut(&mut self, row: usize) -> &mut [f64] {
        &mut self.values[row * self.columns..][..self.columns]
    }

    pub fn iter(&self) -> std::slice::ChunksExact<'_, f64> {
        self.values.chunks_exact(self.columns)
    }

    pub fn iter_mut(&mut self) -> std::slice::ChunksExactMut<'_, f64> {
        self.values.chunks_exact_mut(self.columns)
    }

    /// The numbers of all rows, for functions that take a selection.
    pub fn all_rows(&self) -> Vec<usize> {
        (0..self.rows).collect()
    }

    #[inline]
    pub fn push(&mut self, row: &[f64]) {
        assert_eq!(row.len(), self.columns, "a new row needs a value for every column");
        self.values.extend_from_slice(row);
        self.rows += 1;
    }

    pub fn extend(&mut self, other: &Matrix) {
        assert_eq!(other.columns, self.columns, "new rows need a value for every column");
        self.values.extend_from_slice(&other.values);
        self.rows += other.rows;
    }

    pub fn select(&self, rows: &[usize]) -> Self {
        let mut selected = Self::with_capacity(rows.len(), self.columns);
        for &row in rows {
            selected.push(self.row(row));
        }
        selected
    }

    /// Keeps the rows whose flag is set, in place.
    pub fn retain(&mut self, keep: &[bool]) {
        let mut kept = 0;
        for row in (0..self.rows).filter(|&row| keep[row]) {
            self.values
                .copy_within(row * self.columns..(row + 1) * self.columns, kept * self.columns);
            kept += 1;
        }
        self.rows = kept;
        self.values.truncate(kept * self.columns);
    }

    /// The mean of the given rows.
    pub fn mean(&self, rows: &[usize]) -> Vec<f64> {
        // Summing offsets from the first row keeps a constant column exactly constant.
        let Some(&first) = rows.first() else { return vec![0.0; self.columns] };
        let sums = self.sum_offsets(rows, self.row(first), |offset| offset);
        sums.iter()
            .zip(self.row(first))
            .map(|(sum, first)| first + sum / rows.len() as f64)
            .collect()
    }

    /// The population variance of the given rows about `mean`, per column.
    pub fn variance(&self, rows: &[usize], mean: &[f64]) -> Vec<f64> {
        self.sum_offsets(rows, mean, |offset| offset * offset)
            .iter()
            .map(|sum| sum / rows.len().max(1) as f64)
            .collect()
    }

    /// Per column, the sum over `rows`, in order, of a function of the offset from `origin`.
    fn sum_offsets(&self, rows: &[usize], origin: &[f64], term: impl Fn(f64) -> f64) -> Vec<f64> {
        let mut sums = vec![0.0; self.columns];
        // Four rows at a time, to read and write the sums less often.
        let (fours, rest) = rows.as_chunks::<4>();
        for four in fours {
            let [a, b, c, d] = four.map(|row| self.row(row));
            let origin = &origin[..self.columns];
            let sums = &mut sums[..self.columns];
            for i in 0..self.columns {
                sums[i] = sums[i]
                    + term(a[i] - origin[i])
                    + term(b[i] - origin[i])
                    + term(c[i] - origin[i])
                    + term(d[i] - origin[i]);
            }
        }
        for &row in rest {
            for ((sum, value), origin) in sums.iter_mut().zip(self.row(row)).zip(origin) {
                *sum += term(value - origin);
            }
        }
        sums
    }

    /// Each column's least and greatest value.
    pub fn extremes(&self) -> (Vec<f64>, Vec<f64>) {
        let mut least = vec![f64::INFINITY; self.columns];
        let mut most = vec![f64::NEG_INFINITY; self.columns];
        for row in self.iter() {
            for ((least, most), &value) in least.iter_mut().zip(&mut most).zip(row) {
                *least = if value < *least { value } else { *least };
                *most = if value > *most { value } else { *most };
            }
        }
        (least, most)
    }

    pub fn is_finite(&self) -> bool {
        // Only infinities and NaN have an exponent that carries into the sign bit. This vectorises.
        let carried = |value: &f64| value.abs().to_bits() + (1 << 52);
        self.values.iter().map(carried).fold(0, |all, bits| all | bits) >> 63 == 0
    }
}

/// Copies a caller's array, if it is within the limits and holds ordinary numbers only.
impl TryFrom<ArrayView2<'_, f64>> for Matrix {
    type Error = crate::Error;

    fn try_from(array: ArrayView2<'_, f64>) -> Result<Self> {
        if array.is_empty() {
            refuse!("the data has no rows or no columns");
        }
        limits::check_shape(array.nrows(), array.ncols())?;
        let values =
            array.as_slice().map_or_else(|| array.iter().copied().collect(), <[f64]>::to_vec);
        let ordinary = |value: &f64| value.abs() <= limits::MAGNITUDE;
        if !values.iter().fold(true, |all, value| all & ordinary(value)) {
            let ((row, column), value) =
                array.indexed_iter().find(|(_, value)| !ordinary(value)).expect("just seen");
            refuse!(
                "row {row}, column {column} holds {value:e}; values must be finite and within ±{:e}",
                limits::MAGNITUDE
            );
        }
        Ok(Self::new(values, array.ncols()))
    }
}

impl From<Matrix> for Array2<f64> {
    fn from(matrix: Matrix) -> Self {
        Array2::from_shape_vec((matrix.rows, matrix.columns), matrix.values).expect("whole rows")
    }
}

impl<const COLUMNS: usize> From<&[[f64; COLUMNS]]> for Matrix {
    fn from(rows: &[[f64; COLUMNS]]) -> Self {
        Self::new(rows.as_flattened().to_vec(), COLUMNS)
    }
}

/// Rows with a class each. Classes are numbered from 0, and some may have no rows.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Labelled {
    pub x: Matrix,
    pub y: Vec<usize>,
    pub classes: usize,
}

impl Labelled {
    /// Copies and checks a caller's data.
    pub fn from_array(x: ArrayView2<f64>, y: Vec<usize>, classes: usize) -> Result<Self> {
        if y.len() != x.nrows() {
            refuse!("there are {} rows but {} labels", x.nrows(), y.len());
        }
        if classes > limits::CLASSES || y.iter().any(|&class| class >= classes) {
            refuse!(
                "there are {classes} classes; the limit is {}, numbered from 0",
                limits::CLASSES
            );
        }
        Ok(Self { x: x.try_into()?, y, classes })
    }

    pub fn class_counts(&self) -> Vec<usize> {
        class_counts(&self.y, self.classes)
    }

    pub fn rows_by_class(&self) -> Vec<Vec<usize>> {
        rows_by_class(&self.y, self.classes)
    }

    pub fn select(&self, rows: &[usize]) -> Self {
        let y = rows.iter().map(|&row| self.y[row]).collect();
        Self { x: self.x.select(rows), y, classes: self.classes }
    }
}

pub fn class_counts(labels: &[usize], classes: usize) -> Vec<usize> {
    let mut counts = vec![0; classes];
    for &class in labels {
        counts[class] += 1;
    }
    counts
}

pub fn rows_by_class(labels: &[usize], classes: usize) -> Vec<Vec<usize>> {
    let mut rows: Vec<Vec<usize>> =
        class_counts(labels, classes).into_iter().map(Vec::with_capacity).collect();
    for (row, &class) in labels.iter().enumerate() {
        rows[class].push(row);
    }
    rows
}
