//! `skewbench FILE.toml`.

use super::{folder, illustrate, signals};
use crate::config::{self, Document, Scaling};
use crate::engine::{self, Plan, Progress, Shard};
use crate::{Registry, note, print};
use base::{Error, Result, refuse};
use indicatif::HumanDuration;
use itertools::Itertools;
use records::{Key, Manifest, Run, sheets};
use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

#[derive(Debug, Clone, Default, clap::Args)]
pub struct RunOptions {
    /// The results folder [default: results/<file stem>, with a suffix if the run is scaled]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Where finished cells are kept [default: results/.cache]
    #[arg(long, value_name = "DIR")]
    pub cache: Option<PathBuf>,
    /// Threads [default: one per core]
    #[arg(long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    pub scaling: Scaling,
    /// Also write every prediction
    #[arg(long)]
    pub predictions: bool,
}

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

impl RunOptions {
    pub fn cache_folder(&self) -> PathBuf {
        self.cache.clone().unwrap_or_else(|| Path::new(folder::RESULTS).join(".cache"))
    }

    fn pool(&self) -> Result<Arc<rayon::ThreadPool>> {
        const MOST_THREADS: usize = 4096;
        if self.jobs.is_some_and(|jobs| jobs.get() > MOST_THREADS) {
            refuse!("--jobs is past the limit of {MOST_THREADS}");
        }
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(self.jobs.map_or(0, usize::from)).build();
        pool.map(Arc::new).map_err(|cause| Error::Failed(format!("cannot start threads: {cause}")))
    }

    /// The folder for a run that finishes, once it is known to be safe.
    pub(super) fn results_folder(&self, document: &Document, run: &Run) -> Result<PathBuf> {
        let path = self.out.clone().unwrap_or_else(|| {
            Path::new(folder::RESULTS).join(document.stem() + &self.scaling.suffix())
        });
        folder::check_usable(&path)?;
        // An edited file replaces its own results. Flags, on either side, make a different run.
        let is_scaled = |run: &Run| run.arguments.len() > 1;
        if self.out.is_some()
            && folder::fuller_run(&path, run).is_some_and(|held| is_scaled(&held) || is_scaled(run))
        {
            refuse!(
                "{} holds a fuller run than this one; choose another --out, or remove the folder",
                path.display()
            );
        }
        Ok(path)
    }

    pub(super) fn describe(&self, document: &Document, plan: &Plan) -> Run {
        let file = document.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Run {
            arguments: [vec![file], self.scaling.arguments()].concat(),
            partial_of: None,
            experiment: plan.experiment.clone(),
        }
    }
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
    let path = session.results_folder()?;
    match mode.collect {
        true => session.progress.adopt_failures(&session.plan),
        false => session.fit(&signals::interrupted)?,
    }
    signals::nothing_to_lose();
    let finished = session.write(path)?;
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
    let path = session.results_folder()?;
    session.fit(interrupted)?;
    session.write(path)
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
        let (plan, cache) = (&*self.plan, &self.progress.cache);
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
            let (points, tried) = (
                method.grid.values().map(|values| values.len() as f64).product::<f64>(),
                search.candidates.len(),
            );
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
        let failure = |(task, classifier): (engine::Task, usize)| {
            let (cause, experiment) =
                (self.progress.failures.get(&plan.key(task, classifier))?, &plan.experiment);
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

    fn results_folder(&self) -> Result<PathBuf> {
        self.options
            .results_folder(self.document, &self.options.describe(self.document, &self.plan))
    }

    fn fit(&mut self, interrupted: &dyn Fn() -> bool) -> Result<()> {
        engine::execute(
            &self.plan,
            |_| true,
            &mut self.progress,
            Arc::clone(&self.pool),
            interrupted,
        )
    }

    /// Writes the finished repeats to `path`, or beside it if they would displace a fuller run.
    fn write(mut self, mut path: PathBuf) -> Result<Finished> {
        let (plan, options) = (&self.plan, self.options);
        let mut run = options.describe(self.document, plan);
        let (planned, finished) =
            (plan.experiment.validation.repeats, self.progress.finished_repeats(plan));
        let is_partial = finished < planned;
        if finished == 0 {
            return Ok(Finished {
                folder: None,
                summary: String::new(),
                failures: Vec::new(),
                is_partial,
            });
        }
        if is_partial {
            (run.partial_of, run.experiment.validation.repeats) = (Some(planned), finished);
            while (options.out.is_none() && !path.to_string_lossy().ends_with("-partial"))
                || folder::fuller_run(&path, &run).is_some()
            {
                path = folder::with_suffix(&path, "-partial");
            }
        }
        let checksum = || {
            std::fs::read(path.join(sheets::FOLDS))
                .ok()
                .filter(|_| !options.predictions)
                .map(Key::of)
        };
        let before = path.join(sheets::PREDICTIONS).exists().then(checksum);
        // The pool may still be busy with fits that an interruption left behind.
        let pool = if is_partial { options.pool()? } else { self.pool };
        pool.install(|| {
            let failures = engine::write_sheets(
                plan,
                &run.experiment,
                &mut self.progress,
                &path,
                options.predictions && !is_partial,
            )?;
            // Predictions from an earlier run stay only if they are still this run's.
            if before
                .is_some_and(|before| before != checksum() || (options.predictions && is_partial))
            {
                folder::remove_if_present(&path.join(sheets::PREDICTIONS))?;
            }
            let summary = folder::publish(&path, Manifest::of_run(run))?;
            Ok(Finished { folder: Some(path.clone()), summary, failures, is_partial })
        })
    }
}
