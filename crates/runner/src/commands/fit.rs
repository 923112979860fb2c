//! `skewbench fit FILE.toml -o MODEL`.

use super::options::RunOptions;
use super::session::Session;
use super::signals;
use crate::config::{Document, Scaling, Single};
use crate::gauge::with_progress;
use crate::{Registry, engine, note};
use base::files::{self, PendingFile};
use base::params::About;
use base::{Error, Result, refuse, unknown};
use data::Training;
use pipeline::{Model, Tuned};
use records::Results;
use std::num::NonZeroUsize;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// The experiment file
    #[arg(value_name = "FILE.toml")]
    file: PathBuf,
    /// The model file to write
    #[arg(short, long, value_name = "MODEL")]
    out: PathBuf,
    /// Replace MODEL if it is another model
    #[arg(long)]
    overwrite: bool,
    /// The label of the pipeline [default: the experiment's winner]
    #[arg(long, value_name = "LABEL")]
    pipeline: Option<String>,
    /// Where finished cells are kept [default: results/.cache]
    #[arg(long, value_name = "DIR")]
    cache: Option<PathBuf>,
    /// Threads [default: one per core]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    scaling: Scaling,
}

pub fn run(arguments: Arguments, registry: &Registry) -> Result<()> {
    let Arguments { file, out, overwrite, pipeline, cache, jobs, scaling } = arguments;
    Model::check_destination(&out)?;
    drop(PendingFile::create(&out)?);

    let options = RunOptions { cache, jobs, scaling, ..RunOptions::default() };
    let document = Document::read(&file)?;
    let mut session = open(&document, &options, registry)?;
    signals::listen();
    let chosen = choose(&mut session, pipeline.as_deref(), &signals::interrupted)?;
    signals::nothing_to_lose();
    let classifier = &session.plan.experiment.pipelines[chosen].classifier.name;
    if About::is_foreign_name(classifier) {
        refuse!(
            "a model file holds no code, so it cannot hold the Python classifier `{classifier}`; call `skewbench.fit` in Python, and pickle what it returns"
        );
    }
    if let Some(jobs) = jobs {
        // The last fit reports its progress, so it has a thread of its own outside the session's pool.
        rayon::ThreadPoolBuilder::new().num_threads(jobs.get()).build_global().ok();
    }
    let plan = &session.plan;
    let tuned = with_progress(|| fit_all_rows(plan, chosen))?;
    for fallback in &tuned.fallbacks {
        let class = fallback.class().map(|own| format!("class {:?}: ", tuned.model.classes()[own]));
        note!("  note: {}{fallback}", class.unwrap_or_default());
    }
    let text = tuned.model.to_json()?;
    let is_another = |held: Vec<u8>| !held.is_empty() && held != text.as_bytes();
    if !overwrite && std::fs::read(&out).is_ok_and(is_another) {
        refuse!(
            "{} is another model; choose another name, or add --overwrite to replace it",
            out.display()
        );
    }
    files::write(&out, text)?;
    crate::print(&format!("{}: {}\n", out.display(), tuned.model.describe()))
}

/// Tunes and fits a pipeline to all rows of an experiment's one data set. Without a `label` it is
/// the winner, which takes a run if the cache lacks one. `interrupted` is polled during that run.
pub fn fit_model(
    document: &Document,
    options: &RunOptions,
    label: Option<&str>,
    registry: &Registry,
    interrupted: &dyn Fn() -> bool,
) -> Result<Tuned> {
    let mut session = open(document, options, registry)?;
    let chosen = choose(&mut session, label, interrupted)?;
    fit_all_rows(&session.plan, chosen)
}

fn open<'a>(
    document: &'a Document,
    options: &'a RunOptions,
    registry: &'a Registry,
) -> Result<Session<'a>> {
    if document.is_illustration() {
        refuse!("{} is an illustration, which has no pipeline to fit", document.path.display());
    }
    let session = Session::open(document, options, registry)?;
    if let [first, _, ..] = &session.plan.experiment.datasets[..] {
        let file = document.path.display();
        refuse!("{file} has several data sets; choose one, as in --dataset {}", first.name);
    }
    session.describe_data();
    Ok(session)
}

/// A pipeline's position in the experiment.
fn choose(
    session: &mut Session,
    label: Option<&str>,
    interrupted: &dyn Fn() -> bool,
) -> Result<usize> {
    let pipelines = &session.plan.experiment.pipelines;
    if let Some(label) = label {
        let labels = || pipelines.iter().map(|own| &own.label);
        let found = labels().position(|own| own == label);
        return found.ok_or_else(|| unknown("pipeline label", label, labels()).at("--pipeline"));
    }
    if pipelines.len() == 1 {
        return Ok(0);
    }
    session.fit(|_, _| true, interrupted)?;
    if interrupted() {
        return Err(Error::Failed("interrupted; run again to resume".to_owned()));
    }
    let scratch =
        tempfile::tempdir().map_err(|cause| Error::writing(&std::env::temp_dir(), cause))?;
    let run = session.describe();
    let failures = engine::write_sheets(
        &session.plan,
        &run.experiment,
        &mut session.store,
        scratch.path(),
        false,
    )?;
    for failure in failures {
        note!("  left out, because it failed: {failure}");
    }
    let winner = report::winner(&Results::read(scratch.path(), run)?);
    winner.ok_or_else(|| {
        Error::Failed("no ranked pipeline has a score; name one with --pipeline".to_owned())
    })
}

fn fit_all_rows(plan: &engine::Plan, pipeline: usize) -> Result<Tuned> {
    engine::most_fits_at_once(plan, 1)?;
    let dataset = &plan.datasets[0];
    let rows = dataset.values.all_rows();
    let seed = Single::model_seed(plan.experiment.root_seed(), dataset);
    let training = Training::new(dataset, &rows, seed);
    plan.set_of(pipeline).fit(&training, &[plan.member(pipeline)]).remove(0)
}
