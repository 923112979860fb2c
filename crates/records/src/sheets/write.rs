//! Writes the sheets, a series at a time.

use super::{
    BLOCKS, FOLDS, HISTOGRAMS, PIPELINE_COLUMN, PREDICTIONS, RECALLS, SCORES, SERIES_COLUMNS,
};
use super::{Repeat, Scores, SeriesName};
use crate::{Experiment, SeriesId};
use base::files::PendingFile;
use base::{Error, Result};
use metrics::ConfusionMatrix;
use serde::Serialize;
use std::path::{Path, PathBuf};

/// One of the files, which appears only when it is whole.
pub struct Sheet {
    path: PathBuf,
    csv: csv::Writer<PendingFile>,
}

impl Sheet {
    pub fn create(folder: &Path, file: &str, experiment: &Experiment) -> Result<Self> {
        let path = folder.join(file);
        let csv =
            csv::WriterBuilder::new().has_headers(false).from_writer(PendingFile::create(&path)?);
        let mut sheet = Self { path, csv };
        sheet.write((SERIES_COLUMNS, super::columns(file, experiment), PIPELINE_COLUMN))?;
        Ok(sheet)
    }

    pub fn row(&mut self, series: &SeriesName, cells: impl Serialize) -> Result<()> {
        self.write((&series.leading, cells, &series.pipeline))
    }

    fn write(&mut self, cells: impl Serialize) -> Result<()> {
        self.csv.serialize(cells).map_err(|cause| Error::writing(&self.path, cause))
    }

    pub fn finish(self) -> Result<()> {
        self.csv.into_inner().map_err(|cause| Error::writing(&self.path, cause))?.finish()
    }

    /// Copies the predictions of a format 1 folder, with each row's pipeline added.
    pub fn upgrade_predictions(from: &Path, to: &Path, experiment: &Experiment) -> Result<()> {
        let (path, mut reader) = super::open(from, PREDICTIONS)?;
        let mut sheet = Self::create(to, PREDICTIONS, experiment)?;
        let mut names = experiment.series().map(|id| SeriesName::of(experiment, id)).peekable();
        for record in reader.records() {
            let record = record.map_err(|cause| Error::reading(&path, cause))?;
            let leading = || record.iter().take(SERIES_COLUMNS.len());
            while names.next_if(|name| !leading().eq(&name.leading)).is_some() {}
            let name = names.peek().ok_or_else(|| Error::reading(&path, "it is not this run's"))?;
            sheet.row(name, record.iter().skip(SERIES_COLUMNS.len()).collect::<Vec<_>>())?;
        }
        sheet.finish()
    }
}

/// All the sheets but the predictions.
pub struct Writer<'a> {
    experiment: &'a Experiment,
    scores: Sheet,
    folds: Sheet,
    recalls: Sheet,
    blocks: Option<Sheet>,
    histograms: Option<Sheet>,
}

impl<'a> Writer<'a> {
    pub fn create(folder: &Path, experiment: &'a Experiment) -> Result<Self> {
        let create = |file| Sheet::create(folder, file, experiment);
        Ok(Self {
            experiment,
            scores: create(SCORES)?,
            folds: create(FOLDS)?,
            recalls: create(RECALLS)?,
            blocks: experiment.has_hold_out().then(|| create(BLOCKS)).transpose()?,
            histograms: experiment.has_curves().then(|| create(HISTOGRAMS)).transpose()?,
        })
    }

    /// Call it for each of [`Experiment::series`] in turn.
    pub fn series(&mut self, id: SeriesId, repeats: &[Repeat]) -> Result<()> {
        let name = SeriesName::of(self.experiment, id);
        let metrics = &self.experiment.metrics;
        let cells = |scores: &Scores| -> Vec<String> {
            let cell = |metric| scores.get(metric).map(f64::to_string).unwrap_or_default();
            metrics.iter().map(cell).collect()
        };
        for (number, repeat) in repeats.iter().enumerate() {
            for metric in metrics {
                if let Some(score) = repeat.scores.get(metric) {
                    self.scores.row(&name, (number, metric.name(), score.to_string()))?;
                }
            }
            for (fold, row) in repeat.folds.iter().enumerate() {
                self.folds.row(&name, (number, fold, cells(&row.scores), row))?;
            }
            if let Some(sheet) = &mut self.histograms {
                for histogram in &repeat.histograms {
                    let class = &self.experiment.datasets[id.dataset].classes[histogram.class];
                    histogram
                        .bins
                        .iter()
                        .try_for_each(|bin| sheet.row(&name, (number, class, bin)))?;
                }
            }
            if let Some(blocks) = &mut self.blocks {
                for (block, row) in repeat.blocks.iter().enumerate() {
                    blocks.row(&name, (number, block, cells(&row.scores), row))?;
                }
            }
        }
        if !repeats.iter().any(Repeat::has_failed) {
            let folds = repeats.iter().flat_map(|repeat| &repeat.folds);
            let pooled = ConfusionMatrix::pool(folds.map(|fold| &fold.confusion));
            for (class, label) in self.experiment.datasets[id.dataset].classes.iter().enumerate() {
                self.recalls
                    .row(&name, (label, pooled.recall(class).unwrap_or(0.0).to_string()))?;
            }
        }
        Ok(())
    }

    pub fn finish(self) -> Result<()> {
        let sheets = [self.scores, self.folds, self.recalls]
            .into_iter()
            .chain(self.blocks)
            .chain(self.histograms);
        sheets.into_iter().try_for_each(Sheet::finish)
    }
}
