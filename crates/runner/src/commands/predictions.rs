//! What becomes of a folder's `predictions.csv` in a run that does not write one.

use crate::note;
use base::Result;
use records::sheets::{PREDICTIONS, Reader, Sheet};
use records::{Key, Run, Staging};
use std::path::Path;

/// They stay if they are still those of `run`, whose other sheets are staged.
pub fn carry_over(staging: &mut Staging, run: &Run) -> Result<()> {
    let folder = staging.folder();
    let Some(manifest) = folder.manifest().filter(|_| folder.holds(PREDICTIONS)) else {
        return Ok(());
    };
    let ours = confusions(staging.path(), run)?;
    let is_current = manifest.run.as_ref().is_some_and(|held| {
        held.has_fits_of(run) && confusions(folder.path(), held).is_ok_and(|theirs| theirs == ours)
    });
    if !is_current {
        note!("{PREDICTIONS} is of other fits, so it is removed; --predictions writes it again");
    } else if manifest.is_of_earlier_format() {
        Sheet::upgrade_predictions(folder.path(), staging.path(), &run.experiment)?;
    } else {
        staging.keep(PREDICTIONS);
    }
    Ok(())
}

/// A hash of each fold's confusion matrix.
fn confusions(folder: &Path, run: &Run) -> Result<Vec<Key>> {
    let mut keys = Vec::new();
    Reader::for_each(folder, &run.experiment, |_, repeats| {
        let folds = repeats.iter().flat_map(|repeat| &repeat.folds);
        keys.extend(folds.map(|fold| Key::of(fold.confusion.to_string())));
        Ok(())
    })?;
    Ok(keys)
}
