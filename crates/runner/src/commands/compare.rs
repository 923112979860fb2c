use super::reading::Format;
use crate::note;
use base::{Error, Result, refuse};
use data::{Reader, Source, Table, Values};
use itertools::Itertools;
use report::Comparison;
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
    let (path, source) = (&arguments.table, arguments.format.source(&arguments.table));
    let (methods, scores) =
        read_scores(&Table::read(&source)?, &source).map_err(|error| error.at(path.display()))?;
    let comparison =
        Comparison::checked(methods, scores, arguments.lower_is_better, arguments.rope)
            .map_err(|error| error.at(path.display()))?;
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let folder = arguments
        .out
        .unwrap_or_else(|| PathBuf::from(super::folder::RESULTS).join(format!("{stem}-compared")));
    let holds_input = |name: &&str| {
        folder
            .join(name)
            .canonicalize()
            .is_ok_and(|output| path.canonicalize().is_ok_and(|input| input == output))
    };
    if records::Manifest::exists(&folder)
        || ["pairs.csv", "tables/ranks.csv", "tables/tests.csv"].iter().any(holds_input)
    {
        refuse!(
            "{} holds results or the input, which would be overwritten; choose another --out",
            folder.display()
        );
    }
    let tables = report::render_comparison(&folder, &stem, &comparison, super::table_style())?;
    crate::print(&format!("{tables}\nReport: {}\n", folder.join(report::PAGE).display()))
}

fn read_scores(table: &Table, source: &Source) -> Result<(Vec<String>, Vec<Vec<f64>>)> {
    const SUMMARIES: [&str; 9] = [
        "mean",
        "average",
        "avg",
        "median",
        "total",
        "rank",
        "average rank",
        "mean rank",
        "avg. rank",
    ];
    let ignored: Vec<usize> = source.ignore.iter().map(|name| table.column(name)).try_collect()?;
    let reader = Reader { table, source };
    // A first column of fractions is a method, in a table without names of data sets.
    let is_scores = |values: &Result<Values>| matches!(values, Ok(Values::Numbers(numbers, _)) if numbers.iter().any(|number| number.fract() != 0.0));
    let first = usize::from(!reader.infer(&[(0, true)]).iter().any(is_scores));
    let columns = (first..table.names.len())
        .filter(|column| !ignored.contains(column))
        .map(|column| (column, true))
        .collect_vec();
    let (summaries, rows): (Vec<usize>, Vec<usize>) = (0..table.rows())
        .partition(|&row| SUMMARIES.contains(&table.cell(row, 0).to_lowercase().as_str()));
    summaries.iter().for_each(|&row| {
        note!("left out the row {:?}, which is a summary and not a data set", table.cell(row, 0))
    });
    let mut scores = vec![Vec::new(); rows.len()];
    for (values, &(column, _)) in reader.infer(&columns).into_iter().zip(&columns) {
        let Values::Numbers(numbers, _) = values? else {
            unreachable!("these columns are read as numbers or refused")
        };
        if let Some(&row) = rows.iter().find(|&&row| numbers[row].is_nan()) {
            return Err(Error::Input(format!(
                "{}: the score is missing; fill it in, remove the row, or --ignore the column",
                table.place(row, column)
            )));
        }
        scores.iter_mut().zip(&rows).for_each(|(scores, &row)| scores.push(numbers[row]));
    }
    Ok((columns.iter().map(|&(column, _)| table.names[column].clone()).collect(), scores))
}
