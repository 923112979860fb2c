//! `skewbench predict MODEL NEW -o OUT`.

use super::reading::Format;
use crate::gauge::with_progress;
use crate::{Registry, note};
use base::{Error, Result, files, refuse};
use data::{DateOrder, Destination, Scored, ScoredWriter, Source, Table};
use pipeline::Model;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// A model file from `fit`
    #[arg(value_name = "MODEL")]
    model: PathBuf,
    /// A data file with the model's columns, in any order. It needs no labels
    #[arg(value_name = "NEW")]
    input: PathBuf,
    /// A .csv, .tsv or .csv.gz file to write: NEW's columns, `predicted` and each class's score
    #[arg(short, long, value_name = "OUT")]
    out: PathBuf,
    /// Replace OUT if it exists with other contents
    #[arg(long)]
    overwrite: bool,
    /// The order in dates such as 01/02/03: dmy, mdy or ymd [default: the training file's]
    #[arg(long, value_name = "ORDER")]
    date_order: Option<DateOrder>,
    #[command(flatten)]
    format: Format,
}

pub fn run(arguments: Arguments, registry: &Registry) -> Result<()> {
    let Arguments { model: path, input, out, overwrite, date_order, format } = arguments;
    if files::is_same(&out, &path) {
        refuse!("{} is the model; choose another name for the output", out.display());
    }
    let destination = Destination::new(&out, &input, overwrite)?;
    let bytes = std::fs::read(&path).map_err(|cause| Error::reading(&path, cause))?;
    let model = Model::from_json(&String::from_utf8_lossy(&bytes), registry);
    let model = model.map_err(|error| error.at(path.display()))?;

    let source = model.source(Source { date_order, ..format.source(&input) });
    let classes = model.classes();
    let mut reader = model.reader(source.clone());
    let mut counts = vec![0_usize; classes.len()];
    let mut mark = None;
    let batches = |write: &mut ScoredWriter| {
        let mut score = |table: &Table| {
            let values = reader.values(table)?;
            let prediction = model.predict(&values, &values.all_rows())?;
            for &label in &prediction.labels {
                counts[label] += 1;
            }
            // One mark for the whole output, even if the input shows its own only later.
            let decimal = *mark.get_or_insert(reader.decimal());
            write(&Scored {
                table,
                classes,
                labels: &prediction.labels,
                scores: &prediction.scores,
                decimal,
            })
        };
        Table::for_each_batch(&source, &mut score).map_err(|error| error.at(input.display()))
    };
    with_progress(|| destination.write_scored(batches))?;

    for line in reader.notes() {
        note!("  note: {line}");
    }
    let sizes = super::class_sizes(classes, &counts);
    let rows: usize = counts.iter().sum();
    crate::print(&format!("{}: {rows} rows; predicted: {sizes}\n", out.display()))
}
