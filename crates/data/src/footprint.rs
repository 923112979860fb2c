//! Estimates of the memory that work takes, in bytes, for [`base::memory::require`].

/// A matrix of numbers.
pub fn matrix(rows: usize, columns: usize) -> u64 {
    (rows as u64).saturating_mul(columns as u64).saturating_mul(size_of::<f64>() as u64)
}

/// The peak of one fit: encoding `rows` to `width` columns, resampling them and training on that.
/// Without a sampler, `resampled_rows` is `rows`.
pub fn fit(rows: usize, width: usize, resampled_rows: usize) -> u64 {
    /// Labels, origins, neighbours, weights and orders take about as much as so many columns.
    const BOOKKEEPING: usize = 12;
    // The sampler and the classifier each hold a copy of their input in a layout of their own.
    matrix(rows.saturating_add(resampled_rows), 2 * width + BOOKKEEPING)
}
