//! Cache keys: a hash of everything that a cell's result depends on, and of nothing else.
//!
//! The code's part has three sources. A method's [`fingerprint`] follows its own code. Probes
//! follow what that code and the shared code really output, on a few rows. [`VERSION`] covers the
//! rest, and a test of recorded scores says when it must go up.

mod code;
mod fingerprint;
mod probe;
#[cfg(test)]
mod recorded;

use base::Gaps;
use base::params::About;
use fingerprint::BUILT_IN;
use itertools::Itertools;
use pipeline::{Registry, Search};
use records::{Decision, Experiment, Fingerprints, Key, NoiseKind, SeriesId};
use std::sync::LazyLock;

/// Raise it when shared code or a dependency moves a score.
pub const VERSION: u32 = 2;

pub fn methods(searches: &[Search], registry: &Registry) -> Fingerprints {
    let of_each = |abouts: Vec<&About>| {
        let entry = |about: &About| {
            (about.name.clone(), fingerprint::fingerprint(registry, about, BUILT_IN).to_string())
        };
        abouts.into_iter().unique_by(|about| &about.name).map(entry).collect()
    };
    let samplers =
        searches.iter().flat_map(|search| search.samplers.iter().chain(&search.member_samplers));
    Fingerprints {
        samplers: of_each(samplers.map(|entry| &entry.about).collect()),
        classifiers: of_each(searches.iter().map(|search| &search.classifier.about).collect()),
    }
}

/// Labels, limits on repeats and candidates that are never tried are no part of it.
/// `None` if `methods` lacks one of its own.
pub fn pipeline(search: &Search, methods: &Fingerprints) -> Option<Key> {
    static PROTOCOL: LazyLock<Key> = LazyLock::new(probe::protocol);
    let pipeline = &search.pipeline;
    let code = methods.of(pipeline)?.into_iter().join(" ");
    let tuning = (pipeline.tuning.folds, pipeline.tuning.metric, pipeline.scoring);
    let tuning = search.has_inner_folds().then_some(tuning);
    let mut text = format!("{VERSION} {} {code} {:?} {tuning:?}", *PROTOCOL, pipeline.scale);
    text += &format!(
        " {:?} {:?} {:?}",
        pipeline.class_weights, pipeline.calibration, pipeline.decision
    );
    if search.encoding().gaps == Gaps::Flag {
        text += " flags";
    }
    for alike in search.branches.chunk_by(|a, b| a.classifiers == b.classifiers) {
        let samplers = alike.iter().map(|branch| &branch.samplers).collect_vec();
        text += &format!(" {samplers:?} {:?}", alike[0].classifiers);
    }
    Some(Key::of(text))
}

pub fn series(experiment: &Experiment, id: SeriesId, pipeline: Key) -> Key {
    let Experiment { seed, noise, scale, .. } = experiment;
    let dataset = &experiment.datasets[id.dataset];
    let condition = noise.conditions()[id.condition];
    // Noise near the border is drawn in the experiment's scale, whatever the pipeline's is.
    let scale = (noise.kind == NoiseKind::Feature).then_some(scale);
    let noise = (condition.level > 0.0).then_some((condition, noise.kind, &noise.matrix, scale));
    let mut text = format!("{pipeline} {seed} {noise:?} {} {}", dataset.checksum, dataset.folds);

    // The data's checksum has neither its costs nor its classes' names, which few pipelines use.
    let own = &experiment.pipelines[id.pipeline];
    if own.uses_costs() {
        text += &format!(" {:?}", dataset.costs);
    }
    if !own.class_weights.is_empty() || matches!(own.decision, Some(Decision::Thresholds(_))) {
        text += &format!(" {:?}", dataset.classes);
    }
    // With many classes the histograms are large, so only a run that draws them keeps them.
    if dataset.positive.is_none() && experiment.has_curves() {
        text += " curves";
    }
    Key::of(text)
}

pub fn cell(series: Key, repeat: usize, fold: usize) -> Key {
    Key::of(format!("{series} {repeat} {fold}"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use records::{Pipeline, Stage};

    #[test]
    fn an_ensembles_key_follows_the_code_of_the_sampler_that_it_uses() {
        let key_after_editing = |name: &str| {
            let mut registry = Registry::builtin();
            for entry in registry.samplers.iter_mut().filter(|own| own.about.name == name) {
                entry.about.source += "const ADDED: f64 = 0.5;";
            }
            let ensemble = Stage::new("under-bagging").with(base::params::SAMPLER, ["tomek"]);
            let search = Search::new(&Pipeline::new(vec![], ensemble), &registry, base::Seed(1));
            let searches = [search.map_err(base::Error::from).unwrap()];
            pipeline(&searches[0], &methods(&searches, &registry)).unwrap()
        };
        assert_ne!(key_after_editing("tomek"), key_after_editing(""));
        assert_eq!(key_after_editing("mdo"), key_after_editing(""));
    }
}
