//! The command line.

use crate::commands::{
    compare, fit, init, list, predict, prune, report, resample, run, slurm, time, verify,
};
use crate::{Registry, RunOptions, note};
use base::{Error, Result};
use clap::{CommandFactory, Parser, Subcommand};
use std::ffi::OsString;
use std::process::ExitCode;

/// Reproducible experiments on imbalanced data.
///
/// Runs an experiment file, resuming from the cache. Exit codes: 0 done, 2 bad input, 1 anything else.
#[derive(Parser)]
#[command(
    name = "skewbench",
    bin_name = "skewbench",
    version,
    args_conflicts_with_subcommands = true,
    subcommand_negates_reqs = true,
    arg_required_else_help = true
)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    /// The experiment file
    #[arg(required = true, value_name = "FILE.toml")]
    file: Option<std::path::PathBuf>,
    #[command(flatten)]
    options: RunOptions,
    #[command(flatten)]
    mode: run::Mode,
}

#[derive(Subcommand)]
enum Command {
    /// Show the data sets, samplers, classifiers and metrics
    List(list::Arguments),
    /// Print an experiment file: a shipped one, or a starter for a data file
    Init(init::Arguments),
    /// Fit the winner of an experiment, or any of its pipelines, to all rows, and save the model
    Fit(fit::Arguments),
    /// Score the rows of a data file with a saved model
    Predict(predict::Arguments),
    /// Resample one data file
    Resample(resample::Arguments),
    /// Run the statistics on a table with a row per data set and a column per method
    Compare(compare::Arguments),
    /// Redraw the tables, plots and page of a results folder, without fitting
    Report(report::Arguments),
    /// Time each pipeline of an experiment alone, and write a table of run times
    Time(time::Arguments),
    /// Recompute randomly chosen results without the cache, and fail on any difference
    Verify(verify::Arguments),
    /// Run an experiment on Slurm, as a job array and a report job
    Submit(slurm::Submit),
    /// Show which cells of an experiment are done and which are missing
    Status(slurm::Status),
    /// Remove from the cache every cell that the named experiments do not use
    Prune(prune::Arguments),
}

/// The whole command line, with the methods in `registry`.
pub fn main(registry: Registry) -> ExitCode {
    run_arguments(std::env::args_os(), &registry).into()
}

/// The same with given arguments, the program's name first. Returns the exit code.
pub fn run_arguments(arguments: impl IntoIterator<Item = OsString>, registry: &Registry) -> u8 {
    let arguments = match Arguments::try_parse_from(arguments) {
        Ok(arguments) => arguments,
        Err(usage) => return usage.print().map_or(1, |()| usage.exit_code() as u8),
    };
    let Err(error) = dispatch(arguments, registry) else { return 0 };
    // Messages quote users' text, which must not drive the terminal.
    note!("error: {}", error.to_string().replace(|c: char| c.is_control() && c != '\n', " "));
    if matches!(error, Error::Input(_)) { 2 } else { 1 }
}

fn dispatch(arguments: Arguments, registry: &Registry) -> Result<()> {
    match arguments.command {
        Some(Command::List(arguments)) => list::run(arguments, registry),
        Some(Command::Init(arguments)) => init::run(arguments),
        Some(Command::Fit(arguments)) => fit::run(arguments, registry),
        Some(Command::Predict(arguments)) => predict::run(arguments, registry),
        Some(Command::Resample(arguments)) => resample::run(arguments, registry),
        Some(Command::Compare(arguments)) => compare::run(arguments),
        Some(Command::Report(arguments)) => report::run(arguments, registry),
        Some(Command::Time(arguments)) => time::run(arguments, registry),
        Some(Command::Verify(arguments)) => verify::run(arguments, registry),
        Some(Command::Submit(arguments)) => slurm::submit(arguments, registry),
        Some(Command::Status(arguments)) => slurm::status(arguments, registry),
        Some(Command::Prune(arguments)) => prune::run(arguments, registry),
        None => {
            let file = arguments.file.unwrap_or_default();
            if !file.exists() && file.extension().is_none() {
                let commands = Arguments::command();
                return Err(base::unknown(
                    "command or file",
                    &file.to_string_lossy(),
                    commands.get_subcommands().map(clap::Command::get_name),
                ));
            }
            run::run(&file, &arguments.options, &arguments.mode, registry)
        }
    }
}
