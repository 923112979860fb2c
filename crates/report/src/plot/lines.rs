//! Panels of mean scores along some axis, each with its band over the repeats.

use super::canvas::{Figure, Point};
use super::parts::{Axes, Grid, Marker, legend, span, ticks};
use crate::selection::Selection;
use crate::text::{Units, metric_with_unit};
use itertools::Itertools;
use metrics::Metric;
use plotters::style::Color;
use records::Lineup;
use stats::Estimate;

/// On one line. More would run together.
const MOST_MARKERS: usize = 16;

pub struct Chart {
    pub name: String,
    pub shown: String,
    /// Each line's marker and label.
    pub keys: Vec<(Marker, String)>,
    pub panels: Vec<Panel>,
}

pub struct Panel {
    pub title: String,
    pub metric: Metric,
    pub axis: String,
    /// What stands at 0, 1, 2 and so on. Without any, the axis shows numbers.
    pub steps: Vec<String>,
    /// One for each key.
    pub lines: Vec<Vec<Measured>>,
}

#[derive(Clone, Copy)]
pub struct Measured {
    x: f64,
    mean: f64,
    /// Half the width of its 95% interval over the repeats, or 0 with one repeat.
    margin: f64,
}

impl Measured {
    /// The mean of several series, each with a score per repeat. `None` if any is missing.
    pub fn new<'a>(
        x: f64,
        metric: Metric,
        series: impl Iterator<Item = Option<&'a [f64]>>,
    ) -> Option<Self> {
        let series: Vec<&[f64]> = series.collect::<Option<_>>()?;
        let factor = Units::of(metric).factor;
        let repeats = stats::mean_of_lists(&series).iter().map(|own| factor * own).collect_vec();
        let margin = Estimate::of(&repeats).map_or(0.0, |estimate| estimate.margin);
        Some(Self { x, mean: stats::mean(&repeats), margin })
    }

    /// The mean, plus so many margins.
    fn edge(self, margins: f64) -> Point {
        [self.x, self.mean + margins * self.margin]
    }
}

impl Chart {
    pub fn draw(self, selection: &Selection, lineup: &Lineup) -> Figure {
        let Self { name, mut shown, keys, panels } = self;
        let grid = match panels.len() {
            1 => Grid { columns: 1, panel: [480.0, 280.0], left_margin: 60.0 },
            ..=4 => Grid { columns: 2, panel: [320.0, 220.0], left_margin: 60.0 },
            _ => Grid { columns: 4, panel: [190.0, 140.0], left_margin: 60.0 },
        };
        if panels.iter().flat_map(Panel::points).any(|point| point.margin > 0.0) {
            shown += ". Bands are 95% intervals over the repeats";
        }
        let mut figure =
            Figure::new(name, selection.caption(&shown, [lineup]), grid.size(panels.len()));
        for (number, panel) in panels.iter().enumerate() {
            let x = span(panel.points().map(|point| point.x));
            let y = span(panel.points().flat_map(|own| [own.edge(-1.0)[1], own.edge(1.0)[1]]));
            let axes = grid.axes(&mut figure, number, &panel.title, x, y);
            panel.draw_bottom_axis(&mut figure, &axes, x, grid.panel[0]);
            axes.left_axis(&mut figure, &metric_with_unit(panel.metric));
            panel.draw_lines(&mut figure, &axes, &keys);
        }
        legend(&mut figure, &keys);
        figure.captioned()
    }
}

impl Panel {
    fn points(&self) -> impl Iterator<Item = Measured> {
        self.lines.iter().flatten().copied()
    }

    fn draw_bottom_axis(&self, figure: &mut Figure, axes: &Axes, x: Point, width: f64) {
        if !self.steps.is_empty() {
            let needed = self.steps.len() as f64 * (super::canvas::widest(&self.steps) + 6.0);
            let steps = self.steps.iter().enumerate().step_by((needed / width).ceil() as usize);
            let steps = steps.map(|(place, name)| (place as f64, name.clone()));
            return axes.named_bottom_axis(figure, &self.axis, steps);
        }
        let measured =
            self.points().map(|point| point.x).sorted_by(f64::total_cmp).dedup().collect_vec();
        let is_roomy =
            measured.windows(2).all(|pair| (pair[1] - pair[0]) / (x[1] - x[0]) * width > 22.0);
        axes.bottom_axis(figure, &self.axis, &if is_roomy { measured } else { ticks(x, 7) });
    }

    fn draw_lines(&self, figure: &mut Figure, axes: &Axes, keys: &[(Marker, String)]) {
        // The first pipeline is usually the one of interest, so it goes on top.
        let lines = || keys.iter().map(|(marker, _)| marker).zip(&self.lines).rev();
        let along = |line: &[Measured], margins| {
            line.iter().map(|point| axes.at(point.edge(margins))).collect_vec()
        };
        for (marker, line) in lines().filter(|(_, own)| own.iter().any(|at| at.margin > 0.0)) {
            let outline = along(line, 1.0).into_iter().chain(along(line, -1.0).into_iter().rev());
            figure.fill(outline.collect_vec(), marker.colour.mix(0.13));
        }
        for (marker, line) in lines() {
            let points = along(line, 0.0);
            for segment in points.windows(2) {
                figure.line(segment, marker.colour, 1.3);
            }
            for &point in points.iter().step_by(points.len().div_ceil(MOST_MARKERS).max(1)) {
                marker.draw(figure, point, 2.8);
            }
        }
    }
}
