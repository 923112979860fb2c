//! `index.html`: one page that needs no other file, no network and no script.

mod details;
mod findings;

pub use findings::{Finding, Headline, ranking};

use crate::plot::{self, Figure};
use crate::protocol::protocol;
use crate::table::{Cell, Row, Sheet};
use base::{Error, Result};
use minijinja::{Value, context};

/// More would make the page too heavy to open. The rest are in the folder.
const MOST_TABLES: usize = 96;
const MOST_PLOTS: usize = 24;

fn sheet_value(sheet: &Sheet) -> Value {
    let cell = |cell: &Cell| context! { shown => cell.shown(), best => cell.best, published => cell.shown_published() };
    let row = |row: &Row| context! { label => row.label, ruled => row.ruled, cells => row.cells.iter().map(cell).collect::<Value>() };
    let Sheet { name, caption, corner, columns, notes, .. } = sheet;
    context! { name, caption, corner, columns, notes, rows => sheet.rows.iter().map(row).collect::<Value>() }
}

fn sheet_values<'a>(sheets: impl IntoIterator<Item = &'a Sheet>) -> Value {
    sheets.into_iter().take(MOST_TABLES).map(sheet_value).collect()
}

fn figure_values<'a>(figures: impl IntoIterator<Item = &'a Figure>) -> Result<Value> {
    // Plotters has escaped all text in the SVG.
    let value = |figure: &Figure| {
        Ok(context! { caption => figure.caption, svg => Value::from_safe_string(figure.svg()?) })
    };
    figures.into_iter().take(MOST_PLOTS).map(value).collect()
}

fn fill(values: Value) -> Result<String> {
    let mut templates = minijinja::Environment::new();
    templates.set_trim_blocks(true);
    templates
        .render_named_str("page.html", include_str!("page.html"), values)
        .map_err(|cause| Error::Failed(format!("cannot fill the page: {cause}")))
}

pub fn of_parts(
    title: &str,
    sentences: &[String],
    sheets: &[Sheet],
    figures: &[Figure],
) -> Result<String> {
    let findings: Vec<Value> =
        (!sentences.is_empty()).then(|| context! { sentences }).into_iter().collect();
    fill(
        context! { title, findings, tables => sheet_values(sheets), figures => figure_values(figures)? },
    )
}

pub fn of_run(
    headline: &Headline,
    findings: &[Finding],
    sheets: &[Sheet],
    figures: &[Figure],
) -> Result<String> {
    let selection = &headline.selection;
    let results = selection.results;
    let experiment = results.experiment();
    let slices = headline.slices();
    let mut ranks: Vec<Figure> =
        slices.iter().filter_map(|&slice| plot::ranks_of(selection, slice)).collect();
    ranks.truncate(MOST_PLOTS);
    let others = figures
        .iter()
        .filter(|figure| ranks.iter().all(|shown| !figure.caption.ends_with(&shown.caption)));
    let arguments =
        shlex::try_join(results.run.arguments.iter().map(String::as_str)).unwrap_or_default();
    fill(context! {
        title => experiment.title,
        protocol => protocol(results, &Vec::from_iter(0..experiment.pipelines.len())),
        findings,
        ranks => figure_values(&ranks)?,
        figures => figure_values(others)?,
        tables => sheet_values(sheets),
        has_more => sheets.len() > MOST_TABLES || figures.len() > MOST_PLOTS,
        failures => sheet_values(&details::events(results, "These cells failed, so their scores are missing.", |series| &series.errors)),
        recalls => sheet_values(&slices.iter().filter_map(|&slice| details::recalls(slice)).collect::<Vec<_>>()),
        choices => sheet_values(&slices.iter().flat_map(|&slice| details::choices(slice)).collect::<Vec<_>>()),
        fallbacks => sheet_values(&details::events(results, "Where the data forced a method to depart from its definition.", |series| &series.fallbacks)),
        command => format!("skewbench {arguments}"),
    })
}
