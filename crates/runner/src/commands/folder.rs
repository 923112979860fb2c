//! Where results go, and how a folder is brought up to date.

use base::{Error, Result, files, refuse};
use records::{Manifest, Run, sheets};
use std::path::{Component, Path, PathBuf};

pub const RESULTS: &str = "results";

pub fn with_suffix(folder: &Path, suffix: &str) -> PathBuf {
    let mut name = folder.components().as_path().as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// The run in `folder`, if it is fuller than this one.
pub fn fuller_run(folder: &Path, run: &Run) -> Option<Run> {
    Manifest::read(folder).ok()?.run.filter(|held| held.is_fuller_than(run))
}

/// Refuses, before any work is done, a folder that cannot be written or whose contents would be lost.
pub fn check_usable(folder: &Path) -> Result<()> {
    if let Some(file) = folder.ancestors().find(|path| path.is_file()) {
        refuse!("{} is a file, so results cannot go to {}", file.display(), folder.display());
    }
    if Manifest::exists(folder) {
        return Manifest::read(folder)
            .map(drop)
            .map_err(|error| error.at("choose another --out, or remove the folder"));
    }
    // A run that was killed while writing leaves our own files and no manifest.
    let is_foreign = |name: &&str| {
        csv::Reader::from_path(folder.join(name))
            .is_ok_and(|mut file| !file.headers().is_ok_and(sheets::is_own_header))
    };
    let page = std::fs::read(folder.join(report::PAGE))
        .is_ok_and(|page| !report::is_own_page(&page))
        .then_some(report::PAGE);
    match [sheets::SCORES, sheets::FOLDS, sheets::RECALLS, sheets::PREDICTIONS]
        .into_iter()
        .find(is_foreign)
        .or(page)
    {
        Some(name) => refuse!(
            "{} is not a results file and would be overwritten; choose another --out",
            folder.join(name).display()
        ),
        None => Ok(()),
    }
}

/// Draws the report and writes the manifest, then removes the tables and plots that an earlier run
/// drew and this one does not. Returns what to print.
pub fn publish(folder: &Path, mut manifest: Manifest) -> Result<String> {
    let earlier = Manifest::read(folder).map(|earlier| earlier.outputs).unwrap_or_default();
    let summary = report::render(folder, &mut manifest, super::table_style())?;
    manifest.write(folder)?;
    let is_inside = |name: &&String| {
        Path::new(name).components().all(|part| matches!(part, Component::Normal(_)))
    };
    for name in earlier.iter().filter(is_inside).filter(|name| !manifest.outputs.contains(name)) {
        remove_if_present(&folder.join(name))?;
    }
    for part in ["", "tables", "plots"] {
        files::remove_abandoned(&folder.join(part));
    }
    Ok(format!("{summary}\nReport: {}\n", folder.join(report::PAGE).display()))
}

pub fn remove_if_present(path: &Path) -> Result<()> {
    match std::fs::remove_file(path) {
        Err(cause) if cause.kind() != std::io::ErrorKind::NotFound => {
            Err(Error::writing(path, cause))
        }
        _ => Ok(()),
    }
}
