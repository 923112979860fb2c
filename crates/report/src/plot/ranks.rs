//! Critical-difference diagrams.

use super::canvas::{Align, Figure, INK, label, text_width};
use super::parts::Marker;
use stats::Comparison;

pub fn critical_difference(name: String, caption: String, comparison: &Comparison) -> Figure {
    diagram(
        name,
        caption,
        comparison,
        &(0..comparison.methods.len()).map(Marker::nth).collect::<Vec<_>>(),
    )
}

/// The bars come from the adjusted p-values, not from a fixed distance, so they agree with the tables.
pub fn diagram(
    name: String,
    caption: String,
    comparison: &Comparison,
    markers: &[Marker],
) -> Figure {
    const AXIS: f64 = 52.0;
    const ROW: f64 = 21.0;
    let (order, ranks) = (comparison.order(), &comparison.friedman.mean_ranks);
    let bars = stats::cliques(order.len(), |a, b| comparison.pair(order[a], order[b]).p_shaffer);
    let margin =
        comparison.methods.iter().map(|method| text_width(method)).fold(0.0, f64::max) + 90.0;
    let length = (26.0 * order.len() as f64).max(340.0);
    let x = |rank: f64| margin + length * (rank - 1.0) / (order.len() - 1) as f64;
    let (half, first_row) = (order.len().div_ceil(2), AXIS + 26.0 + 8.0 * bars.len() as f64);
    let caption =
        format!("{caption} A bar joins methods that Shaffer's test cannot tell apart at 0.05.");
    let mut figure =
        Figure::new(name, caption, [2.0 * margin + length, first_row + ROW * half as f64 + 4.0]);

    figure.text("Average rank (1 is best)", [margin + length / 2.0, 14.0], Align::Centre);
    figure.line([[margin, AXIS], [margin + length, AXIS]], INK, 1.0);
    for rank in 1..=order.len() {
        figure.line([[x(rank as f64), AXIS - 6.0], [x(rank as f64), AXIS]], INK, 1.0);
        figure.text(&rank.to_string(), [x(rank as f64), AXIS - 16.0], Align::Centre);
    }
    for (place, &method) in order.iter().enumerate() {
        let (row, end, outward, align) = match place < half {
            true => (place, margin - 14.0, -10.0, Align::Right),
            false => (order.len() - 1 - place, margin + length + 14.0, 10.0, Align::Left),
        };
        let (at, y, marker) = (x(ranks[method]), first_row + ROW * row as f64, markers[method]);
        figure.line([[at, AXIS], [at, y]], marker.colour, 1.4);
        figure.line([[at, y], [end, y]], marker.colour, 1.4);
        marker.draw(&mut figure, [end, y], 3.5);
        let text = format!("{} ({:.2})", label(&comparison.methods[method]), ranks[method]);
        figure.styled_text(&text, [end + outward, y], align, 13.0, INK);
    }
    for (number, bar) in bars.iter().enumerate() {
        let y = AXIS + 11.0 + 8.0 * number as f64;
        figure.rectangle(
            [x(ranks[order[bar.start]]) - 4.0, y],
            [x(ranks[order[bar.end - 1]]) + 4.0, y + 3.5],
            INK,
        );
    }
    figure.captioned()
}
