//! One pipeline's wins, ties and losses against each other, over the data sets.

use super::{Cell, Row, Sheet};
use crate::selection::Selection;
use crate::slice::Slice;
use itertools::Itertools;

pub fn sheet(selection: &Selection, slice: Slice) -> Sheet {
    let reference = selection.reference(slice.lineup);
    let name = slice.label(reference);
    let row = |rival: usize| {
        let pair = [reference, rival];
        let datasets = slice.shared_datasets(&pair);
        let by_mean = |&dataset: &usize| {
            let merits: Option<Vec<f64>> =
                pair.iter().map(|&own| Some(slice.merit(slice.mean(dataset, own)?))).collect();
            // Ranks count a rounding error as a tie.
            let ranks = stats::ranks(&merits?);
            Some(ranks[1] - ranks[0])
        };
        let by_test = |&dataset: &usize| slice.significant_lead(dataset, pair).unwrap_or(0.0);
        let tallies =
            [tally(datasets.iter().filter_map(by_mean)), tally(datasets.iter().map(by_test))];
        Row::new(format!("vs. {}", slice.label(rival)), tallies.concat())
    };
    let columns =
        ["Wins", "Ties", "Losses", "Significant wins", "Not significant", "Significant losses"];
    let shown =
        format!("The data sets on which {name} wins, ties and loses by {}", slice.measure());
    Sheet {
        name: selection.slice_stem(slice),
        caption: selection.caption(&shown, [slice.lineup]),
        corner: "Rival".to_owned(),
        columns: columns.map(str::to_owned).into(),
        rows: slice.lineup.places().filter(|&own| own != reference).map(row).collect(),
        notes: vec![format!(
            "The first three columns compare mean scores. The last three are by the {} at 0.05 on each data set, without adjustment.",
            slice.test_name()
        )],
    }
}

/// How many leads are above zero, at it, and below.
fn tally(leads: impl Iterator<Item = f64>) -> Vec<Cell> {
    let sides = leads.map(|lead| usize::from(lead <= 0.0) + usize::from(lead < 0.0)).collect_vec();
    base::class_counts(&sides, 3).into_iter().map(|count| Cell::number(count as f64, 0)).collect()
}
