use super::rows::{Cells, Rows, headings};
use base::progress::Task;
use rayon::prelude::*;
use std::io::{self, Write};

/// Rendered by one thread at a time.
const CHUNK_VALUES: usize = 1 << 15;
const CHUNKS_HELD: usize = 16;

#[derive(Clone, Copy)]
pub struct Dialect {
    pub delimiter: u8,
    pub byte_order_mark: bool,
}

impl Dialect {
    fn writer(self, start: Vec<u8>) -> csv::Writer<Vec<u8>> {
        csv::WriterBuilder::new().delimiter(self.delimiter).from_writer(start)
    }

    pub fn header(self, headings: &[String]) -> io::Result<Vec<u8>> {
        let mut writer = self.writer(if self.byte_order_mark { "\u{feff}" } else { "" }.into());
        writer.write_record(headings)?;
        writer.into_inner().map_err(csv::IntoInnerError::into_error)
    }

    pub fn write(self, rows: &Rows, output: &mut dyn Write) -> io::Result<()> {
        let headings = headings(rows.table, rows.provenance);
        output.write_all(&self.header(&headings)?)?;
        let cells = Cells::new(rows);
        let task = Task::start("writing", rows.after.y.len());
        let chunk_rows = CHUNK_VALUES.div_ceil(headings.len());
        let render = |chunk: &[usize]| {
            self.lines(chunk, |row, record, scratch| {
                cells.visit(row, scratch, |cell| record.push_field(cell.text.as_bytes()));
            })
        };
        for batch in rows.after.x.all_rows().chunks(CHUNKS_HELD * chunk_rows) {
            let rendered = batch.par_chunks(chunk_rows).map(render);
            for lines in rendered.collect::<io::Result<Vec<_>>>()? {
                output.write_all(&lines)?;
            }
            task.advance(batch.len());
        }
        Ok(())
    }

    /// A line for each of `rows`. `fill` gets the row, an empty record and a string to reuse.
    pub fn lines(
        self,
        rows: &[usize],
        fill: impl Fn(usize, &mut csv::ByteRecord, &mut String),
    ) -> io::Result<Vec<u8>> {
        let mut writer = self.writer(Vec::new());
        let mut record = csv::ByteRecord::new();
        let mut scratch = String::new();
        for &row in rows {
            record.clear();
            fill(row, &mut record, &mut scratch);
            writer.write_byte_record(&record)?;
        }
        writer.into_inner().map_err(csv::IntoInnerError::into_error)
    }
}
