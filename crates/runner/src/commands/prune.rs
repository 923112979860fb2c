//! `skewbench prune FILE.toml...`.

use super::folder::{RESULTS, file_name};
use super::options::default_cache;
use crate::config::{self, Document, Scaling};
use crate::{Registry, note, print};
use base::Result;
use indicatif::HumanBytes;
use itertools::Itertools;
use records::{Cache, Manifest};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Arguments {
    /// The experiments whose cells stay: as written, with the flags given here, and with the flags
    /// of their folders in results/
    #[arg(value_name = "FILE.toml", required = true)]
    files: Vec<PathBuf>,
    /// The cache [default: results/.cache]
    #[arg(long, value_name = "DIR")]
    cache: Option<PathBuf>,
    /// Count what would be removed, and remove nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    scaling: Scaling,
}

pub fn run(arguments: Arguments, registry: &Registry) -> Result<()> {
    let mut keep = HashSet::new();
    let mut with_given_flags = Vec::new();
    for file in &arguments.files {
        let document = Document::read(file)?;
        if document.is_illustration() {
            continue;
        }
        let mut keep_with = |scaling: &Scaling| -> Result<()> {
            let plan = config::load(&document, registry, scaling)?;
            keep.extend(plan.cells().map(|cell| plan.key(cell)));
            Ok(())
        };
        keep_with(&Scaling::default())?;
        // A file may not take flags that suit another, and then it has no cells under them.
        if !arguments.scaling.arguments().is_empty() {
            with_given_flags.push(keep_with(&arguments.scaling));
        }
        for scaling in recorded_scalings(file) {
            if keep_with(&scaling).is_ok() {
                note!("keeping {} {} too", file.display(), scaling.arguments().join(" "));
            }
        }
    }
    // Flags that suit no file are a mistake, which must not cost cells.
    with_given_flags.into_iter().reduce(Result::or).unwrap_or(Ok(()))?;
    let cache = arguments.cache.unwrap_or_else(default_cache);
    let pruned = Cache::prune(&cache, &keep, arguments.dry_run)?;
    print(&format!(
        "{} {} cells ({}) from {}, keeping {}.\n",
        if arguments.dry_run { "Would remove" } else { "Removed" },
        pruned.removed_cells,
        HumanBytes(pruned.freed_bytes),
        cache.display(),
        pruned.kept_cells
    ))
}

/// The flags of the scaled runs in `results/` that came from a file of this name.
fn recorded_scalings(file: &Path) -> Vec<Scaling> {
    let folders = std::fs::read_dir(RESULTS).into_iter().flatten().flatten();
    folders
        .filter_map(|folder| Some(Manifest::read(&folder.path()).ok()?.run?.arguments))
        .filter(|arguments| arguments.len() > 1 && arguments[0] == file_name(file))
        .sorted()
        .dedup()
        .filter_map(|arguments| Scaling::recorded(&arguments))
        .collect()
}
