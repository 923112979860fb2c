//! `[[tables]]` and `[[plots]]`.

use super::{Document, datasets};
use base::{Error, Result, unknown};
use data::{Source, builtin};
use records::{Experiment, PlotKind, Published, TableKind, View};
use serde::Serialize;

/// Fills in the default views, checks the others, and reads their published values.
pub fn resolve(
    document: &Document,
    experiment: &mut Experiment,
    tables: Option<Vec<View<TableKind>>>,
    plots: Option<Vec<View<PlotKind>>>,
) -> Result<()> {
    let (several_sets, several_samplers) =
        (experiment.datasets.len() > 1, experiment.ranked().len() > 1);
    let default_tables = [
        (TableKind::Scores, several_sets),
        (TableKind::Means, true),
        (TableKind::Tests, several_samplers),
    ];
    let default_plots = [
        (PlotKind::CriticalDifference, several_sets && several_samplers),
        (PlotKind::Intervals, !several_sets && experiment.samplers.len() > 1),
        (PlotKind::Noise, experiment.noise.levels.len() > 1),
        (PlotKind::NoisyClasses, experiment.noise.classes.len() > 1),
    ];
    let mut names = Vec::new();
    experiment.tables = checked(
        document,
        experiment,
        "tables",
        tables.unwrap_or_else(|| defaults(experiment, &default_tables)),
        &mut names,
    )?;
    experiment.plots = checked(
        document,
        experiment,
        "plots",
        plots.unwrap_or_else(|| defaults(experiment, &default_plots)),
        &mut names,
    )?;

    for (number, table) in experiment.tables.iter().enumerate() {
        let needs = match table.kind {
            TableKind::Shaffer if !(several_sets && several_samplers) => {
                "two data sets and two ranked samplers"
            }
            TableKind::Tests if !several_samplers => "two ranked samplers",
            TableKind::Differences if experiment.samplers.len() < 2 => "two samplers",
            _ => "",
        };
        document.require(&format!("tables.{number}.kind"), needs.is_empty(), || {
            format!("this table needs at least {needs}")
        })?;
        if let Some(key) = unstated(experiment, table) {
            let message = format!(
                "this table is drawn for more than one {key}, and the published file does not say \
                 which it holds; write `{key}=…` in the file's corner cell, or select one for the table"
            );
            return Err(document.at(&format!("tables.{number}.published"), Error::Input(message)));
        }
    }
    for (number, plot) in experiment.plots.iter().enumerate() {
        let needs = match plot.kind {
            PlotKind::CriticalDifference if !(several_sets && several_samplers) => {
                "two data sets and two ranked samplers"
            }
            PlotKind::Wins if !several_samplers => "two ranked samplers",
            PlotKind::NoisyClasses if experiment.noise.classes.is_empty() => {
                "one value of `classes` under [noise]"
            }
            _ => "",
        };
        document.require(&format!("plots.{number}.kind"), needs.is_empty(), || {
            format!("this plot needs at least {needs}")
        })?;
    }
    Ok(())
}

/// With many noise settings, a view of each would bury the rest, so defaults show the two ends.
fn defaults<Kind: Copy + Serialize>(
    experiment: &Experiment,
    kinds: &[(Kind, bool)],
) -> Vec<View<Kind>> {
    let levels = &experiment.noise.levels;
    let view = |&(kind, _): &(Kind, bool)| {
        let spans_levels = kind_name(&kind).starts_with("nois");
        let noise = if levels.len() > 2 && !spans_levels {
            vec![levels[0], levels[levels.len() - 1]]
        } else {
            Vec::new()
        };
        View { noise, ..View::new(kind) }
    };
    kinds.iter().filter(|(_, applies)| *applies).map(view).collect()
}

fn kind_name(kind: &impl Serialize) -> String {
    serde_json::to_value(kind)
        .ok()
        .and_then(|name| name.as_str().map(str::to_owned))
        .unwrap_or_default()
}

fn checked<Kind: Serialize>(
    document: &Document,
    experiment: &Experiment,
    key: &str,
    mut views: Vec<View<Kind>>,
    names: &mut Vec<String>,
) -> Result<Vec<View<Kind>>> {
    for (number, view) in views.iter_mut().enumerate() {
        let place = |field: &str| format!("{key}.{number}.{field}");
        let among = |field: &str, what: &str, asked: Vec<String>, known: Vec<String>| match asked
            .iter()
            .find(|name| !known.contains(name))
        {
            Some(name) => Err(document.at(&place(field), unknown(what, name, &known))),
            None => Ok(()),
        };
        let metric_names = |metrics: &[metrics::Metric]| {
            metrics.iter().map(|metric| metric.name().to_owned()).collect()
        };
        let level_names = |levels: &[f64]| levels.iter().map(f64::to_string).collect();
        among(
            "metrics",
            "metric of this experiment",
            metric_names(&view.metrics),
            metric_names(&experiment.metrics),
        )?;
        among(
            "noise",
            "noise level",
            level_names(&view.noise),
            level_names(&experiment.noise.levels),
        )?;
        among(
            "classifiers",
            "classifier label",
            view.classifiers.clone(),
            experiment.classifiers.iter().map(|method| method.label.clone()).collect(),
        )?;
        let ranked = experiment
            .ranked()
            .into_iter()
            .map(|sampler| experiment.samplers[sampler].label.clone())
            .collect();
        among("reference", "ranked sampler", view.reference.iter().cloned().collect(), ranked)?;
        let labels = experiment.samplers.iter().map(|method| method.label.clone()).collect();
        among("pairs", "sampler label", view.pairs.concat(), labels)?;
        let takes_pairs = kind_name(&view.kind) == kind_name(&TableKind::Differences);
        document.require(&place("pairs"), takes_pairs || view.pairs.is_empty(), || {
            "`pairs` belongs to a table of kind \"differences\"".to_owned()
        })?;

        if view.name.is_empty() {
            view.name = kind_name(&view.kind);
        }
        let is_plain = view.name.len() <= 80
            && view.name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
        document.require(&place("name"), is_plain, || {
            "`name` names files, so it takes up to 80 letters, digits, - and _".to_owned()
        })?;
        document.require(&place("name"), !names.contains(&view.name.to_lowercase()), || {
            format!("`{}` is taken; give this its own `name`", view.name)
        })?;
        names.push(view.name.to_lowercase());
        if let Some(path) = view.published.take() {
            let at_key = |error| document.at(&place("published"), error);
            view.published_values = Some(read_published(document, &path).map_err(at_key)?);
            read_scope(view)
                .map_err(|error| at_key(error.at(format!("{path}: the corner cell"))))?;
        }
    }
    Ok(views)
}

fn read_published(document: &Document, path: &str) -> Result<Published> {
    let table = datasets::read_table(
        &Source { path: path.into(), header: Some(1), ..Source::default() },
        document.folder(),
    )?;
    let mut rows = vec![table.names.clone()];
    for row in 0..table.rows() {
        rows.push(
            (0..table.names.len()).map(|column| table.cell(row, column).to_owned()).collect(),
        );
        let is_number = |cell: &str| cell.is_empty() || cell.parse().is_ok_and(f64::is_finite);
        if let Some(column) =
            (1..table.names.len()).find(|&column| !is_number(table.cell(row, column)))
        {
            base::refuse!(
                "{path}: {}: published values must be plain numbers",
                table.place(row, column)
            );
        }
    }
    Ok(rows)
}

/// Reads the corner cell of the published values, and spells out its suites of data sets.
fn read_scope<Kind>(view: &mut View<Kind>) -> Result<()> {
    let Some(rows) = &view.published_values else { return Ok(()) };
    view.published_scope = rows[0][0].parse()?;
    if let Some(datasets) = &mut view.published_scope.datasets {
        for name in std::mem::take(datasets) {
            if name.starts_with('@') {
                datasets.extend(builtin::expand(&name)?.into_iter().map(str::to_owned));
            } else {
                datasets.push(name);
            }
        }
    }
    Ok(())
}

/// The key that a published file needs to tell which of a table's sheets it belongs to.
fn unstated(experiment: &Experiment, table: &View<TableKind>) -> Option<&'static str> {
    let has_sheets = matches!(table.kind, TableKind::Scores | TableKind::Tests);
    if !has_sheets || table.published_values.is_none() {
        return None;
    }
    let scope = &table.published_scope;
    let metrics = if table.metrics.is_empty() { &experiment.metrics } else { &table.metrics };
    let metrics = metrics.iter().filter(|&&metric| scope.has_metric(metric));
    let classifiers = experiment.classifiers.iter().enumerate().filter(|(classifier, method)| {
        (table.classifiers.is_empty() || table.classifiers.contains(&method.label))
            && scope.has_classifier(experiment, *classifier)
    });
    let conditions = experiment.noise.conditions().into_iter().enumerate();
    let conditions = conditions.filter(|(number, condition)| {
        (table.noise.is_empty() || table.noise.contains(&condition.level))
            && scope.has_noise(experiment, *number)
    });
    [
        ("metric", metrics.count()),
        ("classifier", classifiers.count()),
        ("noise", conditions.count()),
    ]
    .into_iter()
    .find_map(|(key, sheets)| (sheets > 1).then_some(key))
}
