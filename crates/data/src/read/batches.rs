//! Reads a file a part at a time, in memory that does not grow with it.

use super::totals::Totals;
use super::{Contents, Table, arff, delimited, encoding, gzip, not_text, parquet, workbook};
use crate::Source;
use base::progress::Task;
use base::{Error, Result, refuse};
use flate2::read::MultiGzDecoder;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};

const BATCH_BYTES: usize = 1 << 21;
/// No row is this long, so a quote has been left open.
const LONGEST_ROW: usize = 1 << 26;

/// Whether the last row of a long text file is handed over.
#[derive(Clone, Copy)]
enum LastRow {
    UnlessTotals,
    Never,
}

impl Table {
    /// Hands `take` the rows of `source.path` in order, as tables with the same columns. Workbooks
    /// and ARFF files come whole. Errors do not name the file.
    pub fn for_each_batch(
        source: &Source,
        take: &mut dyn FnMut(&Self) -> Result<()>,
    ) -> Result<()> {
        Self::stream(source, LastRow::UnlessTotals, take)
    }

    fn stream(
        source: &Source,
        last_row: LastRow,
        take: &mut dyn FnMut(&Self) -> Result<()>,
    ) -> Result<()> {
        let path = &source.path;
        let mut take_contents = |contents| take(&Self::new(contents, source)?);
        if path.is_dir() {
            return parquet::stream(&parquet::parts(path)?, &source.ignore, &mut take_contents);
        }
        let file = File::open(path).map_err(unreadable)?;
        let size = file.metadata().map_err(unreadable)?.len();
        let mut file = BufReader::new(file);
        let start = file.fill_buf().map_err(unreadable)?;
        if parquet::is_parquet(start) {
            return parquet::stream(std::slice::from_ref(path), &source.ignore, &mut take_contents);
        }
        let is_packed = gzip::is_gzip(start);
        let mut input: Box<dyn Read> =
            if is_packed { Box::new(MultiGzDecoder::new(file)) } else { Box::new(file) };
        let mut bytes = next_bytes(&mut input)?;
        let is_whole = bytes.len() < BATCH_BYTES;
        if is_whole
            || workbook::is_workbook(&bytes)
            || arff::is_arff(&String::from_utf8_lossy(&bytes))
        {
            input.read_to_end(&mut bytes).map_err(unreadable)?;
            return take_contents(Contents::parse(&bytes, source)?);
        }

        let task = Task::start("reading", if is_packed { 0 } else { size as usize });
        let mut decoder = encoding(source.encoding.as_deref())?.new_decoder();
        let has_mark = encoding_rs::Encoding::for_bom(&bytes).is_some();
        let mut text =
            Text { source, last_row, has_mark, pending: String::new(), line: 1, first: None };
        loop {
            let is_last = bytes.len() < BATCH_BYTES;
            text.pending.reserve(decoder.max_utf8_buffer_length(bytes.len()).unwrap_or(0));
            let (_, _, is_malformed) = decoder.decode_to_string(&bytes, &mut text.pending, is_last);
            if is_malformed {
                return Err(not_text(&text.pending, text.line, decoder.encoding()));
            }
            text.hand_over(is_last, take)?;
            task.advance(bytes.len());
            if is_last {
                return Ok(());
            }
            bytes = next_bytes(&mut input)?;
        }
    }
}

fn unreadable(cause: std::io::Error) -> Error {
    Error::Input(format!("cannot read it: {cause}"))
}

fn next_bytes(input: &mut dyn Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(BATCH_BYTES);
    input.take(BATCH_BYTES as u64).read_to_end(&mut bytes).map_err(unreadable)?;
    Ok(bytes)
}

/// Delimited text, as far as it has been decoded.
struct Text<'a> {
    source: &'a Source,
    last_row: LastRow,
    has_mark: bool,
    pending: String,
    /// Of the start of `pending`.
    line: usize,
    /// The first batch, which has the column names.
    first: Option<Table>,
}

impl Text<'_> {
    /// The earlier rows are gone by now, so a row that claims to sum them takes a second reading.
    fn drops_last_row(&self, last_batch: &Table) -> Result<bool> {
        let LastRow::UnlessTotals = self.last_row else { return Ok(true) };
        let Some(mut totals) = Totals::at_end_of(&last_batch.grid) else { return Ok(false) };
        if !self.source.path.is_file() {
            let line = last_batch.grid.line(last_batch.grid.rows() - 1);
            refuse!(
                "line {line} may be a row of totals, and a pipe cannot be read again to check that; remove it, or give a file"
            );
        }
        let mut take_off = |table: &Table| {
            let first = table.shape.first_row;
            totals.take_off(&table.grid, first..first + table.shape.rows);
            Ok(())
        };
        Table::stream(self.source, LastRow::Never, &mut take_off)?;
        Ok(totals.add_up())
    }

    /// Hands over the rows that are known to be whole.
    fn hand_over(
        &mut self,
        is_last: bool,
        take: &mut dyn FnMut(&Table) -> Result<()>,
    ) -> Result<()> {
        let known = self.first.as_ref().and_then(|first| first.layout.delimiter);
        let delimiter = match known {
            Some(delimiter) => delimiter,
            None => delimited::choose_delimiter(&self.pending, self.source.delimiter)?,
        };
        let end = if is_last {
            self.pending.len()
        } else {
            delimited::last_row(&self.pending, delimiter)
        };
        if self.pending.len() - end > LONGEST_ROW {
            refuse!("line {}: a quote opens here and swallows the lines after it", self.line);
        }
        if end == 0 {
            return Ok(());
        }
        let mut contents = delimited::read_from(&self.pending[..end], delimiter, self.line)?;
        self.line += delimited::line_ends(&self.pending[..end]);
        self.pending.drain(..end);
        match &self.first {
            Some(_) if contents.grid.rows() == 0 => Ok(()),
            Some(first) => {
                let mut table = first.continued(contents.grid)?;
                table.shape.rows -= usize::from(is_last && self.drops_last_row(&table)?);
                if table.rows() == 0 { Ok(()) } else { take(&table) }
            }
            None => {
                contents.layout.byte_order_mark = self.has_mark;
                take(self.first.insert(Table::new(contents, self.source)?))
            }
        }
    }
}
