//! Plots with a row per pipeline: wins, ties and losses, and intervals.

use super::canvas::{Align, Figure, INK, widest};
use super::parts::{Axes, Grid, Marker, legend, span, ticks};
use crate::protocol::noise_label;
use crate::selection::Selection;
use crate::slice::Slice;
use crate::text::{Units, count, metric_with_unit};
use itertools::{Itertools, iproduct};
use metrics::Metric;
use plotters::style::{RGBColor, WHITE};
use records::{Lineup, PairedTest};

const ROW: f64 = 24.0;
/// A name, a fill and a colour of text for each verdict. The fills are no pipeline's colour.
const VERDICTS: [(&str, RGBColor, RGBColor); 3] = [
    ("significantly better", RGBColor(33, 70, 130), WHITE),
    ("no significant difference", RGBColor(221, 221, 221), INK),
    ("significantly worse", RGBColor(165, 30, 45), WHITE),
];

/// The position in `VERDICTS`, if both pipelines have scores.
fn verdict(slice: Slice, dataset: usize, pair: [usize; 2], test: PairedTest) -> Option<usize> {
    let t = slice.paired_t(dataset, pair)?;
    let p = match test {
        PairedTest::CorrectedT => t.p,
        PairedTest::CombinedF => stats::combined_f(&slice.fold_differences(dataset, pair)?)?.p,
    };
    Some(if p >= stats::ALPHA {
        1
    } else if slice.merit(t.mean) > 0.0 {
        0
    } else {
        2
    })
}

pub fn wins(selection: &Selection, metric: Metric, tests: &[PairedTest]) -> Figure {
    let experiment = selection.experiment();
    let tests = if tests.is_empty() { &[PairedTest::CorrectedT] } else { tests };
    let rivals = |lineup: &Lineup| -> Vec<(usize, String)> {
        let others = lineup.ranked.iter().filter(|&&own| own != selection.reference(lineup));
        others.map(|&own| (own, format!("vs. {}", lineup.labels[own]))).collect()
    };
    let all_rivals = selection.lineups.iter().map(rivals).collect_vec();
    let rows = all_rivals.iter().map(Vec::len).max().unwrap_or(0) as f64;
    let cases: Vec<(usize, usize)> =
        iproduct!(0..experiment.datasets.len(), selection.conditions.iter().copied()).collect();
    let reference = selection.reference_label();
    let settings = match experiment.noise.levels == [0.0] {
        true => String::new(),
        false => format!(
            " at each of {}",
            selection
                .conditions
                .iter()
                .map(|&condition| noise_label(experiment, condition))
                .join(", ")
        ),
    };
    let shown = format!(
        "{reference} against each other {} by {}, at the 0.05 level, on {}{settings}",
        selection.noun(),
        metric.title(),
        count(experiment.datasets.len(), "data set")
    );

    let grid = Grid {
        columns: 2,
        panel: [300.0, ROW * rows],
        left_margin: widest(all_rivals.iter().flatten().map(|(_, label)| label)) + 22.0,
    };
    let size = grid.size(selection.lineups.len() * tests.len());
    let mut figure = Figure::new(
        selection.file_stem(Some(metric), None, None),
        selection.caption(&shown, &selection.lineups),
        size,
    );
    for (number, (lineup, &test)) in iproduct!(&selection.lineups, tests).enumerate() {
        let slice = |condition| selection.slice(metric, lineup, condition);
        let test_name = if test == PairedTest::CombinedF {
            crate::table::f_test_name(slice(0))
        } else {
            slice(0).test_name().to_owned()
        };
        let range = [0.0, cases.len() as f64];
        let axes = grid.axes(
            &mut figure,
            number,
            &lineup.classifier.iter().chain([&test_name]).join(", "),
            range,
            [rows, 0.0],
        );
        let whole: Vec<f64> =
            ticks(range, 7).into_iter().filter(|tick| tick.fract() == 0.0).collect();
        axes.bottom_axis(
            &mut figure,
            if selection.conditions.len() > 1 {
                "Data sets × noise settings"
            } else {
                "Data sets"
            },
            &whole,
        );
        for (row, (rival, label)) in rivals(lineup).into_iter().enumerate() {
            let row = row as f64;
            let judge = |&(dataset, condition): &(usize, usize)| {
                verdict(slice(condition), dataset, [selection.reference(lineup), rival], test)
            };
            let verdicts = cases.iter().filter_map(judge).collect_vec();
            figure.text(&label, [axes.left - 8.0, axes.at([0.0, row + 0.5])[1]], Align::Right);
            stacked_bar(&mut figure, &axes, row, &verdicts);
        }
    }
    legend(&mut figure, &VERDICTS.map(|(name, fill, _)| (Marker::square(fill), name.to_owned())));
    figure.captioned()
}

/// A segment for each of `VERDICTS`, with its count if there is room.
fn stacked_bar(figure: &mut Figure, axes: &Axes, row: f64, verdicts: &[usize]) {
    let tally = base::class_counts(verdicts, VERDICTS.len());
    let mut start = 0.0;
    for (cases, (_, fill, ink)) in tally.into_iter().zip(VERDICTS).filter(|&(cases, _)| cases > 0) {
        let from = axes.at([start, row + 0.12]);
        start += cases as f64;
        let to = axes.at([start, row + 0.88]);
        figure.rectangle(from, to, fill);
        let text = cases.to_string();
        if to[0] - from[0] > 7.0 * text.len() as f64 + 1.0 {
            let centre = [from[0].midpoint(to[0]), from[1].midpoint(to[1])];
            figure.styled_text(&text, centre, Align::Centre, 12.0, ink);
        }
    }
}

/// Each pipeline's score, with its interval.
pub fn intervals(selection: &Selection, slice: Slice) -> Figure {
    let experiment = slice.experiment();
    let factor = Units::of(slice.metric).factor;
    let labels = &slice.lineup.labels;
    let markers = Marker::of_lineup(experiment, slice.lineup);
    let grid = Grid {
        columns: 2,
        panel: [380.0, ROW * labels.len() as f64],
        left_margin: widest(labels) + 22.0,
    };
    let caption = selection.caption(
        &format!("{}, with 95% intervals from the {}", slice.describe(), slice.test_name()),
        [slice.lineup],
    );
    let mut figure =
        Figure::new(selection.slice_stem(slice), caption, grid.size(experiment.datasets.len()));
    for (dataset, info) in experiment.datasets.iter().enumerate() {
        let interval = |place: usize| {
            let mean = slice.mean(dataset, place)?;
            let margin = slice.interval(dataset, place).map_or(0.0, |estimate| estimate.margin);
            Some([mean - margin, mean, mean + margin].map(|value| value * factor))
        };
        let intervals: Vec<Option<[f64; 3]>> = (0..labels.len()).map(interval).collect();
        let range = span(intervals.iter().flatten().flatten().copied());
        let axes = grid.axes(&mut figure, dataset, &info.name, range, [labels.len() as f64, 0.0]);
        axes.bottom_axis(&mut figure, &metric_with_unit(slice.metric), &ticks(range, 8));
        for (place, (label, interval)) in labels.iter().zip(intervals).enumerate() {
            let marker = markers[place];
            let row = place as f64 + 0.5;
            figure.text(label, [axes.left - 8.0, axes.at([0.0, row])[1]], Align::Right);
            if let Some([low, mean, high]) =
                interval.map(|values| values.map(|value| axes.at([value, row])))
            {
                figure.line([low, high], marker.colour, 2.0);
                marker.draw(&mut figure, mean, 4.5);
            }
        }
    }
    figure.captioned()
}
