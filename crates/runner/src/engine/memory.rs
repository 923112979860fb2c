//! How many fits memory can hold at once.

use super::Plan;
use base::{Result, memory};
use data::{Dataset, footprint};

/// Up to `threads`. Refuses a plan with a fit that memory cannot hold even alone.
pub fn most_fits_at_once(plan: &Plan, threads: usize) -> Result<usize> {
    let mut largest = 0;
    for (info, dataset) in plan.experiment.datasets.iter().zip(&plan.datasets) {
        let rows = dataset.labels.len();
        let width = dataset.encoded_width();
        let whole = footprint::fit(rows, width, most_resampled_rows(plan, dataset));
        let bytes = whole - whole / info.folds as u64;
        let what = format!("{}: one fit on {rows} rows of {width} encoded columns", info.name);
        memory::require(bytes, &what, dataset.memory_cure())?;
        largest = largest.max(bytes);
    }
    Ok(memory::room_for(threads, largest).max(1))
}

/// The most rows that any candidate's first sampler asks for.
fn most_resampled_rows(plan: &Plan, dataset: &Dataset) -> usize {
    let counts = dataset.class_counts();
    let searches = (0..plan.experiment.pipelines.len()).map(|pipeline| plan.search(pipeline));
    searches.map(|search| search.most_resampled_rows(&counts)).max().unwrap_or(0)
}
