//! Figures.

mod bars;
mod canvas;
mod confusion;
mod lines;
mod noise;
mod parts;
mod pdf;
mod ranks;
mod scatter;
mod sweep;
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
    let mut figures = captioned(results, view);
    for figure in figures.iter_mut().filter(|_| view.caption == Some(false)) {
        figure.remove_caption();
    }
    figures
}

fn captioned(results: &Results, view: &View<PlotKind>) -> Vec<Figure> {
    let selection = Selection::new(results, view);
    let slices = selection.slices().into_iter();
    let metrics = selection.metrics.iter().copied();
    let lineups = selection.lineups.iter();
    // For the plots that are not drawn once for each metric.
    let settings = selection.slices().into_iter().filter(|own| own.metric == selection.metrics[0]);
    let curves =
        |curve| settings.clone().map(|own| thresholds::draw(curve, &selection, own)).collect();
    match view.kind {
        PlotKind::PrecisionRecall => curves(Curve::PrecisionRecall),
        PlotKind::Roc => curves(Curve::Roc),
        PlotKind::Reliability => curves(Curve::Reliability),
        PlotKind::Cost => curves(Curve::Cost),
        PlotKind::Parameter => settings.map(|own| sweep::draw(&selection, own)).collect(),
        PlotKind::Confusion => settings.map(|own| confusion::draw(&selection, own)).collect(),
        PlotKind::CriticalDifference => {
            slices.filter_map(|own| ranks_of(&selection, own)).collect()
        }
        PlotKind::Intervals => slices.map(|slice| bars::intervals(&selection, slice)).collect(),
        PlotKind::Wins => metrics.map(|own| bars::wins(&selection, own, &view.tests)).collect(),
        PlotKind::Noise => iproduct!(metrics, lineups)
            .map(|(metric, lineup)| noise::by_level(&selection, metric, lineup))
            .collect(),
        PlotKind::NoisyClasses => {
            lineups.map(|lineup| noise::by_noisy_classes(&selection, lineup)).collect()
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
