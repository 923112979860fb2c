//! The `published` file of a table.

use super::datasets;
use base::{Result, refuse};
use data::{Source, builtin};
use records::{Experiment, Lineup, Published, PublishedScope, TableKind, View};
use std::path::Path;

/// Puts the file's contents in the place of its path, which is relative to `folder`.
pub fn read<Kind>(view: &mut View<Kind>, folder: &Path) -> Result<()> {
    let Some(path) = view.published.take() else { return Ok(()) };
    let rows = read_values(&path, folder)?;
    let in_corner = |error: base::Error| error.at(format!("{path}: the corner cell"));
    view.published_scope = read_scope(&rows[0][0]).map_err(in_corner)?;
    view.published_values = Some(rows);
    Ok(())
}

fn read_values(path: &str, folder: &Path) -> Result<Published> {
    let source = Source { path: path.into(), header: Some(1), ..Source::default() };
    let table = datasets::read_table(&source, folder)?;
    let mut rows = vec![table.names.clone()];
    for row in 0..table.rows() {
        let cells: Vec<String> =
            (0..table.names.len()).map(|column| table.cell(row, column).to_owned()).collect();
        let is_number = |cell: &str| cell.is_empty() || cell.parse().is_ok_and(f64::is_finite);
        if let Some(column) = (1..cells.len()).find(|&column| !is_number(&cells[column])) {
            refuse!("{path}: {}: published values must be plain numbers", table.place(row, column));
        }
        rows.push(cells);
    }
    Ok(rows)
}

/// Reads the corner cell, and spells out its suites of data sets.
fn read_scope(corner: &str) -> Result<PublishedScope> {
    let mut scope: PublishedScope = corner.parse()?;
    if let Some(datasets) = &mut scope.datasets {
        for name in std::mem::take(datasets) {
            if name.starts_with('@') {
                datasets.extend(builtin::expand(&name)?.into_iter().map(str::to_owned));
            } else {
                datasets.push(name);
            }
        }
    }
    Ok(scope)
}

/// A published file must tell which of a table's sheets it belongs to.
pub fn check_scope(experiment: &Experiment, table: &View<TableKind>) -> Result<()> {
    let has_sheets = matches!(table.kind, TableKind::Scores | TableKind::Tests | TableKind::Wins);
    if !has_sheets || table.published_values.is_none() {
        return Ok(());
    }
    let scope = &table.published_scope;
    let metrics = if table.metrics.is_empty() { &experiment.metrics } else { &table.metrics };
    let metrics = metrics.iter().filter(|&&metric| scope.has_metric(metric));
    let lineups = Lineup::of_view(experiment, table);
    let lineups = lineups.iter().filter(|lineup| scope.has_classifier(experiment, lineup));
    let conditions = experiment.noise.conditions().into_iter().enumerate();
    let conditions = conditions.filter(|(number, condition)| {
        (table.noise.is_empty() || table.noise.contains(&condition.level))
            && scope.has_noise(experiment, *number)
    });
    let counts = [
        ("metric", metrics.count()),
        ("classifier", lineups.count()),
        ("noise", conditions.count()),
    ];
    if let Some((key, _)) = counts.into_iter().find(|&(_, sheets)| sheets > 1) {
        refuse!(
            "this table is drawn for more than one {key}, and the published file does not say \
             which it holds; write `{key}=…` in the file's corner cell, or select one for the table"
        );
    }
    Ok(())
}
