//! Runs the missing cells on a thread pool, and stores each as soon as it is done.

use super::{Evaluator, Plan, Task};
use crate::note;
use base::{Error, Result};
use indicatif::{HumanDuration, ProgressBar, ProgressStyle};
use itertools::Itertools;
use records::{Cache, Key};
use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

/// How a run stands.
pub struct Progress {
    pub cache: Cache,
    /// The cells that this run has given up on, with the causes.
    pub failures: HashMap<Key, String>,
}

impl Progress {
    /// For a run that fits nothing: takes earlier runs' failures as its own.
    pub fn adopt_failures(&mut self, plan: &Plan) {
        for task in plan.tasks() {
            for key in plan
                .missing(task, &self.cache)
                .into_iter()
                .map(|classifier| plan.key(task, classifier))
            {
                self.failures.extend(self.cache.failure(key).map(|cause| (key, cause)));
            }
        }
    }

    /// How many repeats from the first have no cell that is still to be run.
    pub fn finished_repeats(&self, plan: &Plan) -> usize {
        let is_open = |task: &Task| {
            plan.missing(*task, &self.cache)
                .into_iter()
                .any(|classifier| !self.failures.contains_key(&plan.key(*task, classifier)))
        };
        plan.tasks().find(is_open).map_or(plan.experiment.validation.repeats, |task| task.repeat)
    }
}

/// Raises the flag when the caller stops listening, for whatever reason.
struct StopOnDrop(Arc<AtomicBool>);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

/// Runs the missing cells of the included tasks, by their positions in [`Plan::tasks`].
///
/// Returns when they are done, or as soon as `interrupted` says so. Then it does not wait for
/// the fits in flight; their threads end on their own.
pub fn execute(
    plan: &Arc<Plan>,
    is_included: impl Fn(usize) -> bool,
    progress: &mut Progress,
    pool: Arc<rayon::ThreadPool>,
    interrupted: &dyn Fn() -> bool,
) -> Result<()> {
    // One flag per cell says whether it is to be run, so the tasks need not be held.
    let width = plan.classifiers.len();
    let (mut wanted, mut cost) = (Vec::new(), 0.0);
    for (number, task) in plan.tasks().enumerate() {
        let classifiers =
            if is_included(number) { plan.missing(task, &progress.cache) } else { Vec::new() };
        cost += plan.cost(task, &classifiers);
        wanted.extend((0..width).map(|classifier| classifiers.contains(&classifier)));
    }
    let mut meter = Meter::new(cost, wanted.iter().filter(|&&wanted| wanted).count());

    let stop = StopOnDrop(Arc::default());
    let (sender, receiver) = mpsc::sync_channel(256);
    let workers = std::thread::spawn({
        let (plan, stop) = (Arc::clone(plan), Arc::clone(&stop.0));
        move || {
            let classifiers = wanted
                .chunks(width)
                .map(|flags| flags.iter().positions(|&wanted| wanted).collect_vec());
            let queue = Mutex::new(
                plan.tasks().zip(classifiers).filter(|(_, classifiers)| !classifiers.is_empty()),
            );
            pool.broadcast(|_| {
                let next = || queue.lock().ok()?.next().filter(|_| !stop.load(Ordering::Relaxed));
                while let Some((task, classifiers)) = next() {
                    let outcomes = Evaluator::new(&plan, task).run(&classifiers, &stop);
                    outcomes.and_then(|outcomes| sender.send((task, classifiers, outcomes)).ok());
                }
            });
        }
    });
    while !interrupted() {
        match receiver.recv_timeout(Duration::from_millis(50)) {
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => {
                return workers
                    .join()
                    .map_err(|_| Error::Failed("a worker thread panicked".to_owned()));
            }
            Ok((task, classifiers, outcomes)) => {
                for (&classifier, outcome) in classifiers.iter().zip(outcomes) {
                    let key = plan.key(task, classifier);
                    progress.cache.put(
                        &plan.experiment.datasets[task.dataset].checksum,
                        key,
                        &outcome,
                    )?;
                    progress.failures.extend(outcome.err().map(|error| (key, error.to_string())));
                }
                meter.advance(plan.cost(task, &classifiers), classifiers.len());
            }
        }
    }
    Ok(())
}

/// A progress bar on a terminal, and a line now and then in a log.
struct Meter {
    bar: ProgressBar,
    total_cost: f64,
    cost: f64,
    total_cells: usize,
    cells: usize,
    started: Instant,
    logged: Instant,
}

impl Meter {
    const STEPS: u64 = 10_000;

    fn new(total_cost: f64, total_cells: usize) -> Self {
        let style = ProgressStyle::with_template("{bar:30} {msg}").expect("a valid template");
        let bar = ProgressBar::new(Self::STEPS)
            .with_style(style)
            .with_finish(indicatif::ProgressFinish::AndClear);
        bar.set_message(format!("0 of {total_cells} cells"));
        Self {
            bar,
            total_cost,
            cost: 0.0,
            total_cells,
            cells: 0,
            started: Instant::now(),
            logged: Instant::now(),
        }
    }

    fn advance(&mut self, cost: f64, cells: usize) {
        (self.cost, self.cells) = (self.cost + cost, self.cells + cells);
        let share = (self.cost / self.total_cost).min(1.0);
        let left = HumanDuration(self.started.elapsed().mul_f64(((1.0 - share) / share).min(1e6)));
        let message = format!(
            "{:.0}%, {} of {} cells, about {left} left",
            100.0 * share,
            self.cells,
            self.total_cells
        );
        if !self.bar.is_hidden() {
            self.bar.set_position((share * Self::STEPS as f64) as u64);
            self.bar.set_message(message);
        } else if self.logged.elapsed() > Duration::from_secs(30) {
            self.logged = Instant::now();
            note!("{message}");
        }
    }
}
