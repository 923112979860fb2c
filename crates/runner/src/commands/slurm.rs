//! `submit` and `status`: an experiment in shards, over a shared cache.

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
    /// Tasks in the job array. Those with nothing left to do are not submitted
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=limits::SHARDS as i64))]
    shards: u32,
    /// Print the script that would submit the jobs, and do not run it
    #[arg(long, visible_alias = "dry-run")]
    print: bool,
    #[command(flatten)]
    options: RunOptions,
    /// Options for sbatch, such as --time=2:00:00 --cpus-per-task=8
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

/// The shards with cells missing, as Slurm writes them: `1-3,7`.
fn open_shards(session: &Session, count: u32) -> String {
    let plan = &session.plan;
    let tasks = plan.tasks().zip(plan.shards(count as usize));
    let open = tasks.filter(|&(task, _)| plan.cells_of(task).any(|cell| session.lacks(cell)));
    let numbers = open.map(|(_, shard)| shard).unique().sorted().collect_vec();
    numbers
        .chunk_by(|a, b| a + 1 == *b)
        .map(|run| [run[0], run[run.len() - 1]].iter().dedup().join("-"))
        .join(",")
}

pub fn status(arguments: Status, registry: &Registry) -> Result<()> {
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
        let open = experiment.pipelines.iter().enumerate().filter_map(describe).join(", ");
        if !open.is_empty() {
            text += &format!("  {} lacks {open}\n", info.name.escape_debug());
        }
    }
    if let Some(count) = arguments.shards.filter(|_| missing > 0) {
        text += &format!("Shards with cells missing: {}\n", open_shards(&session, count));
    }
    print(&text)
}

pub fn submit(arguments: Submit, registry: &Registry) -> Result<()> {
    let document = read(&arguments.file)?;
    let mut session = Session::open(&document, &arguments.options, registry)?;
    let (_, out) = session.destination()?;
    // Here, so that no shard is left out on the strength of cells that turn out to differ.
    session.reuse(&|| false)?;
    let shards = open_shards(&session, arguments.shards);
    let script = script(&arguments, &document.stem(), &out, &shards, registry)?;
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

/// Users' text appears only as quoted words, never in an `#SBATCH` line.
fn script(
    arguments: &Submit,
    stem: &str,
    out: &Path,
    shards: &str,
    registry: &Registry,
) -> Result<String> {
    let words = |words: &[String]| {
        shlex::try_join(words.iter().map(String::as_str))
            .map_err(|cause| Error::Input(cause.to_string()))
    };
    let absolute = |path: &Path| {
        let text = std::path::absolute(path).ok().and_then(|path| path.to_str().map(str::to_owned));
        text.ok_or_else(|| {
            Error::Input(format!("{} cannot be written in a script", path.display()))
        })
    };
    let options = &arguments.options;
    let mut command = match &registry.foreign {
        Some(foreign) => foreign.command(),
        None => vec![absolute(
            &std::env::current_exe()
                .map_err(|cause| Error::Failed(format!("cannot find this program: {cause}")))?,
        )?],
    };
    command.extend([
        absolute(&arguments.file)?,
        "--cache".to_owned(),
        absolute(&options.cache_folder())?,
    ]);
    command.extend(options.scaling.arguments());
    for folder in &options.reuse {
        command.push(format!("--reuse={}", absolute(folder)?));
    }
    let jobs =
        options.jobs.map_or("\"${SLURM_CPUS_ON_NODE:-1}\"".to_owned(), |jobs| jobs.to_string());
    let command = format!("exec {} --jobs {jobs}", words(&command)?);
    // Without --out, a partial report finds its own folder beside the full one.
    let mut collect = vec!["--collect".to_owned()];
    collect.extend(
        options
            .out
            .is_some()
            .then(|| absolute(out).map(|out| format!("--out={out}")))
            .transpose()?,
    );
    collect.extend(options.predictions.then(|| "--predictions".to_owned()));

    let logs = absolute(&options.cache_folder().join("logs"))?;
    let sbatch = |name: String, log: &str, wrapped: String| {
        let own = [
            "sbatch".to_owned(),
            "--parsable".to_owned(),
            format!("--job-name={name}"),
            format!("--output={}/{log}.log", logs.replace('%', "%%")),
        ];
        words(&[&own[..], &arguments.sbatch, &[format!("--wrap={wrapped}")]].concat())
    };
    let mut script = format!(
        "#!/bin/sh\nset -eu\ncd {}\nlogs={}\nmkdir -p \"$logs\"\n",
        words(&[absolute(Path::new("."))?])?,
        words(std::slice::from_ref(&logs))?
    );
    let mut dependency = "";
    if !shards.is_empty() {
        let array = sbatch(
            stem.to_owned(),
            "%A_%a",
            format!("{command} --shard \"$SLURM_ARRAY_TASK_ID\"/{}", arguments.shards),
        )?;
        script += &format!(
            "array=$({array} --array={shards} </dev/null)\necho \"Submitted job array $array for shards {shards}\"\n"
        );
        dependency = " --dependency=\"afterany:${array%%;*}\"";
    }
    let report = sbatch(format!("{stem}-report"), "%j", format!("{command} {}", words(&collect)?))?;
    Ok(script
        + &format!(
            "report=$({report}{dependency} </dev/null)\nprintf 'Submitted report job %s; logs are in %s\\n' \"$report\" \"$logs\"\n"
        ))
}
