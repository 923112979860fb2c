//! How long a run would take, from timing a few fits per data set and pipeline.

use super::outer_fold::OuterFold;
use super::{Cell, Plan, Task};
use base::{Seed, progress};
use data::Training;
use itertools::Itertools;
use pipeline::Stopwatch;
use std::collections::BTreeMap;
use std::sync::Mutex;

/// Larger sets are timed on this many rows and on a quarter of that, and the growth is extended.
const TIMED_ROWS: usize = 8000;

/// Tasks of one data set that take the same time.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Kind {
    set: usize,
    members: Vec<usize>,
}

/// Core-seconds for the cells that `is_wanted` takes.
pub fn estimate_seconds(
    plan: &Plan,
    pool: &rayon::ThreadPool,
    is_wanted: impl Fn(Cell) -> bool,
) -> f64 {
    let mut by_dataset: BTreeMap<usize, BTreeMap<Kind, usize>> = BTreeMap::new();
    for task in plan.tasks() {
        let cells = plan.cells_of(task).filter(|&cell| is_wanted(cell));
        let members = cells.map(|cell| plan.member(cell.series.pipeline)).collect_vec();
        if !members.is_empty() {
            let kinds = by_dataset.entry(task.dataset).or_default();
            *kinds.entry(Kind { set: task.set, members }).or_default() += 1;
        }
    }
    let timings = |(&dataset, kinds): (&usize, &BTreeMap<Kind, usize>)| {
        kinds.len() * if plan.datasets[dataset].labels.len() > TIMED_ROWS { 2 } else { 1 }
    };
    let progress = progress::Task::start("timing trial fits", by_dataset.iter().map(timings).sum());
    let queue = Mutex::new(by_dataset.iter());
    let drain = || -> f64 {
        let datasets = std::iter::from_fn(|| queue.lock().ok()?.next());
        datasets.map(|(&dataset, kinds)| on_dataset(plan, dataset, kinds, &progress)).sum()
    };
    // Each timing has a pool of one thread. In a shared pool, a fit that waits for its own parallel
    // parts would take on other timings and be charged for them.
    let alone = |_: rayon::BroadcastContext| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build();
        pool.map_or_else(|_| drain(), |pool| pool.install(drain))
    };
    // An empty sum is -0.0, which would be printed with its sign.
    pool.broadcast(alone).into_iter().sum::<f64>() + 0.0
}

fn on_dataset(
    plan: &Plan,
    dataset: usize,
    kinds: &BTreeMap<Kind, usize>,
    progress: &progress::Task,
) -> f64 {
    let task =
        |set| Task { dataset, condition: plan.conditions.len() / 2, set, repeat: 0, fold: 0 };
    let fold = OuterFold::new(plan, task(0));
    let whole = fold.training();
    let all_rows = plan.datasets[dataset].labels.len();
    let on_rows = |count: usize| -> f64 {
        let rows = Seed(0).rng().sample(whole.rows, (whole.rows.len() * count).div_ceil(all_rows));
        let training = Training { rows: &rows, ..whole };
        let mut stopwatch = Stopwatch::default();
        let mut seconds = |kind: &Kind| {
            progress
                .step(1, || stopwatch.seconds(plan.set(task(kind.set)), &kind.members, &training))
        };
        kinds.iter().map(|(kind, &tasks)| tasks as f64 * seconds(kind)).sum()
    };
    let timed = on_rows(all_rows.min(TIMED_ROWS));
    if all_rows <= TIMED_ROWS || timed == 0.0 {
        return timed;
    }
    let exponent = (timed / on_rows(TIMED_ROWS / 4)).log(4.0).clamp(1.0, 2.0);
    timed * (all_rows as f64 / TIMED_ROWS as f64).powf(exponent)
}
