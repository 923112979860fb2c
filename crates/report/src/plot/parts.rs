//! What figures share: colours, markers, legends and axes.

use super::canvas::{Align, Figure, INK, Point, text_width};
use itertools::Itertools;
use plotters::coord::ranged1d::Ranged;
use plotters::coord::types::RangedCoordf64;
use plotters::style::{Color, RGBColor};
use records::{Experiment, Lineup};
use std::f64::consts::TAU;

/// Okabe and Ito's palette, which colour-blind readers can tell apart, then three of Tol's.
const PALETTE: [RGBColor; 10] = [
    RGBColor(213, 94, 0),
    RGBColor(0, 114, 178),
    RGBColor(0, 158, 115),
    RGBColor(230, 159, 0),
    RGBColor(204, 121, 167),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
    RGBColor(51, 34, 136),
    RGBColor(153, 153, 51),
    RGBColor(136, 34, 85),
];
pub const GREY: RGBColor = RGBColor(130, 130, 130);
const GRID: RGBColor = RGBColor(228, 228, 228);

/// A colour and a shape, so that lines stay apart in greyscale too.
#[derive(Clone, Copy)]
pub struct Marker {
    pub colour: RGBColor,
    pub shape: usize,
    pub hollow: bool,
}

impl Marker {
    pub fn nth(number: usize) -> Self {
        Self { colour: PALETTE[number % PALETTE.len()], shape: number % 7, hollow: false }
    }

    pub fn disc(colour: RGBColor) -> Self {
        Self { colour, shape: 0, hollow: false }
    }

    pub fn square(colour: RGBColor) -> Self {
        Self { colour, shape: 1, hollow: false }
    }

    /// For each place in a lineup, so the same in every plot of it. Doing nothing is grey and takes
    /// no turn, unless several pipelines do nothing.
    pub fn of_lineup(experiment: &Experiment, lineup: &Lineup) -> Vec<Self> {
        let does_nothing =
            |&place: &usize| experiment.pipelines[lineup.pipelines[place]].does_nothing();
        let grey = lineup.places().filter(does_nothing).exactly_one().ok();
        let marker = |place: usize| match grey {
            Some(grey) if place == grey => Self { hollow: true, ..Self::disc(GREY) },
            Some(grey) if place > grey => Self::nth(place - 1),
            _ => Self::nth(place),
        };
        lineup.places().map(marker).collect()
    }

    pub fn draw(self, figure: &mut Figure, [x, y]: Point, radius: f64) {
        let (corners, turn) =
            [(0, 0.0), (4, 0.125), (3, 0.75), (4, 0.0), (3, 0.25), (5, 0.75), (3, 0.0)][self.shape];
        let mut solid = |radius: f64, colour: RGBColor| {
            let corner = |corner: u32| {
                let (sine, cosine) =
                    libm::sincos(TAU * (turn + f64::from(corner) / f64::from(corners)));
                [x + 1.3 * radius * cosine, y + 1.3 * radius * sine]
            };
            if corners == 0 {
                figure.disc([x, y], radius, colour)
            } else {
                figure.fill((0..corners).map(corner).collect::<Vec<_>>(), colour)
            }
        };
        solid(radius, self.colour);
        if self.hollow {
            solid(0.6 * radius, plotters::style::WHITE);
        }
    }
}

/// Adds a legend below the drawing, where it can hide nothing.
pub fn legend(figure: &mut Figure, entries: &[(Marker, String)]) {
    let mut rows: Vec<(f64, Vec<&(Marker, String)>)> = Vec::new();
    let width_of = |entry: &(Marker, String)| text_width(&entry.1) + 34.0;
    for entry in entries {
        match rows.last_mut().filter(|(used, _)| used + width_of(entry) < figure.size[0] - 16.0) {
            Some((used, row)) => {
                *used += width_of(entry);
                row.push(entry);
            }
            None => rows.push((width_of(entry), vec![entry])),
        }
    }
    for (used, row) in rows {
        let (mut x, y) = ((figure.size[0] - used) / 2.0 + 12.0, figure.size[1] + 10.0);
        for entry in row {
            entry.0.draw(figure, [x, y], 4.5);
            figure.text(&entry.1, [x + 11.0, y], Align::Left);
            x += width_of(entry);
        }
        figure.size[1] += 20.0;
    }
    figure.size[1] += 8.0;
}

/// The span of the values with a little room at both ends.
pub fn span(values: impl IntoIterator<Item = f64>) -> Point {
    let (least, most) =
        values.into_iter().fold((f64::INFINITY, f64::NEG_INFINITY), |(least, most), value| {
            (least.min(value), most.max(value))
        });
    let room = if most - least > 1e-9 * most.abs() {
        0.06 * (most - least)
    } else {
        0.01 * most.abs().max(1.0)
    };
    if least <= most { [least - room, most + room] } else { [0.0, 1.0] }
}

/// Round values within a span.
pub fn ticks([from, to]: Point, most: usize) -> Vec<f64> {
    RangedCoordf64::from(from..to).key_points(most)
}

fn tick_label(value: f64) -> String {
    let rounded: f64 = format!("{value:.9}").parse().unwrap_or(value);
    if rounded.abs() >= 1e6 { format!("{rounded:.2e}") } else { (rounded + 0.0).to_string() }
}

/// Panels in rows and columns, each with margins for its title and axes.
pub struct Grid {
    pub columns: usize,
    pub panel: Point,
    pub left_margin: f64,
}

impl Grid {
    const TOP: f64 = 28.0;
    const BOTTOM: f64 = 44.0;
    const RIGHT: f64 = 16.0;

    fn cell(&self) -> Point {
        [self.left_margin + self.panel[0] + Self::RIGHT, Self::TOP + self.panel[1] + Self::BOTTOM]
    }

    pub fn size(&self, panels: usize) -> Point {
        [
            self.cell()[0] * self.columns.min(panels).max(1) as f64,
            self.cell()[1] * panels.div_ceil(self.columns) as f64,
        ]
    }

    /// Titles a panel and gives it these ranges. The second runs from bottom to top.
    pub fn axes(
        &self,
        figure: &mut Figure,
        number: usize,
        title: &str,
        x: Point,
        y: Point,
    ) -> Axes {
        let left = self.cell()[0] * (number % self.columns) as f64 + self.left_margin;
        let top = self.cell()[1] * (number / self.columns) as f64 + Self::TOP;
        let size =
            (14.0 * (self.panel[0] + 2.0 * Self::RIGHT) / (1.1 * text_width(title))).min(14.0);
        figure.styled_text(
            &super::canvas::label(title),
            [left + self.panel[0] / 2.0, top - 12.0],
            Align::Centre,
            size,
            INK,
        );
        Axes { left, top, right: left + self.panel[0], bottom: top + self.panel[1], x, y }
    }
}

pub struct Axes {
    pub left: f64,
    top: f64,
    right: f64,
    bottom: f64,
    x: Point,
    y: Point,
}

impl Axes {
    pub fn at(&self, [x, y]: Point) -> Point {
        let share = |value: f64, [from, to]: Point| (value - from) / (to - from);
        [
            self.left + share(x, self.x) * (self.right - self.left),
            self.bottom - share(y, self.y) * (self.bottom - self.top),
        ]
    }

    pub fn bottom_axis(&self, figure: &mut Figure, label: &str, ticks: &[f64]) {
        self.named_bottom_axis(figure, label, ticks.iter().map(|&tick| (tick, tick_label(tick))));
    }

    pub fn named_bottom_axis(
        &self,
        figure: &mut Figure,
        label: &str,
        ticks: impl Iterator<Item = (f64, String)>,
    ) {
        for (tick, name) in ticks {
            let [x, _] = self.at([tick, 0.0]);
            figure.line([[x, self.top], [x, self.bottom]], GRID, 0.7);
            figure.line([[x, self.bottom], [x, self.bottom + 4.0]], INK, 0.7);
            figure.styled_text(&name, [x, self.bottom + 13.0], Align::Centre, 12.0, INK);
        }
        figure.line([[self.left, self.bottom], [self.right, self.bottom]], INK, 0.7);
        figure.text(label, [self.left.midpoint(self.right), self.bottom + 29.0], Align::Centre);
    }

    pub fn left_axis(&self, figure: &mut Figure, label: &str) {
        for tick in ticks(self.y, 7) {
            let [_, y] = self.at([0.0, tick]);
            figure.line([[self.left, y], [self.right, y]], GRID.to_rgba(), 0.7);
            figure.line([[self.left - 4.0, y], [self.left, y]], INK, 0.7);
            figure.styled_text(&tick_label(tick), [self.left - 7.0, y], Align::Right, 12.0, INK);
        }
        figure.line([[self.left, self.top], [self.left, self.bottom]], INK, 0.7);
        figure.text(label, [self.left - 46.0, self.top.midpoint(self.bottom)], Align::Upright);
    }
}
