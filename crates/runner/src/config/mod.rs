//! From an experiment file to a checked [`Experiment`] and its data.

mod claims;
pub mod datasets;
pub mod design;
mod document;
mod ensemble;
mod entry;
mod globs;
mod illustration;
mod layers;
mod noise;
mod pipelines;
mod published;
mod rule;
mod scaling;
mod single;
mod subset;
mod sweep;
mod values;
mod views;

pub use document::{Document, Frames};
pub use illustration::{Chain, Illustration};
pub use layers::{Include, Layers};
pub use scaling::{Limit, Scaling};
pub use single::Single;
pub use views::show_every_metric;

use crate::engine::{Plan, Problem};
use base::{Result, Scale, limits};
use itertools::Itertools;
use metrics::Metric;
use pipeline::Registry;
use pipelines::{Protocol, Reader};
use records::{Claim, Experiment, Noise, PlotKind, Scoring, TableKind, Tuning, Validation, View};
use serde::Deserialize;

/// Any one file may leave anything out.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[expect(dead_code, reason = "`Layers` follows it")]
    include: Option<Include>,
    title: Option<String>,
    seed: Option<i64>,
    #[serde(default)]
    datasets: Vec<datasets::Entry>,
    metrics: Option<Vec<Metric>>,
    #[serde(default)]
    scale: Scale,
    #[serde(default)]
    validation: Outer,
    #[serde(default)]
    tuning: Inner,
    #[serde(default)]
    noise: Noise,
    #[serde(default)]
    presets: toml::Table,
    #[expect(dead_code, reason = "`Reader` takes them with their places")]
    samplers: Option<Vec<toml::Table>>,
    #[expect(dead_code, reason = "`Reader` takes them with their places")]
    classifiers: Option<Vec<toml::Table>>,
    #[expect(dead_code, reason = "`Reader` takes them with their places")]
    pipelines: Option<Vec<toml::Table>>,
    tables: Option<Vec<View<TableKind>>>,
    plots: Option<Vec<View<PlotKind>>>,
    #[serde(default)]
    claims: Vec<Claim>,
}

/// `[validation]`.
#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Outer {
    folds: usize,
    repeats: usize,
    scoring: Scoring,
}

impl Default for Outer {
    fn default() -> Self {
        Self { folds: 10, repeats: 10, scoring: Scoring::Pooled }
    }
}

/// `[tuning]`.
#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Inner {
    folds: usize,
    metric: Option<Metric>,
    budget: usize,
}

impl Default for Inner {
    fn default() -> Self {
        let Tuning { folds, budget, .. } = Tuning::default();
        Self { folds, metric: None, budget }
    }
}

impl File {
    /// `metric` tunes, unless the file names another.
    fn protocol(&self, metric: Metric, scaling: &Scaling) -> Protocol {
        let tuning = Tuning {
            folds: self.tuning.folds,
            metric: self.tuning.metric.unwrap_or(metric),
            budget: scaling.budget(self.tuning.budget),
            ..Tuning::default()
        };
        Protocol { scale: self.scale, scoring: self.validation.scoring, tuning }
    }
}

/// Checks everything that can be checked before fitting, the cheapest first.
pub fn load(document: &Document, registry: &Registry, scaling: &Scaling) -> Result<Plan> {
    scaling.check()?;
    let (layers, file) = Layers::read::<File>(document)?;
    let default_metrics = || vec![Metric::AvAcc, Metric::Cba, Metric::Mgm, Metric::Cen];
    let metrics = file.metrics.clone().unwrap_or_else(default_metrics);
    check_sizes(&layers, &file, &metrics)?;
    noise::check(&layers, &file.noise)?;

    let protocol = file.protocol(metrics[0], scaling);
    let mut drafts = Reader::new(&layers, registry, &file.presets)?.pipelines(&protocol)?;
    let repeats = scaling.repeats(file.validation.repeats);
    scaling.limit_budgets(&mut drafts)?;
    scaling.limit_repeats(&mut drafts, repeats)?;

    let folds = file.validation.folds;
    let (datasets, data) = datasets::load(&layers, &file.datasets, &scaling.dataset, folds)?;
    noise::check_classes(&layers, &file.noise, &datasets)?;
    if let Some(info) =
        datasets.iter().find(|info| metrics.contains(&Metric::Cost) && info.costs.is_none())
    {
        return Err(layers.place("metrics").error(format!(
            "the metric `cost` needs `costs`, such as {{ fn = 20, fp = 1 }}, among the keys of `{}`",
            info.name
        )));
    }
    let mut experiment = Experiment {
        title: file.title.unwrap_or_else(|| document.stem()),
        seed: scaling.seed.or(file.seed).unwrap_or(1),
        metrics,
        scale: file.scale,
        validation: Validation { folds, repeats },
        noise: file.noise,
        datasets,
        pipelines: drafts.iter().map(|draft| draft.pipeline.clone()).collect(),
        tables: Vec::new(),
        plots: Vec::new(),
        claims: Vec::new(),
    };
    let views = views::Resolver {
        layers: &layers,
        experiment: &experiment,
        crossed: drafts.iter().filter(|draft| draft.is_crossed).count(),
        is_narrowed: !scaling.dataset.is_empty(),
    };
    let claims = views.claims(file.claims)?;
    (experiment.tables, experiment.plots) = views.resolve(file.tables, file.plots)?;
    experiment.claims = claims;
    show_every_metric(&mut experiment);

    let plan = Plan::new(experiment, data, registry).map_err(|problem| match problem {
        Problem::InPipeline(number, own) => {
            drafts[number].stage_places[own.stage].locate(own.error)
        }
        Problem::TooLarge(error) => layers.place("validation").locate(error),
    })?;
    design::check_drawn_folds(&plan)
        .map_err(|error| layers.place("validation.folds").locate(error))?;
    Ok(plan)
}

fn check_sizes(layers: &Layers, file: &File, metrics: &[Metric]) -> Result<()> {
    let lists = [
        ("datasets", file.datasets.len(), limits::DATASETS),
        ("metrics", metrics.len(), usize::MAX),
        ("noise.levels", file.noise.levels.len(), limits::NOISE_LEVELS),
    ];
    for (key, length, most) in lists {
        let place = layers.place(key);
        place.require(length > 0, || format!("`{key}` is missing or empty"))?;
        place.require(length <= most, || {
            format!("`{key}` has {length} entries, past the limit of {most}")
        })?;
    }
    let is_distinct = metrics.iter().all_unique();
    layers.place("metrics").require(is_distinct, || "a metric is listed twice".to_owned())?;
    layers.place("validation.folds").require_within(file.validation.folds, 2, limits::ROWS)?;
    layers.place("validation.repeats").require_within(
        file.validation.repeats,
        1,
        limits::REPEATS,
    )?;
    layers.place("tuning.folds").require_within(file.tuning.folds, 2, limits::INNER_FOLDS)?;
    layers.place("tuning.budget").require_within(file.tuning.budget, 1, limits::BUDGET)
}
