//! A table of effect sizes.

use super::{Cell, Row, Sheet};
use crate::slice::{Selection, Slice};
use crate::text::{self, Units};
use itertools::{Itertools, iproduct};

pub fn sheet(selection: &Selection, labels: &[[String; 2]]) -> Sheet {
    let experiment = selection.experiment();
    let position =
        |label: &String| experiment.samplers.iter().position(|sampler| sampler.label == *label);
    let pairs: Vec<[usize; 2]> = match labels {
        [] => (0..experiment.samplers.len())
            .filter(|&other| other != selection.reference)
            .map(|other| [other, selection.reference])
            .collect(),
        _ => labels.iter().filter_map(|[a, b]| Some([position(a)?, position(b)?])).collect(),
    };
    let mut rows = Vec::new();
    for (&classifier, &condition) in iproduct!(&selection.classifiers, &selection.conditions) {
        for (number, &pair) in pairs.iter().enumerate() {
            let names =
                pair.iter().map(|&sampler| &experiment.samplers[sampler].label).join(" vs. ");
            let cells = selection
                .metrics
                .iter()
                .map(|&metric| cell(selection.slice(metric, classifier, condition), pair));
            rows.push(Row {
                ruled: number == 0 && !rows.is_empty(),
                ..Row::new(selection.row_label(classifier, condition, &names), cells.collect())
            });
        }
    }
    let method = match experiment.datasets.len() {
        1 => format!("from the {}", selection.slice(selection.metrics[0], 0, 0).test_name()),
        _ => "a t interval over the data sets".to_owned(),
    };
    Sheet {
        name: selection.name.clone(),
        caption: selection.summary_caption("Differences"),
        corner: "Pair".to_owned(),
        columns: selection.metrics.iter().map(|&metric| text::metric_with_unit(metric)).collect(),
        rows,
        notes: vec![format!(
            "The first's score minus the second's, with its 95% interval ({method}). \
             Intervals that leave out zero are marked; they are not adjusted for the number of comparisons."
        )],
    }
}

fn cell(slice: Slice, pair: [usize; 2]) -> Cell {
    let Some(gap) = slice.difference(pair) else { return Cell::default() };
    let units = Units::of(slice.metric);
    let mut shown = units.with_interval(gap);
    let shared = slice.shared_datasets(&pair).len();
    if shared < slice.experiment().datasets.len() {
        shown += &format!(" over {}", text::count(shared, "data set"));
    }
    Cell {
        text: Some(shown),
        margin: Some(gap.margin * units.factor),
        best: gap.mean.abs() > gap.margin,
        ..Cell::number(gap.mean * units.factor, units.decimals)
    }
}
