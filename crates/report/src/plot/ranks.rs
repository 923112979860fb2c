//! Critical-difference diagrams.

use super::canvas::{Align, Figure, INK, Point, label, widest};
use super::parts::{Grid, Marker, ticks};
use itertools::Itertools;
use plotters::style::RGBColor;
use stats::Comparison;
use std::ops::Range;

/// With more methods the usual diagram is too wide to read, so each gets a row.
const MOST_ON_ONE_AXIS: usize = 20;
const TITLE: &str = "Average rank (1 is best)";

struct Diagram<'a> {
    comparison: &'a Comparison,
    markers: &'a [Marker],
    /// The methods, from the best.
    order: Vec<usize>,
    /// Places in that order that cannot be told apart.
    bars: Vec<Range<usize>>,
}

pub fn critical_difference(name: String, caption: String, comparison: &Comparison) -> Figure {
    diagram(
        name,
        caption,
        comparison,
        &(0..comparison.methods.len()).map(Marker::nth).collect_vec(),
    )
}

/// The bars come from the adjusted p-values, not from a fixed distance, so they agree with the tables.
pub fn diagram(
    name: String,
    caption: String,
    comparison: &Comparison,
    markers: &[Marker],
) -> Figure {
    let order = comparison.order();
    let bars = stats::cliques(order.len(), |a, b| comparison.pair(order[a], order[b]).p_shaffer);
    let caption =
        format!("{caption} A bar joins methods that Shaffer's test cannot tell apart at 0.05.");
    let diagram = Diagram { comparison, markers, order, bars };
    let blank = |size| Figure::new(name, caption, size);
    match diagram.order.len() {
        ..=MOST_ON_ONE_AXIS => diagram.on_one_axis(blank).captioned(),
        _ => diagram.in_rows(blank).captioned(),
    }
}

impl Diagram<'_> {
    fn rank(&self, place: usize) -> f64 {
        self.comparison.friedman.mean_ranks[self.order[place]]
    }

    fn name(&self, place: usize) -> String {
        format!("{} ({:.2})", label(&self.comparison.methods[self.order[place]]), self.rank(place))
    }

    fn on_one_axis(&self, blank: impl FnOnce(Point) -> Figure) -> Figure {
        const AXIS: f64 = 52.0;
        const ROW: f64 = 21.0;
        let count = self.order.len();
        let margin = widest(&self.comparison.methods) + 90.0;
        let length = (26.0 * count as f64).max(340.0);
        let x = |rank: f64| margin + length * (rank - 1.0) / (count - 1) as f64;
        let half = count.div_ceil(2);
        let first_row = AXIS + 26.0 + 8.0 * self.bars.len() as f64;
        let mut figure = blank([2.0 * margin + length, first_row + ROW * half as f64 + 4.0]);

        figure.text(TITLE, [margin + length / 2.0, 14.0], Align::Centre);
        figure.line([[margin, AXIS], [margin + length, AXIS]], INK, 1.0);
        for rank in 1..=count {
            figure.line([[x(rank as f64), AXIS - 6.0], [x(rank as f64), AXIS]], INK, 1.0);
            figure.text(&rank.to_string(), [x(rank as f64), AXIS - 16.0], Align::Centre);
        }
        for (place, &method) in self.order.iter().enumerate() {
            let (row, end, outward, align) = match place < half {
                true => (place, margin - 14.0, -10.0, Align::Right),
                false => (count - 1 - place, margin + length + 14.0, 10.0, Align::Left),
            };
            let at = x(self.rank(place));
            let y = first_row + ROW * row as f64;
            let marker = self.markers[method];
            figure.line([[at, AXIS], [at, y]], marker.colour, 1.4);
            figure.line([[at, y], [end, y]], marker.colour, 1.4);
            marker.draw(&mut figure, [end, y], 3.5);
            figure.styled_text(&self.name(place), [end + outward, y], align, 13.0, INK);
        }
        for (number, bar) in self.bars.iter().enumerate() {
            let y = AXIS + 11.0 + 8.0 * number as f64;
            let [from, to] = [bar.start, bar.end - 1].map(|place| x(self.rank(place)));
            figure.rectangle([from - 4.0, y], [to + 4.0, y + 3.5], INK);
        }
        figure
    }

    fn in_rows(&self, blank: impl FnOnce(Point) -> Figure) -> Figure {
        const ROW: f64 = 15.0;
        const BETWEEN_BARS: f64 = 4.0;
        const GUIDE: RGBColor = RGBColor(200, 200, 200);
        let count = self.order.len() as f64;
        let left_margin = widest(&self.comparison.methods) + 70.0;
        let grid = Grid { columns: 1, panel: [320.0, ROW * count], left_margin };
        let [width, height] = grid.size(1);
        let mut figure = blank([width + BETWEEN_BARS * self.bars.len() as f64, height]);
        let axes = grid.axes(&mut figure, 0, TITLE, [0.0, count], [count, 0.0]);
        axes.bottom_axis(&mut figure, TITLE, &ticks([1.0, count], 7));
        for (place, &method) in self.order.iter().enumerate() {
            let [x, y] = axes.at([self.rank(place), place as f64 + 0.5]);
            figure.styled_text(&self.name(place), [axes.left - 8.0, y], Align::Right, 13.0, INK);
            figure.line([[axes.left, y], [x, y]], GUIDE, 0.7);
            self.markers[method].draw(&mut figure, [x, y], 3.5);
        }
        for (number, bar) in self.bars.iter().enumerate() {
            let [x, top] = axes.at([count, bar.start as f64 + 0.2]);
            let [_, bottom] = axes.at([count, bar.end as f64 - 0.2]);
            let x = x + 6.0 + BETWEEN_BARS * number as f64;
            figure.rectangle([x, top], [x + 2.0, bottom], INK);
        }
        figure
    }
}
