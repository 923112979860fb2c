//! Illustrations: samplers at work on two columns.

use super::canvas::{Figure, INK, Point};
use super::parts::{GREY, Grid, Marker, legend, span, ticks};
use itertools::Itertools;
use plotters::style::{Color, RGBColor};
use records::scene::{Role, Scene};
use std::f64::consts::TAU;

const IDLE: RGBColor = RGBColor(215, 215, 215);
const RING: RGBColor = RGBColor(120, 40, 160);

fn marker(class: usize, role: Role) -> Marker {
    // The first class is usually the largest, and gets the calmest colour.
    let own = Marker::nth([1, 0].get(class).copied().unwrap_or(class));
    match role {
        Role::Plain => own,
        Role::New => Marker { hollow: true, ..own },
        Role::Idle => Marker::disc(IDLE),
        Role::Opposing => Marker::disc(RGBColor(70, 70, 70)),
        Role::Removed => Marker { hollow: true, ..Marker::disc(GREY) },
    }
}

/// The points at `radius` from `centre` in the p-norm.
fn outline([x, y]: Point, radius: f64, p: f64) -> Vec<Point> {
    const CORNERS: u32 = 72;
    let corner = |corner: u32| {
        let (sine, cosine) = libm::sincos(TAU * f64::from(corner) / f64::from(CORNERS));
        let reach = radius / crate::illustration::length([sine, cosine], p);
        [x + reach * cosine, y + reach * sine]
    };
    (0..=CORNERS).map(corner).collect()
}

fn arrow(figure: &mut Figure, [from, to]: [Point; 2]) {
    let length = libm::hypot(to[0] - from[0], to[1] - from[1]);
    if length > 9.0 {
        let along = [0, 1].map(|axis| (to[axis] - from[axis]) / length);
        let point = |back: f64, aside: f64| {
            [to[0] - back * along[0] - aside * along[1], to[1] - back * along[1] + aside * along[0]]
        };
        figure.line([from, point(7.0, 0.0)], INK, 0.7);
        figure.fill([point(3.0, 0.0), point(9.0, 2.4), point(9.0, -2.4)], INK);
    } else {
        figure.line([from, to], INK, 0.7);
    }
}

pub fn scatter(scene: &Scene) -> Figure {
    let extent = |axis: usize| {
        let dots = scene.panels.iter().flat_map(|panel| {
            panel.dots.iter().map(|dot| dot.0).chain(panel.moves.iter().flatten().copied())
        });
        let spheres = scene
            .panels
            .iter()
            .flat_map(|panel| &panel.spheres)
            .flat_map(|&(centre, radius, _)| [centre[axis] - radius, centre[axis] + radius]);
        span(dots.map(|point| point[axis]).chain(spheres))
    };
    let [mut x, mut y] = [0, 1].map(extent);
    // Equal units on both axes keep spheres round, unless the columns are in unlike units.
    let (width, height) = (x[1] - x[0], y[1] - y[0]);
    if width.max(height) < 5.0 * width.min(height) {
        [x, y] = [x, y]
            .map(|[from, to]| [-0.5, 0.5].map(|half| from.midpoint(to) + half * width.max(height)));
    }
    let grid =
        Grid { columns: scene.panels_per_row.max(1), panel: [290.0, 290.0], left_margin: 60.0 };
    let mut figure =
        Figure::new(scene.name.clone(), scene.title.clone(), grid.size(scene.panels.len()));
    for (number, panel) in scene.panels.iter().enumerate() {
        let axes = grid.axes(&mut figure, number, &panel.title, x, y);
        axes.bottom_axis(&mut figure, &scene.axes[0], &ticks(x, 7));
        axes.left_axis(&mut figure, &scene.axes[1]);
        for (&(centre, radius, class), filled) in panel
            .spheres
            .iter()
            .map(|sphere| (sphere, true))
            .chain(panel.orbits.iter().map(|orbit| (orbit, false)))
        {
            let (colour, points) = (
                marker(class, Role::Plain).colour,
                outline(centre, radius, panel.norm)
                    .into_iter()
                    .map(|point| axes.at(point))
                    .collect_vec(),
            );
            if filled {
                figure.fill(points.clone(), colour.mix(0.1));
            }
            figure.line(points, colour, if filled { 0.7 } else { 0.3 });
        }
        panel.moves.iter().for_each(|ends| arrow(&mut figure, ends.map(|end| axes.at(end))));
        panel
            .highlighted
            .iter()
            .for_each(|&point| figure.line(outline(axes.at(point), 7.0, 2.0), RING, 1.3));
        for &(point, class, role) in panel.dots.iter().sorted_by_key(|dot| dot.2) {
            marker(class, role).draw(&mut figure, axes.at(point), 2.6);
        }
    }
    let entry = |(class, role): (usize, Role)| {
        let name = scene.classes.get(class).cloned().unwrap_or_default();
        let label = match role {
            Role::Plain => name,
            Role::New => format!("{name}, new"),
            Role::Idle => "left out".to_owned(),
            Role::Opposing => "opposing".to_owned(),
            Role::Removed => "removed".to_owned(),
        };
        (marker(class, role), label)
    };
    let kinds =
        scene.panels.iter().flat_map(|panel| &panel.dots).map(|&(_, class, role)| (class, role));
    let kinds = kinds
        .unique_by(|&(class, role)| (class, role as u8))
        .sorted_by_key(|&(class, role)| (std::cmp::Reverse(role), class));
    let ring =
        scene.highlight.clone().map(|name| (Marker { hollow: true, ..Marker::disc(RING) }, name));
    legend(
        &mut figure,
        &kinds.map(entry).unique_by(|entry| entry.1.clone()).chain(ring).collect_vec(),
    );
    figure.captioned()
}
