//! `skewbench FILE.toml`.

use super::folder::{self, Destination};
use super::options::RunOptions;
use super::{illustrate, signals};
use crate::config::{self, Document};
use crate::engine::{self, Plan, Progress, Shard};
use crate::{Registry, note, print};
use base::{Error, Result};
use indicatif::HumanDuration;
use itertools::Itertools;
use records::{Manifest, Results, sheets};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

#[derive(clap::Args)]
#[group(multiple = false)]
pub struct Mode {
    /// Count the fits, estimate the time and show warnings; write nothing
    #[arg(long)]
    dry_run: bool,
    /// Run only part I of N into the cache, and write no results
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Fit nothing: write results from what the cache has
    #[arg(long)]
    collect: bool,
}

/// How a run ended.
pub struct Finished {
    /// Absent if not even one repeat was finished.
    pub folder: Option<PathBuf>,
    /// The main table, the findings and where the report is.
    pub summary: String,
    /// A line per series and cause.
    pub failures: Vec<String>,
    pub is_partial: bool,
}

pub fn run(file: &Path, options: &RunOptions, mode: &Mode, registry: &Registry) -> Result<()> {
    let document = Document::read(file)?;
    if document.is_illustration() {
        return illustrate::run(&document, options, mode.dry_run, registry);
    }
    let mut session = Session::open(&document, options, registry)?;
    if mode.dry_run {
        return session.dry_run();
    }
    signals::listen();
    if let Some(shard) = mode.shard {
        return session.run_shard(shard, &signals::interrupted);
    }
    let destination = session.destination()?;
    match mode.collect {
        true => session.progress.adopt_failures(&session.plan),
        false => session.fit(&signals::interrupted)?,
    }
    signals::nothing_to_lose();
    let finished = session.write(&destination)?;
    print(&finished.summary)?;
    let stopped =
        if mode.collect { "cells are missing (see `skewbench status`)" } else { "interrupted" };
    let mut problems = failure_lines(&finished.failures);
    problems.extend(finished.is_partial.then(|| match finished.folder {
        Some(_) => format!("{stopped}, so the results are partial; run again to resume"),
        None => format!(
            "{stopped}, and no repeat is finished, so nothing was written; run again to resume"
        ),
    }));
    if problems.is_empty() { Ok(()) } else { Err(Error::Failed(problems.join("\n"))) }
}

fn failure_lines(failures: &[String]) -> Vec<String> {
    (!failures.is_empty())
        .then(|| "these cells failed:".to_owned())
        .into_iter()
        .chain(failures.iter().map(|failure| format!("  {failure}")))
        .collect()
}

/// Runs an experiment for a caller that is not the command line. `interrupted` is polled on the
/// calling thread.
pub fn run_experiment(
    document: &Document,
    options: &RunOptions,
    registry: &Registry,
    interrupted: &dyn Fn() -> bool,
) -> Result<Finished> {
    let mut session = Session::open(document, options, registry)?;
    let destination = session.destination()?;
    session.fit(interrupted)?;
    session.write(&destination)
}

struct Session<'a> {
    document: &'a Document,
    options: &'a RunOptions,
    plan: Arc<Plan>,
    pool: Arc<rayon::ThreadPool>,
    progress: Progress,
}

impl<'a> Session<'a> {
    fn open(document: &'a Document, options: &'a RunOptions, registry: &Registry) -> Result<Self> {
        let pool = options.pool()?;
        let plan = pool.install(|| config::load(document, registry, &options.scaling))?;
        for (info, dataset) in plan.experiment.datasets.iter().zip(&plan.datasets) {
            note!("{}: {}", info.name, dataset.summary());
            for name in dataset.counters() {
                note!(
                    "  warning: {name:?} counts up by one. If it only numbers the rows, add it to `ignore`: it may give the class away"
                );
            }
            let small = info
                .classes
                .iter()
                .zip(&info.class_counts)
                .filter(|&(_, &rows)| rows < info.folds)
                .map(|(class, rows)| format!("{class:?} ({rows})"))
                .collect_vec();
            if !small.is_empty() {
                note!(
                    "  warning: too few rows for {} folds, so some test folds lack these classes: {}",
                    info.folds,
                    small.join(", ")
                );
            }
        }
        let progress =
            Progress { cache: plan.open_cache(&options.cache_folder())?, failures: HashMap::new() };
        Ok(Self { document, options, plan: Arc::new(plan), pool, progress })
    }

    fn dry_run(&self) -> Result<()> {
        let plan = &*self.plan;
        let cache = &self.progress.cache;
        let pending = || {
            plan.tasks()
                .map(|task| (task, plan.missing(task, cache)))
                .filter(|(_, missing)| !missing.is_empty())
        };
        let tally = |(cells, fits): (usize, u64), (task, classifiers): (_, Vec<usize>)| {
            (cells + classifiers.len(), fits + plan.fits(task, &classifiers))
        };
        let (cells, fits) =
            plan.tasks().map(|task| (task, plan.classifiers_in(task.repeat))).fold((0, 0), tally);
        let (open_cells, open_fits) = pending().fold((0, 0), tally);
        for (method, search) in plan.experiment.samplers.iter().zip(&plan.samplers) {
            let points: f64 = method.grid.values().map(|values| values.len() as f64).product();
            let tried = search.candidates.len();
            if points > tried as f64 {
                note!("{}: {tried} of its grid's {points} points are tried", method.label);
            }
        }
        let threads = self.pool.current_num_threads();
        let seconds = self.pool.install(|| engine::estimate_seconds(plan, pending()));
        let wall = seconds / threads.min(open_cells).max(1) as f64;
        print(&format!(
            "{cells} cells with {fits} fits; still to run: {open_cells} cells with {open_fits} fits.\n\
             Estimated time: {wall:.1} s (about {}) on {threads} threads, or {:.2} core-hours.\n",
            HumanDuration(Duration::from_secs_f64(wall.min(1e15))),
            seconds / 3600.0
        ))
    }

    fn run_shard(mut self, shard: Shard, interrupted: &dyn Fn() -> bool) -> Result<()> {
        let plan = &self.plan;
        let shards = plan.shards(shard.of);
        engine::execute(
            plan,
            |task| shards[task] == shard.number,
            &mut self.progress,
            self.pool,
            interrupted,
        )?;
        self.progress.cache.sync()?;
        let failure = |(task, classifier): (engine::Task, usize)| {
            let cause = self.progress.failures.get(&plan.key(task, classifier))?;
            let experiment = &plan.experiment;
            Some(format!(
                "{}, {}, {}: {cause}",
                experiment.datasets[task.dataset].name,
                experiment.samplers[task.sampler].label,
                experiment.classifiers[classifier].label
            ))
        };
        let failures = plan
            .tasks()
            .cartesian_product(0..plan.classifiers.len())
            .filter_map(failure)
            .unique()
            .collect_vec();
        let mut problems = failure_lines(&failures);
        problems.extend(interrupted().then(|| "interrupted; run again to resume".to_owned()));
        if !problems.is_empty() {
            return Err(Error::Failed(problems.join("\n")));
        }
        note!("shard {} of {} is done", shard.number, shard.of);
        Ok(())
    }

    /// Where the results will go, once it is known that they can.
    fn destination(&self) -> Result<Destination> {
        let destination = self.options.destination(self.document);
        destination.check(&Manifest::of_run(self.options.describe(self.document, &self.plan)))?;
        Ok(destination)
    }

    fn fit(&mut self, interrupted: &dyn Fn() -> bool) -> Result<()> {
        let pool = Arc::clone(&self.pool);
        engine::execute(&self.plan, |_| true, &mut self.progress, pool, interrupted)?;
        self.progress.cache.sync()
    }

    /// Writes the repeats that are finished.
    fn write(mut self, destination: &Destination) -> Result<Finished> {
        let plan = &self.plan;
        let planned = plan.experiment.validation.repeats;
        let finished = self.progress.finished_repeats(plan);
        let is_partial = finished < planned;
        if finished == 0 {
            return Ok(Finished {
                folder: None,
                summary: String::new(),
                failures: Vec::new(),
                is_partial,
            });
        }
        let mut run = self.options.describe(self.document, plan);
        if is_partial {
            run.partial_of = Some(planned);
            run.experiment.validation.repeats = finished;
        }
        let with_predictions = self.options.predictions && !is_partial;
        // The pool may still be busy with fits that an interruption left behind.
        let pool = if is_partial { self.options.pool()? } else { self.pool };
        let mut failures = Vec::new();
        let (path, summary) = pool.install(|| {
            destination.publish(Manifest::of_run(run.clone()), |staging| {
                failures = engine::write_sheets(
                    plan,
                    &run.experiment,
                    &mut self.progress,
                    staging.path(),
                    with_predictions,
                )?;
                // Predictions from an earlier run stay only if they are still this run's.
                if staging.repeats(sheets::FOLDS) {
                    staging.keep(sheets::PREDICTIONS);
                }
                let results = Results::read(staging.path(), run)?;
                report::render_run(staging.path(), &results, super::table_style())
            })
        })?;
        let summary = folder::with_link(&summary, &path);
        Ok(Finished { folder: Some(path), summary, failures, is_partial })
    }
}
