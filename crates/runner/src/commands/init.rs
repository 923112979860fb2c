use super::reading::Columns;
use crate::{note, shipped};
use base::{Error, Result, unknown};
use data::{Dataset, Table};
use itertools::Itertools;
use std::path::Path;

#[derive(clap::Args)]
pub struct Arguments {
    /// A shipped experiment, such as table4, or a data file
    source: String,
    /// A column whose equal values must share a fold, such as a patient
    #[arg(long, value_name = "COL")]
    group: Option<String>,
    #[command(flatten)]
    columns: Columns,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let path = Path::new(&arguments.source);
    // `init table4 > table4.toml` has made an empty file of that name by now, so a name comes first.
    if let Some((_, text)) =
        shipped::experiments().find(|(name, _)| *name == arguments.source.trim_end_matches(".toml"))
    {
        return crate::print(text);
    }
    if !path.exists() && path.extension().is_none() {
        return Err(unknown(
            "experiment or file",
            &arguments.source,
            shipped::experiments().map(|(name, _)| name),
        ));
    }
    let mut source = data::Source { group: arguments.group, ..arguments.columns.source(path) };
    let (dataset, identifiers) = Dataset::without_identifiers(&Table::read(&source)?, &source)
        .map_err(|error| error.at(path.display()))?;
    note!("{}: {}", path.display(), dataset.summary());
    for (name, distinct) in identifiers {
        note!(
            "  {name:?} has {distinct} distinct values, like an identifier or free text, so the experiment ignores it"
        );
        source.ignore.push(name);
    }
    for name in dataset
        .counters()
        .filter(|name| dataset.features.len() > 1 && !source.numeric.contains(name))
        .collect_vec()
    {
        note!("  {name:?} counts up by one, like a row number, so the experiment ignores it");
        source.ignore.push(name.clone());
    }
    source.target = Some(dataset.target.clone());
    let entry = toml::Value::try_from(&source).map_err(|cause| Error::Input(cause.to_string()))?;

    let (rows, smallest) =
        (dataset.labels.len(), dataset.class_counts().into_iter().min().unwrap_or(0));
    let groups = dataset.groups.as_ref().map_or(rows, |groups| groups.iter().unique().count());
    let starter = include_str!("starter.toml")
        .replace(
            "{metrics}",
            if dataset.positive.is_some() {
                "\"avacc\", \"f-measure\", \"auc\", \"brier\""
            } else {
                "\"avacc\", \"cba\", \"mgm\", \"auc\""
            },
        )
        .replace("{folds}", &smallest.clamp(5, 10).min(groups).max(2).to_string())
        .replace("{repeats}", if rows > 20_000 { "1" } else { "5" })
        .replace("{dataset}", &entry.to_string());
    crate::print(&starter)
}
