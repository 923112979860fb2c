//! The names that a report will need, known before there are results to draw.

use crate::selection::slug;
use crate::{PAGE, PAIRS};
use records::{Experiment, Manifest};

/// Whether drawing what `manifest` describes may write the file `name`, such as `tables/means.csv`.
pub fn may_draw(manifest: &Manifest, name: &str) -> bool {
    let stem_in = |folder: &str, extensions: &[&str]| {
        let (stem, extension) = name.strip_prefix(folder)?.rsplit_once('.')?;
        extensions.contains(&extension).then_some(stem)
    };
    let table = stem_in("tables/", &["md", "tex", "csv"]);
    let plot = stem_in("plots/", &["svg", "png", "pdf", "csv"]);
    if name == PAGE {
        true
    } else if let Some(run) = &manifest.run {
        let experiment = &run.experiment;
        let is_of = |stem: Option<&str>, view: &str| {
            let rest = stem.and_then(|stem| stem.strip_prefix(view));
            rest.is_some_and(|rest| tells_slices_apart(experiment, rest))
        };
        name == PAIRS
            || experiment.tables.iter().any(|view| is_of(table, &view.name))
            || experiment.plots.iter().any(|view| is_of(plot, &view.name))
    } else if let Some(scene) = &manifest.illustration {
        plot == Some(&scene.name)
    } else {
        name == PAIRS
            || matches!(table, Some("ranks" | "tests"))
            || plot == Some("critical-difference")
    }
}

/// Whether `Selection::file_stem` could put `suffix` after the name of a view.
fn tells_slices_apart(experiment: &Experiment, suffix: &str) -> bool {
    let is_classifier = |part: &str| {
        let unnumbered = part.split('_').next().unwrap_or(part);
        experiment.classifier_labels().any(|label| slug(label) == unnumbered)
    };
    let is_noise = |part: &str| {
        part.strip_prefix("noise").is_some_and(|level| level.starts_with(char::is_numeric))
    };
    let is_setting = |rest: &str| {
        let mut parts = rest.split('-');
        parts.next() == Some("") && parts.all(|part| is_classifier(part) || is_noise(part))
    };
    let mut after_metric = experiment
        .metrics
        .iter()
        .filter_map(|metric| suffix.strip_prefix('-')?.strip_prefix(metric.name()));
    is_setting(suffix) || after_metric.any(is_setting)
}
