//! Scores against noise.

use super::canvas::{Figure, Point};
use super::parts::{Grid, Marker, legend, span, ticks};
use crate::selection::{Selection, with_classifier};
use crate::text::{self, Units, metric_with_unit};
use itertools::{Itertools, iproduct};
use metrics::Metric;
use records::{Lineup, NoiseKind};

struct Panel {
    title: String,
    metric: Metric,
    /// A curve per pipeline.
    curves: Vec<Vec<Point>>,
}

/// Each pipeline's mean score on `datasets`, against whatever `x` takes from a noise setting.
fn panel(
    selection: &Selection,
    title: String,
    metric: Metric,
    lineup: &Lineup,
    datasets: &[usize],
    x: impl Fn(records::Condition) -> f64,
) -> Panel {
    let conditions = selection.experiment().noise.conditions();
    let placed: Vec<(f64, usize)> = selection
        .conditions
        .iter()
        .map(|&condition| (x(conditions[condition]), condition))
        .sorted_by(|a, b| a.0.total_cmp(&b.0))
        .collect();
    let curve = |place: usize| {
        let point = |group: &[(f64, usize)]| {
            let means: Option<Vec<f64>> = iproduct!(group, datasets)
                .map(|(&(_, condition), &dataset)| {
                    selection.slice(metric, lineup, condition).mean(dataset, place)
                })
                .collect();
            Some([group[0].0, stats::mean(&means?) * Units::of(metric).factor])
        };
        placed.chunk_by(|a, b| a.0 == b.0).filter_map(point).collect()
    };
    Panel { title, metric, curves: lineup.places().map(curve).collect() }
}

pub fn by_level(selection: &Selection, metric: Metric, lineup: &Lineup) -> Figure {
    let experiment = selection.experiment();
    let of_dataset = |(dataset, info): (usize, &records::DatasetInfo)| {
        panel(selection, info.name.clone(), metric, lineup, &[dataset], |condition| {
            100.0 * condition.level
        })
    };
    let panels: Vec<Panel> = experiment.datasets.iter().enumerate().map(of_dataset).collect();
    let axis = if experiment.noise.kind == NoiseKind::Gaussian {
        "Feature noise (% of sd)"
    } else {
        "Label noise (%)"
    };
    let averaged = if experiment.noise.classes.len() > 1 {
        ", averaged over the numbers of noisy classes"
    } else {
        ""
    };
    let shown = format!(
        "{}{} against noise in the training rows{averaged}",
        metric.title(),
        with_classifier(lineup)
    );
    draw(
        Marker::of_lineup(experiment, lineup).into_iter().zip(lineup.labels.clone()).collect(),
        selection.file_stem(Some(metric), Some(lineup), None),
        selection.caption(&shown, [lineup]),
        axis,
        &panels,
    )
}

pub fn by_noisy_classes(selection: &Selection, lineup: &Lineup) -> Figure {
    let experiment = selection.experiment();
    let all: Vec<usize> = (0..experiment.datasets.len()).collect();
    let of_metric = |&metric: &Metric| {
        panel(selection, metric.title().to_owned(), metric, lineup, &all, |condition| {
            condition.classes.unwrap_or(0) as f64
        })
    };
    let levels = selection
        .conditions
        .iter()
        .map(|&condition| text::percent(experiment.noise.conditions()[condition].level))
        .dedup()
        .join(", ");
    let data = if let [only] = &experiment.datasets[..] {
        only.name.clone()
    } else {
        text::count(all.len(), "data set")
    };
    let shown = format!(
        "Scores on {data}{}, averaged over noise levels of {levels}",
        with_classifier(lineup)
    );
    let panels: Vec<Panel> = selection.metrics.iter().map(of_metric).collect();
    draw(
        Marker::of_lineup(experiment, lineup).into_iter().zip(lineup.labels.clone()).collect(),
        selection.file_stem(None, Some(lineup), None),
        selection.caption(&shown, [lineup]),
        "Classes with label noise",
        &panels,
    )
}

/// `keys` has each curve's marker and label.
fn draw(
    keys: Vec<(Marker, String)>,
    name: String,
    caption: String,
    axis: &str,
    panels: &[Panel],
) -> Figure {
    let (columns, panel) = if panels.len() > 4 { (4, [190.0, 140.0]) } else { (2, [320.0, 220.0]) };
    let grid = Grid { columns, panel, left_margin: 60.0 };
    let mut figure = Figure::new(name, caption, grid.size(panels.len()));
    for (number, panel) in panels.iter().enumerate() {
        let [x, y] =
            [0, 1].map(|axis| span(panel.curves.iter().flatten().map(|point| point[axis])));
        let axes = grid.axes(&mut figure, number, &panel.title, x, y);
        let measured: Vec<f64> = panel
            .curves
            .iter()
            .flatten()
            .map(|point| point[0])
            .sorted_by(f64::total_cmp)
            .dedup()
            .collect();
        let is_roomy = measured
            .windows(2)
            .all(|pair| (pair[1] - pair[0]) / (x[1] - x[0]) * grid.panel[0] > 22.0);
        axes.bottom_axis(&mut figure, axis, &if is_roomy { measured } else { ticks(x, 7) });
        axes.left_axis(&mut figure, &metric_with_unit(panel.metric));
        // The first pipeline is usually the one of interest, so it goes on top.
        for ((marker, _), curve) in keys.iter().zip(&panel.curves).rev() {
            let points = curve.iter().map(|&point| axes.at(point)).collect_vec();
            for segment in points.windows(2) {
                figure.line(segment, marker.colour, 1.3);
            }
            for point in points {
                marker.draw(&mut figure, point, 2.8);
            }
        }
    }
    legend(&mut figure, &keys);
    figure.captioned()
}
