use crate::catalogue::REGISTRY;
use crate::convert::{self, Data, Floats, Integers, raise};
use crate::interrupt::interruptible;
use base::params::{Settings, Value};
use base::{Labelled, unknown};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use samplers::{Amount, Origin, Request, SamplerEntry};

/// The rows; the input row that each is or was seeded by; whether it is original (0), moved (1) or
/// synthetic (2); and the fallbacks with their classes.
type Resampled<'py> = (Floats<'py>, Integers<'py>, Vec<u8>, Vec<(usize, &'static str)>);

/// Borrowed, because copying an entry would slow a small job.
fn sampler(name: &str) -> PyResult<&'static SamplerEntry> {
    let names = REGISTRY.samplers.iter().map(|entry| &entry.about.name);
    let found = REGISTRY.samplers.iter().find(|entry| entry.about.name == name);
    found.ok_or_else(|| raise(unknown("sampler", name, names)))
}

/// Without `targets`, the method decides the amount.
#[pyfunction]
#[allow(clippy::too_many_arguments)]
pub fn resample<'py>(
    name: &str,
    params: &Bound<'py, PyDict>,
    data: Data,
    targets: Option<Vec<usize>>,
    scale: &str,
    seed: u64,
    raw: bool,
    categories: Vec<usize>,
) -> PyResult<Resampled<'py>> {
    let py = params.py();
    let entry = sampler(name)?;
    let settings = convert::settings(params)?;
    let data = convert::labelled(data)?;
    let is_brief = is_brief(&data, &settings, targets.as_deref());
    let request = Request {
        amount: targets.map_or(Amount::Own, Amount::Counts),
        scale: scale.parse().map_err(raise)?,
        seed,
        raw,
        kinds: None,
        categories,
    };
    let work = move || entry.resample_in_units(&settings, &data, &request);
    let output = if is_brief { py.detach(work).map_err(raise)? } else { interruptible(py, work)? };

    let describe = |origin: &Origin| match *origin {
        Origin::Original(row) => (row as usize, 0),
        Origin::Moved(row) => (row as usize, 1),
        Origin::Synthetic([seed, ..]) => (seed as usize, 2),
    };
    let (sources, kinds): (Vec<usize>, Vec<u8>) = output.origins.iter().map(describe).unzip();
    let fallbacks =
        output.fallbacks.iter().map(|fallback| (fallback.class, fallback.what)).collect();
    Ok((convert::floats(py, output.data.x)?, convert::integers(py, &sources), kinds, fallbacks))
}

/// Whether the job is too small to need interrupting. Starting a thread could double its time.
fn is_brief(data: &Labelled, settings: &Settings, targets: Option<&[usize]>) -> bool {
    const MOST_ROWS: usize = 2_000;
    const MOST_STEPS: usize = 200_000;
    let wanted = targets.unwrap_or_default().iter().copied().max().unwrap_or(0);
    let rows = data.y.len().max(wanted);
    // Neighbours, clusters and iterations each multiply the work.
    let times = |steps: usize, value: &Value| match *value {
        Value::Integer(count) => steps.saturating_mul(count.max(1) as usize),
        _ => steps,
    };
    rows <= MOST_ROWS && settings.values().fold(rows * data.x.columns(), times) <= MOST_STEPS
}

/// The row count per class that the method aims at, for classes of these sizes.
#[pyfunction]
pub fn own_targets(name: &str, params: &Bound<PyDict>, counts: Vec<usize>) -> PyResult<Vec<usize>> {
    let entry = sampler(name)?;
    let settings = entry.about.resolve(&convert::settings(params)?).map_err(raise)?;
    Ok(entry.targets(&settings, &counts))
}
