//! `submit` and `status`: an experiment in shards, over a shared cache.

mod arrays;
mod script;

use super::options::RunOptions;
use super::session::Session;
use crate::config::Document;
use crate::{Registry, print};
use base::{Error, Result, limits, refuse};
use itertools::Itertools;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

#[derive(clap::Args)]
pub struct Submit {
    /// The experiment file
    #[arg(value_name = "FILE.toml")]
    file: PathBuf,
    /// Parts to run as tasks of job arrays. Those with nothing left to do are not submitted
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=limits::SHARDS as i64))]
    shards: u32,
    /// Print the script that would submit the jobs, and do not run it
    #[arg(long, visible_alias = "dry-run")]
    print: bool,
    #[command(flatten)]
    options: RunOptions,
    /// Options for sbatch, such as --time=2:00:00 --cpus-per-task=8. --array=%20 runs 20 tasks at once
    #[arg(last = true, value_name = "SBATCH OPTIONS")]
    sbatch: Vec<String>,
}

#[derive(clap::Args)]
pub struct Status {
    /// The experiment file
    #[arg(value_name = "FILE.toml")]
    file: PathBuf,
    /// Also name the shards, out of this many, that have cells missing
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=limits::SHARDS as i64))]
    shards: Option<u32>,
    #[command(flatten)]
    options: RunOptions,
}

fn read(file: &Path) -> Result<Document> {
    let document = Document::read(file)?;
    if document.is_illustration() {
        refuse!("{} is an illustration, which has no cells; run it directly", file.display());
    }
    Ok(document)
}

/// The shards with cells missing, ascending.
fn open_shards(session: &Session, count: u32) -> Vec<usize> {
    let plan = &session.plan;
    let tasks = plan.tasks().zip(plan.shards(count as usize));
    let open = tasks.filter(|&(task, _)| plan.cells_of(task).any(|cell| session.lacks(cell)));
    open.map(|(_, shard)| shard).unique().sorted().collect()
}

pub fn status(arguments: Status, registry: &Registry) -> Result<()> {
    const MOST_NAMED: usize = 8;
    let document = read(&arguments.file)?;
    let mut session = Session::open(&document, &arguments.options, registry)?;
    session.assume_reuse()?;
    let plan = &session.plan;
    let experiment = &plan.experiment;
    let open = plan.cells().filter(|&cell| session.lacks(cell));
    let lacking = open.counts_by(|cell| (cell.series.dataset, cell.series.pipeline));
    let all = plan.cells().count();
    let missing: usize = lacking.values().sum();
    let mut text = format!("{} of {all} cells done, {missing} missing\n", all - missing);
    for (dataset, info) in experiment.datasets.iter().enumerate() {
        let describe = |(number, pipeline): (usize, &records::Pipeline)| {
            let all = info.folds * experiment.repeats(number) * plan.conditions.len();
            let missing = lacking.get(&(dataset, number))?;
            Some(format!("{} {missing} of {all}", pipeline.label.escape_debug()))
        };
        let mut lacks = experiment.pipelines.iter().enumerate().filter_map(describe);
        let mut open = lacks.by_ref().take(MOST_NAMED).join(", ");
        if let others @ 1.. = lacks.count() {
            open += &format!(", and cells of {others} more");
        }
        if !open.is_empty() {
            text += &format!("  {} lacks {open}\n", info.name.escape_debug());
        }
    }
    if let Some(count) = arguments.shards.filter(|_| missing > 0) {
        let shards = arrays::ranges(&open_shards(&session, count));
        text += &format!("Shards with cells missing: {shards}\n");
    }
    print(&text)
}

pub fn submit(arguments: Submit, registry: &Registry) -> Result<()> {
    let document = read(&arguments.file)?;
    let mut session = Session::open(&document, &arguments.options, registry)?;
    session.destination()?;
    // Here, so that no shard is left out on the strength of cells that turn out to differ.
    session.reuse(&|| false)?;
    let shards = open_shards(&session, arguments.shards);
    let script = script::write(&arguments, &document.stem(), &shards, registry)?;
    if arguments.print {
        return print(&script);
    }
    let run = || {
        let mut shell = Command::new("sh").stdin(Stdio::piped()).spawn()?;
        shell.stdin.take().expect("piped").write_all(script.as_bytes())?;
        shell.wait()
    };
    match run().map_err(|cause| Error::Failed(format!("cannot run sh: {cause}")))?.code() {
        Some(0) => Ok(()),
        Some(127) => Err(Error::Failed(
            "sbatch was not found; run this on a Slurm login node, or use --print".to_owned(),
        )),
        _ => Err(Error::Failed("sbatch refused the job".to_owned())),
    }
}
