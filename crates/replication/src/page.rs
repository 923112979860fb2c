//! Fills in `page.md`.

use crate::evidence::{FAIR_BUDGET, Study};
use crate::published::Published;
use crate::{agnes_smote, checkout, mc_ccr};
use base::{Error, Result};
use itertools::Itertools;
use minijinja::{Environment, ErrorKind, UndefinedBehavior, context};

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
    templates.add_function("table", |name: &str, table: &str| {
        drawn_table(name, table).map_err(in_template)
    });
    let values = context! {
        fair_budget => FAIR_BUDGET,
        mc_ccr => mc_ccr::claims()?,
        agnes_smote => agnes_smote::claims()?,
        published => Published::read()?,
        smom_grid => grid_points(&Study::open("table4")?, "SMOM"),
    };
    templates
        .render_named_str("page.md", include_str!("page.md"), values)
        .map_err(|cause| Error::Failed(format!("cannot fill the page: {cause}")))
}

fn in_template(error: Error) -> minijinja::Error {
    minijinja::Error::new(ErrorKind::InvalidOperation, error.to_string())
}

/// What these results ran, which must be the same for all.
fn protocol(names: &[String]) -> Result<String> {
    let describe = |name: &String| {
        let study = Study::open(name)?;
        Ok(report::protocol(&study.results, &(0..study.experiment().pipelines.len()).collect_vec()))
    };
    let protocols: Vec<String> = names.iter().map(describe).collect::<Result<_>>()?;
    let differ = |_| Error::Failed(format!("{} ran different protocols", names.join(", ")));
    protocols.into_iter().all_equal_value().map_err(differ)
}

/// The rows of a table that a run has drawn, without its caption and notes.
fn drawn_table(name: &str, table: &str) -> Result<String> {
    let path = checkout(format!("results/{name}/tables/{table}.md"));
    let text = std::fs::read_to_string(&path).map_err(|cause| Error::reading(&path, cause))?;
    Ok(text.lines().filter(|line| line.starts_with('|')).join("\n"))
}

fn grid_points(study: &Study, sampler: &str) -> usize {
    let pipelines = study.experiment().pipelines.iter().filter(|own| own.sampler_label == sampler);
    pipelines
        .flat_map(|own| &own.samplers)
        .flat_map(|stage| stage.grid.values())
        .map(Vec::len)
        .product()
}
