//! Scores against a parameter that pipelines sweep.

use super::canvas::Figure;
use super::lines::{Chart, Measured, Panel};
use super::parts::Marker;
use crate::selection::{Selection, at_noise, with_classifier};
use crate::slice::Slice;
use crate::text::datasets_phrase;
use itertools::{Itertools, iproduct};
use records::Sweep;

/// A panel per parameter and metric. A pipeline that sweeps nothing is a level line.
pub fn draw(selection: &Selection, slice: Slice) -> Figure {
    let experiment = selection.experiment();
    let sweep = |place: usize| slice.pipeline(place).sweep.as_ref();
    let line_of = |place: usize| sweep(place).map_or(&slice.pipeline(place).label, |own| &own.of);
    let lines = slice.lineup.places().map(line_of).unique().collect_vec();
    let sweeps = || slice.lineup.places().filter_map(sweep);

    let panel = |(parameter, &metric): (&String, _)| {
        let slice = Slice { metric, ..slice };
        let mut values =
            sweeps().filter(|own| own.parameter == *parameter).map(|own| &own.value).collect_vec();
        values.sort_by(|a, b| {
            a.number().unwrap_or(f64::MAX).total_cmp(&b.number().unwrap_or(f64::MAX))
        });
        let steps = values.into_iter().map(ToString::to_string).unique().collect_vec();
        let line = |label: &&String| {
            let at_step = |(step, name): (usize, &String)| {
                let is_there =
                    |own: &Sweep| own.parameter == *parameter && own.value.to_string() == *name;
                let place = slice
                    .lineup
                    .places()
                    .find(|&own| line_of(own) == *label && sweep(own).is_none_or(is_there))?;
                let series =
                    (0..experiment.datasets.len()).map(|dataset| slice.scores(dataset, place));
                Measured::new(step as f64, metric, series)
            };
            steps.iter().enumerate().filter_map(at_step).collect()
        };
        Panel {
            title: metric.title().to_owned(),
            metric,
            axis: parameter.clone(),
            lines: lines.iter().map(line).collect(),
            steps,
        }
    };
    let parameters = sweeps().map(|own| &own.parameter).unique().collect_vec();
    let chart = Chart {
        name: selection.file_stem(None, Some(slice.lineup), Some(slice.condition)),
        shown: format!(
            "Scores on {}{}{} against {}, in even steps",
            datasets_phrase(experiment),
            with_classifier(slice.lineup),
            at_noise(experiment, slice.condition),
            parameters.iter().format(" and ")
        ),
        keys: (0..).map(Marker::nth).zip(lines.iter().copied().cloned()).collect(),
        panels: iproduct!(parameters.iter().copied(), &selection.metrics).map(panel).collect(),
    };
    chart.draw(selection, slice.lineup)
}
