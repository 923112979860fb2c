//! `compare`: the statistics of anyone's table of scores.

use super::reading::Format;
use crate::note;
use base::{Result, refuse};
use data::{Reader, Table};
use itertools::Itertools;
use stats::Comparison;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// A row per data set, named in the first column, and a column per method
    #[arg(value_name = "TABLE")]
    table: PathBuf,
    /// The folder for the tables and the diagram [default: results/<file stem>-compared]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The scores are errors or losses
    #[arg(long)]
    lower_is_better: bool,
    /// The Bayesian test counts differences within this as none [default: 0.01, or 1 if a score is above 2]
    #[arg(long, value_name = "X")]
    rope: Option<f64>,
    #[command(flatten)]
    format: Format,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let path = &arguments.table;
    let source = arguments.format.source(path);
    let table = Table::read(&source)?;
    let comparison = read_scores(&Reader { table: &table, source: &source })
        .and_then(|Scores { methods, rows }| {
            Comparison::checked(methods, rows, arguments.lower_is_better, arguments.rope)
        })
        .map_err(|error| error.at(path.display()))?;
    let stem = crate::config::datasets::stem(path);
    crate::print(&super::folder::publish_comparison(path, arguments.out.as_deref(), |folder| {
        report::render_comparison(folder, &stem, &comparison, super::table_style())
    })?)
}

struct Scores {
    methods: Vec<String>,
    /// One per data set.
    rows: Vec<Vec<f64>>,
}

fn read_scores(reader: &Reader) -> Result<Scores> {
    let table = reader.table;
    let has_names = names_data_sets(reader);
    let columns = method_columns(reader, has_names)?;
    let methods = columns.iter().map(|&column| table.names[column].clone()).collect_vec();
    note!("methods: {}", methods.iter().map(|method| format!("{method:?}")).join(", "));

    let datasets = (0..table.rows()).filter(|_| has_names).map(|row| table.cell(row, 0));
    let datasets = datasets.filter(|label| !stats::is_summary(label)).map(str::to_owned);
    stats::check_labels(&datasets.collect_vec(), &methods)?;

    let by_method = reader.numbers(&columns)?;
    let mut rows = Vec::new();
    for row in 0..table.rows() {
        let label = table.cell(row, 0);
        if stats::is_summary(label) {
            note!("left out the row {label:?}, which is a summary and not a data set");
            continue;
        }
        let scores = by_method.iter().map(|numbers| numbers[row]).collect_vec();
        if let Some(method) = scores.iter().position(|score| score.is_nan()) {
            refuse!(
                "{}: the score is missing; fill it in, remove the row, or --ignore the column",
                table.place(row, columns[method])
            );
        }
        rows.push(scores);
    }
    Ok(Scores { methods, rows })
}

/// With `has_names`, the first column is none of them.
fn method_columns(reader: &Reader, has_names: bool) -> Result<Vec<usize>> {
    /// Our own tables put these beside each method's column.
    const DETAILS: [&str; 4] = [" sd", " published", " difference", " fallback"];
    let Reader { table, source } = reader;
    let ignored: Vec<usize> = source.ignore.iter().map(|name| table.column(name)).try_collect()?;
    let is_detail = |name: &str| {
        let mut methods = DETAILS.iter().filter_map(|suffix| name.strip_suffix(suffix));
        methods.any(|method| table.names.iter().any(|name| name == method))
    };
    let is_method =
        |&column: &usize| !ignored.contains(&column) && !is_detail(&table.names[column]);
    let first = usize::from(has_names);
    Ok((first..table.names.len()).filter(is_method).collect())
}

/// Whether the first column is text or numbers the data sets. Otherwise it is a method's scores.
fn names_data_sets(reader: &Reader) -> bool {
    let Ok(numbers) = reader.numbers(&[0]).map(|columns| columns.concat()) else { return true };
    let heading = reader.table.names[0].to_lowercase();
    let is_headed_so = ["data", "set", "task", "problem"].iter().any(|word| heading.contains(word))
        || heading.ends_with("id");
    numbers.windows(2).all(|pair| pair[1] == pair[0] + 1.0)
        || (is_headed_so && numbers.iter().all(|number| number.fract() == 0.0))
}
