//! Finds out, before any work is done, whether a results folder can be written.

use super::PARTS;
use base::{Error, Result, files, refuse};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

const PREFIX: &str = ".skewbench-rehearsal-";
/// Windows cannot lock a folder, so the owner locks this file in it.
const OWNER: &str = "owner";

pub fn check(folder: &Path) -> Result<()> {
    let absolute = std::path::absolute(folder).map_err(|cause| Error::writing(folder, cause))?;
    let existing = absolute.ancestors().find(|path| path.symlink_metadata().is_ok());
    let existing = existing.unwrap_or(&absolute);
    if existing.is_file() {
        refuse!("{} is a file, so results cannot go to {}", existing.display(), folder.display());
    }
    remove_abandoned(existing);
    // Another command takes a rehearsal for abandoned in the moment before it is locked.
    rehearse(&absolute, existing)
        .or_else(|_| rehearse(&absolute, existing))
        .or_else(|_| rehearse(&absolute, existing))
        .map_err(|cause| Error::Input(format!("cannot write {}: {cause}", folder.display())))
}

/// `existing` is `folder`, or the nearest one above it that exists.
fn rehearse(folder: &Path, existing: &Path) -> io::Result<()> {
    let scratch = tempfile::Builder::new().prefix(PREFIX).tempdir_in(existing)?;
    let owner = File::create_new(scratch.path().join(OWNER))?;
    // The lock only tells other commands that this one lives, so it may fail.
    owner.lock().ok();

    let missing = folder.strip_prefix(existing).unwrap_or(Path::new(""));
    let names: PathBuf = missing.iter().filter(|&name| name != "..").collect();
    fs::create_dir_all(scratch.path().join("new").join(names))?;
    for part in PARTS.iter().map(|part| folder.join(part.trim_end_matches('/'))) {
        let mut probe =
            tempfile::Builder::new().prefix(files::SCRATCH_PREFIX).tempfile_in(scratch.path())?;
        probe.write_all(b"probe")?;
        probe.as_file().sync_all()?;
        if part.exists() {
            let moved = part.join(probe.path().file_name().unwrap_or_default());
            fs::rename(probe.path(), &moved)?;
            // Another command may sweep it away first.
            fs::remove_file(moved).ok();
        }
    }
    Ok(())
}

/// Deletes what killed processes left in `folder`.
fn remove_abandoned(folder: &Path) {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    for entry in entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(PREFIX)) {
        let is_abandoned = match File::open(entry.path().join(OWNER)) {
            Ok(owner) => owner.try_lock().is_ok(),
            Err(cause) => cause.kind() == io::ErrorKind::NotFound,
        };
        if is_abandoned {
            fs::remove_dir_all(entry.path()).ok();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rehearsal_is_swept_away_at_any_stage_unless_its_owner_lives() {
        let root = tempfile::tempdir().unwrap();
        let [bare, unlocked, live] =
            ["a", "b", "c"].map(|name| root.path().join(format!("{PREFIX}{name}")));
        for folder in [&bare, &unlocked, &live] {
            fs::create_dir(folder).unwrap();
        }
        File::create_new(unlocked.join(OWNER)).unwrap();
        let owner = File::create_new(live.join(OWNER)).unwrap();
        owner.lock().unwrap();
        check(&root.path().join("results")).unwrap();
        assert_eq!([bare, unlocked, live].map(|folder| folder.exists()), [false, false, true]);
    }
}
