//! Plots with a row per sampler: wins, ties and losses, and intervals.

use super::canvas::{Align, Figure, INK, widest};
use super::parts::{Grid, Marker, legend, span, ticks};
use crate::slice::{Selection, Slice, noise_label};
use crate::text::{Units, count, metric_with_unit};
use itertools::{Itertools, iproduct};
use metrics::Metric;
use plotters::style::{RGBColor, WHITE};
use records::PairedTest;

const ROW: f64 = 24.0;
/// A name, a fill and a colour of text for each verdict. The fills are no sampler's colour.
const VERDICTS: [(&str, RGBColor, RGBColor); 3] = [
    ("significantly better", RGBColor(33, 70, 130), WHITE),
    ("no significant difference", RGBColor(221, 221, 221), INK),
    ("significantly worse", RGBColor(165, 30, 45), WHITE),
];

/// The position in `VERDICTS`, if both samplers have scores.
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
    let rivals: Vec<usize> =
        experiment.ranked().into_iter().filter(|&sampler| sampler != selection.reference).collect();
    let labels: Vec<String> =
        rivals.iter().map(|&rival| format!("vs. {}", experiment.samplers[rival].label)).collect();
    let cases: Vec<(usize, usize)> =
        iproduct!(0..experiment.datasets.len(), selection.conditions.iter().copied()).collect();
    let reference = &experiment.samplers[selection.reference].label;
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
        "{reference} against each other sampler by {}, at the 0.05 level, on {}{settings}",
        metric.title(),
        count(experiment.datasets.len(), "data set")
    );

    let grid = Grid {
        columns: 2,
        panel: [300.0, ROW * rivals.len() as f64],
        left_margin: widest(&labels) + 22.0,
    };
    let size = grid.size(selection.classifiers.len() * tests.len());
    let mut figure = Figure::new(
        selection.file_stem(Some(metric), None, None),
        selection.caption(&shown, &selection.classifiers),
        size,
    );
    for (number, (&classifier, &test)) in iproduct!(&selection.classifiers, tests).enumerate() {
        let test_name = if test == PairedTest::CombinedF {
            crate::table::f_test_name(experiment, classifier)
        } else {
            selection.slice(metric, classifier, 0).test_name().to_owned()
        };
        let range = [0.0, cases.len() as f64];
        let axes = grid.axes(
            &mut figure,
            number,
            &format!("{}, {test_name}", experiment.classifiers[classifier].label),
            range,
            [rivals.len() as f64, 0.0],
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
        for (row, (&rival, label)) in rivals.iter().zip(&labels).enumerate() {
            let (row, mut start) = (row as f64, 0.0);
            let judge = |&(dataset, condition): &(usize, usize)| {
                verdict(
                    selection.slice(metric, classifier, condition),
                    dataset,
                    [selection.reference, rival],
                    test,
                )
            };
            let tally = base::class_counts(
                &cases.iter().filter_map(judge).collect::<Vec<_>>(),
                VERDICTS.len(),
            );
            figure.text(label, [axes.left - 8.0, axes.at([0.0, row + 0.5])[1]], Align::Right);
            for (cases, (_, fill, ink)) in
                tally.into_iter().zip(VERDICTS).filter(|&(cases, _)| cases > 0)
            {
                let (from, to) =
                    (axes.at([start, row + 0.12]), axes.at([start + cases as f64, row + 0.88]));
                figure.rectangle(from, to, fill);
                if to[0] - from[0] > 7.0 * cases.to_string().len() as f64 + 1.0 {
                    figure.styled_text(
                        &cases.to_string(),
                        [from[0].midpoint(to[0]), from[1].midpoint(to[1])],
                        Align::Centre,
                        12.0,
                        ink,
                    );
                }
                start += cases as f64;
            }
        }
    }
    legend(&mut figure, &VERDICTS.map(|(name, fill, _)| (Marker::square(fill), name.to_owned())));
    figure.captioned()
}

/// Each sampler's score, with its interval.
pub fn intervals(selection: &Selection, slice: Slice) -> Figure {
    let (experiment, factor) = (slice.experiment(), Units::of(slice.metric).factor);
    let labels: Vec<String> =
        experiment.samplers.iter().map(|sampler| sampler.label.clone()).collect();
    let grid = Grid {
        columns: 2,
        panel: [380.0, ROW * labels.len() as f64],
        left_margin: widest(&labels) + 22.0,
    };
    let caption = selection.caption(
        &format!("{}, with 95% intervals from the {}", slice.describe(), slice.test_name()),
        &[slice.classifier],
    );
    let mut figure =
        Figure::new(selection.slice_stem(slice), caption, grid.size(experiment.datasets.len()));
    for (dataset, info) in experiment.datasets.iter().enumerate() {
        let interval = |sampler: usize| {
            let mean = slice.mean(dataset, sampler)?;
            let margin = slice.interval(dataset, sampler).map_or(0.0, |estimate| estimate.margin);
            Some([mean - margin, mean, mean + margin].map(|value| value * factor))
        };
        let intervals: Vec<Option<[f64; 3]>> = (0..labels.len()).map(interval).collect();
        let range = span(intervals.iter().flatten().flatten().copied());
        let axes = grid.axes(&mut figure, dataset, &info.name, range, [labels.len() as f64, 0.0]);
        axes.bottom_axis(&mut figure, &metric_with_unit(slice.metric), &ticks(range, 8));
        for (sampler, (label, interval)) in labels.iter().zip(intervals).enumerate() {
            let (marker, row) = (Marker::of_sampler(experiment, sampler), sampler as f64 + 0.5);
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
