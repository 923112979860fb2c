//! Runs cells on a thread pool, and stores each as soon as it is done.

use super::{Cell, Plan, Store, evaluate};
use crate::gauge::Gauge;
use base::progress::Progress;
use base::{Error, Result};
use itertools::Itertools;
use records::Outcome;
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

/// One thread of the pool.
#[derive(Default)]
struct Worker {
    progress: Progress,
    /// Of the task that it is on.
    cost: Mutex<f64>,
}

/// Stops the workers when the caller stops listening, for whatever reason.
struct Crew(Arc<[Worker]>);

impl Drop for Crew {
    fn drop(&mut self) {
        for worker in self.0.iter() {
            worker.progress.cancel();
        }
    }
}

impl Crew {
    /// The cost of what is done of the unfinished tasks.
    fn partial_cost(&self) -> f64 {
        let done =
            |worker: &Worker| Some(worker.progress.status()?.fraction * *worker.cost.lock().ok()?);
        self.0.iter().filter_map(done).sum()
    }
}

#[derive(Default)]
struct Tally {
    cells: usize,
    cost: f64,
}

impl Tally {
    fn with(self, plan: &Plan, cell: Cell) -> Self {
        Self { cells: self.cells + 1, cost: self.cost + plan.cost(cell.series) }
    }
}

type Done = Vec<(Cell, Result<Outcome>)>;

/// Runs the cells whose flag is set, in the order of [`Plan::cells`].
///
/// Returns when they are done, or as soon as `interrupted` says so. Then it does not wait for
/// the fits in flight; their threads end on their own.
pub fn execute(
    plan: &Arc<Plan>,
    wanted: Vec<bool>,
    store: &mut Store,
    pool: Arc<rayon::ThreadPool>,
    interrupted: &dyn Fn() -> bool,
) -> Result<()> {
    let cells = || plan.cells().zip(&wanted).filter_map(|(cell, &wanted)| wanted.then_some(cell));
    let total = cells().fold(Tally::default(), |tally, cell| tally.with(plan, cell));
    let mut finished = Tally::default();
    let mut gauge = Gauge::new();
    let started = Instant::now();
    let crew = Crew((0..pool.current_num_threads()).map(|_| Worker::default()).collect());
    let (sender, receiver) = mpsc::sync_channel(256);
    let dispatcher = std::thread::spawn({
        let plan = Arc::clone(plan);
        let workers = Arc::clone(&crew.0);
        move || dispatch(&plan, wanted, &pool, &workers, &sender)
    });
    while !interrupted() {
        match receiver.recv_timeout(Duration::from_millis(50)) {
            Ok(done) => {
                for (cell, outcome) in done {
                    store.put(plan, cell, outcome)?;
                    finished = finished.with(plan, cell);
                }
            }
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => {
                dispatcher
                    .join()
                    .map_err(|_| Error::Failed("a worker thread panicked".to_owned()))?;
                break;
            }
        }
        if gauge.is_due() {
            let fraction = ((finished.cost + crew.partial_cost()) / total.cost).min(1.0);
            let what = format!("{} of {} cells", finished.cells, total.cells);
            gauge.show(&what, fraction, started.elapsed());
        }
    }
    store.cache.sync()
}

fn dispatch(
    plan: &Plan,
    wanted: Vec<bool>,
    pool: &rayon::ThreadPool,
    workers: &[Worker],
    sender: &SyncSender<Done>,
) {
    let mut flags = wanted.into_iter();
    let tasks = plan
        .tasks()
        .map(move |task| plan.cells_of(task).filter(|_| flags.next() == Some(true)).collect_vec());
    let queue = Mutex::new(tasks.filter(|cells| !cells.is_empty()));
    pool.broadcast(|thread| {
        let worker = &workers[thread.index()];
        let next = || queue.lock().ok()?.next().filter(|_| !worker.progress.is_cancelled());
        while let Some(cells) = next() {
            if let Ok(mut cost) = worker.cost.lock() {
                *cost = cells.iter().map(|cell| plan.cost(cell.series)).sum();
            }
            if let Ok(outcomes) = worker.progress.watch(|| evaluate(plan, &cells)) {
                sender.send(cells.into_iter().zip(outcomes).collect()).ok();
            }
        }
    });
}
