//! From an experiment file to a checked [`Experiment`] and its data.

pub mod datasets;
mod design;
mod document;
pub mod methods;
mod scaling;
mod views;

pub use document::Document;
pub use scaling::{ClassifierBudget, Scaling};

use crate::Registry;
use crate::engine::Plan;
use base::{Result, Scale, limits};
use itertools::Itertools;
use methods::Role;
use metrics::Metric;
use records::{Experiment, Noise, NoiseKind, PlotKind, TableKind, Tuning, Validation, View};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    title: Option<String>,
    seed: Option<i64>,
    datasets: Vec<datasets::Entry>,
    metrics: Option<Vec<Metric>>,
    #[serde(default)]
    scale: Scale,
    #[serde(default)]
    validation: Validation,
    #[serde(default)]
    tuning: Tuning,
    #[serde(default)]
    noise: Noise,
    samplers: Vec<toml::Table>,
    classifiers: Vec<toml::Table>,
    tables: Option<Vec<View<TableKind>>>,
    plots: Option<Vec<View<PlotKind>>>,
}

/// Checks everything that can be checked before fitting, the cheapest first.
pub fn load(document: &Document, registry: &Registry, scaling: &Scaling) -> Result<Plan> {
    scaling.check()?;
    let file: File = document.parse()?;
    let metrics =
        file.metrics.unwrap_or(vec![Metric::AvAcc, Metric::Cba, Metric::Mgm, Metric::Cen]);
    let lists = [
        ("datasets", file.datasets.len(), limits::DATASETS),
        ("samplers", file.samplers.len(), limits::METHODS),
        ("classifiers", file.classifiers.len(), limits::METHODS),
        ("metrics", metrics.len(), usize::MAX),
        ("noise.levels", file.noise.levels.len(), limits::NOISE_LEVELS),
    ];
    for (place, length, most) in lists {
        document.require(place, length > 0, || format!("`{place}` is empty"))?;
        document.require(place, length <= most, || {
            format!("`{place}` has {length} entries, past the limit of {most}")
        })?;
    }
    document.require("metrics", metrics.iter().all_unique(), || {
        "a metric is listed twice".to_owned()
    })?;
    document.require_within("validation.folds", file.validation.folds, 2, limits::ROWS)?;
    document.require_within("validation.repeats", file.validation.repeats, 1, limits::REPEATS)?;
    document.require_within("tuning.folds", file.tuning.folds, 2, limits::INNER_FOLDS)?;
    document.require_within("tuning.budget", file.tuning.budget, 1, limits::BUDGET)?;
    check_noise(document, &file.noise)?;
    let samplers = methods::resolve(document, registry, Role::Sampler, &file.samplers)?;
    let classifiers = methods::resolve(document, registry, Role::Classifier, &file.classifiers)?;
    methods::check_overrides(document, registry, &samplers, &classifiers)?;

    let (datasets, data) = datasets::load(document, &file.datasets, file.validation.folds)?;
    for dataset in &datasets {
        let (name, classes) = (&dataset.name, dataset.classes.len());
        document.require(
            "noise.classes",
            file.noise.classes.iter().all(|&limit| limit <= classes),
            || format!("`{name}` has only {classes} classes"),
        )?;
        let fits = file.noise.matrix.is_empty() || file.noise.matrix.len() == classes;
        document.require("noise.matrix", fits, || format!("`matrix` needs a row for each of the {classes} classes of `{name}`, in this order: {}", dataset.classes.join(", ")))?;
    }
    let mut experiment = Experiment {
        title: file.title.unwrap_or_else(|| document.stem()),
        seed: file.seed.unwrap_or(1),
        tuning: Tuning { metric: file.tuning.metric.or(Some(metrics[0])), ..file.tuning },
        metrics,
        scale: file.scale,
        validation: file.validation,
        noise: file.noise,
        datasets,
        samplers,
        classifiers,
        tables: Vec::new(),
        plots: Vec::new(),
    };
    scaling.apply(&mut experiment)?;
    views::resolve(document, &mut experiment, file.tables, file.plots)?;
    let plan = Plan::new(experiment, data, registry, |place, error| document.at(place, error))?;
    design::check_drawn_folds(&plan).map_err(|error| document.at("validation.folds", error))?;
    Ok(plan)
}

fn check_noise(document: &Document, noise: &Noise) -> Result<()> {
    let require = |key: &str, holds: bool, message: &str| {
        document.require(&format!("noise.{key}"), holds, || message.to_owned())
    };
    let is_gaussian = noise.kind == NoiseKind::Gaussian;
    let in_range =
        |level: &f64| level.is_sign_positive() && *level <= if is_gaussian { 100.0 } else { 1.0 };
    require(
        "levels",
        noise.levels.iter().all(in_range),
        if is_gaussian {
            "`levels` run from 0 to 100 standard deviations"
        } else {
            "`levels` are shares from 0 to 1: write 0.05 for 5%"
        },
    )?;
    require(
        "levels",
        noise.levels.iter().map(|level| level.to_bits()).all_unique(),
        "a level is listed twice",
    )?;
    require(
        "classes",
        noise.classes.iter().all_unique() && !noise.classes.contains(&0),
        "`classes` takes distinct numbers of classes, from 1",
    )?;
    require(
        "classes",
        noise.classes.is_empty() || !is_gaussian,
        "`classes` limits label noise, not Gaussian noise",
    )?;
    require(
        "matrix",
        noise.matrix.is_empty() != (noise.kind == NoiseKind::Class),
        "`matrix` and kind = \"class\" go together",
    )?;
    let is_row = |row: &Vec<f64>| {
        row.len() == noise.matrix.len() && row.iter().all(|weight| (0.0..=1e9).contains(weight))
    };
    require(
        "matrix",
        noise.matrix.iter().all(is_row),
        "`matrix` must be square, with no negative weight",
    )?;
    let flips = |(class, row): (usize, &Vec<f64>)| {
        row.iter().enumerate().any(|(other, &weight)| other != class && weight > 0.0)
    };
    require(
        "matrix",
        noise.matrix.is_empty() || noise.matrix.iter().enumerate().any(flips),
        "`matrix` needs a weight off its diagonal",
    )
}
