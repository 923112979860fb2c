use super::reading::Columns;
use crate::gauge::with_progress;
use crate::{Registry, Resampling, note};
use base::params::{Settings, Value};
use base::{Result, Scale};
use data::{Dataset, Destination};
use samplers::{Origin, Request, Resampled};
use std::path::PathBuf;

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
    /// The units in which distances are measured: minmax, standard, robust or none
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
    let (table, mut dataset) = Dataset::read(&columns.source(&input))?;
    let coded = sampler.takes_categories.then(|| dataset.code_categories());
    note!("{}: {}", input.display(), dataset.summary());
    destination.check(&table, provenance)?;

    let request = Request { seed, scale, raw, ..Request::default() };
    let resampled = with_progress(|| {
        let resampling = Resampling::new(&dataset, coded, &sampler, &settings, request)?;
        resampling.write(&table, provenance, |rows| destination.write(rows))?;
        Ok(resampling.resampled)
    })?;
    for fallback in &resampled.fallbacks {
        note!("  note: {}", fallback.describe(&dataset.classes));
    }
    crate::print(&format!("{}: {}\n", out.display(), summary(&resampled, &dataset)))
}

fn summary(resampled: &Resampled, dataset: &Dataset) -> String {
    let origins = &resampled.origins;
    let original = origins.iter().filter(|origin| matches!(origin, Origin::Original(_))).count();
    let moved = origins.iter().filter(|origin| matches!(origin, Origin::Moved(_))).count();
    let synthetic = origins.len() - original - moved;
    let removed = dataset.labels.len().saturating_sub(original + moved);
    let sizes = super::class_sizes(&dataset.classes, &resampled.data.class_counts());
    format!(
        "{original} original, {moved} moved and {synthetic} synthetic rows, {removed} removed; classes: {sizes}"
    )
}
