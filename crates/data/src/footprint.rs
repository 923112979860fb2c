//! Estimates of the memory that work takes, in bytes, for [`memory::require`].

use crate::Dataset;
use base::{Result, memory};

/// Labels, origins, neighbours, weights and orders take about as much as so many columns.
const BOOKKEEPING: usize = 12;

/// A matrix of numbers.
pub fn matrix(rows: usize, columns: usize) -> u64 {
    (rows as u64).saturating_mul(columns as u64).saturating_mul(size_of::<f64>() as u64)
}

/// The peak of one fit: encoding `rows` to `width` columns, resampling them and training on that.
/// Without a sampler, `resampled_rows` is `rows`. The model's own size is not counted.
pub fn fit(rows: usize, width: usize, resampled_rows: usize) -> u64 {
    // The sampler and the classifier each hold a copy of their input in a layout of their own.
    matrix(rows.saturating_add(resampled_rows), 2 * width + BOOKKEEPING)
}

impl Dataset {
    /// Refuses to encode all rows and resample them to so many, if memory cannot hold that.
    pub fn require_memory_to_resample(&self, resampled_rows: usize) -> Result<()> {
        let rows = self.labels.len();
        let width = self.encoded_width();
        // The input is held in its own units, scaled, and in the sampler's layout.
        let bytes = matrix(3 * rows + resampled_rows, width + BOOKKEEPING / 3);
        let what = format!("resampling {rows} rows of {width} encoded columns to {resampled_rows}");
        memory::require(bytes, &what, self.memory_cure())
    }

    /// What the user can do about a data set that is too large for memory.
    pub fn memory_cure(&self) -> &'static str {
        let widths =
            self.features.iter().map(|feature| feature.target_encoded_width(self.classes.len()));
        if 2 * widths.sum::<usize>() <= self.encoded_width() {
            "set `category_encoding` to \"target\", or use fewer rows or columns"
        } else {
            "use fewer rows, or add columns to `ignore`"
        }
    }
}
