use super::reading::Columns;
use super::starter;
use crate::config::datasets;
use crate::{note, shipped};
use base::{Result, unknown};
use data::{Costs, Dataset, Doubt, Interpretation, Purpose, Resembles, Source, Table};
use std::path::{Path, PathBuf};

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
    /// A column of dates or numbers that orders the rows [default: the first column of dates]
    #[arg(long, value_name = "COL")]
    time: Option<String>,
    /// A second file, to test on
    #[arg(long, value_name = "FILE")]
    test: Option<PathBuf>,
    /// What mistakes cost: fn=20,fp=1, or CLASS=20 for missing a class, or CLASS>PREDICTED=20
    #[arg(long, value_name = "LIST")]
    costs: Option<Costs>,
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
        time: arguments.time,
        test: arguments.test,
        costs: arguments.costs,
        group_copies: arguments.group_copies,
        ..arguments.columns.source(path)
    };
    let table = Table::read(&source)?;
    let dataset = give_roles(&table, &mut source).map_err(|error| error.at(path.display()))?;
    let dataset = order_by_date(&table, &mut source, &dataset).unwrap_or(dataset);
    note!("{}: {}", path.display(), dataset.summary());
    source.target = Some(dataset.target.clone());
    crate::print(&starter::write(&source, &dataset)?)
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

/// Makes a column of dates the `time`, if that can be done, and reads the table so.
fn order_by_date(table: &Table, source: &mut Source, dataset: &Dataset) -> Option<Dataset> {
    let date = dataset.dates.first().filter(|_| source.time.is_none() && source.fold.is_none())?;
    // Most groups would have rows both before and after any date, and leave little to learn from.
    if source.group.is_some() {
        note!(
            "{date:?} holds dates. To test on later rows as well as on new groups, add it as `time`"
        );
        return None;
    }
    let timed = Source { time: Some(date.clone()), ..source.clone() };
    let name = datasets::stem(&source.path);
    let read =
        Dataset::from_table(table, &timed).and_then(|own| starter::folds(&name, &own).map(|_| own));
    match read {
        Ok(dataset) => {
            note!(
                "{date:?} holds dates, so the experiment always tests on later rows than it learns from, as `time`"
            );
            *source = timed;
            Some(dataset)
        }
        Err(error) => {
            note!("{date:?} holds dates, but cannot be the experiment's `time`: {error}");
            None
        }
    }
}

fn settle(doubts: &[Doubt], source: &mut Source) {
    let group = best_group(doubts).filter(|_| source.group.is_none());
    for doubt in doubts {
        let Doubt { column: name, distinct, .. } = doubt;
        match doubt.resembles {
            Resembles::Split if source.fold.is_none() && source.test.is_none() => {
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
