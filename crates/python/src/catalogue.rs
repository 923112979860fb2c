//! Describes the built-in methods, so that Python can make a class of each.

use crate::convert;
use base::params::{About, Param, Reference};
use pyo3::prelude::*;
use runner::Registry;
use samplers::SamplerEntry;
use serde_json::{Value as Json, json};
use std::sync::LazyLock;

pub static REGISTRY: LazyLock<Registry> = LazyLock::new(Registry::builtin);

#[pyfunction]
pub fn sampler_descriptions(py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
    let with_effect = |entry: &SamplerEntry| {
        let mut description = describe(&entry.about);
        description["effect"] = format!("{:?}", entry.effect).into();
        description
    };
    convert::plain(py, REGISTRY.samplers.iter().map(with_effect).collect())
}

#[pyfunction]
pub fn classifier_descriptions(py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
    convert::plain(py, REGISTRY.classifiers.iter().map(|entry| describe(&entry.about)).collect())
}

fn describe(about: &About) -> Json {
    let describe_param = |param: &Param| {
        json!({
            "name": param.name,
            "default": param.default,
            "help": format!("{} It takes {}.", param.help, param.kind),
        })
    };
    json!({
        "name": about.name,
        "title": about.title,
        "summary": about.summary,
        "reference": about.reference.as_ref().map(Reference::citation),
        "params": about.params.iter().map(describe_param).collect::<Json>(),
    })
}
