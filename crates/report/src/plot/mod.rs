//! Figures.

mod bars;
mod canvas;
mod curves;
mod parts;
mod ranks;
mod scatter;

pub use canvas::Figure;
pub use ranks::critical_difference;
pub use scatter::scatter;

use crate::slice::{Selection, Slice};
use itertools::iproduct;
use records::{PlotKind, Results, View};

pub fn from_view(results: &Results, view: &View<PlotKind>) -> Vec<Figure> {
    let selection = Selection::new(results, view);
    let (metrics, classifiers) =
        (selection.metrics.iter().copied(), selection.classifiers.iter().copied());
    match view.kind {
        PlotKind::CriticalDifference => {
            selection.slices().into_iter().filter_map(|slice| ranks_of(&selection, slice)).collect()
        }
        PlotKind::Intervals => {
            selection.slices().into_iter().map(|slice| bars::intervals(&selection, slice)).collect()
        }
        PlotKind::Wins => {
            metrics.map(|metric| bars::wins(&selection, metric, &view.tests)).collect()
        }
        PlotKind::Noise => iproduct!(metrics, classifiers)
            .map(|(metric, classifier)| curves::by_level(&selection, metric, classifier))
            .collect(),
        PlotKind::NoisyClasses => {
            classifiers.map(|classifier| curves::by_noisy_classes(&selection, classifier)).collect()
        }
    }
}

pub fn ranks_of(selection: &Selection, slice: Slice) -> Option<Figure> {
    let (experiment, ranked) = (slice.experiment(), slice.experiment().ranked());
    let comparison = slice.comparison(&ranked)?;
    let shown = format!(
        "Average ranks by {} {} over {} data sets",
        slice.metric.title(),
        slice.setting(),
        comparison.scores.len()
    );
    let markers: Vec<_> =
        ranked.iter().map(|&sampler| parts::Marker::of_sampler(experiment, sampler)).collect();
    Some(ranks::diagram(
        selection.slice_stem(slice),
        selection.caption(&shown, &[slice.classifier]),
        &comparison,
        &markers,
    ))
}
