//! The sizes past which input is refused. The manual lists them.

pub const ROWS: usize = 10_000_000;
/// Before and after categories are encoded.
pub const COLUMNS: usize = 10_000;
/// Rows times columns, before and after resampling.
pub const VALUES: usize = 1_000_000_000;
pub const RESAMPLED_ROWS: usize = 50_000_000;
pub const CLASSES: usize = 1_000;
/// Distinct values of one text column.
pub const LEVELS: usize = 1_000;
pub const FILE_BYTES: u64 = 8 << 30;
pub const DATASETS: usize = 10_000;
/// Samplers, or classifiers, in one experiment, and columns of a table to compare.
pub const METHODS: usize = 200;
pub const NOISE_LEVELS: usize = 1_000;
pub const REPEATS: usize = 100_000;
pub const INNER_FOLDS: usize = 1_000;
pub const BUDGET: usize = 100_000;
pub const SHARDS: usize = 10_000;
/// Values in the list or range of one parameter, and candidates in one classifier's grid.
pub const GRID_VALUES: usize = 10_000;
/// Outer folds, summed over data sets, samplers, classifiers, noise settings and repeats.
pub const CELLS: usize = 10_000_000;
pub const FITS: u64 = 10_000_000_000;
/// Of any value. Trees work in single precision, which ends not far above.
pub const MAGNITUDE: f64 = 1e30;

pub fn check_shape(rows: usize, columns: usize) -> crate::Result<()> {
    if rows > ROWS || columns > COLUMNS || rows * columns > VALUES {
        crate::refuse!(
            "{rows} rows by {columns} columns is past the limit of {ROWS} rows, {COLUMNS} columns or {VALUES} values"
        );
    }
    Ok(())
}
