//! An experiment with its cache, from reading the file to writing the results.

use super::folder::{self, Destination};
use super::options::{self, RunOptions};
use super::{predictions, references};
use crate::config::{self, Document};
use crate::engine::{self, Cell, Offer, Plan, Store};
use crate::{Registry, note};
use base::Result;
use itertools::Itertools;
use records::{Manifest, Results, Run, Staging};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// How a run ended.
pub struct Finished {
    /// Absent if not even one repeat was finished.
    pub folder: Option<PathBuf>,
    /// The main table, the findings and where the report is.
    pub summary: String,
    /// A line per series and cause.
    pub failures: Vec<String>,
    pub is_partial: bool,
}

pub struct Session<'a> {
    document: &'a Document,
    options: &'a RunOptions,
    registry: &'a Registry,
    pub plan: Arc<Plan>,
    pub pool: Arc<rayon::ThreadPool>,
    pub store: Store,
}

impl<'a> Session<'a> {
    pub fn open(
        document: &'a Document,
        options: &'a RunOptions,
        registry: &'a Registry,
    ) -> Result<Self> {
        if let Some(foreign) = &registry.foreign {
            foreign.log_to(&options.cache_folder().join("python-logs").join(document.stem()));
        }
        let pool = options.pool()?;
        let plan = pool.install(|| config::load(document, registry, &options.scaling))?;
        let store = Store::open(&plan, &options.cache_folder())?;
        Ok(Self { document, options, registry, plan: Arc::new(plan), pool, store })
    }

    /// Says what was read, and what in it deserves a look.
    pub fn describe_data(&self) {
        for (info, dataset) in self.plan.experiment.datasets.iter().zip(&self.plan.datasets) {
            note!("{}: {}", info.name, dataset.summary());
            let sizes = info.classes.iter().zip(&info.class_counts);
            let small = sizes.filter(|&(_, &rows)| rows < info.folds);
            let small = small.map(|(class, rows)| format!("{class:?} ({rows})")).join(", ");
            if !small.is_empty() {
                let folds = info.folds;
                note!(
                    "  warning: too few rows for {folds} folds, so some test folds lack these classes: {small}"
                );
            }
        }
    }

    pub fn lacks(&self, cell: Cell) -> bool {
        self.store.lacks(&self.plan, cell)
    }

    /// The run, as its manifest will have it if it finishes.
    pub fn describe(&self) -> Run {
        let mut arguments = vec![folder::file_name(&self.document.path)];
        arguments.extend(self.options.scaling.arguments());
        Run {
            arguments,
            partial_of: None,
            version: engine::VERSION,
            methods: self.plan.methods.clone(),
            experiment: self.plan.experiment.clone(),
        }
    }

    /// Where the results will go, once it is known that they can.
    pub fn destination(&self) -> Result<Destination> {
        let options = self.options;
        let suffix = options.scaling.suffix();
        let destination = Destination {
            cache: Some(options.cache_folder()),
            with_predictions: options.predictions,
            defaults: self
                .registry
                .abouts()
                .map(|own| (own.name.clone(), own.defaults()))
                .collect(),
            ..Destination::new(&self.document.path, options.out.as_deref(), &suffix)
        };
        destination.check(&Manifest::of_run(self.describe()))?;
        Ok(destination)
    }

    fn offer(&self, folder: &Path) -> Result<Offer> {
        Offer::read(folder, self.options.reuse_edited, &self.plan, &self.store, self.registry)
    }

    /// Takes what the folders of `--reuse` offer, after recomputing some of it.
    pub fn reuse(&mut self, interrupted: &dyn Fn() -> bool) -> Result<()> {
        for folder in &self.options.reuse {
            let offer = self.offer(folder)?;
            self.fit(|_, cell| offer.is_checked_by(cell), interrupted)?;
            if interrupted() {
                break;
            }
            offer.accept(&self.plan, &mut self.store)?;
        }
        Ok(())
    }

    /// The same on trust, for a command that only counts what is left to do.
    pub fn assume_reuse(&mut self) -> Result<()> {
        for folder in &self.options.reuse {
            let offer = self.offer(folder)?;
            offer.accept(&self.plan, &mut self.store)?;
        }
        Ok(())
    }

    /// Computes the missing cells that `is_wanted` takes. It also gets their task's position.
    pub fn fit(
        &mut self,
        is_wanted: impl Fn(usize, Cell) -> bool,
        interrupted: &dyn Fn() -> bool,
    ) -> Result<()> {
        let mut wanted = Vec::new();
        for (position, task) in self.plan.tasks().enumerate() {
            let cells = self.plan.cells_of(task);
            wanted.extend(cells.map(|cell| is_wanted(position, cell) && self.lacks(cell)));
        }
        let pool = match wanted.contains(&true) {
            true => self.pool_within_memory()?,
            false => Arc::clone(&self.pool),
        };
        engine::execute(&self.plan, wanted, &mut self.store, pool, interrupted)
    }

    /// The pool, or a smaller one if memory cannot hold a fit on each of its threads.
    pub fn pool_within_memory(&self) -> Result<Arc<rayon::ThreadPool>> {
        let threads = self.pool.current_num_threads();
        let fits = engine::most_fits_at_once(&self.plan, threads)?;
        if fits == threads {
            return Ok(Arc::clone(&self.pool));
        }
        note!("memory has room for {fits} of the {threads} threads");
        options::pool(fits)
    }

    /// Writes the repeats that are finished.
    pub fn write(mut self, destination: &Destination) -> Result<Finished> {
        let plan = &self.plan;
        let planned = plan.experiment.validation.repeats;
        let finished = self.store.finished_repeats(plan);
        let is_partial = finished < planned;
        let mut failures = Vec::new();
        if finished == 0 {
            return Ok(Finished { folder: None, summary: String::new(), failures, is_partial });
        }
        let mut run = self.describe();
        if is_partial {
            run.partial_of = Some(planned);
            run.experiment.validation.repeats = finished;
        }
        let with_predictions = self.options.predictions && !is_partial;
        // The pool may still be busy with fits that an interruption left behind.
        let pool = if is_partial { self.options.pool()? } else { self.pool };
        let manifest = Manifest::of_run(run.clone());
        let write = |staging: &mut Staging| {
            let path = staging.path().to_owned();
            failures = engine::write_sheets(
                plan,
                &run.experiment,
                &mut self.store,
                &path,
                with_predictions,
            )?;
            if !with_predictions {
                predictions::carry_over(staging, &run)?;
            }
            references::write(&path, &run.experiment, self.registry)?;
            report::render_run(&path, &Results::read(&path, run)?, super::table_style())
        };
        let (path, summary) = pool.install(|| destination.publish(manifest, write))?;
        let summary = folder::with_link(&summary, &path);
        Ok(Finished { folder: Some(path), summary, failures, is_partial })
    }
}
