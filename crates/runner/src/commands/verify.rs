//! `skewbench verify DIR`.

use crate::config::datasets::read_dataset;
use crate::engine::{Evaluator, Plan, Task};
use crate::{Registry, note};
use base::{Error, Result, Seed, unknown};
use itertools::Itertools;
use metrics::Evidence;
use rayon::prelude::*;
use records::{Folder, Results, SeriesId, sheets};
use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;

#[derive(clap::Args)]
pub struct Arguments {
    /// A results folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// How many results to recompute. One is a whole repeat of one sampler and classifier on one data set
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

pub fn run(arguments: Arguments, registry: &Registry) -> Result<()> {
    let results = Folder::open(&arguments.folder)?.results()?;
    let experiment = results.experiment();
    let names = experiment.datasets.iter().map(|info| &info.name).collect_vec();
    if let Some(name) = arguments.dataset.iter().find(|name| !names.contains(name)) {
        return Err(unknown("data set", name, names));
    }
    let load = |info: &records::DatasetInfo| {
        let dataset = read_dataset(&info.name, info.file.as_ref(), &arguments.data)
            .map_err(|error| error.at("set --data to the experiment file's folder"))?;
        (dataset.checksum() == info.checksum).then_some(dataset).ok_or_else(|| {
            Error::Failed(format!("the data of `{}` has changed since the run", info.name))
        })
    };
    let plan = Plan::new(
        experiment.clone(),
        experiment.datasets.iter().map(load).try_collect()?,
        registry,
        |_, error| error,
    )?;

    let eligible = experiment
        .series()
        .filter(|id| arguments.dataset.is_empty() || arguments.dataset.contains(names[id.dataset]));
    let all = eligible
        .flat_map(|id| (0..experiment.repeats(id.classifier)).map(move |repeat| (id, repeat)))
        .collect_vec();
    let seed = arguments.seed.unwrap_or_else(|| RandomState::new().hash_one(0) % 1_000_000);
    let sample = Seed(seed).rng().sample(&all, arguments.sample as usize);
    note!("recomputing {} of {} results, chosen with --seed {seed}", sample.len(), all.len());
    let differences: Vec<String> = sample
        .par_iter()
        .flat_map(|&(id, repeat)| differences(&plan, &results, id, repeat))
        .collect();
    if !differences.is_empty() {
        return Err(Error::Failed(format!(
            "these results differ:\n  {}",
            differences.join("\n  ")
        )));
    }
    crate::print(&format!("{} results were recomputed, and all agree.\n", sample.len()))
}

fn differences(plan: &Plan, results: &Results, id: SeriesId, repeat: usize) -> Vec<String> {
    let experiment = &plan.experiment;
    let positive = plan.datasets[id.dataset].positive;
    let series = results.series(id);
    let folds = experiment.datasets[id.dataset].folds;
    let compute = |fold| {
        Evaluator::new(plan, Task::of(id, repeat, fold))
            .run(&[id.classifier], &AtomicBool::new(false))?
            .remove(0)
            .ok()
    };
    let evidence: Vec<Option<Evidence>> = (0..folds)
        .into_par_iter()
        .map(|fold| compute(fold).map(|outcome| outcome.evidence))
        .collect();
    let whole: Option<Vec<&Evidence>> = evidence.iter().map(Option::as_ref).collect();
    let mut found = Vec::new();
    for &metric in &experiment.metrics {
        // A Python method's class scores come from the platform's maths.
        let tolerance = if metric.needs_scores() { 1e-9 } else { 0.0 };
        let mut compare = |place: String, stored: Option<f64>, computed: Option<f64>| {
            if !stored.zip(computed).map_or(stored == computed, |(stored, computed)| {
                (stored - computed).abs() <= tolerance
            }) {
                let [stored, computed] = [stored, computed]
                    .map(|value| value.map_or("missing".to_owned(), |value| value.to_string()));
                found.push(format!(
                    "{}, {place}: {} is stored as {stored} but computes to {computed}",
                    sheets::series_cells(experiment, id).join(", "),
                    metric.name()
                ));
            }
        };
        let stored = series.scores.get(&metric).and_then(|scores| scores.get(&repeat)).copied();
        compare(
            format!("repeat {repeat}"),
            stored,
            whole
                .as_ref()
                .and_then(|folds| experiment.scoring(id.sampler).score(folds, metric, positive)),
        );
        for (fold, evidence) in evidence.iter().enumerate() {
            let stored = series
                .fold_scores
                .get(&metric)
                .and_then(|scores| scores.get(repeat * folds + fold))
                .copied()
                .filter(|score| !score.is_nan());
            compare(
                format!("repeat {repeat}, fold {fold}"),
                stored,
                evidence.as_ref().and_then(|evidence| evidence.score(metric, positive)),
            );
        }
    }
    found
}
