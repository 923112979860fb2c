//! How long a run would take, from timing a few fits per data set and sampler.

use super::{Evaluator, Plan, Task};
use itertools::Itertools;
use samplers::Train;
use std::collections::HashMap;
use std::sync::Mutex;
use std::time::Instant;

/// Larger sets are timed on this many rows and on a quarter of that, and the growth is extended.
const PROBED_ROWS: usize = 8000;
const PROBED_CANDIDATES: usize = 5;
/// Seconds per data set after which a classifier's time per row is taken as known.
const PATIENCE: f64 = 0.04;

/// Core-seconds for these cells.
pub fn estimate_seconds(plan: &Plan, pending: impl Iterator<Item = (Task, Vec<usize>)>) -> f64 {
    let counts =
        pending.map(|(task, classifiers)| (task.dataset, (task.sampler, classifiers))).counts();
    let by_dataset = counts
        .into_iter()
        .sorted()
        .map(|((dataset, work), tasks)| (dataset, (work, tasks)))
        .into_group_map();
    let seconds = |(dataset, work): (usize, Vec<_>)| {
        let rows = plan.datasets[dataset].labels.len();
        let total = |rows: usize| {
            let mut probe = Probe { plan, dataset, rows, per_row: HashMap::new() };
            work.iter()
                .map(|((sampler, classifiers), tasks): &((usize, Vec<usize>), usize)| {
                    *tasks as f64 * probe.task_seconds(*sampler, classifiers)
                })
                .sum::<f64>()
        };
        let probed = total(rows.min(PROBED_ROWS));
        if rows <= PROBED_ROWS {
            return probed;
        }
        let exponent = (probed / total(PROBED_ROWS / 4)).log(4.0).clamp(1.0, 2.0);
        probed * (rows as f64 / PROBED_ROWS as f64).powf(exponent)
    };
    // Each probe has a pool of one thread. In a shared pool, a fit that waits for its own parallel
    // parts would take on other probes and be charged for them.
    let queue = Mutex::new(by_dataset.into_iter());
    let drain = || {
        std::iter::from_fn(|| queue.lock().ok()?.next())
            .map(seconds)
            .fold(0.0, |sum, more| sum + more)
    };
    let alone = |_: rayon::BroadcastContext| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(1)
            .build()
            .map_or_else(|_| drain(), |pool| pool.install(drain))
    };
    rayon::broadcast(alone).into_iter().sum()
}

struct Probe<'a> {
    plan: &'a Plan,
    dataset: usize,
    rows: usize,
    /// Per classifier, the seconds spent and the training rows seen.
    per_row: HashMap<usize, (f64, f64)>,
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let started = Instant::now();
    (work(), started.elapsed().as_secs_f64())
}

impl Probe<'_> {
    fn task_seconds(&mut self, sampler: usize, classifiers: &[usize]) -> f64 {
        let (plan, dataset) = (self.plan, self.dataset);
        let evaluator = Evaluator::new(
            plan,
            Task { dataset, condition: plan.conditions.len() / 2, sampler, repeat: 0, fold: 0 },
        );
        let is_tuned = classifiers.iter().any(|&classifier| plan.is_tuned(sampler, classifier));
        let (split, preparing) = timed(|| {
            let (fold, seed) = (&evaluator.fold, base::Seed(0));
            let share = |rows: &[usize]| {
                seed.rng().sample(
                    rows,
                    (rows.len() * self.rows).div_ceil(plan.datasets[dataset].labels.len()),
                )
            };
            let (train, test) = (share(&fold.train_rows), share(&fold.test_rows));
            let (inner_test, inner_train): (Vec<usize>, Vec<usize>) =
                train.iter().partition(|&row| row % plan.experiment.tuning.folds == 0);
            if is_tuned && !inner_train.is_empty() {
                fold.split(&inner_train, &inner_test, seed)
            } else {
                fold.split(&train, &test, seed)
            }
        });
        let train = Train::new(&split.train);
        let candidates = plan.samplers[sampler].candidates.len();
        let (mut resampling, mut rows) = (Vec::new(), Vec::new());
        for candidate in (0..candidates).step_by(candidates.div_ceil(PROBED_CANDIDATES) | 1) {
            let (resampled, seconds) = timed(|| evaluator.resample(candidate, &train, &split));
            resampling.push(seconds);
            let Ok(resampled) = resampled else { continue };
            rows.push(resampled.data.y.len() as f64);
            for &classifier in classifiers {
                let (spent, seen) = self.per_row.entry(classifier).or_default();
                if *spent < PATIENCE {
                    *spent += timed(|| {
                        evaluator.predict(
                            classifier,
                            &plan.classifiers[classifier].candidates,
                            &resampled,
                            &split,
                        )
                    })
                    .1;
                    *seen += resampled.data.y.len() as f64;
                }
            }
        }
        // In units of the probed split. The outer training set is larger than an inner one.
        let inner_folds = plan.experiment.tuning.folds as f64;
        let (splits, outer) =
            if is_tuned { (inner_folds, inner_folds / (inner_folds - 1.0)) } else { (0.0, 1.0) };
        let inner_sets = |classifier: usize| {
            if plan.is_tuned(sampler, classifier) {
                splits * plan.distinct_candidates(dataset, sampler, classifier) as f64
            } else {
                0.0
            }
        };
        let fitting = |&classifier: &usize| {
            let per_set = self.per_row.get(&classifier).map_or(0.0, |(spent, seen)| {
                spent / seen * rows.iter().sum::<f64>() / rows.len().max(1) as f64
            });
            per_set * (inner_sets(classifier) + outer / plan.classifiers[classifier].fits as f64)
        };
        // The first candidate on a split also pays for the work that the others share.
        let (cold, warm) =
            (resampling[0], stats::mean(&resampling[usize::from(resampling.len() > 1)..]));
        let most_sets =
            classifiers.iter().map(|&classifier| inner_sets(classifier)).fold(0.0, f64::max);
        (preparing + cold) * (splits + outer)
            + warm * (most_sets - splits)
            + classifiers.iter().map(fitting).sum::<f64>()
    }
}
