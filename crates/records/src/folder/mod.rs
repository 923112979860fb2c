//! A results folder: which files are its own, whether they are intact, and how they are replaced.
//!
//! [`Folder`] reads. Every change goes through [`Staging`].

pub(crate) mod contents;
mod lock;
mod rehearsal;
mod staging;
mod unchecked;

pub use staging::Staging;

use crate::{Manifest, Results, Run, sheets};
use base::{Error, Result, refuse};
use contents::{checksum, is_sheet, stored_name, unpacked_name};
use std::path::{Path, PathBuf};
use std::{fs, io};

/// The folders, inside a results folder, that hold some of its files.
const PARTS: [&str; 3] = ["", "tables/", "plots/"];

pub struct Folder {
    path: PathBuf,
    manifest: Option<Manifest>,
}

impl Folder {
    /// The folder need not exist. If a command was killed while replacing it, this ends that work.
    pub fn open(path: &Path) -> Result<Self> {
        staging::recover(path)?;
        Self::read(path)
    }

    fn read(path: &Path) -> Result<Self> {
        Ok(Self { path: path.to_owned(), manifest: Manifest::read_if_present(path)? })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// `None` if it holds no results.
    pub fn manifest(&self) -> Option<&Manifest> {
        self.manifest.as_ref()
    }

    pub fn require_manifest(&self) -> Result<&Manifest> {
        let Some(manifest) = &self.manifest else {
            refuse!("{} is not a results folder: it has no manifest.toml", self.path.display());
        };
        Ok(manifest)
    }

    pub fn results(&self) -> Result<Results> {
        Results::read(&self.path, self.run()?.clone())
    }

    /// Its run, unless a sheet is damaged.
    pub fn run(&self) -> Result<&Run> {
        let manifest = self.require_manifest()?;
        let Some(run) = &manifest.run else {
            refuse!("{} holds {}, not a run's scores", self.path.display(), manifest.subject());
        };
        if !manifest.has_checksums() {
            return unchecked::check_last_lines(&self.path).map(|()| run);
        }
        for sheet in manifest.files.keys().filter(|name| is_sheet(name)) {
            if let Some(name) = stored_name(&self.path, sheet)
                && !self.owns(&name)
            {
                return Err(damaged(&self.path.join(name), "its checksum is not the manifest's"));
            }
        }
        Ok(run)
    }

    /// Whether it has this file of its own, intact.
    pub fn holds(&self, name: &str) -> bool {
        stored_name(&self.path, name).is_some_and(|stored| self.owns(&stored))
    }

    /// Whether a file is as skewbench wrote it, or is a packed copy of such a sheet.
    fn owns(&self, name: &str) -> bool {
        let Some(manifest) = &self.manifest else { return false };
        let path = self.path.join(name);
        let name = unpacked_name(name);
        if manifest.has_checksums() {
            let listed = manifest.files.get(name);
            listed.is_some_and(|listed| checksum(&path).is_ok_and(|found| found == *listed))
        } else {
            path.is_file() && unchecked::owns(manifest, name, &path)
        }
    }

    /// Whether writing in the place of a file would lose nothing.
    fn may_replace(&self, name: &str) -> bool {
        match fs::symlink_metadata(self.path.join(name)) {
            Err(cause) => cause.kind() == io::ErrorKind::NotFound,
            Ok(file) => self.owns(name) || (file.is_file() && file.len() == 0 && self.lists(name)),
        }
    }

    fn lists(&self, name: &str) -> bool {
        self.listed().contains(&unpacked_name(name))
    }

    /// The names of the files that were written, whatever has become of them.
    fn listed(&self) -> Vec<&str> {
        match &self.manifest {
            None => Vec::new(),
            Some(manifest) if manifest.has_checksums() => {
                manifest.files.keys().map(String::as_str).collect()
            }
            Some(manifest) => {
                manifest.outputs.iter().map(String::as_str).chain(sheets_of(manifest)).collect()
            }
        }
    }

    /// Describes a file that is not ours and has a name that `next` will need. [`Staging::commit`]
    /// checks the real names in any case; this lets a command know before it does the work.
    pub fn obstacle(&self, next: &Manifest, is_needed: impl Fn(&str) -> bool) -> Option<String> {
        let is_repeat = self.manifest.as_ref().is_some_and(|held| held.run == next.run);
        for part in PARTS {
            for entry in fs::read_dir(self.path.join(part)).into_iter().flatten().flatten() {
                let name = format!("{part}{}", entry.file_name().to_string_lossy());
                // Only the new sheet can show whether the old one was merely cut short.
                let may_be_mended = is_repeat && is_sheet(unpacked_name(&name));
                if is_needed(unpacked_name(&name)) && !may_be_mended && !self.may_replace(&name) {
                    return Some(self.in_the_way(&name));
                }
            }
        }
        None
    }

    fn in_the_way(&self, name: &str) -> String {
        let why = match self.lists(name) {
            true => "has changed since skewbench wrote it",
            false => "is not a file of these results",
        };
        format!("{} {why}, and would be overwritten", self.path.join(name).display())
    }

    /// Tries what a commit will do, and leaves no trace.
    pub fn check_writable(&self) -> Result<()> {
        rehearsal::check(&self.path)
    }
}

/// The sheets that a format 1 manifest implies.
fn sheets_of(manifest: &Manifest) -> impl Iterator<Item = &str> {
    let all = [sheets::SCORES, sheets::FOLDS, sheets::RECALLS, sheets::PREDICTIONS];
    all.into_iter().filter(|_| manifest.run.is_some())
}

pub(crate) fn damaged(path: &Path, sign: &str) -> Error {
    Error::Input(format!(
        "{} is damaged or was edited: {sign}; restore it, or delete it and run the experiment again",
        path.display()
    ))
}
