//! Fills in the templates under `pages/`.

use crate::checkout;
use crate::drawn::Drawn;
use crate::published::Published;
use crate::verdicts::{self, Row};
use base::{Error, Result};
use itertools::Itertools;
use minijinja::{Environment, ErrorKind, UndefinedBehavior, Value, context};
use records::{Experiment, Manifest};
use serde::Serialize;
use std::collections::BTreeMap;
use std::path::PathBuf;

/// A topic's first claim gives its main effect.
const MC_CCR: [&str; 11] = [
    "table3", "table4", "table5", "table6", "table7", "table8", "table9", "figure5", "figure6",
    "figure7", "figure8",
];
const AGNES_SMOTE: [&str; 4] = ["agnes-table3", "agnes-table4", "agnes-table5", "agnes-table6"];

/// A page under `docs/`, and its template.
pub struct Page {
    pub name: &'static str,
    template: &'static str,
    values: fn() -> Result<Value>,
}

pub const PAGES: [Page; 2] = [
    Page {
        name: "replication.md",
        template: include_str!("../pages/replication.md"),
        values: replication,
    },
    Page {
        name: "field-study.md",
        template: include_str!("../pages/field-study.md"),
        values: field_study,
    },
];

impl Page {
    pub fn path(&self) -> PathBuf {
        checkout("docs").join(self.name)
    }

    pub fn render(&self) -> Result<String> {
        templates()
            .render_named_str(self.name, self.template, (self.values)()?)
            .map_err(|cause| Error::Failed(format!("cannot fill the page: {cause}")))
    }
}

fn replication() -> Result<Value> {
    let mc_ccr = verdicts::read(&MC_CCR)?;
    Ok(context! {
        fair_budget => report::claims::FAIR_BUDGET,
        topics => Row::by_topic(&mc_ccr).collect::<BTreeMap<_, _>>(),
        kindest => Row::kindest(&verdicts::read(&["readings"])?),
        beside => Row::of_each(mc_ccr.iter().filter(|claim| claim.is_about("not in the paper"))),
        agnes_smote => Row::of_each(&verdicts::read(&AGNES_SMOTE)?),
        published => Published::read()?,
        smom_grid => grid_points(&run("table4")?, "SMOM"),
    })
}

fn field_study() -> Result<Value> {
    let Experiment { pipelines, datasets, .. } = run("field")?.experiment;
    Ok(context! { field => context! { pipelines => pipelines.len(), datasets => datasets.len() } })
}

fn templates() -> Environment<'static> {
    let mut templates = Environment::new();
    templates.set_trim_blocks(true);
    templates.set_keep_trailing_newline(true);
    templates.set_undefined_behavior(UndefinedBehavior::Strict);
    templates.add_filter("fixed", |value: f64| format!("{value:.2}"));
    templates.add_filter("scientific", |value: usize| {
        format!("{value:e}").replace('e', " × 10<sup>") + "</sup>"
    });
    templates.add_function("protocol", |names: Vec<String>| protocol(&names).map_err(in_template));
    templates.add_function("labels", |folder: &str, table: &str| {
        quote(folder, table, |drawn| Ok(drawn.labels()))
    });
    templates.add_function("rows", |folder: &str, table: &str, parts: Vec<String>| {
        quote(folder, table, |drawn| Ok(drawn.rows(&parts)))
    });
    templates.add_function(
        "top",
        |folder: &str, table: &str, rows: usize, columns: Vec<String>| {
            quote(folder, table, |drawn| drawn.top(rows, &columns))
        },
    );
    templates.add_function("cell", |folder: &str, table: &str, label: &str, column: &str| {
        quote(folder, table, |drawn| drawn.cell(label, column))
    });
    templates.add_function(
        "clear",
        |folder: &str, table: &str, column: &str, group: &str, others: Vec<String>| {
            quote(folder, table, |drawn| drawn.clear(column, group, &others))
        },
    );
    templates
}

fn quote<T: Serialize>(
    folder: &str,
    table: &str,
    pick: impl FnOnce(Drawn) -> Result<T>,
) -> Result<Value, minijinja::Error> {
    Drawn::read(folder, table).and_then(pick).map(Value::from_serialize).map_err(in_template)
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
        // The others are variants, which change a part of it.
        let ranked = run.experiment.pipelines.iter().positions(|pipeline| pipeline.ranked);
        Ok(report::protocol(&run, &ranked.collect_vec()))
    };
    let protocols: Vec<String> = names.iter().map(describe).collect::<Result<_>>()?;
    let differ = |_| Error::Failed(format!("{} ran different protocols", names.join(", ")));
    protocols.into_iter().all_equal_value().map_err(differ)
}

fn grid_points(run: &records::Run, sampler: &str) -> usize {
    let pipelines = run.experiment.pipelines.iter().filter(|own| own.sampler_label == sampler);
    pipelines
        .flat_map(|own| &own.samplers)
        .flat_map(|stage| stage.grid.values())
        .map(Vec::len)
        .product()
}
