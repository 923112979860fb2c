//! `skewbench verify DIR`.

use crate::config::datasets;
use crate::engine::{self, Plan};
use crate::{Registry, note};
use base::{Error, Result, Seed, unknown};
use data::Dataset;
use itertools::Itertools;
use rayon::prelude::*;
use records::sheets::{Reader, Repeat, SeriesName};
use records::{DatasetInfo, Folder, Run, SeriesId};
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Arguments {
    /// A results folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// How many results to recompute. One is a whole repeat of one pipeline on one data set
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    sample: u32,
    /// Choose among these data sets only
    #[arg(long, value_name = "NAME")]
    dataset: Vec<String>,
    /// The seed of the choice [default: a new one each time]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The folder that the paths of data files are relative to
    #[arg(long, value_name = "DIR", default_value = ".")]
    data: PathBuf,
}

/// A repeat to recompute.
struct Stored {
    series: SeriesId,
    number: usize,
    repeat: Repeat,
}

pub fn run(arguments: Arguments, registry: &Registry) -> Result<()> {
    let folder = Folder::open(&arguments.folder)?;
    let run = folder.run()?;
    let experiment = &run.experiment;
    let names = experiment.datasets.iter().map(|info| &info.name).collect_vec();
    if let Some(name) = arguments.dataset.iter().find(|name| !names.contains(name)) {
        return Err(unknown("data set", name, names));
    }
    let is_eligible = |id: &SeriesId| {
        arguments.dataset.is_empty() || arguments.dataset.contains(names[id.dataset])
    };
    let repeats = |id: SeriesId| (0..experiment.repeats(id.pipeline)).map(move |own| (id, own));
    let all = experiment.series().filter(is_eligible).flat_map(repeats).collect_vec();
    let seed = arguments.seed.unwrap_or_else(|| RandomState::new().hash_one(0) % 1_000_000);
    let mut chosen =
        Seed(seed).rng().sample(&all, arguments.sample as usize).into_iter().peekable();
    let mut sample = Vec::new();
    Reader::for_each(folder.path(), experiment, |id, repeats| {
        while let Some((series, number)) = chosen.next_if(|&(series, _)| series == id) {
            sample.push(Stored { series, number, repeat: repeats[number].clone() });
        }
        Ok(())
    })?;

    let read = |info| read_unchanged(info, &arguments.data, run);
    let datasets = experiment.datasets.iter().map(read).try_collect()?;
    let plan = Plan::new(experiment.clone(), datasets, registry)?;
    note!("recomputing {} of {} results, chosen with --seed {seed}", sample.len(), all.len());
    let found: Vec<String> =
        sample.par_iter().flat_map(|own| differences(&plan, run, own)).collect();
    if !found.is_empty() {
        let list = found.join("\n  ");
        return Err(Error::Failed(format!(
            "these results differ:\n  {list}{}",
            earlier_release(run)
        )));
    }
    crate::print(&format!("{} results were recomputed, and all agree.\n", sample.len()))
}

fn read_unchanged(info: &DatasetInfo, folder: &Path, run: &Run) -> Result<Dataset> {
    let name = &info.name;
    let dataset = datasets::reread(info, folder).map_err(|cause| {
        let advice = "--data names the experiment file's folder";
        Error::Input(format!("`{name}` cannot be read ({advice}): {cause}{}", earlier_release(run)))
    })?;
    if dataset.checksum() != info.checksum {
        let hint = earlier_release(run);
        return Err(Error::Failed(format!("the data of `{name}` has changed since the run{hint}")));
    }
    Ok(dataset)
}

fn earlier_release(run: &Run) -> &'static str {
    match run.version < engine::VERSION {
        true => {
            "\nAn earlier release made these results. The changelog lists what is read or scored differently now."
        }
        false => "",
    }
}

fn differences(plan: &Plan, run: &Run, stored: &Stored) -> Vec<String> {
    let cells = plan.cells_of_repeat(stored.series, stored.number).collect_vec();
    let compute =
        |&cell| engine::evaluate(plan, &[cell]).remove(0).map_err(|error| error.to_string());
    let outcomes: Vec<_> = cells.par_iter().map(compute).collect();
    let mut computed = engine::repeat_of(plan, stored.series, &outcomes);

    let name = SeriesName::of(&plan.experiment, stored.series);
    for (&metric, &score) in &stored.repeat.scores {
        if run.is_outdated(metric, stored.series, &stored.repeat) {
            let title = metric.title();
            note!("{name}: {title} is averaged otherwise now, so only its folds are checked");
            computed.scores.insert(metric, score);
        }
    }
    let mut found = Vec::new();
    let mut compare = |part: String, ours, theirs| {
        let lines = engine::differences(&plan.experiment.metrics, ours, theirs).into_iter();
        found.extend(lines.map(|line| format!("{name}, repeat {}{part}: {line}", stored.number)));
    };
    compare(String::new(), &stored.repeat.scores, &computed.scores);
    for (fold, (stored, computed)) in stored.repeat.folds.iter().zip(&computed.folds).enumerate() {
        compare(format!(", fold {fold}"), &stored.scores, &computed.scores);
    }
    for (block, (stored, computed)) in stored.repeat.blocks.iter().zip(&computed.blocks).enumerate()
    {
        compare(format!(", without block {block}"), &stored.scores, &computed.scores);
    }
    found
}
