use super::SMALLER_FILE;
use super::declared::{Storage, TypedCell};
use super::frame::{Frame, Series};
use base::{Result, limits, memory, refuse};

/// Rows of text cells in one buffer. Blank rows are left out, and rows may differ in length.
#[derive(Default)]
pub struct Grid {
    text: String,
    /// Where each cell ends, counted from the start of its row.
    cell_ends: Vec<u32>,
    /// Per cell, in formats that have types.
    storage: Vec<Storage>,
    rows: Vec<Row>,
    /// The bytes that it may grow to before memory is checked again.
    allowance: usize,
    /// A data frame's columns, which stand in for all of the above.
    frame: Option<Frame>,
    /// How many rows of empty cells were left out below the first row.
    pub empty_rows: usize,
}

struct Row {
    text_start: usize,
    first_cell: usize,
    cells: u32,
    line: u32,
}

impl Grid {
    /// With room for so many bytes of text, cells and rows, if memory has it.
    pub fn with_capacity(text: usize, cells: usize, rows: usize) -> Result<Self> {
        let allowance = text + cells * size_of::<u32>() + rows * size_of::<Row>();
        memory::require(allowance as u64, "holding its cells", SMALLER_FILE)?;
        Ok(Self {
            text: String::with_capacity(text),
            cell_ends: Vec::with_capacity(cells),
            storage: Vec::new(),
            rows: Vec::with_capacity(rows),
            allowance,
            frame: None,
            empty_rows: 0,
        })
    }

    /// It has no row of names, and serves only for reading cells.
    pub fn of_frame(frame: Frame) -> Self {
        Self { frame: Some(frame), ..Self::default() }
    }

    pub fn series(&self, column: usize) -> Option<&Series> {
        self.frame.as_ref()?.get(column)
    }

    /// A file that is packed or sparse shows its size only as it is read.
    fn check_memory(&mut self, line: usize) -> Result<()> {
        let held = self.text.len()
            + size_of_val(self.cell_ends.as_slice())
            + size_of_val(self.storage.as_slice())
            + size_of_val(self.rows.as_slice());
        if held > self.allowance {
            self.allowance = held + held / 8;
            // A buffer that is full moves to one of twice its size.
            let what = format!("reading on from line {line}");
            memory::require(2 * self.allowance as u64, &what, SMALLER_FILE)?;
        }
        Ok(())
    }

    pub fn push(
        &mut self,
        line: usize,
        cells: impl Iterator<Item = impl AsRef<str>>,
    ) -> Result<()> {
        self.check_memory(line)?;
        let text_start = self.text.len();
        let first_cell = self.cell_ends.len();
        for cell in cells.take(limits::COLUMNS + 1) {
            self.text.push_str(cell.as_ref());
            self.cell_ends.push((self.text.len() - text_start) as u32);
        }
        self.end_row(line, text_start, first_cell)
    }

    /// The same in one copy.
    pub fn push_record(&mut self, line: usize, record: &csv::StringRecord) -> Result<()> {
        let text_start = self.text.len();
        let first_cell = self.cell_ends.len();
        self.text.push_str(record.as_slice());
        let cells =
            (0..record.len().min(limits::COLUMNS + 1)).filter_map(|cell| record.range(cell));
        self.cell_ends.extend(cells.map(|cell| cell.end as u32));
        self.end_row(line, text_start, first_cell)
    }

    fn end_row(&mut self, line: usize, text_start: usize, first_cell: usize) -> Result<()> {
        let cells = self.cell_ends.len() - first_cell;
        if self.text[text_start..].trim_start().is_empty() {
            self.text.truncate(text_start);
            self.cell_ends.truncate(first_cell);
            self.empty_rows += usize::from(!self.rows.is_empty());
            return Ok(());
        }
        if u32::try_from(self.text.len() - text_start).is_err() {
            refuse!("line {line} is longer than 4 GiB");
        }
        limits::check_shape(self.rows.len(), cells)
            .map_err(|error| error.at(format!("line {line}")))?;
        self.rows.push(Row { text_start, first_cell, cells: cells as u32, line: line as u32 });
        Ok(())
    }

    pub fn push_typed<'a>(
        &mut self,
        line: usize,
        cells: impl Iterator<Item = &'a TypedCell> + Clone,
    ) -> Result<()> {
        self.storage.resize(self.cell_ends.len(), Storage::default());
        self.push(line, cells.clone().map(|cell| &cell.text))?;
        self.storage.extend(cells.map(|cell| cell.storage));
        // A blank row was left out.
        self.storage.truncate(self.cell_ends.len());
        // In a file that is packed or sparse, the file's own size says little.
        if self.text.len() as u64 > limits::FILE_BYTES {
            refuse!("as text, it is past the limit of {} GiB", limits::FILE_BYTES >> 30);
        }
        Ok(())
    }

    pub fn rows(&self) -> usize {
        self.rows.len()
    }

    pub fn width(&self, row: usize) -> usize {
        self.rows[row].cells as usize
    }

    pub fn line(&self, row: usize) -> usize {
        if self.frame.is_some() { row } else { self.rows[row].line as usize }
    }

    /// A cell as it was written; empty past the end of its row.
    #[inline(always)]
    pub fn raw(&self, row: usize, column: usize) -> &str {
        if self.frame.is_some() {
            return self.series(column).map_or("", |series| series.raw(row));
        }
        let Row { text_start, first_cell, cells, .. } = self.rows[row];
        if column >= cells as usize {
            return "";
        }
        let start = if column == 0 { 0 } else { self.cell_ends[first_cell + column - 1] };
        &self.text
            [text_start + start as usize..text_start + self.cell_ends[first_cell + column] as usize]
    }

    #[inline]
    pub fn storage(&self, row: usize, column: usize) -> Storage {
        if let Some(series) = self.series(column) {
            return series.cell_type(row).into();
        }
        if self.storage.is_empty() || column >= self.width(row) {
            return Storage::default();
        }
        self.storage[self.rows[row].first_cell + column]
    }

    /// A cell without its padding.
    #[inline]
    pub fn cell(&self, row: usize, column: usize) -> &str {
        unpadded(self.raw(row, column))
    }

    pub fn cells(&self, row: usize) -> impl Iterator<Item = &str> {
        (0..self.width(row)).map(move |column| self.cell(row, column))
    }

    pub fn filled(&self, row: usize) -> usize {
        self.cells(row).filter(|cell| !cell.is_empty()).count()
    }
}

#[inline]
pub fn unpadded(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\0' | '\u{200b}' | '\u{feff}'))
}
