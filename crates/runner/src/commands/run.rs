//! `skewbench FILE.toml`.

use super::options::RunOptions;
use super::session::{Finished, Session};
use super::{illustrate, signals};
use crate::config::Document;
use crate::engine::{self, Cell, Shard};
use crate::gauge::with_progress;
use crate::{Registry, note, print};
use base::{Error, Result};
use indicatif::HumanDuration;
use itertools::Itertools;
use records::sheets::SeriesName;
use std::path::Path;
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
    /// Write results from what the cache has, fitting nothing but the checks of --reuse
    #[arg(long)]
    collect: bool,
}

pub fn run(file: &Path, options: &RunOptions, mode: &Mode, registry: &Registry) -> Result<()> {
    let document = Document::read(file)?;
    if document.is_illustration() {
        if mode.shard.is_some() {
            base::refuse!("{} is an illustration, which has no cells for --shard", file.display());
        }
        return illustrate::run(&document, options, mode.dry_run, registry);
    }
    let mut session = Session::open(&document, options, registry)?;
    session.describe_data();
    if mode.dry_run {
        return dry_run(session);
    }
    signals::listen();
    if let Some(shard) = mode.shard {
        return run_shard(session, shard);
    }
    let destination = session.destination()?;
    session.reuse(&signals::interrupted)?;
    match mode.collect {
        true => session.store.adopt_failures(&session.plan),
        false => session.fit(|_, _| true, &signals::interrupted)?,
    }
    signals::nothing_to_lose();
    let finished = session.write(&destination)?;
    print(&finished.summary)?;
    let stopped =
        if mode.collect { "cells are missing (see `skewbench status`)" } else { "interrupted" };
    let shortfall = match finished.folder {
        Some(_) => format!("{stopped}, so the results are partial"),
        None => format!("{stopped}, and no repeat is finished, so nothing was written"),
    };
    conclude(&finished.failures, finished.is_partial.then_some(&shortfall))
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
    session.describe_data();
    let destination = session.destination()?;
    session.reuse(interrupted)?;
    session.fit(|_, _| true, interrupted)?;
    session.write(&destination)
}

/// An error if cells failed or the run stopped short.
pub(super) fn conclude(failures: &[String], shortfall: Option<&str>) -> Result<()> {
    let mut lines = Vec::new();
    if !failures.is_empty() {
        lines.push(format!("these cells failed:\n  {}", failures.join("\n  ")));
    }
    lines.extend(shortfall.map(|what| format!("{what}; run again to resume")));
    if lines.is_empty() { Ok(()) } else { Err(Error::Failed(lines.join("\n"))) }
}

fn run_shard(mut session: Session, shard: Shard) -> Result<()> {
    let shards = session.plan.shards(shard.of);
    session.reuse(&signals::interrupted)?;
    session.fit(|task, _| shards[task] == shard.number, &signals::interrupted)?;
    let plan = &session.plan;
    let failure = |cell: Cell| {
        let cause = session.store.failure(plan, cell)?;
        Some(format!("{}: {cause}", SeriesName::of(&plan.experiment, cell.series)))
    };
    let failures = plan.cells().filter_map(failure).unique().collect_vec();
    conclude(&failures, signals::interrupted().then_some("interrupted"))?;
    note!("shard {} of {} is done", shard.number, shard.of);
    Ok(())
}

fn dry_run(mut session: Session) -> Result<()> {
    session.assume_reuse()?;
    let pool = &session.pool_within_memory()?;
    let Session { plan, store, .. } = &session;
    for (number, pipeline) in plan.experiment.pipelines.iter().enumerate() {
        let pipeline::Coverage { points, tried } = plan.search(number).coverage;
        if points > tried {
            note!("{}: {tried} of its grid's {points} points are tried", pipeline.label);
        }
    }
    let lacks = |cell: Cell| store.lacks(plan, cell);
    let open = || plan.cells().filter(|&cell| lacks(cell));
    let fits = |cell: Cell| plan.most_fits(cell.series);
    let (all_cells, all_fits) = (plan.cells().count(), plan.cells().map(fits).sum::<u64>());
    let (open_cells, open_fits) = (open().count(), open().map(fits).sum::<u64>());

    let threads = pool.current_num_threads();
    let busy_threads = open().map(|cell| plan.task_of(cell)).dedup().take(threads).count();
    let seconds = with_progress(|| Ok(engine::estimate_seconds(plan, pool, lacks)))?;
    let wall = seconds / busy_threads.max(1) as f64;
    print(&format!(
        "{all_cells} cells with at most {all_fits} fits; still to run: {open_cells} cells with at most {open_fits} fits.\n\
         Estimated time: {wall:.1} s (about {}) on {threads} threads, or {:.2} core-hours.\n",
        HumanDuration(Duration::from_secs_f64(wall.min(1e15))),
        seconds / 3600.0
    ))
}
