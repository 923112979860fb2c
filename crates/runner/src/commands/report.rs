//! `skewbench report DIR`.

use super::folder::with_link;
use super::references;
use crate::{Registry, config};
use base::{Result, refuse, unknown};
use metrics::Metric;
use records::sheets::{self, Reader, Sheet, Writer};
use records::{Folder, Results, Run, Staging};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// A results folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Add a metric of labels, worked out from the stored confusion matrices. Can be repeated
    #[arg(long, value_name = "NAME")]
    metric: Vec<String>,
}

pub fn run(Arguments { folder, metric }: Arguments, registry: &Registry) -> Result<()> {
    // A mistyped name must not be created, even for a moment.
    Folder::open(&folder)?.require_manifest()?;
    let mut staging = Staging::begin(&folder)?;
    let mut manifest = staging.folder().require_manifest()?.clone();
    if manifest.comparison.is_some() {
        refuse!(
            "{} holds {}; run `compare` again to redraw it",
            folder.display(),
            manifest.subject()
        );
    }
    staging.keep_sheets();
    let mut summary = String::new();
    if let Some(scene) = manifest.illustration.as_ref().filter(|_| metric.is_empty()) {
        report::render_illustration(staging.path(), scene)?;
    } else {
        let held = staging.folder().run()?;
        let run = with_metrics(held, &metric)?;
        let mut sheets = staging.folder().path();
        if manifest.is_of_earlier_format() {
            upgrade_others(&staging, &run, registry)?;
        }
        if manifest.is_of_earlier_format() || run.experiment.metrics != held.experiment.metrics {
            rewrite_sheets(&staging, held, &run)?;
            sheets = staging.path();
            manifest.links = None;
        }
        let results = Results::read(sheets, run)?;
        summary = report::render_run(staging.path(), &results, super::table_style())?;
        manifest.run = Some(results.run);
    }
    staging.commit(manifest)?;
    crate::print(&with_link(&summary, &folder))
}

fn with_metrics(held: &Run, names: &[String]) -> Result<Run> {
    let mut run = held.clone();
    for name in names {
        let known = || Metric::ALL.iter().copied();
        let Some(metric) = known().find(|metric| metric.name() == name) else {
            return Err(unknown("metric", name, known().map(Metric::name)));
        };
        if run.experiment.metrics.contains(&metric) {
            continue;
        }
        if metric.needs_scores() {
            refuse!(
                "`{name}` needs class scores, which a results folder does not keep. Add it to the experiment's `metrics` and run that again: cells in the cache need no fitting"
            );
        }
        if metric == Metric::Cost && run.experiment.datasets.iter().any(|own| own.costs.is_none()) {
            refuse!(
                "`{name}` needs each data set's `costs`. Add them to the experiment and run it again"
            );
        }
        run.experiment.metrics.push(metric);
    }
    config::show_every_metric(&mut run.experiment);
    Ok(run)
}

/// Stages the sheets in today's format, with the metrics of `next`.
fn rewrite_sheets(staging: &Staging, held: &Run, next: &Run) -> Result<()> {
    let mut writer = Writer::create(staging.path(), &next.experiment)?;
    Reader::for_each(staging.folder().path(), &held.experiment, |id, mut repeats| {
        for repeat in &mut repeats {
            repeat.score_labels(&next.experiment, id);
        }
        writer.series(id, &repeats)
    })?;
    writer.finish()
}

/// Stages the other files that have changed since format 1.
fn upgrade_others(staging: &Staging, run: &Run, registry: &Registry) -> Result<()> {
    if staging.folder().holds(sheets::PREDICTIONS) {
        Sheet::upgrade_predictions(staging.folder().path(), staging.path(), &run.experiment)?;
    }
    // Format 1 had none, so one that is there is the user's.
    if !staging.folder().path().join(references::FILE).exists() {
        references::write(staging.path(), &run.experiment, registry)?;
    }
    Ok(())
}
