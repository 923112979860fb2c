use crate::catalogue::REGISTRY;
use crate::convert::{self, Data, Floats, Integers, raise};
use crate::frames::{self, Column};
use crate::interrupt::{interruptible, interruptible_unless};
use base::params::{Settings, Value};
use base::{Labelled, Result, unknown};
use data::{ColumnKind, Dataset, NewCells, Picked, Purpose};
use numpy::PyArray1;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use runner::Resampling;
use samplers::{Amount, Origin, Request, SamplerEntry};

/// The rows; the input row that each is or was seeded by; whether it is original (0), moved (1) or
/// synthetic (2); and the fallbacks with their classes.
type Resampled<'py, Rows> = (Rows, Integers<'py>, Vec<u8>, Vec<(usize, &'static str)>);

/// For each column, each row's position among its own cells and the new ones, and those new ones.
type Columns<'py> = Vec<(Integers<'py>, Bound<'py, PyAny>)>;

/// A sampler, and how to run it.
pub struct Job {
    entry: &'static SamplerEntry,
    settings: Settings,
    request: Request,
}

impl<'py> FromPyObject<'_, 'py> for Job {
    type Error = PyErr;

    /// Without `targets`, the method decides the amount.
    fn extract(given: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        type Given<'py> = (String, Bound<'py, PyDict>, Option<Vec<usize>>, String, u64, bool);
        let (name, params, targets, scale, seed, raw): Given = given.extract()?;
        let request = Request {
            amount: targets.map_or(Amount::Own, Amount::Counts),
            scale: scale.parse().map_err(raise)?,
            seed,
            raw,
            ..Request::default()
        };
        Ok(Self { entry: sampler(&name)?, settings: convert::settings(&params)?, request })
    }
}

/// Borrowed, because copying an entry would slow a small job.
fn sampler(name: &str) -> PyResult<&'static SamplerEntry> {
    let names = REGISTRY.samplers.iter().map(|entry| &entry.about.name);
    let found = REGISTRY.samplers.iter().find(|entry| entry.about.name == name);
    found.ok_or_else(|| raise(unknown("sampler", name, names)))
}

#[pyfunction]
pub fn resample<'py>(
    py: Python<'py>,
    mut job: Job,
    data: Data,
    categories: Vec<usize>,
) -> PyResult<Resampled<'py, Floats<'py>>> {
    let data = convert::labelled(data)?;
    job.request.categories = categories;
    let is_brief = is_brief(&data, &job);
    let work = move || job.entry.resample_in_units(&job.settings, &data, &job.request);
    let mut output = interruptible_unless(is_brief, py, work)?;
    let rows = std::mem::replace(&mut output.data.x, base::Matrix::zeros(0, 1));
    Ok(described(py, convert::floats(py, rows)?, &output))
}

/// Resamples a data frame as the command does a file. `keys` are those of a data set, as JSON.
/// Also gives the columns that are categories.
#[pyfunction]
pub fn resample_table<'py>(
    py: Python<'py>,
    job: Job,
    columns: Vec<Column>,
    keys: &str,
) -> PyResult<(Resampled<'py, Columns<'py>>, Vec<usize>)> {
    let table = frames::table(columns)?;
    let source = frames::source(keys)?;
    let (picked, output, categories) = interruptible(py, move || {
        let mut dataset = Dataset::for_purpose(&table, &source, Purpose::Resampling)?;
        let coded = job.entry.takes_categories.then(|| dataset.code_categories());
        let resampling = Resampling::new(&dataset, coded, job.entry, &job.settings, job.request)?;
        let picked = resampling.write(&table, false, |rows| rows.pick());
        let categories = dataset.features.iter().filter(|own| own.kind == ColumnKind::Category);
        let categories = categories.map(|own| table.column(&own.name)).collect::<Result<_>>()?;
        Ok((picked, resampling.resampled, categories))
    })?;
    let column = |Picked { picks, new }| {
        let new = match new {
            NewCells::Numbers(numbers) => PyArray1::from_vec(py, numbers).into_any(),
            NewCells::Texts(texts) => texts.into_bound_py_any(py)?,
        };
        Ok((PyArray1::from_vec(py, picks), new))
    };
    let columns: PyResult<Columns> = picked.into_iter().map(column).collect();
    Ok((described(py, columns?, &output), categories))
}

fn described<'py, Rows>(
    py: Python<'py>,
    rows: Rows,
    output: &samplers::Resampled,
) -> Resampled<'py, Rows> {
    let describe = |origin: &Origin| match *origin {
        Origin::Original(row) => (row as usize, 0),
        Origin::Moved(row) => (row as usize, 1),
        Origin::Synthetic([seed, ..]) => (seed as usize, 2),
    };
    let (sources, kinds): (Vec<usize>, Vec<u8>) = output.origins.iter().map(describe).unzip();
    let fallbacks =
        output.fallbacks.iter().map(|fallback| (fallback.class, fallback.what)).collect();
    (rows, convert::integers(py, &sources), kinds, fallbacks)
}

/// Whether the job is too small to need interrupting. Starting a thread could double its time.
fn is_brief(data: &Labelled, Job { settings, request, .. }: &Job) -> bool {
    const MOST_ROWS: usize = 2_000;
    const MOST_STEPS: usize = 200_000;
    let wanted = match &request.amount {
        Amount::Counts(targets) => targets.iter().copied().max().unwrap_or(0),
        _ => 0,
    };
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
