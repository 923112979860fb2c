//! A table of run times. They differ from run to run, so they are no part of a results folder.

use super::{Cell, Row, Sheet, csv, inert};
use crate::text::{count, datasets_phrase};
use itertools::Itertools;
use records::Experiment;

pub const MEAN_FIT: &str = "Fit, mean (ms)";

/// Seconds for one pipeline on an outer fold of one data set.
pub struct Timing {
    pub dataset: usize,
    pub pipeline: usize,
    /// With tuning.
    pub fitting: f64,
    pub predicting: f64,
}

/// Each of `timings` is the median of so many `folds`.
pub fn sheet(experiment: &Experiment, timings: &[Timing], folds: usize) -> Sheet {
    let of = |pipeline: usize, seconds: fn(&Timing) -> f64| {
        timings.iter().filter(|own| own.pipeline == pipeline).map(seconds).collect_vec()
    };
    let is_whole =
        |&pipeline: &usize| of(pipeline, |own| own.fitting).len() == experiment.datasets.len();
    let mean_fit = |pipeline: usize| stats::mean(&of(pipeline, |own| own.fitting));
    let quickest = (0..experiment.pipelines.len())
        .filter(is_whole)
        .map(mean_fit)
        .fold(f64::INFINITY, f64::min);
    let row = |(number, pipeline): (usize, &records::Pipeline)| {
        if !is_whole(&number) {
            return Row::new(&pipeline.label, vec![Cell::default(); 4]);
        }
        let milliseconds = |seconds: f64| Cell::number(1e3 * seconds, 2);
        let cells = vec![
            milliseconds(mean_fit(number)),
            milliseconds(stats::median(&of(number, |own| own.fitting))),
            milliseconds(stats::mean(&of(number, |own| own.predicting))),
            Cell::number(mean_fit(number) / quickest, 1),
        ];
        Row::new(&pipeline.label, cells)
    };
    Sheet {
        name: "times".to_owned(),
        caption: format!(
            "Time for one outer fold on {}, with each pipeline alone on one thread. On a data set it is the median of up to {}.",
            datasets_phrase(experiment),
            count(folds, "fold")
        ),
        corner: "Pipeline".to_owned(),
        columns: [MEAN_FIT, "Fit, median (ms)", "Predict, mean (ms)", "Times the quickest fit"]
            .map(str::to_owned)
            .into(),
        rows: experiment.pipelines.iter().enumerate().map(row).collect(),
        notes: vec!["A fit includes encoding, resampling and tuning.".to_owned()],
    }
}

pub fn by_dataset(experiment: &Experiment, timings: &[Timing]) -> String {
    let header =
        ["dataset", "pipeline", "fit_seconds", "predict_seconds"].map(str::to_owned).to_vec();
    let line = |own: &Timing| {
        let names =
            [&experiment.datasets[own.dataset].name, &experiment.pipelines[own.pipeline].label];
        let seconds = [own.fitting, own.predicting].map(|seconds| format!("{seconds:.6}"));
        names.into_iter().map(|name| inert(name)).chain(seconds).collect()
    };
    csv([header].into_iter().chain(timings.iter().map(line)))
}
