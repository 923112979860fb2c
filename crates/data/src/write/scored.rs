//! A file's own rows, each followed by a model's answer.

use super::{Destination, Format};
use crate::{Decimal, Table, number};
use base::{Error, Matrix, Result, refuse};
use rayon::prelude::*;
use std::io::{self, Write};

const CHUNK_ROWS: usize = 2048;

/// One batch of rows, with a label and class scores for each.
pub struct Scored<'a> {
    pub table: &'a Table,
    pub classes: &'a [String],
    pub labels: &'a [usize],
    pub scores: &'a Matrix,
    pub decimal: Decimal,
}

/// Takes one batch after another.
pub type ScoredWriter<'a> = dyn FnMut(&Scored) -> Result<()> + 'a;

impl Destination {
    /// Writes all that `batches` hands to its writer, or nothing if that fails.
    pub fn write_scored(
        &self,
        batches: impl FnOnce(&mut ScoredWriter) -> Result<()>,
    ) -> Result<()> {
        if self.format == Format::Xlsx {
            refuse!("{}: predictions go to a .csv, .tsv or .txt file", self.path.display());
        }
        self.store(|output| {
            let mut has_header = false;
            let mut write = |scored: &Scored| {
                let header = (!has_header).then(|| scored.headings()).transpose()?;
                has_header = true;
                let written = self.append(header.as_deref(), scored, output);
                written.map_err(|cause| Error::writing(&self.path, cause))
            };
            batches(&mut write).map_err(io::Error::other)
        })
    }

    fn append(
        &self,
        header: Option<&[String]>,
        scored: &Scored,
        output: &mut dyn Write,
    ) -> io::Result<()> {
        let dialect = self.dialect(scored.table);
        if let Some(header) = header {
            output.write_all(&dialect.header(header)?)?;
        }
        let render = |rows: &[usize]| {
            dialect.lines(rows, |row, record, scratch| scored.fill(row, record, scratch))
        };
        let rows = scored.scores.all_rows();
        let chunks: Vec<Vec<u8>> =
            rows.par_chunks(CHUNK_ROWS).map(render).collect::<io::Result<_>>()?;
        chunks.iter().try_for_each(|lines| output.write_all(lines))
    }
}

impl Scored<'_> {
    fn headings(&self) -> Result<Vec<String>> {
        let scores = self.classes.iter().map(|class| format!("score_{class}"));
        let added: Vec<String> = ["predicted".to_owned()].into_iter().chain(scores).collect();
        if let Some(name) = added.iter().find(|name| self.table.names.contains(name)) {
            refuse!("it has a column `{name}` already, which the output needs; rename it");
        }
        let own = (0..self.table.names.len()).map(|column| self.table.heading(column).to_owned());
        Ok(own.chain(added).collect())
    }

    fn fill(&self, row: usize, record: &mut csv::ByteRecord, scratch: &mut String) {
        for column in 0..self.table.names.len() {
            record.push_field(self.table.raw(row, column).as_bytes());
        }
        record.push_field(self.classes[self.labels[row]].as_bytes());
        for &score in self.scores.row(row) {
            scratch.clear();
            number::write(score, self.decimal, scratch);
            record.push_field(scratch.as_bytes());
        }
    }
}
