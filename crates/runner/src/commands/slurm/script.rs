//! The shell script that submits an experiment.
//!
//! Users' text appears only as quoted words, never in an `#SBATCH` line.

use super::Submit;
use super::arrays::{self, Array, SbatchOptions};
use crate::Registry;
use base::{Error, Result};
use std::path::Path;

/// Submits arrays for `shards`, and a report job that waits for them all.
pub fn write(
    arguments: &Submit,
    stem: &str,
    shards: &[usize],
    registry: &Registry,
) -> Result<String> {
    let SbatchOptions { shared, throttle } = SbatchOptions::parse(&arguments.sbatch)?;
    let command = run_command(arguments, registry)?;
    let logs = absolute(&arguments.options.cache_folder().join("logs"))?;
    let sbatch = |name: &str, log: &str, wrapped: &str| {
        let mut words = vec![
            "sbatch".to_owned(),
            "--parsable".to_owned(),
            format!("--job-name={name}"),
            format!("--output={}/{log}.log", logs.replace('%', "%%")),
        ];
        words.extend(shared.iter().cloned());
        words.push(format!("--wrap={wrapped}"));
        quoted(&words)
    };
    let mut lines = vec![
        "#!/bin/sh".to_owned(),
        "set -eu".to_owned(),
        "unset SBATCH_ARRAY_INX".to_owned(),
        format!("cd {}", quoted(&[absolute(Path::new("."))?])?),
        format!("logs={}", quoted(std::slice::from_ref(&logs))?),
        "mkdir -p \"$logs\"".to_owned(),
        "after=afterany".to_owned(),
    ];
    const WAITING: &str = " --dependency=\"$after\"";
    let limit = throttle.map(|most| format!("%{most}")).unwrap_or_default();
    for (number, array) in arrays::pack(shards).iter().enumerate() {
        let submit = sbatch(stem, "%A_%a", &task_command(&command, array, arguments.shards))?;
        let indices = arrays::ranges(&array.indices);
        // A throttle holds within one array, so throttled arrays take turns.
        let dependency = if throttle.is_some() && number > 0 { WAITING } else { "" };
        let covered = arrays::ranges(&array.shards(arguments.shards as usize));
        lines.push(format!("array=$({submit} --array={indices}{limit}{dependency} </dev/null)"));
        lines.push("after=\"$after:${array%%;*}\"".to_owned());
        lines.push(format!("echo \"Submitted job array $array for shards {covered}\""));
    }
    let collect = format!("exec {command} {}", quoted(&collect_flags(arguments)?)?);
    let submit = sbatch(&format!("{stem}-report"), "%j", &collect)?;
    let dependency = if shards.is_empty() { "" } else { WAITING };
    lines.push(format!("report=$({submit}{dependency} </dev/null)"));
    lines
        .push(r#"printf 'Submitted report job %s; logs are in %s\n' "$report" "$logs""#.to_owned());
    Ok(lines.join("\n") + "\n")
}

/// What the tasks and the report job have in common.
fn run_command(arguments: &Submit, registry: &Registry) -> Result<String> {
    let options = &arguments.options;
    let mut words = match &registry.foreign {
        Some(foreign) => foreign.command(),
        None => {
            let program = std::env::current_exe()
                .map_err(|cause| Error::Failed(format!("cannot find this program: {cause}")))?;
            vec![absolute(&program)?]
        }
    };
    words.push(absolute(&arguments.file)?);
    words.extend(["--cache".to_owned(), absolute(&options.cache_folder())?]);
    words.extend(options.scaling.arguments());
    for folder in &options.reuse {
        words.push(format!("--reuse={}", absolute(folder)?));
    }
    words.extend(options.reuse_edited.then(|| "--reuse-edited".to_owned()));
    let jobs =
        options.jobs.map_or("\"${SLURM_CPUS_ON_NODE:-1}\"".to_owned(), |jobs| jobs.to_string());
    Ok(format!("{} --jobs {jobs}", quoted(&words)?))
}

fn task_command(command: &str, array: &Array, shards: u32) -> String {
    let shard = |offset: usize| format!("$((SLURM_ARRAY_TASK_ID + {offset}))");
    let run = |offset: usize| format!("{command} --shard {}/{shards}", shard(offset));
    let mut steps = Vec::new();
    for &offset in &array.offsets[1..] {
        steps.push(format!("[ {} -gt {shards} ] || {}", shard(offset), run(offset)));
    }
    steps.push(format!("exec {}", run(array.offsets[0])));
    steps.join("; ")
}

fn collect_flags(arguments: &Submit) -> Result<Vec<String>> {
    let mut flags = vec!["--collect".to_owned()];
    // Without --out, a partial report finds its own folder beside the full one.
    if let Some(out) = &arguments.options.out {
        flags.push(format!("--out={}", absolute(out)?));
    }
    if arguments.options.predictions {
        flags.push("--predictions".to_owned());
    }
    Ok(flags)
}

fn quoted(words: &[String]) -> Result<String> {
    shlex::try_join(words.iter().map(String::as_str))
        .map_err(|cause| Error::Input(cause.to_string()))
}

fn absolute(path: &Path) -> Result<String> {
    let text = std::path::absolute(path).ok().and_then(|path| path.to_str().map(str::to_owned));
    text.ok_or_else(|| Error::Input(format!("{} cannot be written in a script", path.display())))
}
