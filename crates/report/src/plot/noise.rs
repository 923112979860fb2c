//! Scores against noise.

use super::canvas::Figure;
use super::lines::{Chart, Measured, Panel};
use super::parts::Marker;
use crate::selection::{Selection, with_classifier};
use crate::text;
use itertools::{Itertools, iproduct};
use metrics::Metric;
use records::{Condition, Lineup, NoiseKind};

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
    curves.draw(selection.file_stem(Some(metric), Some(lineup), None), shown, panels.collect())
}

pub fn by_noisy_classes(selection: &Selection, lineup: &Lineup) -> Figure {
    let experiment = selection.experiment();
    let x = |condition: Condition| condition.classes.unwrap_or(0) as f64;
    let curves = Curves { selection, lineup, x, axis: "Classes with label noise" };
    let all = (0..experiment.datasets.len()).collect_vec();
    let conditions = experiment.noise.conditions();
    let levels = selection.conditions.iter().map(|&own| text::percent(conditions[own].level));
    let data = text::datasets_phrase(experiment);
    let shown = format!(
        "Scores on {data}{}, averaged over noise levels of {}",
        with_classifier(lineup),
        levels.dedup().format(", ")
    );
    let panels = selection.metrics.iter().map(|&own| curves.panel(own.title(), own, &all));
    curves.draw(selection.file_stem(None, Some(lineup), None), shown, panels.collect())
}

impl Curves<'_> {
    /// Each pipeline's mean score on `datasets`.
    fn panel(&self, title: &str, metric: Metric, datasets: &[usize]) -> Panel {
        let conditions = self.selection.experiment().noise.conditions();
        let x = |&condition: &usize| (self.x)(conditions[condition]);
        let mut ordered = self.selection.conditions.clone();
        ordered.sort_by(|a, b| x(a).total_cmp(&x(b)));
        let measure = |place: usize, alike: &[usize]| {
            let series = iproduct!(alike, datasets).map(|(&condition, &dataset)| {
                self.selection.slice(metric, self.lineup, condition).scores(dataset, place)
            });
            Measured::new(x(&alike[0]), metric, series)
        };
        let line = |place| {
            let steps = ordered.chunk_by(|a, b| x(a) == x(b));
            steps.filter_map(|alike| measure(place, alike)).collect()
        };
        Panel {
            title: title.to_owned(),
            metric,
            axis: self.axis.to_owned(),
            steps: Vec::new(),
            lines: self.lineup.places().map(line).collect(),
        }
    }

    fn draw(&self, name: String, shown: String, panels: Vec<Panel>) -> Figure {
        let markers = Marker::of_lineup(self.selection.experiment(), self.lineup);
        let keys = markers.into_iter().zip(self.lineup.labels.clone()).collect();
        Chart { name, shown, keys, panels }.draw(self.selection, self.lineup)
    }
}
