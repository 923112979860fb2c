//! The page's tables of what went on inside the folds.

use crate::slice::Slice;
use crate::table::{Cell, Row, Sheet};
use itertools::Itertools;
use records::{Method, Results, Series, SeriesId};
use std::collections::BTreeMap;

fn sheet(caption: String, corner: &str, columns: &[&str], rows: Vec<Row>) -> Option<Sheet> {
    let columns = columns.iter().map(|&column| column.to_owned()).collect();
    (!rows.is_empty()).then(|| Sheet {
        caption,
        corner: corner.to_owned(),
        columns,
        rows,
        ..Sheet::default()
    })
}

pub fn recalls(slice: Slice) -> Option<Sheet> {
    let experiment = slice.experiment();
    let mut rows = Vec::new();
    for (dataset, info) in experiment.datasets.iter().enumerate() {
        for (number, (class, size)) in info.classes.iter().zip(&info.class_counts).enumerate() {
            let cell = |sampler| {
                slice
                    .results
                    .series(slice.id(dataset, sampler))
                    .recalls
                    .get(class)
                    .map(|recall| Cell::number(100.0 * recall, 1))
                    .unwrap_or_default()
            };
            let label = format!("{}: {class} ({size} rows)", info.name);
            rows.push(Row {
                ruled: number == 0,
                ..Row::new(label, (0..experiment.samplers.len()).map(cell).collect())
            });
        }
    }
    let labels = experiment.samplers.iter().map(|sampler| sampler.label.as_str()).collect_vec();
    sheet(format!("Recall (%) of each class {}.", slice.setting()), "Class", &labels, rows)
}

/// For each tuned parameter, its most frequent choice on each data set.
pub fn choices(slice: Slice) -> Vec<Sheet> {
    let experiment = slice.experiment();
    let of_sampler = |(sampler, method): (usize, &Method)| {
        let methods = [method, &experiment.classifiers[slice.classifier]];
        let tuned = (0..2)
            .flat_map(|role| {
                methods[role]
                    .grid
                    .iter()
                    .filter(|(_, values)| values.len() > 1)
                    .map(move |(name, values)| (role, name, values))
            })
            .collect_vec();
        let row = |(dataset, info): (usize, &records::DatasetInfo)| {
            let series = slice.results.series(slice.id(dataset, sampler));
            let cell = |&(role, name, values): &(usize, &String, &Vec<base::params::Value>)| {
                let times = values
                    .iter()
                    .map(|value| {
                        series.choices[role].get(&format!("{name}={value}")).copied().unwrap_or(0)
                    })
                    .collect_vec();
                let usual = base::math::argmax(&times);
                let ends = values
                    .iter()
                    .filter_map(|value| value.number())
                    .minmax()
                    .into_option()
                    .filter(|_| values.len() > 2);
                let at_edge = ends.is_some_and(|(least, most)| {
                    [Some(least), Some(most)].contains(&values[usual].number())
                });
                let text = format!(
                    "{} in {} of {}{}",
                    values[usual],
                    times[usual],
                    series.folds,
                    if at_edge { " (edge)" } else { "" }
                );
                if times[usual] == 0 {
                    Cell::default()
                } else {
                    Cell { best: at_edge, ..Cell::text(text) }
                }
            };
            Row::new(&info.name, tuned.iter().map(cell).collect())
        };
        let names = tuned
            .iter()
            .map(
                |&(role, name, _)| {
                    if role == 0 { name.clone() } else { format!("{} {name}", methods[1].label) }
                },
            )
            .collect_vec();
        let rows =
            experiment.datasets.iter().enumerate().filter(|_| !tuned.is_empty()).map(row).collect();
        sheet(
            format!("{} {}.", method.label, slice.setting()),
            "Data set",
            &names.iter().map(String::as_str).collect_vec(),
            rows,
        )
    };
    experiment.samplers.iter().enumerate().filter_map(of_sampler).collect()
}

/// Counts of one kind of event per data set and sampler, over all classifiers and noise settings.
pub fn events(
    results: &Results,
    caption: &str,
    counts: fn(&Series) -> &BTreeMap<String, usize>,
) -> Option<Sheet> {
    let (experiment, mut rows) = (results.experiment(), Vec::new());
    for ((dataset, sampler), ids) in
        &experiment.series().chunk_by(|id: &SeriesId| (id.dataset, id.sampler))
    {
        let (mut totals, mut folds) = (BTreeMap::<&String, usize>::new(), 0);
        for series in ids.map(|id| results.series(id)) {
            counts(series)
                .iter()
                .for_each(|(what, times)| *totals.entry(what).or_default() += times);
            folds += series.folds;
        }
        let label = |what| {
            format!(
                "{}, {}: {what}",
                experiment.datasets[dataset].name, experiment.samplers[sampler].label
            )
        };
        rows.extend(totals.into_iter().map(|(what, times)| {
            Row::new(label(what), vec![Cell::text(format!("{times} of {folds}"))])
        }));
    }
    sheet(caption.to_owned(), "What happened", &["Folds"], rows)
}
