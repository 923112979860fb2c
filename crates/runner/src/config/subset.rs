//! The keys that narrow a table to some data sets, and a leaderboard's run times.

use super::datasets;
use super::layers::Place;
use base::{Result, refuse, unknown};
use data::{Source, builtin};
use itertools::Itertools;
use records::{DatasetInfo, Experiment, View};
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;

/// Refuses those keys in a view of this `kind`, unless it takes them.
pub fn check<Kind>(view: &View<Kind>, kind: &str, place: &Place) -> Result<()> {
    let either = ["leaderboard", "differences"];
    let keys = [
        ("datasets", view.datasets.is_some(), &either[..]),
        ("one_per_origin", view.one_per_origin.is_some(), &either),
        ("times", view.times.is_some(), &["leaderboard"]),
    ];
    for (key, is_used, kinds) in keys {
        place.inside(key).require(!is_used || kinds.contains(&kind), || {
            format!("`{key}` belongs to a table of kind \"{}\"", kinds.join("\" or \""))
        })?;
    }
    Ok(())
}

/// Spells out the data sets, and puts the times in the place of their path, which is relative to
/// `folder`. A narrowed run may lack some of the sets.
pub fn resolve<Kind>(
    view: &mut View<Kind>,
    experiment: &Experiment,
    is_narrowed: bool,
    folder: &Path,
    place: &Place,
) -> Result<()> {
    let mut chosen = experiment.datasets.iter().collect_vec();
    if let Some(asked) = &view.datasets {
        let names = names(asked, experiment, is_narrowed)
            .map_err(|error| place.inside("datasets").locate(error))?;
        chosen.retain(|info| names.contains(&info.name.as_str()));
    }
    if view.one_per_origin == Some(true) {
        chosen = one_per_origin(chosen);
    }
    if view.datasets.is_some() || view.one_per_origin.is_some() {
        view.datasets = Some(chosen.iter().map(|info| info.name.clone()).collect());
    }
    if let Some(path) = view.times.take() {
        view.fit_milliseconds =
            read_times(&path, folder).map_err(|error| place.inside("times").locate(error))?;
    }
    Ok(())
}

fn names<'a>(
    asked: &'a [String],
    experiment: &Experiment,
    is_narrowed: bool,
) -> Result<Vec<&'a str>> {
    let known = experiment.datasets.iter().map(|info| info.name.as_str()).collect_vec();
    let mut names = Vec::new();
    for name in asked {
        if name.starts_with('@') {
            names.extend(builtin::expand(name)?);
        } else if is_narrowed || known.contains(&name.as_str()) {
            names.push(name.as_str());
        } else {
            return Err(unknown("data set of this experiment", name, known));
        }
    }
    Ok(names)
}

/// Of each origin, the set whose rarest class has the most rows, as its scores are the surest.
fn one_per_origin(datasets: Vec<&DatasetInfo>) -> Vec<&DatasetInfo> {
    fn origin(info: &DatasetInfo) -> &str {
        let built_in = builtin::find(&info.name).ok().filter(|_| info.file.is_none());
        built_in.map_or(&info.name, |set| set.origin)
    }
    let by_rarest =
        datasets.into_iter().sorted_by_key(|info| Reverse(info.class_counts.iter().min()));
    by_rarest.unique_by(|info| origin(info)).collect()
}

/// Reads the `times.csv` of `skewbench time`.
fn read_times(path: &str, folder: &Path) -> Result<BTreeMap<String, f64>> {
    let source = Source { path: path.into(), header: Some(1), ..Source::default() };
    let table = datasets::read_table(&source, folder)?;
    let Some(column) = table.names.iter().position(|name| name == report::MEAN_FIT) else {
        refuse!("{path} has no column `{}`; `skewbench time` writes one", report::MEAN_FIT);
    };
    let mut times = BTreeMap::new();
    for row in (0..table.rows()).filter(|&row| !table.cell(row, column).is_empty()) {
        let time = table.cell(row, column).parse().ok().filter(|time: &f64| time.is_finite());
        let Some(time) = time else {
            refuse!("{path}: {}: a time must be a plain number", table.place(row, column));
        };
        times.insert(table.cell(row, 0).to_owned(), time);
    }
    Ok(times)
}
