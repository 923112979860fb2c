//! Writes resampled rows in the shape of the file that they came from.

use crate::{Dataset, Decimal, Encoder, Table, number};
use base::files::{self, PendingFile};
use base::{Error, Labelled, Result, refuse};
use rayon::prelude::*;
use std::io::Write;
use std::path::{Path, PathBuf};

const ORIGIN_COLUMNS: [&str; 2] = ["origin", "parents"];

/// An output file that is known to be of a writable kind and not the input.
pub struct Destination {
    path: PathBuf,
    extension: String,
}

/// Resampled rows, with what is needed to turn them back into text.
pub struct Rows<'a> {
    pub table: &'a Table,
    pub dataset: &'a Dataset,
    /// With the matrix below, from [`Encoder::unscaled`].
    pub encoder: &'a Encoder,
    pub before: &'a Labelled,
    pub after: &'a Labelled,
    /// An output row's origin in a word, and the input rows behind it.
    pub origin: &'a (dyn Fn(usize) -> (Lineage, Vec<usize>) + Sync),
    /// Whether to write that too.
    pub provenance: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Lineage {
    Original,
    Moved,
    Synthetic,
}

enum Cell<'a> {
    Text(&'a str),
    /// The input's own text for a number.
    Kept(&'a str, f64),
    Number(f64, Decimal),
}

impl Destination {
    pub fn new(path: &Path, input: &Path) -> Result<Self> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        if files::is_same(path, input) {
            refuse!("{} is the input file; choose another name for the output", path.display());
        }
        if !["csv", "tsv", "txt", "xlsx"].contains(&extension.as_str()) || path.is_dir() {
            refuse!("{}: the output must be a .csv, .tsv, .txt or .xlsx file", path.display());
        }
        Ok(Self { path: path.to_owned(), extension })
    }

    pub fn write(&self, rows: &Rows) -> Result<()> {
        let mut headings: Vec<String> = (0..rows.table.names.len())
            .map(|column| rows.table.heading(column).to_owned())
            .collect();
        for name in ORIGIN_COLUMNS.into_iter().filter(|_| rows.provenance) {
            let mut name = name.to_owned();
            while headings.contains(&name) {
                name.push('_');
            }
            headings.push(name);
        }
        let mut file = PendingFile::create(&self.path)?;
        match self.extension.as_str() {
            "xlsx" => self.write_workbook(rows, &headings, &mut file)?,
            _ => self
                .write_delimited(rows, &headings, &mut file)
                .map_err(|cause| Error::writing(&self.path, cause))?,
        }
        file.finish()
    }

    fn write_delimited(
        &self,
        rows: &Rows,
        headings: &[String],
        file: &mut PendingFile,
    ) -> std::io::Result<()> {
        const CHUNK: usize = 2048;
        let delimiter = match (self.extension.as_str(), rows.table.layout.delimiter) {
            ("tsv", _) => b'\t',
            ("csv", Some(b'\t')) | (_, None) => b',',
            (_, Some(own)) => own,
        };
        let writer = || csv::WriterBuilder::new().delimiter(delimiter).from_writer(Vec::new());
        let bytes = |writer: csv::Writer<Vec<u8>>| {
            writer.into_inner().map_err(csv::IntoInnerError::into_error)
        };
        if rows.table.layout.byte_order_mark {
            file.write_all("\u{feff}".as_bytes())?;
        }
        let mut header = writer();
        header.write_record(headings)?;
        file.write_all(&bytes(header)?)?;

        let cells = rows.cells();
        let render = |chunk: &[usize]| {
            let (mut writer, mut digits, mut record) =
                (writer(), String::new(), csv::ByteRecord::new());
            for &row in chunk {
                record.clear();
                cells(row, &mut |cell| match cell {
                    Cell::Text(text) | Cell::Kept(text, _) => record.push_field(text.as_bytes()),
                    Cell::Number(value, decimal) => {
                        digits.clear();
                        number::write(value, decimal, &mut digits);
                        record.push_field(digits.as_bytes());
                    }
                });
                writer.write_byte_record(&record)?;
            }
            bytes(writer)
        };
        for batch in rows.after.x.all_rows().chunks(16 * CHUNK) {
            let rendered: Vec<Vec<u8>> =
                batch.par_chunks(CHUNK).map(render).collect::<std::io::Result<_>>()?;
            rendered.iter().try_for_each(|chunk| file.write_all(chunk))?;
        }
        Ok(())
    }

    fn write_workbook(
        &self,
        rows: &Rows,
        headings: &[String],
        file: &mut PendingFile,
    ) -> Result<()> {
        use rust_xlsxwriter::{DocProperties, ExcelDateTime, Workbook, XlsxError};
        const SHEET_ROWS: usize = 1 << 20;
        if rows.after.y.len() >= SHEET_ROWS {
            refuse!(
                "{}: {} rows do not fit in a worksheet; write a .csv file",
                self.path.display(),
                rows.after.y.len()
            );
        }
        let build = || -> Result<Vec<u8>, XlsxError> {
            let mut workbook = Workbook::new();
            // A fixed date keeps the bytes the same from run to run.
            workbook.set_properties(
                &DocProperties::new().set_creation_datetime(&ExcelDateTime::from_ymd(2000, 1, 1)?),
            );
            let sheet = workbook.add_worksheet().write_row(0, 0, headings)?;
            let cells = rows.cells();
            for row in 0..rows.after.y.len() {
                let (line, mut column, mut outcome) = (row as u32 + 1, 0, Ok(()));
                cells(row, &mut |cell| {
                    let written = match cell {
                        // A spreadsheet's numbers end at 15 digits.
                        Cell::Kept(text, value) if value.abs() >= 1e15 => {
                            sheet.write_string(line, column, text)
                        }
                        Cell::Kept(_, value) | Cell::Number(value, _) => {
                            sheet.write_number(line, column, value)
                        }
                        // Labels such as 1 are numbers to a spreadsheet; 01 must stay text.
                        Cell::Text(text) => match text.parse::<f64>() {
                            Ok(value) if value.abs() < 1e15 && value.to_string() == text => {
                                sheet.write_number(line, column, value)
                            }
                            _ => sheet.write_string(line, column, text),
                        },
                    };
                    outcome = std::mem::replace(&mut outcome, Ok(())).and(written.map(drop));
                    column += 1;
                });
                outcome?;
            }
            workbook.save_to_buffer()
        };
        let bytes = build().map_err(|cause| Error::writing(&self.path, cause))?;
        file.write_all(&bytes).map_err(|cause| Error::writing(&self.path, cause))
    }
}

impl Rows<'_> {
    /// A function that passes on an output row's cells. What a sampler did not change keeps the
    /// input's text. Columns that it never saw stay empty in new rows.
    fn cells(&self) -> impl Fn(usize, &mut dyn FnMut(Cell)) + Sync {
        let Self { table, dataset, encoder, before, after, .. } = *self;
        let mut feature_of = vec![None; table.names.len()];
        dataset
            .features
            .iter()
            .enumerate()
            .for_each(|(number, feature)| feature_of[feature.column] = Some(number));
        let target = table.names.iter().position(|name| *name == dataset.target);
        move |row, emit| {
            let (lineage, parents) = (self.origin)(row);
            let source = parents.first().copied().filter(|_| lineage != Lineage::Synthetic);
            for (column, &number) in feature_of.iter().enumerate() {
                let Some(number) = number else {
                    let new = if Some(column) == target {
                        dataset.classes[after.y[row]].as_str()
                    } else {
                        ""
                    };
                    emit(Cell::Text(source.map_or(new, |source| table.raw(source, column))));
                    continue;
                };
                let (feature, value) =
                    (&dataset.features[number], encoder.decode(number, after.x.row(row)));
                emit(
                    match source
                        .filter(|&source| encoder.decode(number, before.x.row(source)) == value)
                    {
                        Some(source)
                            if feature.levels.is_empty()
                                && !dataset.values.at(source, number).is_nan() =>
                        {
                            Cell::Kept(table.raw(source, column), value)
                        }
                        Some(source) => Cell::Text(table.raw(source, column)),
                        None if feature.levels.is_empty() => Cell::Number(value, feature.decimal),
                        None => Cell::Text(&feature.levels[value as usize]),
                    },
                );
            }
            if self.provenance {
                emit(Cell::Text(["original", "moved", "synthetic"][lineage as usize]));
                emit(Cell::Text(
                    &parents.iter().map(usize::to_string).collect::<Vec<_>>().join(" "),
                ));
            }
        }
    }
}
