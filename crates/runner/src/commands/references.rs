//! `references.bib`: the papers of an experiment's methods.

use crate::Registry;
use base::{Result, files};
use itertools::Itertools;
use records::{Experiment, Pipeline};
use std::iter::once;
use std::path::Path;

pub const FILE: &str = "references.bib";

/// Python methods declare none.
pub fn write(folder: &Path, experiment: &Experiment, registry: &Registry) -> Result<()> {
    let stages = experiment.pipelines.iter().flat_map(Pipeline::stages);
    let names = stages.flat_map(|stage| once(&stage.name).chain(stage.sampler_names())).unique();
    let cited = names.filter_map(|name| {
        let about = registry.abouts().find(|about| about.name == *name)?;
        Some((about.reference.as_ref()?, name))
    });
    let by_paper = cited.into_group_map().into_iter().sorted_by_key(|(paper, _)| paper.key());
    let entries =
        by_paper.map(|(paper, names)| format!("% {}\n{}", names.iter().join(", "), paper.bibtex()));
    files::write_staged(&folder.join(FILE), entries.collect_vec().join("\n"))
}
