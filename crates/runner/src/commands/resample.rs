use super::reading::Columns;
use crate::{Registry, note};
use base::params::{Settings, Value};
use base::progress::{Progress, supervise};
use base::{Error, Labelled, Result, Scale};
use data::{Ancestry, Dataset, Destination, Encoder, Lineage, Rows};
use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};
use itertools::Itertools;
use samplers::{Origin, Request, Resampled};
use std::path::PathBuf;
use std::time::{Duration, Instant};

#[derive(clap::Args)]
pub struct Arguments {
    /// A CSV, TSV, xlsx, Parquet, ARFF or KEEL file
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// A .csv, .tsv, .csv.gz or .xlsx file to write
    #[arg(short, long, value_name = "OUT")]
    out: PathBuf,
    /// Replace OUT if it exists with other contents
    #[arg(long)]
    overwrite: bool,
    /// The sampler; `list` shows them
    #[arg(long, value_name = "NAME")]
    sampler: String,
    /// A parameter of the sampler
    #[arg(long, value_name = "KEY=VALUE", value_parser = setting)]
    set: Vec<(String, Value)>,
    /// The seed of every random draw
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// The units in which distances are measured: minmax, standard or none
    #[arg(long, default_value = "minmax")]
    scale: Scale,
    /// Write the method's own numbers, even in two-valued and whole-number columns
    #[arg(long)]
    raw: bool,
    /// Add each row's origin (original, moved or synthetic) and its parent rows, counted from 0
    #[arg(long)]
    provenance: bool,
    #[command(flatten)]
    columns: Columns,
}

fn setting(text: &str) -> Result<(String, Value), &'static str> {
    let (key, value) = text.split_once('=').ok_or("expected KEY=VALUE")?;
    Ok((key.trim().to_owned(), Value::parse(value.trim())))
}

pub fn run(arguments: Arguments, registry: &Registry) -> Result<()> {
    let Arguments { input, out, overwrite, sampler, set, seed, scale, raw, provenance, columns } =
        arguments;
    let sampler = registry.sampler(&sampler)?;
    let settings = Settings::from_iter(set);
    sampler.about.resolve(&settings)?;
    let destination = Destination::new(&out, &input, overwrite)?;
    let (table, dataset) = Dataset::read(&columns.source(&input))?;
    note!("{}: {}", input.display(), dataset.summary());
    destination.check(&table, provenance)?;

    let (encoder, before) = Encoder::unscaled(&dataset);
    let kinds = Some(dataset.encoded_kinds());
    let request = Request { seed, scale, raw, kinds, ..Request::default() };
    let resampled = with_progress(|| {
        let resampled = sampler.resample_in_units(&settings, &before, &request)?;
        destination.write(&Rows {
            table: &table,
            dataset: &dataset,
            encoder: &encoder,
            after: &resampled.data,
            ancestry: &|row| ancestry(&resampled, &before, row),
            provenance,
        })?;
        Ok(resampled)
    })?;
    for fallback in &resampled.fallbacks {
        note!("  note: {}", fallback.describe(&dataset.classes));
    }
    crate::print(&format!("{}: {}\n", out.display(), summary(&resampled, &dataset)))
}

fn ancestry(resampled: &Resampled, input: &Labelled, row: usize) -> Ancestry {
    let origin = resampled.origins[row];
    let lineage = match origin {
        Origin::Original(_) => Lineage::Original,
        Origin::Moved(_) => Lineage::Moved,
        Origin::Synthetic(_) if resampled.copy_of(row, input).is_some() => Lineage::Copied,
        Origin::Synthetic(_) => Lineage::Synthetic,
    };
    Ancestry { lineage, parents: origin.parents().collect() }
}

fn summary(resampled: &Resampled, dataset: &Dataset) -> String {
    let origins = &resampled.origins;
    let original = origins.iter().filter(|origin| matches!(origin, Origin::Original(_))).count();
    let moved = origins.iter().filter(|origin| matches!(origin, Origin::Moved(_))).count();
    let synthetic = origins.len() - original - moved;
    let removed = dataset.labels.len().saturating_sub(original + moved);
    let sizes = dataset
        .classes
        .iter()
        .zip(resampled.data.class_counts())
        .map(|(class, rows)| format!("{} ({rows})", class.escape_debug()))
        .join(", ");
    format!(
        "{original} original, {moved} moved and {synthetic} synthetic rows, {removed} removed; classes: {sizes}"
    )
}

/// Shows a bar on a terminal, and a line now and then in a log. Quick work shows nothing.
fn with_progress<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    const STEPS: u64 = 1000;
    const REDRAW: Duration = Duration::from_millis(500);
    const FIRST_LINE: Duration = Duration::from_secs(5);
    const BETWEEN_LINES: Duration = Duration::from_secs(30);
    let style = ProgressStyle::with_template("{bar:30} {msg}").expect("a valid template");
    let bar = ProgressBar::new(STEPS).with_style(style).with_finish(ProgressFinish::AndClear);
    let mut next_line = Instant::now() + FIRST_LINE;
    let show = |progress: &Progress| {
        let Some(status) = progress.status() else { return };
        let mut message = format!("{}: {:.0}%", status.what, 100.0 * status.fraction);
        if let Some(left) = status.remaining() {
            message += &format!(", about {} left", HumanDuration(left));
        }
        if !bar.is_hidden() {
            bar.set_position((status.fraction * STEPS as f64) as u64);
            bar.set_message(message);
        } else if Instant::now() >= next_line {
            next_line = Instant::now() + BETWEEN_LINES;
            note!("{message}");
        }
    };
    supervise(REDRAW, work, show).map_err(|cancelled| Error::Failed(cancelled.to_string()))?
}
