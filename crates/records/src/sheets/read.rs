//! Reads the sheets back, a series at a time, and refuses any that lack a row.

use super::links::{Linked, RepeatName};
use super::{BLOCKS, FOLDS, HISTOGRAMS, PIPELINE_COLUMN, RECALLS, SCORES, SERIES_COLUMNS};
use super::{BlockRow, FoldRow, Links, Repeat, Scores, SeriesName};
use crate::folder::{contents, damaged};
use crate::{Design, Experiment, Manifest, SeriesId, format1};
use base::{Error, Result};
use csv::StringRecord;
use metrics::{Bin, ConfusionMatrix, Histogram, Metric};
use serde::de::DeserializeOwned;
use std::io::Read;
use std::path::{Path, PathBuf};

/// Opens one of the files, or else its packed copy, and says which.
pub fn open(folder: &Path, file: &str) -> Result<(PathBuf, csv::Reader<Box<dyn Read>>)> {
    let name = contents::stored_name(folder, file);
    let path = folder.join(name.as_deref().unwrap_or(file));
    let text = contents::open(&path).map_err(|cause| Error::reading(&path, cause))?;
    let text: Box<dyn Read> = Box::new(text);
    Ok((path, csv::Reader::from_reader(text)))
}

pub struct Reader<'a> {
    experiment: &'a Experiment,
    scores: Rows,
    folds: Rows,
    recalls: Rows,
    blocks: Option<Rows>,
    histograms: Option<Rows>,
    link: Option<Link>,
}

/// The rows that `folds.csv` leaves to other folders.
struct Link {
    links: Links,
    rows: Linked,
    folder: PathBuf,
}

impl<'a> Reader<'a> {
    /// Hands `take` the repeats of each of [`Experiment::series`] in turn.
    pub fn for_each(
        folder: &Path,
        experiment: &'a Experiment,
        mut take: impl FnMut(SeriesId, Vec<Repeat>) -> Result<()>,
    ) -> Result<()> {
        let open = |file| Rows::open(folder, file, experiment);
        let scores = open(SCORES)?;
        let folds = open(FOLDS)?;
        let manifest = Manifest::read_if_present(folder)?;
        let link = |links: Links| -> Result<Link> {
            let rows = Linked::read(folder, &links.folders, &folds.header)?;
            Ok(Link { links, rows, folder: folder.to_owned() })
        };
        let mut reader = Self {
            experiment,
            link: manifest.and_then(|own| own.links).map(link).transpose()?,
            scores,
            folds,
            recalls: open(RECALLS)?,
            blocks: experiment.has_hold_out().then(|| open(BLOCKS)).transpose()?,
            histograms: experiment.has_curves().then(|| open(HISTOGRAMS)).transpose()?,
        };
        for id in experiment.series() {
            take(id, reader.series(id)?)?;
        }
        if let Some(link) = reader.link.filter(|link| !link.rows.is_as_in(&link.links)) {
            return Err(link.links.broken(folder));
        }
        let sheets = [reader.scores, reader.folds, reader.recalls].into_iter().chain(reader.blocks);
        sheets.chain(reader.histograms).try_for_each(|rows| rows.require(rows.next.is_none()))
    }

    fn series(&mut self, id: SeriesId) -> Result<Vec<Repeat>> {
        let name = SeriesName::of(self.experiment, id);
        let repeats: Vec<Repeat> = (0..self.experiment.repeats(id.pipeline))
            .map(|number| self.repeat(id, &name, &number.to_string()))
            .collect::<Result<_>>()?;
        // Recalls follow from the confusion matrices, so only their presence is checked.
        if !repeats.iter().any(Repeat::has_failed) {
            for class in &self.experiment.datasets[id.dataset].classes {
                self.recalls.expect(&name, class)?;
            }
        }
        Ok(repeats)
    }

    fn repeat(&mut self, id: SeriesId, name: &SeriesName, number: &str) -> Result<Repeat> {
        let Experiment { metrics, datasets, pipelines, .. } = self.experiment;
        let dataset = &datasets[id.dataset];
        let fits = |matrix: &ConfusionMatrix| matrix.size() <= dataset.classes.len();
        let mut repeat = Repeat::default();
        let wanted = RepeatName::new(name, number);
        if let Some(Link { links, rows, folder }) = &mut self.link
            && !self.folds.is_at(&wanted)
        {
            self.folds.inserted = rows.take(&wanted).into_iter();
            if self.folds.inserted.len() != dataset.folds {
                return Err(links.broken(folder));
            }
        }
        for _ in 0..dataset.folds {
            let (scores, mut row): (_, FoldRow) = self.folds.scored_row(name, number, metrics)?;
            self.folds.require(fits(&row.confusion))?;
            if !self.folds.names_pipelines {
                format1::rename_parameters(&mut row, &pipelines[id.pipeline]);
            }
            repeat.folds.push(FoldRow { scores, ..row });
        }
        if repeat.has_failed() {
            return Ok(repeat);
        }
        if let (Some(rows), Design::HoldOut { blocks: blocks @ 2.. }) =
            (&mut self.blocks, dataset.design)
        {
            for _ in 0..blocks {
                let (scores, row): (_, BlockRow) = rows.scored_row(name, number, metrics)?;
                rows.require(fits(&row.confusion))?;
                repeat.blocks.push(BlockRow { scores, ..row });
            }
        }
        while let Some(rows) = self.histograms.as_mut().filter(|rows| rows.is_at(&wanted)) {
            let (class, bin) = rows.bin(name, number, &dataset.classes)?;
            match repeat.histograms.last_mut().filter(|last| last.class == class) {
                Some(histogram) => histogram.bins.push(bin),
                None => repeat.histograms.push(Histogram { class, bins: vec![bin] }),
            }
        }
        for &metric in metrics {
            if repeat.folds.iter().any(|fold| fold.scores.contains_key(&metric)) {
                let record = self.scores.expect(name, number)?;
                self.scores.require(record[FIRST + 1] == *metric.name())?;
                repeat.scores.insert(metric, self.scores.number(&record[FIRST + 2])?);
            }
        }
        Ok(repeat)
    }
}

/// The first column after those of the series.
const FIRST: usize = SERIES_COLUMNS.len();

/// One sheet, read a row ahead.
struct Rows {
    path: PathBuf,
    header: StringRecord,
    names_pipelines: bool,
    records: csv::StringRecordsIntoIter<Box<dyn Read>>,
    next: Option<StringRecord>,
    /// Rows that come before that one.
    inserted: std::vec::IntoIter<StringRecord>,
    /// Of the row that was taken last.
    line: u64,
}

impl Rows {
    fn open(folder: &Path, file: &str, experiment: &Experiment) -> Result<Self> {
        let (path, mut reader) = open(folder, file)?;
        let header = reader.headers().map_err(|cause| Error::reading(&path, cause))?.clone();
        let names_pipelines = header.iter().next_back() == Some(PIPELINE_COLUMN);
        let own = header.iter().take(header.len() - usize::from(names_pipelines)).skip(FIRST);
        if !own.eq(&super::columns(file, experiment)) {
            let cause = "its columns do not match the manifest; run the experiment again";
            return Err(Error::reading(&path, cause));
        }
        let records = reader.into_records();
        let mut rows = Self {
            path,
            header,
            names_pipelines,
            records,
            next: None,
            inserted: Default::default(),
            line: 1,
        };
        rows.advance()?;
        Ok(rows)
    }

    fn advance(&mut self) -> Result<Option<StringRecord>> {
        if let Some(inserted) = self.inserted.next() {
            return Ok(Some(inserted));
        }
        let next = self.records.next().transpose();
        let next = next.map_err(|cause| Error::reading(&self.path, cause))?;
        Ok(std::mem::replace(&mut self.next, next))
    }

    /// Whether the next row is of this repeat.
    fn is_at(&self, repeat: &RepeatName) -> bool {
        self.next.as_ref().is_some_and(|next| RepeatName::of(next) == *repeat)
    }

    /// The next row of the histograms, with its class.
    fn bin(&mut self, name: &SeriesName, repeat: &str, classes: &[String]) -> Result<(usize, Bin)> {
        let record = self.expect(name, repeat)?;
        let class = classes.iter().position(|class| *class == record[FIRST + 1]);
        let bin = record.iter().skip(FIRST + 2).collect::<StringRecord>().deserialize(None).ok();
        class.zip(bin).ok_or_else(|| self.damaged_line())
    }

    /// The next row, which must be of this series and have `first` in its first own column.
    fn expect(&mut self, name: &SeriesName, first: &str) -> Result<StringRecord> {
        let Some(record) = self.advance()? else {
            return Err(self.damaged(&format!("it ends before the rows of {name}")));
        };
        self.line = record.position().map_or(self.line + 1, csv::Position::line);
        let is_its_pipeline = !self.names_pipelines || record[record.len() - 1] == name.pipeline;
        let is_its_series = record.iter().take(FIRST).eq(&name.leading) && is_its_pipeline;
        self.require(is_its_series && record[FIRST] == *first)?;
        Ok(record)
    }

    /// The same for a row with a repeat, a position, a column per metric, and then `Row`'s.
    fn scored_row<Row: DeserializeOwned>(
        &mut self,
        name: &SeriesName,
        repeat: &str,
        metrics: &[Metric],
    ) -> Result<(Scores, Row)> {
        let record = self.expect(name, repeat)?;
        let mut scores = Scores::new();
        for (&metric, cell) in metrics.iter().zip(record.iter().skip(FIRST + 2)) {
            if !cell.is_empty() {
                scores.insert(metric, self.number(cell)?);
            }
        }
        let row = record.deserialize(Some(&self.header)).map_err(|_| self.damaged_line())?;
        Ok((scores, row))
    }

    fn number(&self, cell: &str) -> Result<f64> {
        cell.parse().ok().filter(|value: &f64| value.is_finite()).ok_or_else(|| self.damaged_line())
    }

    fn require(&self, holds: bool) -> Result<()> {
        if holds { Ok(()) } else { Err(self.damaged_line()) }
    }

    fn damaged_line(&self) -> Error {
        self.damaged(&format!("near line {} it does not match the manifest", self.line))
    }

    fn damaged(&self, sign: &str) -> Error {
        damaged(&self.path, sign)
    }
}
