//! Figures.

mod bars;
mod canvas;
mod confusion;
mod curves;
mod parts;
mod ranks;
mod scatter;
mod thresholds;

pub use canvas::Figure;
pub use ranks::critical_difference;
pub use scatter::scatter;

use crate::selection::Selection;
use crate::slice::Slice;
use itertools::iproduct;
use parts::Marker;
use records::{PlotKind, Results, View};
use thresholds::Curve;

pub fn from_view(results: &Results, view: &View<PlotKind>) -> Vec<Figure> {
    let selection = Selection::new(results, view);
    let slices = selection.slices().into_iter();
    let metrics = selection.metrics.iter().copied();
    let lineups = selection.lineups.iter();
    // These show no metric, bar the one that picks the winner.
    let settings = selection.slices().into_iter().filter(|own| own.metric == selection.metrics[0]);
    let curves =
        |curve| settings.clone().map(|own| thresholds::draw(curve, &selection, own)).collect();
    match view.kind {
        PlotKind::PrecisionRecall => curves(Curve::PrecisionRecall),
        PlotKind::Roc => curves(Curve::Roc),
        PlotKind::Reliability => curves(Curve::Reliability),
        PlotKind::Cost => curves(Curve::Cost),
        PlotKind::Confusion => settings.map(|own| confusion::draw(&selection, own)).collect(),
        PlotKind::CriticalDifference => {
            slices.filter_map(|own| ranks_of(&selection, own)).collect()
        }
        PlotKind::Intervals => slices.map(|slice| bars::intervals(&selection, slice)).collect(),
        PlotKind::Wins => metrics.map(|own| bars::wins(&selection, own, &view.tests)).collect(),
        PlotKind::Noise => iproduct!(metrics, lineups)
            .map(|(metric, lineup)| curves::by_level(&selection, metric, lineup))
            .collect(),
        PlotKind::NoisyClasses => {
            lineups.map(|lineup| curves::by_noisy_classes(&selection, lineup)).collect()
        }
    }
}

pub fn ranks_of(selection: &Selection, slice: Slice) -> Option<Figure> {
    let ranking = slice.ranking()?;
    let datasets = ranking.scores.len();
    let shown = format!("Average ranks by {} over {datasets} data sets", slice.measure());
    let markers = Marker::of_lineup(slice.experiment(), slice.lineup);
    let ranked: Vec<Marker> = slice.lineup.ranked.iter().map(|&place| markers[place]).collect();
    let caption = selection.caption(&shown, [slice.lineup]);
    Some(ranks::diagram(selection.slice_stem(slice), caption, &ranking, &ranked))
}
