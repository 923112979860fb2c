//! A table of effect sizes.

use super::{Cell, Row, Sheet};
use crate::selection::Selection;
use crate::slice::Slice;
use crate::text::{self, Units};
use itertools::{Itertools, iproduct};
use records::Lineup;

/// The places of the pairs with these labels, or else of each other pipeline and the reference.
fn pairs(selection: &Selection, lineup: &Lineup, labels: &[[String; 2]]) -> Vec<[usize; 2]> {
    if labels.is_empty() {
        let reference = selection.reference(lineup);
        return lineup
            .places()
            .filter(|&own| own != reference)
            .map(|own| [own, reference])
            .collect();
    }
    let find = |label: &str| lineup.find(selection.experiment(), label);
    labels.iter().filter_map(|[a, b]| Some([find(a)?, find(b)?])).collect()
}

pub fn sheet(selection: &Selection, labels: &[[String; 2]]) -> Sheet {
    let mut rows = Vec::new();
    for (lineup, &condition) in iproduct!(&selection.lineups, &selection.conditions) {
        for (number, pair) in pairs(selection, lineup, labels).into_iter().enumerate() {
            let names = pair.iter().map(|&place| &lineup.labels[place]).join(" vs. ");
            let slices =
                selection.metrics.iter().map(|&own| selection.slice(own, lineup, condition));
            let cells = slices.map(|slice| cell(slice, pair, &selection.datasets)).collect();
            rows.push(Row {
                ruled: number == 0 && !rows.is_empty(),
                ..Row::new(selection.row_label(lineup, condition, &names), cells)
            });
        }
    }
    let method = match selection.datasets.len() {
        1 => format!("from the {}", selection.slices()[0].test_name()),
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

fn cell(slice: Slice, pair: [usize; 2], datasets: &[usize]) -> Cell {
    let Some(gap) = slice.difference_on(datasets, pair) else { return Cell::default() };
    let mut shared = slice.shared_datasets(&pair);
    shared.retain(|own| datasets.contains(own));
    let difference = |&own: &usize| Some(slice.mean(own, pair[0])? - slice.mean(own, pair[1])?);
    let differences = shared.iter().filter_map(difference).collect_vec();
    let median = (differences.len() > 1).then(|| stats::median(&differences));
    let mut cell = with_interval(slice, gap, median);
    if shared.len() < datasets.len() {
        *cell.text.get_or_insert_default() +=
            &format!(" over {}", text::count(shared.len(), "data set"));
    }
    cell
}

/// Marked if the interval leaves out zero.
pub fn with_interval(slice: Slice, gap: stats::Estimate, median: Option<f64>) -> Cell {
    let units = Units::of(slice.metric);
    Cell {
        text: Some(units.with_median(gap, median)),
        margin: Some(gap.margin * units.factor),
        median: median.map(|median| median * units.factor),
        best: gap.mean.abs() > gap.margin,
        ..Cell::number(gap.mean * units.factor, units.decimals)
    }
}
