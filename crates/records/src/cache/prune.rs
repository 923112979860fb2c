//! Frees the space of cells that are no longer wanted.

use super::{Cache, FORMAT, Failure, Key, LOCK, find_record, new_log};
use base::files::{self, PendingFile};
use base::{Error, Result};
use std::collections::HashSet;
use std::fs::{self, File, TryLockError};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

/// What pruning did, or would do.
#[derive(Debug, Default, PartialEq)]
pub struct Pruned {
    pub kept_cells: usize,
    /// Second copies and damaged lines count too.
    pub removed_cells: usize,
    pub freed_bytes: u64,
}

impl Cache {
    /// Rewrites the cache in `folder` to hold only the cells in `keep`, once each. It is refused
    /// while a run uses the cache, and runs that start meanwhile wait. A kill loses no kept cell.
    pub fn prune(folder: &Path, keep: &HashSet<Key>, is_dry_run: bool) -> Result<Pruned> {
        let mut pruned = Pruned::default();
        let versioned = folder.join(FORMAT);
        if !versioned.exists() {
            return Ok(pruned);
        }
        let _lock = (!is_dry_run).then(|| lock_alone(folder)).transpose()?;
        // `--collect` reports why a cell failed, so that is kept too.
        let wanted: HashSet<Key> = keep.iter().flat_map(|&key| [key, Failure::key(key)]).collect();
        for subfolder in entries(&versioned, Path::is_dir)? {
            let logs = entries(&subfolder, is_log)?;
            let found = sift(&logs, &wanted, &mut io::sink())
                .map_err(|cause| Error::reading(&subfolder, cause))?;
            if found.freed_bytes > 0 && !is_dry_run {
                rewrite(&subfolder, &logs, &wanted, found.kept_cells > 0)?;
            }
            pruned.kept_cells += found.kept_cells;
            pruned.removed_cells += found.removed_cells;
            pruned.freed_bytes += found.freed_bytes;
        }
        Ok(pruned)
    }
}

fn lock_alone(folder: &Path) -> Result<File> {
    let path = folder.join(LOCK);
    let opened = File::options().append(true).read(true).create(true).open(&path);
    let file = opened.map_err(|cause| Error::writing(&path, cause))?;
    let cause = match file.try_lock() {
        Ok(()) => return Ok(file),
        Err(TryLockError::WouldBlock) => "a run is using it; try again when that ends".to_owned(),
        Err(TryLockError::Error(cause)) => format!("it cannot be locked against runs: {cause}"),
    };
    Err(Error::Failed(format!("cannot prune {}: {cause}", folder.display())))
}

fn entries(folder: &Path, is_wanted: fn(&Path) -> bool) -> Result<Vec<PathBuf>> {
    let listing = fs::read_dir(folder).map_err(|cause| Error::reading(folder, cause))?;
    Ok(listing.flatten().map(|entry| entry.path()).filter(|path| is_wanted(path)).collect())
}

/// Whether [`new_log`] could have made it. Any other file is not ours to delete.
fn is_log(path: &Path) -> bool {
    let stem = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".log"));
    let is_random = |stem: &str| stem.len() == 16 && stem.chars().all(char::is_alphanumeric);
    path.is_file() && stem.is_some_and(is_random)
}

/// Copies the first record of each wanted key to `output`.
fn sift(logs: &[PathBuf], wanted: &HashSet<Key>, output: &mut dyn Write) -> io::Result<Pruned> {
    let mut seen = HashSet::new();
    let mut removed_cells = 0;
    let mut old_bytes = 0;
    let mut new_bytes = 0;
    for log in logs {
        let file = File::open(log)?;
        old_bytes += file.metadata()?.len();
        for line in BufReader::new(file).split(b'\n') {
            let line = line?;
            match find_record(&line) {
                Some(record) if wanted.contains(&record.key) && seen.insert(record.key) => {
                    output.write_all(&line[record.start..])?;
                    output.write_all(b"\n")?;
                    new_bytes += (line.len() - record.start + 1) as u64;
                }
                _ => removed_cells += 1,
            }
        }
    }
    let freed_bytes = old_bytes.saturating_sub(new_bytes);
    Ok(Pruned { kept_cells: seen.len(), removed_cells, freed_bytes })
}

/// The old files go only when the new one is safely on the disk.
fn rewrite(
    subfolder: &Path,
    logs: &[PathBuf],
    wanted: &HashSet<Key>,
    keeps_any: bool,
) -> Result<()> {
    let failed = |cause| Error::writing(subfolder, cause);
    if keeps_any {
        let mut file = PendingFile::create(&new_log(subfolder).map_err(failed)?)?;
        sift(logs, wanted, &mut file).map_err(failed)?;
        file.finish()?;
    }
    for log in logs {
        fs::remove_file(log).map_err(failed)?;
    }
    files::remove_abandoned(subfolder);
    // This succeeds only if the subfolder is empty.
    fs::remove_dir(subfolder).ok();
    Ok(())
}
