//! `pairs.csv`: the p-values of every pair, for programs.

use super::formats;
use crate::selection::Selection;
use rayon::prelude::*;
use stats::{Comparison, Pair};

const COLUMNS: [&str; 6] = ["a", "b", "p_rank", "p_shaffer", "p_wilcoxon", "p_holm"];
/// A run has a comparison for each of these.
const SETTING_COLUMNS: [&str; 3] = ["metric", "noise", "noisy_classes"];

/// To nine digits. The last ones come from the system's own `exp` and `ln`.
fn rounded(p: f64) -> f64 {
    format!("{p:.8e}").parse().expect("a number that was just printed")
}

fn rows(comparison: &Comparison) -> impl Iterator<Item = Vec<String>> {
    comparison.pairs.iter().map(|&Pair { a, b, p_rank, p_shaffer, p_wilcoxon, p_holm }| {
        let names = [a, b].map(|method| formats::inert(&comparison.methods[method]));
        let p_values = [p_rank, p_shaffer, p_wilcoxon, p_holm].map(|p| format!("{:?}", rounded(p)));
        names.into_iter().chain(p_values).collect()
    })
}

pub fn pairs_csv(comparison: &Comparison) -> String {
    formats::csv([COLUMNS.map(str::to_owned).into()].into_iter().chain(rows(comparison)))
}

/// The ranked pipelines of each lineup, under their whole labels. With one data set there are no
/// ranks, and so no rows.
pub fn pairs_of_run(selection: &Selection) -> String {
    let conditions = selection.experiment().noise.conditions();
    let of_slice = |slice: crate::Slice| {
        let Some(mut ranking) = slice.ranking() else { return Vec::new() };
        let ranked = slice.lineup.ranked.iter();
        ranking.methods = ranked.map(|&place| slice.pipeline(place).label.clone()).collect();
        let setting =
            [[slice.metric.name().to_owned()].as_slice(), &conditions[slice.condition].cells()]
                .concat();
        rows(&ranking).map(|row| [row, setting.clone()].concat()).collect()
    };
    let header = COLUMNS.into_iter().chain(SETTING_COLUMNS).map(str::to_owned).collect();
    let body: Vec<Vec<String>> = selection.slices().into_par_iter().flat_map(of_slice).collect();
    formats::csv([header].into_iter().chain(body))
}
