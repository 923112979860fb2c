//! `skewbench time FILE.toml`.

use super::folder::RESULTS;
use super::options;
use crate::Registry;
use crate::config::{self, Document, Scaling};
use crate::engine::{self, Plan};
use crate::gauge::with_progress;
use base::params::About;
use base::progress::Task;
use base::{Result, refuse};
use itertools::Itertools;
use records::sheets::SeriesName;
use records::{Pipeline, SeriesId};
use report::Timing;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

/// Untimed fits, in which a worker starts and imports what the method needs.
const PYTHON_WARM_UPS: usize = 2;

#[derive(clap::Args)]
pub struct Arguments {
    /// The experiment file
    #[arg(value_name = "FILE.toml")]
    file: PathBuf,
    /// The folder for the tables [default: results/<file stem>-times]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Replace the tables if they exist
    #[arg(long)]
    overwrite: bool,
    /// How many outer folds to time on each data set
    #[arg(long, value_name = "N", default_value = "3")]
    folds: NonZeroUsize,
    #[command(flatten)]
    scaling: Scaling,
}

pub fn run(
    Arguments { file, out, overwrite, folds, scaling }: Arguments,
    registry: &Registry,
) -> Result<()> {
    let document = Document::read(&file)?;
    if document.is_illustration() {
        refuse!("{} is an illustration, which has no pipelines to time", file.display());
    }
    let usual =
        || Path::new(RESULTS).join(format!("{}{}-times", document.stem(), scaling.suffix()));
    let folder = out.unwrap_or_else(usual);
    let mut paths = report::TIMES.iter().map(|name| folder.join(name));
    if let Some(path) = paths.find(|path| !overwrite && path.exists()) {
        refuse!(
            "{} already exists; choose another --out, or add --overwrite to replace it",
            path.display()
        );
    }
    let plan = config::load(&document, registry, &scaling)?;
    engine::most_fits_at_once(&plan, 1)?;
    let experiment = &plan.experiment;
    let most_folds = experiment.datasets.iter().map(|info| info.folds).max().unwrap_or(1);
    let folds = folds.get().min(most_folds);

    let series = experiment.series().filter(|id| id.condition == 0).collect_vec();
    let one_thread = options::pool(1)?;
    let mut failures = Vec::new();
    let timings = with_progress(|| {
        let task = Task::start("timing", series.len());
        let mut timings = Vec::new();
        for &id in &series {
            match one_thread.install(|| time(&plan, id, folds)) {
                Ok(timing) => timings.push(timing),
                Err(error) => failures.push(format!("{}: {error}", SeriesName::of(experiment, id))),
            }
            task.advance(1);
        }
        Ok(timings)
    })?;
    let table = report::render_times(&folder, experiment, &timings, folds, super::table_style())?;
    crate::print(&format!("{table}\nTables: {}\n", folder.display()))?;
    super::run::conclude(&failures, None)
}

fn uses_python(pipeline: &Pipeline) -> bool {
    let stages = pipeline.samplers.iter().chain([&pipeline.classifier]).map(|stage| &stage.name);
    stages.chain(pipeline.classifier.sampler_names()).any(|name| About::is_foreign_name(name))
}

fn time(plan: &Plan, series: SeriesId, folds: usize) -> Result<Timing> {
    let cells = plan.cells_of_repeat(series, 0).take(folds).collect_vec();
    if series.dataset == 0 && uses_python(&plan.experiment.pipelines[series.pipeline]) {
        for _ in 0..PYTHON_WARM_UPS {
            engine::time_alone(plan, cells[0])?;
        }
    }
    let seconds: Vec<[f64; 2]> =
        cells.into_iter().map(|cell| engine::time_alone(plan, cell)).try_collect()?;
    let median =
        |part: usize| base::math::median(&mut seconds.iter().map(|own| own[part]).collect_vec());
    Ok(Timing {
        dataset: series.dataset,
        pipeline: series.pipeline,
        fitting: median(0),
        predicting: median(1),
    })
}
