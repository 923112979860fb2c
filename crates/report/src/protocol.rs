//! What was run, in words, for captions.

use crate::text::{self, count};
use itertools::Itertools;
use records::{Design, Experiment, NoiseKind, Pipeline, Run, Scoring};

/// The protocol of these pipelines, by their positions in the experiment.
pub fn protocol(run: &Run, pipelines: &[usize]) -> String {
    let experiment = &run.experiment;
    let all = pipelines.iter().map(|&own| &experiment.pipelines[own]).collect_vec();
    let planned = experiment.validation.repeats;
    let repeats = amount(&all, "repeat", |own| planned.min(own.repeats.unwrap_or(planned)));
    let mut text = format!("{repeats} of {}", validation(experiment));

    let is_per_fold = |own: &Pipeline| own.scoring == Scoring::PerFold;
    if all.iter().all(|own| is_per_fold(own)) {
        text += ", scored fold by fold";
    } else if all.iter().any(|own| is_per_fold(own)) {
        let quoted = names(&all, is_per_fold).into_iter().map(|name| format!("“{name}”"));
        text += &format!(" (scored fold by fold for {})", quoted.format(", "));
    }
    text += &tuning(&all);
    match run.partial_of {
        Some(meant) => format!("Partial run, {planned} of {meant} repeats finished: {text}."),
        None => text + ".",
    }
}

fn tuning(all: &[&Pipeline]) -> String {
    let tuned = all.iter().copied().filter(|own| own.is_guided()).collect_vec();
    let Some(first) = tuned.first() else { return String::new() };
    let metric = first.tuning.metric;
    let mut text = format!(", tuned on {}", metric.title());
    let others = tuned.iter().map(|own| own.tuning.metric).unique().skip(1);
    let mut exceptions = others.map(|other| {
        let names = names(&tuned, |own| own.tuning.metric == other);
        format!("{} for {}", other.title(), names.iter().format(", "))
    });
    text += &in_brackets(&exceptions.join("; "));
    text += &format!(" over {} inner folds", first.tuning.folds);

    let budgeted = all.iter().copied().filter(|own| own.has_budget()).collect_vec();
    if !budgeted.is_empty() {
        let has_classifier =
            |own: &&Pipeline| own.tuning.budgets_classifier && own.classifier.is_tuned();
        let unit =
            if budgeted.iter().any(has_classifier) { "candidate" } else { "sampler candidate" };
        text += &format!(" with a budget of {}", amount(&budgeted, unit, |own| own.tuning.budget));
    }
    text
}

/// `10 repeats (1 for MLP)`: the largest number, and those who have less.
fn amount(all: &[&Pipeline], thing: &str, number: impl Fn(&Pipeline) -> usize) -> String {
    let numbers = all.iter().map(|own| number(own)).unique().collect_vec();
    let usual = numbers.iter().copied().max().unwrap_or(0);
    let lower = numbers.into_iter().filter(|&own| own != usual);
    let mut exceptions = lower.flat_map(|lower| {
        let names = names(all, |own| number(own) == lower).into_iter();
        names.map(move |name| format!("{lower} for {name}"))
    });
    count(usual, thing) + &in_brackets(&exceptions.join(", "))
}

/// Names the chosen pipelines among `all`: by their classifiers or their samplers if that says
/// just which, and otherwise one by one.
fn names<'a>(all: &[&'a Pipeline], is_chosen: impl Fn(&Pipeline) -> bool) -> Vec<&'a String> {
    let by = |label: fn(&Pipeline) -> &String| {
        let chosen =
            all.iter().filter(|own| is_chosen(own)).map(|own| label(own)).unique().collect_vec();
        all.iter().all(|own| is_chosen(own) == chosen.contains(&label(own))).then_some(chosen)
    };
    let shared = by(|own| &own.classifier_label).or_else(|| by(|own| &own.sampler_label));
    shared.or_else(|| by(|own| &own.label)).unwrap_or_default()
}

fn in_brackets(text: &str) -> String {
    if text.is_empty() { String::new() } else { format!(" ({text})") }
}

/// `10-fold cross-validation by group` or `a hold-out`.
fn validation(experiment: &Experiment) -> String {
    let folded = || experiment.datasets.iter().filter(|dataset| !dataset.design.is_hold_out());
    let folds = folded().map(|dataset| dataset.folds).sorted().dedup().join("- or ");
    if folds.is_empty() {
        return "a hold-out".to_owned();
    }
    let mut text = format!("{folds}-fold cross-validation");
    if folded().any(|dataset| dataset.design == Design::FixedFolds) {
        text += " on fixed folds";
    }
    if folded().any(|dataset| matches!(dataset.design, Design::GroupFolds { .. })) {
        text += " by group";
    }
    if folded().any(|dataset| dataset.design == Design::TimeFolds) {
        text += " forward in time";
    }
    if experiment.has_hold_out() {
        text += " or a hold-out";
    }
    text
}

/// `5% noise`, `5% noise in 3 classes` or `no noise`.
pub fn noise_label(experiment: &Experiment, condition: usize) -> String {
    let condition = experiment.noise.conditions()[condition];
    let classes = condition
        .classes
        .map(|classes| format!(" in {classes} {}", if classes == 1 { "class" } else { "classes" }))
        .unwrap_or_default();
    let kind = match experiment.noise.kind {
        NoiseKind::Uniform => "noise",
        NoiseKind::Class => "class-dependent noise",
        NoiseKind::Feature => "feature-dependent noise",
        NoiseKind::Gaussian => "Gaussian feature noise",
    };
    format!(
        "{} {kind}{classes}",
        if condition.level == 0.0 { "no".to_owned() } else { text::percent(condition.level) }
    )
}
