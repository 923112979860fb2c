//! Paths and patterns in `datasets`.

use super::Layers;
use super::datasets::{Entry, stem};
use base::{Error, Result, files, refuse};
use data::Source;
use glob::{MatchOptions, Pattern};
use itertools::Itertools;
use std::path::{Path, PathBuf};

const WILDCARDS: [char; 3] = ['*', '?', '['];

/// Each entry with its number in the list. A path becomes a file's entry, and a pattern one per match.
pub fn expand(layers: &Layers, entries: &[Entry]) -> Result<Vec<(usize, Entry)>> {
    let folder = layers.owner("datasets").folder();
    let mut expanded = Vec::new();
    for (number, entry) in entries.iter().enumerate() {
        let source = match entry {
            Entry::File(source) => Source::clone(source),
            Entry::Builtin(text) if text.contains(['.', '/', '\\', '*']) => {
                Source { path: text.into(), ..Source::default() }
            }
            Entry::Builtin(name) => {
                expanded.push((number, Entry::Builtin(name.clone())));
                continue;
            }
        };
        let place = layers.place("datasets").inside(number);
        let sources = sources(source, folder).map_err(|error| place.locate(error))?;
        expanded.extend(sources.into_iter().map(|source| (number, Entry::File(source.into()))));
    }
    Ok(expanded)
}

fn sources(source: Source, folder: &Path) -> Result<Vec<Source>> {
    let pattern = source.path.to_string_lossy();
    // A file may be called `data[1].csv`.
    if !pattern.contains(WILDCARDS) || folder.join(&source.path).exists() {
        return Ok(vec![source]);
    }
    if source.name.is_some() || source.test.is_some() {
        refuse!("`{pattern}` is a pattern, and `name` and `test` are for a single file");
    }
    let paths = matches(&source.path, folder)?;
    if paths.is_empty() {
        refuse!("nothing matches `{pattern}`; a pattern starts from the experiment file's folder");
    }
    if let Some(path) = paths.iter().find(|path| data::is_partition(path)) {
        refuse!(
            "`{pattern}` matches `{}`, which is only a partition of a KEEL data set; name its folder, to use the partitions as folds",
            path.display()
        );
    }
    let name = |path: &PathBuf| {
        let namesakes = paths.iter().filter(|other| stem(other) == stem(path)).collect_vec();
        let whole = |path: &Path| path.file_name().unwrap_or_default().display().to_string();
        let depths = 0..path.components().count();
        let endings: [fn(&Path) -> String; 2] = [stem, whole];
        let mut spellings = endings.into_iter().cartesian_product(depths);
        let differ = |&(ending, depth): &(fn(&Path) -> String, usize)| {
            namesakes.iter().map(|own| under_folders(own, depth, ending(own))).all_unique()
        };
        let (ending, depth) = spellings.find(differ).filter(|_| namesakes.len() > 1)?;
        Some(under_folders(path, depth, ending(path)))
    };
    let named = |path: &PathBuf| Source { path: path.clone(), name: name(path), ..source.clone() };
    Ok(paths.iter().map(named).collect())
}

/// `name`, after those of the last `depth` folders above `path`.
fn under_folders(path: &Path, depth: usize, name: String) -> String {
    let folders = path.ancestors().skip(1).take(depth).filter_map(Path::file_name);
    folders.fold(name, |name, folder| format!("{}-{name}", folder.display()))
}

/// In the order of their names, and from `folder` where they lie in it.
fn matches(pattern: &Path, folder: &Path) -> Result<Vec<PathBuf>> {
    let folder = std::path::absolute(Path::new(".").join(folder))
        .map_err(|cause| Error::reading(folder, cause))?;
    let whole = Path::new(&Pattern::escape(&folder.to_string_lossy())).join(pattern);
    let options = MatchOptions { require_literal_leading_dot: true, ..MatchOptions::new() };
    let found = glob::glob_with(&whole.to_string_lossy(), options).map_err(|cause| {
        Error::Input(format!("`{}` is not a valid pattern: {}", pattern.display(), cause.msg))
    })?;
    let mut paths = Vec::new();
    for path in found {
        let path = path.map_err(|cause| Error::reading(cause.path(), cause.error()))?;
        // Excel keeps such a file beside a workbook that is open.
        if !stem(&path).starts_with("~$") {
            paths.push(PathBuf::from(files::with_slashes(
                path.strip_prefix(&folder).unwrap_or(&path),
            )));
        }
    }
    paths.sort();
    Ok(paths)
}
