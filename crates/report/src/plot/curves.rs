//! Scores against noise.

use super::canvas::{Figure, Point};
use super::parts::{Axes, Grid, Marker, legend, span, ticks};
use crate::selection::{Selection, with_classifier};
use crate::text::{self, Units, metric_with_unit};
use itertools::{Itertools, iproduct};
use metrics::Metric;
use plotters::style::Color;
use records::{Condition, Lineup, NoiseKind};
use stats::Estimate;

struct Panel {
    title: String,
    metric: Metric,
    /// A curve per pipeline.
    curves: Vec<Vec<Measured>>,
}

#[derive(Clone, Copy)]
struct Measured {
    x: f64,
    mean: f64,
    /// Half the width of its 95% interval over the repeats, or 0 with one repeat.
    margin: f64,
}

/// What the panels of one figure share.
struct Curves<'a> {
    selection: &'a Selection<'a>,
    lineup: &'a Lineup,
    /// What a noise setting is on the horizontal axis.
    x: fn(Condition) -> f64,
    axis: &'static str,
}

pub fn by_level(selection: &Selection, metric: Metric, lineup: &Lineup) -> Figure {
    let experiment = selection.experiment();
    let axis = match experiment.noise.kind {
        NoiseKind::Gaussian => "Feature noise (% of sd)",
        _ => "Label noise (%)",
    };
    let curves = Curves { selection, lineup, x: |condition| 100.0 * condition.level, axis };
    let datasets = experiment.datasets.iter().enumerate();
    let panels = datasets.map(|(dataset, info)| curves.panel(&info.name, metric, &[dataset]));
    let mut shown =
        format!("{}{} against noise in the training rows", metric.title(), with_classifier(lineup));
    if experiment.noise.classes.len() > 1 {
        shown += ", averaged over the numbers of noisy classes";
    }
    curves.draw(selection.file_stem(Some(metric), Some(lineup), None), shown, &panels.collect_vec())
}

pub fn by_noisy_classes(selection: &Selection, lineup: &Lineup) -> Figure {
    let experiment = selection.experiment();
    let x = |condition: Condition| condition.classes.unwrap_or(0) as f64;
    let curves = Curves { selection, lineup, x, axis: "Classes with label noise" };
    let all = (0..experiment.datasets.len()).collect_vec();
    let conditions = experiment.noise.conditions();
    let levels = selection.conditions.iter().map(|&own| text::percent(conditions[own].level));
    let data = match &experiment.datasets[..] {
        [only] => only.name.clone(),
        several => text::count(several.len(), "data set"),
    };
    let shown = format!(
        "Scores on {data}{}, averaged over noise levels of {}",
        with_classifier(lineup),
        levels.dedup().format(", ")
    );
    let panels = selection.metrics.iter().map(|&own| curves.panel(own.title(), own, &all));
    curves.draw(selection.file_stem(None, Some(lineup), None), shown, &panels.collect_vec())
}

impl Curves<'_> {
    /// Each pipeline's mean score on `datasets`.
    fn panel(&self, title: &str, metric: Metric, datasets: &[usize]) -> Panel {
        let conditions = self.selection.experiment().noise.conditions();
        let x = |&condition: &usize| (self.x)(conditions[condition]);
        let mut ordered = self.selection.conditions.clone();
        ordered.sort_by(|a, b| x(a).total_cmp(&x(b)));
        let factor = Units::of(metric).factor;
        let measure = |place: usize, alike: &[usize]| {
            let scores = iproduct!(alike, datasets).map(|(&condition, &dataset)| {
                self.selection.slice(metric, self.lineup, condition).scores(dataset, place)
            });
            let scores: Vec<&[f64]> = scores.collect::<Option<_>>()?;
            let of_repeat =
                |repeat| factor * stats::mean(&scores.iter().map(|own| own[repeat]).collect_vec());
            let repeats = (0..scores[0].len()).map(of_repeat).collect_vec();
            let margin = Estimate::of(&repeats).map_or(0.0, |estimate| estimate.margin);
            Some(Measured { x: x(&alike[0]), mean: stats::mean(&repeats), margin })
        };
        let curve = |place| {
            let steps = ordered.chunk_by(|a, b| x(a) == x(b));
            steps.filter_map(|alike| measure(place, alike)).collect()
        };
        Panel { title: title.to_owned(), metric, curves: self.lineup.places().map(curve).collect() }
    }

    fn draw(&self, name: String, mut shown: String, panels: &[Panel]) -> Figure {
        let grid = match panels.len() {
            ..=4 => Grid { columns: 2, panel: [320.0, 220.0], left_margin: 60.0 },
            _ => Grid { columns: 4, panel: [190.0, 140.0], left_margin: 60.0 },
        };
        if panels.iter().flat_map(Panel::points).any(|point| point.margin > 0.0) {
            shown += ". Bands are 95% intervals over the repeats";
        }
        let caption = self.selection.caption(&shown, [self.lineup]);
        let mut figure = Figure::new(name, caption, grid.size(panels.len()));
        let markers = Marker::of_lineup(self.selection.experiment(), self.lineup);
        for (number, panel) in panels.iter().enumerate() {
            let x = span(panel.points().map(|point| point.x));
            let y = span(panel.points().flat_map(|own| [own.edge(-1.0)[1], own.edge(1.0)[1]]));
            let axes = grid.axes(&mut figure, number, &panel.title, x, y);
            let measured = panel.points().map(|point| point.x).sorted_by(f64::total_cmp);
            let measured = measured.dedup().collect_vec();
            let width = |pair: &[f64]| (pair[1] - pair[0]) / (x[1] - x[0]) * grid.panel[0];
            let is_roomy = measured.windows(2).all(|pair| width(pair) > 22.0);
            axes.bottom_axis(
                &mut figure,
                self.axis,
                &if is_roomy { measured } else { ticks(x, 7) },
            );
            axes.left_axis(&mut figure, &metric_with_unit(panel.metric));
            panel.draw(&mut figure, &axes, &markers);
        }
        legend(&mut figure, &markers.into_iter().zip(self.lineup.labels.clone()).collect_vec());
        figure.captioned()
    }
}

impl Measured {
    /// The mean, plus so many margins.
    fn edge(self, margins: f64) -> Point {
        [self.x, self.mean + margins * self.margin]
    }
}

impl Panel {
    fn points(&self) -> impl Iterator<Item = Measured> {
        self.curves.iter().flatten().copied()
    }

    fn draw(&self, figure: &mut Figure, axes: &Axes, markers: &[Marker]) {
        // The first pipeline is usually the one of interest, so it goes on top.
        let curves = || markers.iter().zip(&self.curves).rev();
        let along = |curve: &[Measured], margins| {
            curve.iter().map(|point| axes.at(point.edge(margins))).collect_vec()
        };
        for (marker, curve) in curves().filter(|(_, own)| own.iter().any(|at| at.margin > 0.0)) {
            let outline = along(curve, 1.0).into_iter().chain(along(curve, -1.0).into_iter().rev());
            figure.fill(outline.collect_vec(), marker.colour.mix(0.13));
        }
        for (marker, curve) in curves() {
            let points = along(curve, 0.0);
            for segment in points.windows(2) {
                figure.line(segment, marker.colour, 1.3);
            }
            for point in points {
                marker.draw(figure, point, 2.8);
            }
        }
    }
}
