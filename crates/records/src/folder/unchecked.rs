//! Format 1 has no checksums, so its files are judged by their shape.

use super::{contents, damaged};
use crate::{Manifest, Results, Run, sheets};
use base::Result;
use std::io::Read;
use std::path::Path;

/// `name` is the file's without `.gz`.
pub fn owns(manifest: &Manifest, name: &str, path: &Path) -> bool {
    let has_own_header = || {
        contents::open(path).is_ok_and(|file| {
            csv::Reader::from_reader(file).headers().is_ok_and(sheets::is_own_header)
        })
    };
    manifest.outputs.iter().any(|output| output == name)
        || (super::sheets_of(manifest).any(|sheet| sheet == name) && has_own_header())
}

/// Reads the sheets, and refuses them unless they have every row that the manifest calls for.
pub fn read_whole(folder: &Path, run: &Run) -> Result<Results> {
    let results = Results::read(folder, run.clone())?;
    for sheet in [sheets::SCORES, sheets::FOLDS, sheets::RECALLS] {
        let (path, _) = sheets::open(folder, sheet)?;
        let last = contents::open(&path).ok().and_then(|file| file.bytes().last()?.ok());
        if last != Some(b'\n') {
            return Err(damaged(&path, "its last line is cut short"));
        }
    }
    let experiment = results.experiment();
    for id in experiment.series() {
        let series = results.series(id);
        let dataset = &experiment.datasets[id.dataset];
        let repeats = experiment.repeats(id.classifier);
        let mismatch = |sheet: &str| {
            let names = sheets::series_cells(experiment, id)[..3].join(", ");
            Err(damaged(&folder.join(sheet), &format!("its rows for {names} are not the run's")))
        };
        if series.folds != repeats * dataset.folds {
            return mismatch(sheets::FOLDS);
        }
        if !series.errors.is_empty() {
            continue;
        }
        if series.recalls.len() != dataset.classes.len() {
            return mismatch(sheets::RECALLS);
        }
        for (metric, fold_scores) in &series.fold_scores {
            let scores = series.scores.get(metric);
            for (repeat, folds) in fold_scores.chunks(dataset.folds).enumerate() {
                let is_due = folds.iter().any(|score| score.is_finite());
                if is_due && !scores.is_some_and(|scores| scores.contains_key(&repeat)) {
                    return mismatch(sheets::SCORES);
                }
            }
            if scores.is_some_and(|scores| scores.keys().any(|&repeat| repeat >= repeats)) {
                return mismatch(sheets::SCORES);
            }
        }
    }
    Ok(results)
}
