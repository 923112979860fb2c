//! The sampler inside an ensemble: `sampler = { name = "smote", k = [3, 5] }`.

use super::entry::{Entry, Presets, Role};
use crate::Registry;
use base::Result;
use base::params::{About, SAMPLER};
use records::Stage;

/// Leaves only names under `sampler`, and moves the rest into `entry` as `sampler.k`. Gives the
/// ensemble with those as further parameters, so that they are tuned and swept like its own.
pub fn take_sampler<'a>(
    entry: &mut Entry<'a>,
    ensemble: &About,
    registry: &Registry,
    presets: &Presets<'a>,
) -> Result<About> {
    if !entry.has(SAMPLER) {
        return Ok(ensemble.clone());
    }
    let place = entry.place_of(SAMPLER);
    let samplers = entry.methods(SAMPLER, presets)?;
    let mut stage = Stage::new(&ensemble.name);
    let mut names = Vec::new();
    for sampler in &samplers {
        let about = sampler.about(registry, Role::Sampler)?;
        for (key, values) in sampler.stage(&about, &["label"])?.grid {
            if sampler.has(&key) {
                let nested = format!("{SAMPLER}.{key}");
                entry.adopt(&nested, sampler, &key);
                stage.grid.insert(nested, values);
            }
        }
        names.push(about.name);
    }
    stage = stage.with(SAMPLER, names.iter().map(String::as_str));
    entry.replace(SAMPLER, names.into());
    let (classifier, _) = registry.classifier_of(&stage).map_err(|error| place.locate(error))?;
    Ok(classifier.about)
}
