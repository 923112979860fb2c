//! Migrates results folders of format 1, which crossed samplers with classifiers.

use crate::sheets::{FoldRow, SEPARATOR};
use crate::{
    DatasetInfo, Design, Experiment, Grid, Noise, Pipeline, PlotKind, Scoring, Stage, TableKind,
    Tuning, Validation, View,
};
use base::Scale;
use base::params::Value;
use itertools::{Itertools, iproduct};
use metrics::Metric;
use serde::Deserialize;

/// It set the second sampler's parameters apart from the first's.
const THEN: &str = "then.";

#[derive(Deserialize)]
pub struct Run {
    arguments: Vec<String>,
    partial_of: Option<usize>,
    experiment: Crossed,
}

#[derive(Deserialize)]
struct Crossed {
    title: String,
    seed: i64,
    metrics: Vec<Metric>,
    scale: Scale,
    validation: Outer,
    tuning: Inner,
    noise: Noise,
    datasets: Vec<DatasetInfo>,
    samplers: Vec<Method>,
    classifiers: Vec<Method>,
    tables: Vec<View<TableKind>>,
    plots: Vec<View<PlotKind>>,
}

#[derive(Deserialize)]
struct Outer {
    folds: usize,
    repeats: usize,
    scoring: Scoring,
}

#[derive(Deserialize)]
struct Inner {
    folds: usize,
    metric: Metric,
    budget: usize,
}

#[derive(Deserialize)]
struct Method {
    label: String,
    name: String,
    ranked: bool,
    repeats: Option<usize>,
    budget: Option<usize>,
    then: Option<String>,
    #[serde(default)]
    with: With,
    grid: Grid,
}

#[derive(Default, Deserialize)]
struct With {
    scale: Option<Scale>,
    scoring: Option<Scoring>,
    class_weight: Option<Value>,
    decision: Option<Value>,
}

impl From<Run> for crate::Run {
    fn from(Run { arguments, partial_of, experiment }: Run) -> Self {
        Self {
            arguments,
            partial_of,
            version: 1,
            methods: Default::default(),
            experiment: experiment.into(),
        }
    }
}

impl From<Crossed> for Experiment {
    fn from(old: Crossed) -> Self {
        let pipelines = iproduct!(&old.samplers, &old.classifiers)
            .map(|(sampler, classifier)| old.pipeline(sampler, classifier))
            .collect();
        let mut experiment = Self {
            title: old.title,
            seed: old.seed,
            metrics: old.metrics,
            scale: old.scale,
            validation: Validation { folds: old.validation.folds, repeats: old.validation.repeats },
            noise: old.noise,
            datasets: old.datasets.into_iter().map(with_design).collect(),
            pipelines,
            tables: old.tables,
            plots: old.plots,
            claims: Vec::new(),
        };
        let labels = old.classifiers.into_iter().map(|method| method.label).collect_vec();
        let tables = experiment.tables.iter_mut().map(|view| &mut view.classifiers);
        let plots = experiment.plots.iter_mut().map(|view| &mut view.classifiers);
        for chosen in tables.chain(plots).filter(|chosen| chosen.is_empty()) {
            chosen.clone_from(&labels);
        }
        experiment
    }
}

impl Crossed {
    fn pipeline(&self, sampler: &Method, classifier: &Method) -> Pipeline {
        let With { scale, scoring, class_weight, decision } = &sampler.with;
        let mut stage = Stage { name: classifier.name.clone(), grid: classifier.grid.clone() };
        for (name, value) in [("class_weight", class_weight), ("decision", decision)] {
            stage.grid.extend(value.clone().map(|value| (name.to_owned(), vec![value])));
        }
        // The hidden layer had no limit.
        if stage.name == "mlp" {
            stage = stage.with("hidden", ["auto"]).with("max_hidden", [10_000]);
        }
        Pipeline {
            label: format!("{} + {}", sampler.label, classifier.label),
            sampler_label: sampler.label.clone(),
            classifier_label: classifier.label.clone(),
            ranked: sampler.ranked,
            repeats: classifier.repeats,
            scale: scale.unwrap_or(self.scale),
            scoring: scoring.unwrap_or(self.validation.scoring),
            tuning: Tuning {
                folds: self.tuning.folds,
                metric: self.tuning.metric,
                budget: self.tuning.budget.min(classifier.budget.unwrap_or(usize::MAX)),
                budgets_classifier: false,
            },
            ..Pipeline::new(samplers(sampler), stage)
        }
    }
}

fn samplers(method: &Method) -> Vec<Stage> {
    let mut first = Stage::new(&method.name);
    let mut second = method.then.as_deref().map(Stage::new);
    for (name, values) in &method.grid {
        match name.strip_prefix(THEN).zip(second.as_mut()) {
            Some((name, second)) => second.grid.insert(name.to_owned(), values.clone()),
            None => first.grid.insert(name.clone(), values.clone()),
        };
    }
    let does_nothing = first.name == "none" && second.is_none();
    if does_nothing { Vec::new() } else { [first].into_iter().chain(second).collect() }
}

fn with_design(dataset: DatasetInfo) -> DatasetInfo {
    let has = |key: &str| dataset.file.as_ref().is_some_and(|file| file.contains_key(key));
    let design = if has("fold") {
        Design::FixedFolds
    } else if has("group") {
        // It does not say how many groups there were, so there may have been few.
        Design::GroupFolds { overlap: 1.0 }
    } else {
        Design::RandomFolds
    };
    DatasetInfo { design, ..dataset }
}

/// Lists the second sampler's tuned values last, under its name.
pub fn rename_parameters(row: &mut FoldRow, pipeline: &Pipeline) {
    if pipeline.samplers.len() > 1 {
        let prefix = pipeline.parameter_prefix(1);
        let values = row.sampler_parameters.split(SEPARATOR);
        row.sampler_parameters = values
            .sorted_by_key(|value| value.starts_with(THEN))
            .map(|value| value.strip_prefix(THEN).map_or(value.into(), |own| prefix.clone() + own))
            .join(SEPARATOR);
    }
}
