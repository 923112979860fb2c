//! `sweep`: a pipeline for each value of a parameter, in place of tuning it.

use super::entry::Entry;
use super::pipelines::Draft;
use base::Result;
use base::params::{About, Value};
use records::{Stage, Sweep};

const SWEEP: &str = "sweep";

/// Takes the key out of a method's entry, unless it is one of the method's own parameters.
pub fn take(entry: &mut Entry, about: &About) -> Result<Option<String>> {
    if about.params.iter().any(|param| param.name == SWEEP) {
        return Ok(None);
    }
    let place = entry.place_of(SWEEP);
    let Some(name) = entry.take::<String>(SWEEP)? else { return Ok(None) };
    about.param(&name).map_err(|error| place.locate(error))?;
    place.require(entry.has(&name), || format!("give `{name}` a list or a range to sweep"))?;
    Ok(Some(name))
}

/// `swept` has, for each stage, the parameter that it sweeps.
pub fn expand<'a>(draft: Draft<'a>, swept: &[Option<&String>]) -> Result<Vec<Draft<'a>>> {
    let mut sweeping = swept.iter().enumerate().filter_map(|(stage, name)| Some((stage, (*name)?)));
    let Some((position, parameter)) = sweeping.next() else { return Ok(vec![draft]) };
    if let Some((second, _)) = sweeping.next() {
        return Err(draft.stage_places[second].error("a pipeline can sweep only one parameter"));
    }
    let whole = &draft.pipeline;
    let with_value = |value: &Value| {
        let mut draft = draft.clone();
        let pipeline = &mut draft.pipeline;
        let suffix = format!(", {parameter}={value}");
        pipeline.label += &suffix;
        if position < whole.samplers.len() {
            pipeline.sampler_label += &suffix;
            if draft.is_crossed {
                pipeline.label = format!("{} + {}", pipeline.sampler_label, whole.classifier_label);
            }
        }
        let stage: &mut Stage =
            pipeline.samplers.get_mut(position).unwrap_or(&mut pipeline.classifier);
        stage.grid.insert(parameter.clone(), vec![value.clone()]);
        pipeline.sweep = Some(Sweep {
            of: whole.label.clone(),
            parameter: parameter.clone(),
            value: value.clone(),
        });
        draft
    };
    let stage = whole.samplers.get(position).unwrap_or(&whole.classifier);
    Ok(stage.grid.get(parameter).into_iter().flatten().map(with_value).collect())
}
