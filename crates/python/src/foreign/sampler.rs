use super::{Call, Method};
use crate::convert;
use base::params::Settings;
use base::{Error, Labelled, Result};
use samplers::{Effect, Origin, Resampled, SamplerEntry, Train};
use std::collections::HashMap;

pub fn entry(method: Method) -> Result<SamplerEntry> {
    let description = method.describe("fit_resample")?;
    let about = description.about(&method.path);
    let effect = if description.takes_ratio { Effect::Adds } else { Effect::Resizes };
    let resample = move |settings: &Settings, train: &Train, targets: &[usize], seed| {
        let call = Call::new(settings, train.data, train.positive, seed);
        let mut targets = targets.to_vec();
        call.numbering.by_class(&mut targets);
        let data = method.answer(call.numbering, call.data.classes, |py| {
            method.call(py, "resample", &call, convert::integers(py, &targets))
        })?;
        if data.x.columns() != train.data.x.columns() {
            return Err(Error::Failed(format!("{} changed the number of columns", method.path)));
        }
        let origins = origins(train.data, &data);
        Ok(Resampled::new(data, origins))
    };
    Ok(SamplerEntry::new(about, effect, resample))
}

/// A Python sampler does not say where its rows came from. Each input row that reappears is itself.
fn origins(input: &Labelled, output: &Labelled) -> Vec<Origin> {
    let key = |data: &Labelled, row: usize| {
        let bits: Vec<u64> = data.x.row(row).iter().map(|value| value.to_bits()).collect();
        (data.y[row], bits)
    };
    let mut unclaimed: HashMap<_, Vec<u32>> = HashMap::new();
    for row in (0..input.y.len()).rev() {
        unclaimed.entry(key(input, row)).or_default().push(row as u32);
    }
    let origin = |row| {
        let source = unclaimed.get_mut(&key(output, row)).and_then(Vec::pop);
        source.map_or(Origin::synthetic(&[]), Origin::Original)
    };
    (0..output.y.len()).map(origin).collect()
}
