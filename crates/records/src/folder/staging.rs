//! Replaces a folder's results whole or not at all.
//!
//! New files gather in a hidden folder. Renaming that folder is the commit: until then nothing old
//! is touched, and afterwards only renames and deletions remain, which any later command can finish.

use super::Folder;
use super::contents::{self, checksum, is_sheet, spellings, stored_name};
use super::lock::Lock;
use crate::Manifest;
use crate::sheets::Links;
use base::{Error, Result, files, refuse};
use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

const STAGED: &str = ".skewbench-staged";
const COMMITTED: &str = ".skewbench-committed";

/// The next contents of a results folder. Dropping it leaves the folder as it was.
pub struct Staging {
    folder: Folder,
    path: PathBuf,
    /// The checksums of the present files that stay.
    kept: BTreeMap<String, String>,
    lock: Option<Lock>,
    is_new_folder: bool,
}

impl Staging {
    /// Waits until no other command is writing to `folder`.
    pub fn begin(folder: &Path) -> Result<Self> {
        let is_new_folder = !folder.exists();
        let lock = Lock::take(folder).map_err(|cause| Error::writing(folder, cause))?;
        finish_commit(folder)?;
        let staging = Self {
            folder: Folder::read(folder)?,
            path: folder.join(STAGED),
            kept: BTreeMap::new(),
            lock: Some(lock),
            is_new_folder,
        };
        // A killed command may have left one.
        fs::remove_dir_all(&staging.path).ok();
        fs::create_dir(&staging.path).map_err(|cause| Error::writing(folder, cause))?;
        Ok(staging)
    }

    /// The folder as it still is.
    pub fn folder(&self) -> &Folder {
        &self.folder
    }

    /// Where to write. Every file that is put here becomes one of the folder's own.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Carries a file over, if it is there and intact. Otherwise the commit deletes what is not staged.
    pub fn keep(&mut self, name: &str) {
        if self.folder.holds(name) {
            self.kept.extend(self.held_checksum(name).map(|sum| (name.to_owned(), sum)));
        }
    }

    /// Carries over all but the tables and plots, for a command that only draws.
    pub fn keep_sheets(&mut self) {
        for name in self.folder.listed().into_iter().filter(|name| !name.contains('/')) {
            self.kept.extend(self.held_checksum(name).map(|sum| (name.to_owned(), sum)));
        }
    }

    /// Makes a run's `folds.csv` leave out the rows that the folders `beside` it hold too.
    pub fn link(mut self, beside: &[String]) -> Result<()> {
        self.folder.run()?;
        let mut manifest = self.folder.require_manifest()?.clone();
        if manifest.links.is_some() || manifest.is_of_earlier_format() {
            refuse!("{} must be written again before it is linked", self.folder.path.display());
        }
        manifest.links = Some(Links::make(&self.folder.path, beside, &self.path)?);
        self.kept.clone_from(&manifest.files);
        self.commit(manifest)
    }

    fn held_checksum(&self, name: &str) -> Option<String> {
        let manifest = self.folder.manifest()?;
        if manifest.has_checksums() {
            return manifest.files.get(name).cloned();
        }
        let stored =
            stored_name(&self.folder.path, name).filter(|stored| self.folder.owns(stored))?;
        checksum(&self.folder.path.join(stored)).ok()
    }

    /// Makes the staged files the folder's, under `manifest`. If one would displace a file that is
    /// not the folder's own, nothing changes.
    pub fn commit(self, manifest: Manifest) -> Result<()> {
        let root = &self.folder.path;
        let mut checksums = self.kept.clone();
        for name in files_under(&self.path)? {
            let path = self.path.join(&name);
            let sum = File::options()
                .append(true)
                .open(&path)
                .and_then(|file| file.sync_all())
                .and_then(|()| checksum(&path))
                .map_err(|cause| Error::writing(&root.join(&name), cause))?;
            checksums.insert(name, sum);
        }
        let manifest = manifest.with_files(checksums);
        let change = Change::plan(&self.folder, &self.path, &manifest)?;
        for folder in change.folders(&self.path) {
            files::sync_folder(&folder).map_err(|cause| Error::writing(root, cause))?;
        }
        manifest.write(&self.path)?;
        // Folders take space, so they are made while it is still possible to give up.
        change.make_folders(root)?;
        let committed = root.join(COMMITTED);
        fs::rename(&self.path, &committed)
            .and_then(|()| files::sync_folder(root))
            .map_err(|cause| Error::writing(root, cause))?;
        change.apply(root, &committed)
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        fs::remove_dir_all(&self.path).ok();
        self.lock = None;
        if self.is_new_folder {
            // This succeeds only if it is still empty.
            fs::remove_dir(&self.folder.path).ok();
        }
    }
}

/// Finishes the commit of a command that was killed, or waits for one that is under way.
pub(super) fn recover(folder: &Path) -> Result<()> {
    if folder.join(COMMITTED).exists() {
        let _lock = Lock::take(folder).map_err(|cause| Error::writing(folder, cause))?;
        finish_commit(folder)?;
    }
    Ok(())
}

fn finish_commit(root: &Path) -> Result<()> {
    let committed = root.join(COMMITTED);
    if Manifest::exists(&committed) {
        // The manifest moves last, so the folder's still says which old files are ours.
        let change = Change::plan(&Folder::read(root)?, &committed, &Manifest::read(&committed)?)?;
        change.make_folders(root)?;
        change.apply(root, &committed)?;
    } else if committed.exists() {
        fs::remove_dir_all(&committed).map_err(|cause| Error::writing(root, cause))?;
    }
    Ok(())
}

/// What remains to be done to a folder, by the files' names.
struct Change {
    deleted: Vec<String>,
    moved_in: Vec<String>,
}

impl Change {
    fn plan(folder: &Folder, source: &Path, next: &Manifest) -> Result<Self> {
        let mut moved_in = files_under(source)?;
        moved_in.retain(|name| next.files.contains_key(name));
        let dropped = folder.listed().into_iter().filter(|&name| !next.files.contains_key(name));
        let mut deleted: Vec<String> =
            dropped.flat_map(spellings).filter(|name| folder.owns(name)).collect();
        for name in &moved_in {
            for present in spellings(name) {
                let path = folder.path.join(&present);
                let is_same = || checksum(&path).is_ok_and(|sum| sum == next.files[name]);
                let was_cut = || {
                    is_sheet(name)
                        && folder.lists(name)
                        && contents::is_start_of(&path, &source.join(name)).unwrap_or(false)
                };
                if !(folder.may_replace(&present) || is_same() || was_cut()) {
                    refuse!("{}; move or delete it, and try again", folder.in_the_way(&present));
                }
                if present != *name && path.exists() {
                    deleted.push(present);
                }
            }
        }
        Ok(Self { deleted, moved_in })
    }

    fn make_folders(&self, root: &Path) -> Result<()> {
        for folder in self.folders(root) {
            fs::create_dir_all(&folder).map_err(|cause| Error::writing(&folder, cause))?;
        }
        Ok(())
    }

    fn folders(&self, root: &Path) -> BTreeSet<PathBuf> {
        let parents = self.moved_in.iter().filter_map(|name| Path::new(name).parent());
        parents.map(|parent| root.join(parent)).collect()
    }

    fn apply(&self, root: &Path, source: &Path) -> Result<()> {
        let move_in = |name: &str| fs::rename(source.join(name), root.join(name));
        let steps = || -> io::Result<()> {
            for name in &self.deleted {
                fs::remove_file(root.join(name))?;
            }
            for name in &self.moved_in {
                move_in(name)?;
            }
            for folder in self.folders(root) {
                files::sync_folder(&folder)?;
            }
            move_in(Manifest::FILE)?;
            files::sync_folder(root)?;
            fs::remove_dir_all(source)
        };
        steps().map_err(|cause| {
            Error::writing(root, format!("{cause}; the next command on it will finish the update"))
        })?;
        for part in super::PARTS {
            files::remove_abandoned(&root.join(part));
        }
        Ok(())
    }
}

/// Their names from `folder`, with `/` between the parts on every system.
fn files_under(folder: &Path) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
        let entry = entry.map_err(|cause| Error::reading(folder, cause))?;
        if entry.file_type().is_file() {
            let inside = entry.path().strip_prefix(folder).expect("under the walk's root");
            names.push(files::with_slashes(inside));
        }
    }
    Ok(names)
}
