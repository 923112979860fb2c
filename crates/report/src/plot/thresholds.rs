//! What a pipeline's class scores are worth at every threshold, over all its held-out rows.

use super::canvas::{Figure, Point};
use super::parts::{GREY, Grid, Marker, legend, span, ticks};
use crate::selection::{Selection, at_noise, with_classifier};
use crate::slice::Slice;
use crate::table::{csv, inert};
use itertools::Itertools;
use metrics::{Bin, Histogram, OperatingPoint};
use records::DatasetInfo;

#[derive(Clone, Copy, PartialEq)]
pub enum Curve {
    PrecisionRecall,
    Roc,
    Reliability,
    Cost,
}

/// A point, and the number that its file has beside it: a threshold, or a bin's rows.
struct Marked {
    at: Point,
    beside: f64,
}

struct Panel<'a> {
    dataset: &'a DatasetInfo,
    class: usize,
    /// For each pipeline.
    lines: Vec<Vec<Marked>>,
}

impl Curve {
    fn subject(self) -> &'static str {
        match self {
            Self::PrecisionRecall => "Precision against recall",
            Self::Roc => "ROC curves",
            Self::Reliability => "The share of the class against its mean score, in ten bins",
            Self::Cost => "The cost of naming the positive class above each threshold",
        }
    }

    fn axes(self) -> [&'static str; 2] {
        match self {
            Self::PrecisionRecall => ["Recall", "Precision"],
            Self::Roc => ["False positive rate", "True positive rate"],
            Self::Reliability => ["Mean score", "Share of the class"],
            Self::Cost => ["Threshold", "Cost per row"],
        }
    }

    fn points(self, histogram: &Histogram, dataset: &DatasetInfo) -> Vec<Marked> {
        let of_bin = |bin: Bin| {
            let rows = bin.rows() as f64;
            Marked { at: [bin.score_sum / rows, bin.members as f64 / rows], beside: rows }
        };
        let of_threshold = |point: OperatingPoint| {
            let at = match self {
                Self::PrecisionRecall => [point.recall()?, point.precision()?],
                Self::Roc => [point.false_positive_rate()?, point.recall()?],
                _ => [point.threshold, point.cost(dataset.costs.as_ref()?, histogram.class)],
            };
            at[0].is_finite().then_some(Marked { at, beside: point.threshold })
        };
        match self {
            Self::Reliability => histogram.tenths().map(of_bin).collect(),
            _ => histogram
                .operating_points()
                .filter_map(of_threshold)
                .dedup_by(|a, b| a.at == b.at)
                .collect(),
        }
    }

    /// The vertical range. Naming the class for every row can cost far more than all that matters.
    fn range(self, panel: &Panel) -> Point {
        if self != Self::Cost {
            return span([0.0, 1.0]);
        }
        let costs = || panel.lines.iter().flatten().map(|point| point.at[1]);
        let least = costs().fold(f64::INFINITY, f64::min);
        let ends = panel.lines.iter().flat_map(|line| [line.first(), line.last()]).flatten();
        let constant = ends.map(|point| point.at[1]).fold(f64::INFINITY, f64::min);
        let ceiling = constant + 0.5 * (constant - least).max(0.2 * constant.abs());
        span(costs().map(|cost| cost.min(ceiling)))
    }
}

fn panels<'a>(curve: Curve, slice: Slice<'a>) -> Vec<Panel<'a>> {
    let mut panels = Vec::new();
    for (number, dataset) in slice.experiment().datasets.iter().enumerate() {
        for class in dataset.positive.map_or(0..dataset.classes.len(), |own| own..own + 1) {
            let line = |place: usize| {
                let series = slice.series(number, place);
                let histogram = series.histograms.iter().find(|own| own.class == class);
                let whole = histogram.filter(|_| series.errors.is_empty());
                whole.map(|own| curve.points(own, dataset)).unwrap_or_default()
            };
            panels.push(Panel { dataset, class, lines: slice.lineup.places().map(line).collect() });
        }
    }
    panels
}

pub fn draw(curve: Curve, selection: &Selection, slice: Slice) -> Figure {
    let panels = panels(curve, slice);
    let grid = match panels.len() {
        1 => Grid { columns: 1, panel: [560.0, 360.0], left_margin: 60.0 },
        2..=4 => Grid { columns: 2, panel: [320.0, 240.0], left_margin: 60.0 },
        _ => Grid { columns: 4, panel: [190.0, 160.0], left_margin: 60.0 },
    };
    let setting = with_classifier(slice.lineup) + &at_noise(slice.experiment(), slice.condition);
    let shown = format!("{}{setting}, over all held-out rows", curve.subject());
    let name = selection.file_stem(None, Some(slice.lineup), Some(slice.condition));
    let mut figure =
        Figure::new(name, selection.caption(&shown, [slice.lineup]), grid.size(panels.len()));
    let markers = Marker::of_lineup(slice.experiment(), slice.lineup);
    let [across, up] = curve.axes();
    for (number, panel) in panels.iter().enumerate() {
        let title = format!("{}: {}", panel.dataset.name, panel.dataset.classes[panel.class]);
        let y = curve.range(panel);
        let axes = grid.axes(&mut figure, number, &title, [-0.02, 1.02], y);
        axes.bottom_axis(&mut figure, across, &ticks([0.0, 1.0], 7));
        axes.left_axis(&mut figure, up);
        if matches!(curve, Curve::Roc | Curve::Reliability) {
            figure.line([axes.at([0.0; 2]), axes.at([1.0; 2])], GREY, 0.7);
        }
        for (marker, line) in markers.iter().zip(&panel.lines).rev() {
            let runs = line.split(|point| point.at[1] > y[1]).filter(|run| !run.is_empty());
            for run in runs {
                let points = run.iter().map(|point| axes.at(point.at)).collect_vec();
                for &point in points.iter().step_by(points.len().div_ceil(10)) {
                    marker.draw(&mut figure, point, 2.6);
                }
                figure.line(points, marker.colour, 1.2);
            }
        }
    }
    legend(&mut figure, &markers.into_iter().zip(slice.lineup.labels.clone()).collect_vec());
    figure.data = Some(points_file(curve, slice, &panels));
    figure.captioned()
}

fn points_file(curve: Curve, slice: Slice, panels: &[Panel]) -> String {
    let beside = match curve {
        Curve::Reliability => Some("rows"),
        Curve::Cost => None,
        _ => Some("threshold"),
    };
    let axes = curve.axes().map(|axis| axis.to_lowercase().replace(' ', "_"));
    let names = ["dataset", "class", "pipeline"].into_iter().chain(beside).map(str::to_owned);
    let mut lines = vec![names.chain(axes).collect_vec()];
    for Panel { dataset, class, lines: own } in panels {
        for (place, line) in own.iter().enumerate() {
            let names = [&dataset.name, &dataset.classes[*class], &slice.pipeline(place).label];
            for point in line {
                let numbers = beside.map(|_| point.beside).into_iter().chain(point.at);
                // Below every score there is no threshold to name.
                let cells = numbers
                    .map(|own| if own.is_finite() { own.to_string() } else { String::new() });
                lines.push(names.into_iter().map(|name| inert(name)).chain(cells).collect());
            }
        }
    }
    csv(lines.into_iter())
}
