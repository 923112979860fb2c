use super::reading::Columns;
use crate::{Registry, note};
use base::params::{Settings, Value};
use base::{Result, Scale};
use data::{Dataset, Destination, Encoder, Lineage, Rows};
use itertools::Itertools;
use samplers::{Origin, Request};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// A CSV, TSV, xlsx, ARFF or KEEL file
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// A .csv, .tsv or .xlsx file to write
    #[arg(short, long, value_name = "OUT")]
    out: PathBuf,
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
    let Arguments { input, out, sampler, set, seed, scale, provenance, columns } = arguments;
    let (sampler, settings) = (registry.sampler(&sampler)?, Settings::from_iter(set));
    sampler.about.resolve(&settings)?;
    let destination = Destination::new(&out, &input)?;
    let (table, dataset) = Dataset::read(&columns.source(&input))?;
    note!("{}: {}", input.display(), dataset.summary());

    let (encoder, before) = Encoder::unscaled(&dataset);
    let resampled = sampler.resample_in_units(
        &settings,
        &before,
        &Request { seed, scale, ..Request::default() },
    )?;
    let lineage = |origin: &Origin| match origin {
        Origin::Original(_) => Lineage::Original,
        Origin::Moved(_) => Lineage::Moved,
        Origin::Synthetic(_) => Lineage::Synthetic,
    };
    let origin =
        |row: usize| (lineage(&resampled.origins[row]), resampled.origins[row].parents().collect());
    destination.write(&Rows {
        table: &table,
        dataset: &dataset,
        encoder: &encoder,
        before: &before,
        after: &resampled.data,
        origin: &origin,
        provenance,
    })?;

    for fallback in &resampled.fallbacks {
        note!("  note: {}", fallback.describe(&dataset.classes));
    }
    let tally = |kind| resampled.origins.iter().filter(|origin| lineage(origin) == kind).count();
    let [original, moved, synthetic] =
        [Lineage::Original, Lineage::Moved, Lineage::Synthetic].map(tally);
    let sizes = dataset
        .classes
        .iter()
        .zip(resampled.data.class_counts())
        .map(|(class, rows)| format!("{} ({rows})", class.escape_debug()))
        .join(", ");
    let removed = before.y.len().saturating_sub(original + moved);
    crate::print(&format!(
        "{}: {original} original, {moved} moved and {synthetic} synthetic rows, {removed} removed; classes: {sizes}\n",
        out.display()
    ))
}
