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
    pub fn writer(self, start: Vec<u8>) -> csv::Writer<Vec<u8>> {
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
        for batch in rows.after.x.all_rows().chunks(CHUNKS_HELD * chunk_rows) {
            let rendered = batch.par_chunks(chunk_rows).map(|chunk| self.lines(&cells, chunk));
            for lines in rendered.collect::<io::Result<Vec<_>>>()? {
                output.write_all(&lines)?;
            }
            task.advance(batch.len());
        }
        Ok(())
    }

    fn lines(self, cells: &Cells, rows: &[usize]) -> io::Result<Vec<u8>> {
        let mut writer = self.writer(Vec::new());
        let mut record = csv::ByteRecord::new();
        let mut scratch = String::new();
        for &row in rows {
            record.clear();
            cells.visit(row, &mut scratch, |cell| record.push_field(cell.text.as_bytes()));
            writer.write_byte_record(&record)?;
        }
        writer.into_inner().map_err(csv::IntoInnerError::into_error)
    }
}
