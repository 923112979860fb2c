//! The flags of every command that runs an experiment, or reasons about a run.

use super::folder;
use crate::config::Scaling;
use base::{Error, Result, refuse};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Debug, Clone, Default, clap::Args)]
pub struct RunOptions {
    /// The results folder [default: results/<file stem>, with a suffix if the run is scaled]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Where finished cells are kept [default: results/.cache]
    #[arg(long, value_name = "DIR")]
    pub cache: Option<PathBuf>,
    /// Threads [default: one per core]
    #[arg(long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    pub scaling: Scaling,
    /// Take matching cells from this results folder, after recomputing a few. Can be repeated
    #[arg(long, value_name = "DIR")]
    pub reuse: Vec<PathBuf>,
    /// With --reuse, also take the cells of methods whose code has changed, if one per data set agrees
    #[arg(long, requires = "reuse")]
    pub reuse_edited: bool,
    /// Also write every prediction
    #[arg(long)]
    pub predictions: bool,
}

pub fn default_cache() -> PathBuf {
    Path::new(folder::RESULTS).join(".cache")
}

/// With 0 `threads`, one per core.
pub(super) fn pool(threads: usize) -> Result<Arc<rayon::ThreadPool>> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    pool.map(Arc::new).map_err(|cause| Error::Failed(format!("cannot start threads: {cause}")))
}

impl RunOptions {
    pub fn cache_folder(&self) -> PathBuf {
        self.cache.clone().unwrap_or_else(default_cache)
    }

    pub(super) fn pool(&self) -> Result<Arc<rayon::ThreadPool>> {
        const MOST_THREADS: usize = 4096;
        let threads = self.jobs.map_or(0, usize::from);
        if threads > MOST_THREADS {
            refuse!("--jobs is past the limit of {MOST_THREADS}");
        }
        pool(threads)
    }
}
