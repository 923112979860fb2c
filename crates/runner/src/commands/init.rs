use super::reading::Columns;
use crate::{note, shipped};
use base::{Error, Result, unknown};
use data::{Dataset, Doubt, Interpretation, Purpose, Resembles, Source, Table};
use itertools::Itertools;
use std::path::Path;

#[derive(clap::Args)]
pub struct Arguments {
    /// A shipped experiment, such as table4, or a data file
    source: String,
    /// A column whose equal values must share a fold, such as a patient
    #[arg(long, value_name = "COL")]
    group: Option<String>,
    /// A column of fixed folds, or of `train` and `test`
    #[arg(long, value_name = "COL")]
    fold: Option<String>,
    /// Whether exact copies of a row share its fold [default: true]
    #[arg(long, value_name = "BOOL")]
    group_copies: Option<bool>,
    #[command(flatten)]
    columns: Columns,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let path = Path::new(&arguments.source);
    // `init table4 > table4.toml` has made an empty file of that name by now, so a name comes first.
    if let Some((_, text)) =
        shipped::experiments().find(|(name, _)| *name == arguments.source.trim_end_matches(".toml"))
    {
        return crate::print(&shipped::written_out(text)?);
    }
    if !path.exists() && path.extension().is_none() {
        return Err(unknown(
            "experiment or file",
            &arguments.source,
            shipped::experiments().map(|(name, _)| name),
        ));
    }
    let mut source = Source {
        group: arguments.group,
        fold: arguments.fold,
        group_copies: arguments.group_copies,
        ..arguments.columns.source(path)
    };
    let table = Table::read(&source)?;
    let dataset = give_roles(&table, &mut source).map_err(|error| error.at(path.display()))?;
    note!("{}: {}", path.display(), dataset.summary());
    source.target = Some(dataset.target.clone());
    crate::print(&starter(&source, &dataset)?)
}

/// Names in `source` every column that must not be a feature, and reads the rest.
fn give_roles(table: &Table, source: &mut Source) -> Result<Dataset> {
    match Dataset::interpret(table, source, Purpose::Learning)? {
        Interpretation::Clear(dataset) => Ok(*dataset),
        Interpretation::Doubtful { doubts, .. } => {
            settle(&doubts, source);
            Dataset::from_table(table, source)
        }
    }
}

fn settle(doubts: &[Doubt], source: &mut Source) {
    let group = best_group(doubts).filter(|_| source.group.is_none());
    for doubt in doubts {
        let Doubt { column: name, distinct, .. } = doubt;
        match doubt.resembles {
            Resembles::Split if source.fold.is_none() => {
                note!("{name:?} divides the rows, so the experiment follows it, as `fold`");
                source.fold = Some(name.clone());
            }
            Resembles::Split => {
                note!("{name:?} divides the rows another way, so the experiment ignores it");
                source.ignore.push(name.clone());
            }
            _ if group == Some(doubt) => {
                note!(
                    "{name:?} has {distinct} distinct values, like an identifier that repeats, so the experiment keeps each one's rows in one fold, as `group`"
                );
                source.group = Some(name.clone());
            }
            _ => {
                note!(
                    "{name:?} has {distinct} distinct values, like an identifier or free text, so the experiment ignores it"
                );
                source.ignore.push(name.clone());
            }
        }
    }
}

/// People come before things, and then the identifier with the largest groups, which often hold
/// those of the others.
fn best_group(doubts: &[Doubt]) -> Option<&Doubt> {
    let ranked = doubts.iter().filter_map(|doubt| match doubt.resembles {
        Resembles::Group { is_subject } => Some(((!is_subject, doubt.distinct), doubt)),
        _ => None,
    });
    ranked.min_by_key(|(rank, _)| *rank).map(|(_, doubt)| doubt)
}

fn starter(source: &Source, dataset: &Dataset) -> Result<String> {
    let entry = toml::Value::try_from(source).map_err(|cause| Error::Input(cause.to_string()))?;
    let metrics = match dataset.positive {
        Some(_) => r#""avacc", "f-measure", "auc", "brier""#,
        None => r#""avacc", "cba", "mgm", "auc""#,
    };
    let rows = dataset.labels.len();
    let smallest = dataset.class_counts().into_iter().min().unwrap_or(0);
    let groups = dataset.groups.as_ref().map_or(rows, |groups| groups.iter().unique().count());
    let folds = match dataset.fixed_folds {
        Some(_) => "# The data set's `fold` column gives the folds.".to_owned(),
        None => format!("folds = {}", smallest.clamp(5, 10).min(groups).max(2)),
    };
    let outlying = dataset.columns_with_outliers();
    let mut scale = "";
    let mut energies = "0.05, 0.25, 1.0";
    if let Some(name) = outlying.first() {
        note!("{name:?} has values far from the rest, so the experiment uses the robust scale");
        scale = "\n# Outliers would flatten a column under min-max scaling. This uses medians and quartiles.\nscale = \"robust\"\n";
        // A column's range is about four times its interquartile range.
        energies = "0.2, 1.0, 4.0";
    }
    Ok(include_str!("starter.toml")
        .replace("{metrics}", metrics)
        .replace("{scale}", scale)
        .replace("{energies}", energies)
        .replace("{folds}", &folds)
        .replace("{repeats}", if rows > 20_000 { "1" } else { "5" })
        .replace("{dataset}", &entry.to_string()))
}
