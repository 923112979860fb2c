use super::reading::Format;
use crate::note;
use base::{Result, files, refuse};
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
    let holds_input = |name: &&str| files::is_same(&folder.join(name), path);
    if records::Manifest::exists(&folder)
        || ["pairs.csv", "tables/ranks.csv", "tables/tests.csv"].iter().any(holds_input)
    {
        refuse!(
            "{} holds results or the input, which would be overwritten; choose another --out",
            folder.display()
        );
    }
    super::folder::check_usable(&folder)?;
    let tables = report::render_comparison(&folder, &stem, &comparison, super::table_style())?;
    crate::print(&format!("{tables}\nReport: {}\n", folder.join(report::PAGE).display()))
}

/// Rows that start with one of these words sum up the others.
const SUMMARIES: [&str; 11] =
    ["mean", "average", "avg", "median", "total", "sum", "rank", "ranks", "wins", "sd", "std"];
/// Our own tables put these beside each method's column.
const DETAILS: [&str; 4] = [" sd", " published", " difference", " fallback"];

fn read_scores(table: &Table, source: &Source) -> Result<(Vec<String>, Vec<Vec<f64>>)> {
    let (reader, names) = (Reader { table, source }, &table.names);
    let ignored: Vec<usize> = source.ignore.iter().map(|name| table.column(name)).try_collect()?;
    let is_detail = |name: &String| {
        DETAILS
            .iter()
            .filter_map(|suffix| name.strip_suffix(suffix))
            .any(|method| names.iter().any(|name| name == method))
    };
    let first = usize::from(names_data_sets(&reader));
    let columns = (first..names.len())
        .filter(|column| !ignored.contains(column) && !is_detail(&names[*column]))
        .map(|column| (column, true))
        .collect_vec();
    note!(
        "methods: {}",
        columns.iter().map(|&(column, _)| format!("{:?}", names[column])).join(", ")
    );

    let first_word =
        |row: usize| table.cell(row, 0).split([' ', '.', ':']).next().unwrap_or("").to_lowercase();
    let (summaries, rows): (Vec<usize>, Vec<usize>) =
        (0..table.rows()).partition(|&row| SUMMARIES.contains(&first_word(row).as_str()));
    for row in summaries {
        note!("left out the row {:?}, which is a summary and not a data set", table.cell(row, 0));
    }
    let mut scores = vec![Vec::new(); rows.len()];
    for (values, &(column, _)) in reader.infer(&columns).into_iter().zip(&columns) {
        let Values::Numbers(numbers, _) = values? else {
            unreachable!("these columns are read as numbers or refused")
        };
        if let Some(&row) = rows.iter().find(|&&row| numbers[row].is_nan()) {
            refuse!(
                "{}: the score is missing; fill it in, remove the row, or --ignore the column",
                table.place(row, column)
            );
        }
        scores.iter_mut().zip(&rows).for_each(|(scores, &row)| scores.push(numbers[row]));
    }
    Ok((columns.iter().map(|&(column, _)| names[column].clone()).collect(), scores))
}

/// Whether the first column is text or numbers the data sets. Otherwise it is a method's scores.
fn names_data_sets(reader: &Reader) -> bool {
    let Ok(Values::Numbers(numbers, _)) = reader.infer(&[(0, true)]).remove(0) else { return true };
    let heading = reader.table.names[0].to_lowercase();
    let is_headed_so = ["data", "set", "task", "problem"].iter().any(|word| heading.contains(word))
        || heading.ends_with("id");
    numbers.windows(2).all(|pair| pair[1] == pair[0] + 1.0)
        || (is_headed_so && numbers.iter().all(|number| number.fract() == 0.0))
}
