//! The page's tables of what went on inside the folds.

use crate::slice::Slice;
use crate::table::{Cell, Row, Sheet};
use itertools::Itertools;
use records::{Results, Series, Tally, TunedParameter};
use std::collections::BTreeMap;

fn sheet(caption: String, corner: &str, columns: Vec<String>, rows: Vec<Row>) -> Option<Sheet> {
    let corner = corner.to_owned();
    (!rows.is_empty()).then(|| Sheet { caption, corner, columns, rows, ..Sheet::default() })
}

pub fn recalls(slice: Slice) -> Option<Sheet> {
    let mut rows = Vec::new();
    for (dataset, info) in slice.experiment().datasets.iter().enumerate() {
        for (class, (name, size)) in info.classes.iter().zip(&info.class_counts).enumerate() {
            let cell = |place| {
                let recall = slice.series(dataset, place).recall(class);
                recall.map(|recall| Cell::number(100.0 * recall, 1)).unwrap_or_default()
            };
            let label = format!("{}: {name} ({size} rows)", info.name);
            let cells = slice.lineup.places().map(cell).collect();
            rows.push(Row { ruled: class == 0, ..Row::new(label, cells) });
        }
    }
    let caption = format!("Recall (%) of each class{}.", slice.setting());
    sheet(caption, "Class", slice.lineup.labels.clone(), rows)
}

/// For each tuned parameter, its most frequent choice on each data set.
pub fn choices(slice: Slice) -> Vec<Sheet> {
    let of_pipeline = |place: usize| {
        let pipeline = slice.pipeline(place);
        let of_samplers = pipeline.tuned_sampler_parameters().collect_vec();
        let of_classifier = pipeline.tuned_classifier_parameters().collect_vec();
        let mut columns = of_samplers.iter().map(|own| own.name.clone()).collect_vec();
        let classifier = &pipeline.classifier_label;
        columns.extend(of_classifier.iter().map(|own| format!("{classifier} {}", own.name)));

        let mut rows = Vec::new();
        for (dataset, info) in slice.experiment().datasets.iter().enumerate() {
            let Series { sampler_choices, classifier_choices, folds, .. } =
                slice.series(dataset, place);
            let samplers = of_samplers.iter().map(|own| usual_choice(own, sampler_choices, *folds));
            let rest =
                of_classifier.iter().map(|own| usual_choice(own, classifier_choices, *folds));
            rows.push(Row::new(&info.name, samplers.chain(rest).collect()));
        }
        sheet(format!("{}{}.", slice.label(place), slice.setting()), "Data set", columns, rows)
    };
    let tuned = slice.lineup.places().filter(|&place| slice.pipeline(place).is_tuned());
    tuned.filter_map(of_pipeline).collect()
}

fn usual_choice(parameter: &TunedParameter, choices: &Tally, folds: usize) -> Cell {
    let TunedParameter { name, values } = parameter;
    let times = |value| choices.get(&format!("{name}={value}")).copied().unwrap_or(0);
    let usual = &values[base::math::argmax(&values.iter().map(times).collect_vec())];
    if times(usual) == 0 {
        return Cell::default();
    }
    let ends = values.iter().filter_map(|value| value.number()).minmax().into_option();
    let is_end = |(least, most)| [Some(least), Some(most)].contains(&usual.number());
    let is_at_edge = values.len() > 2 && ends.is_some_and(is_end);
    let flag = if is_at_edge { " (edge)" } else { "" };
    Cell { best: is_at_edge, ..Cell::text(format!("{usual} in {} of {folds}{flag}", times(usual))) }
}

/// Counts of one kind of event per data set and pipeline, over all noise settings.
pub fn events(results: &Results, caption: &str, tally: fn(&Series) -> &Tally) -> Option<Sheet> {
    let experiment = results.experiment();
    let mut rows = Vec::new();
    for ((dataset, pipeline), ids) in &experiment.series().chunk_by(|id| (id.dataset, id.pipeline))
    {
        let mut totals = BTreeMap::<&String, usize>::new();
        let mut folds = 0;
        for series in ids.map(|id| results.series(id)) {
            for (what, times) in tally(series) {
                *totals.entry(what).or_default() += times;
            }
            folds += series.folds;
        }
        let dataset = &experiment.datasets[dataset].name;
        let pipeline = &experiment.pipelines[pipeline].label;
        for (what, times) in totals {
            let cell = Cell::text(format!("{times} of {folds}"));
            rows.push(Row::new(format!("{dataset}, {pipeline}: {what}"), vec![cell]));
        }
    }
    sheet(caption.to_owned(), "What happened", vec!["Folds".to_owned()], rows)
}
