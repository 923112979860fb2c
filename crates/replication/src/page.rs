//! Fills in `page.md`.

use crate::checkout;
use crate::published::Published;
use crate::verdicts::{self, Row};
use base::{Error, Result};
use itertools::Itertools;
use minijinja::{Environment, ErrorKind, UndefinedBehavior, context};
use records::Manifest;
use std::collections::BTreeMap;

/// A topic's first claim gives its main effect.
const MC_CCR: [&str; 11] = [
    "table3", "table4", "table5", "table6", "table7", "table8", "table9", "figure5", "figure6",
    "figure7", "figure8",
];
const AGNES_SMOTE: [&str; 4] = ["agnes-table3", "agnes-table4", "agnes-table5", "agnes-table6"];

pub fn render() -> Result<String> {
    let mut templates = Environment::new();
    templates.set_trim_blocks(true);
    templates.set_keep_trailing_newline(true);
    templates.set_undefined_behavior(UndefinedBehavior::Strict);
    templates.add_filter("fixed", |value: f64| format!("{value:.2}"));
    templates.add_filter("scientific", |value: usize| {
        format!("{value:e}").replace('e', " × 10<sup>") + "</sup>"
    });
    templates.add_function("protocol", |names: Vec<String>| protocol(&names).map_err(in_template));
    templates.add_function("rows", |name: &str, table: &str, labels: Vec<String>| {
        drawn_rows(name, table, &labels).map_err(in_template)
    });
    let mc_ccr = verdicts::read(&MC_CCR)?;
    let values = context! {
        fair_budget => report::claims::FAIR_BUDGET,
        topics => Row::by_topic(&mc_ccr).collect::<BTreeMap<_, _>>(),
        kindest => Row::kindest(&verdicts::read(&["readings"])?),
        beside => Row::of_each(mc_ccr.iter().filter(|claim| claim.is_about("not in the paper"))),
        agnes_smote => Row::of_each(&verdicts::read(&AGNES_SMOTE)?),
        published => Published::read()?,
        smom_grid => grid_points(&run("table4")?, "SMOM"),
    };
    templates
        .render_named_str("page.md", include_str!("page.md"), values)
        .map_err(|cause| Error::Failed(format!("cannot fill the page: {cause}")))
}

fn in_template(error: Error) -> minijinja::Error {
    minijinja::Error::new(ErrorKind::InvalidOperation, error.to_string())
}

fn run(name: &str) -> Result<records::Run> {
    let run = Manifest::read(&checkout("results").join(name))?.run;
    run.ok_or_else(|| Error::Failed(format!("results/{name} holds no run")))
}

/// What these results ran, which must be the same for all.
fn protocol(names: &[String]) -> Result<String> {
    let describe = |name: &String| {
        let run = run(name)?;
        Ok(report::protocol(&run, &(0..run.experiment.pipelines.len()).collect_vec()))
    };
    let protocols: Vec<String> = names.iter().map(describe).collect::<Result<_>>()?;
    let differ = |_| Error::Failed(format!("{} ran different protocols", names.join(", ")));
    protocols.into_iter().all_equal_value().map_err(differ)
}

/// The head of a table that a run has drawn, and its rows that hold one of `labels`.
fn drawn_rows(name: &str, table: &str, labels: &[String]) -> Result<String> {
    let path = checkout(format!("results/{name}/tables/{table}.md"));
    let text = std::fs::read_to_string(&path).map_err(|cause| Error::reading(&path, cause))?;
    let lines = text.lines().filter(|line| line.starts_with('|')).collect_vec();
    let (head, body) = lines.split_at(2);
    let chosen = body.iter().filter(|line| labels.iter().any(|label| line.contains(label)));
    Ok(head.iter().chain(chosen).join("\n"))
}

fn grid_points(run: &records::Run, sampler: &str) -> usize {
    let pipelines = run.experiment.pipelines.iter().filter(|own| own.sampler_label == sampler);
    pipelines
        .flat_map(|own| &own.samplers)
        .flat_map(|stage| stage.grid.values())
        .map(Vec::len)
        .product()
}
