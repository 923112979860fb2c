//! Any supported file as named columns of text. The format is told from the content.

mod arff;
mod batches;
mod declared;
mod delimited;
mod frame;
mod grid;
mod gzip;
mod header;
mod parquet;
mod partitions;
mod shape;
mod totals;
mod workbook;

pub(crate) use declared::{
    CellType, Declared, DeclaredColumn, DeclaredRole, DeclaredType, Storage,
};
pub use frame::{Frame, Series, SeriesKind};
pub use partitions::is_partition;
pub(crate) use workbook::is_code;

use crate::{Layout, Source};
use base::{Error, Result, limits, memory, refuse, unknown};
use encoding_rs::Encoding;
use grid::Grid;
use header::Header;
use itertools::Itertools;
use shape::Shape;
use std::borrow::Cow;
use std::path::{Path, PathBuf};
use unicode_normalization::UnicodeNormalization;

/// How files start that are packed in a way that we do not read.
const OTHER_PACKERS: [(&[u8], &str); 4] = [
    (b"\x28\xb5\x2f\xfd", "zstd"),
    (b"\xfd7zXZ", "xz"),
    (b"BZh91AY", "bzip2"),
    (b"7z\xbc\xaf", "7-Zip"),
];

/// The cure for a file that memory cannot hold.
const SMALLER_FILE: &str = "save a file with fewer rows or columns";

pub struct Table {
    grid: Grid,
    shape: Shape,
    line_word: &'static str,
    number_formats: Vec<String>,
    pub names: Vec<String>,
    pub layout: Layout,
    pub(crate) declared: Declared,
    appended: Option<Box<Appended>>,
}

/// The rows of a `test` file, which follow a table's own.
struct Appended {
    table: Table,
    file: String,
    /// For each of the first table's columns. Only one that is ignored may be absent.
    columns: Vec<Option<usize>>,
}

/// What a format's reader makes of a file.
struct Contents {
    grid: Grid,
    header: Header,
    layout: Layout,
    /// What a message calls a row of the file.
    line_word: &'static str,
    /// Per column of the grid, in formats that declare them.
    columns: Vec<DeclaredColumn>,
    /// Which of those is the class.
    target: Option<usize>,
    /// A workbook's, for [`Storage::format`].
    number_formats: Vec<String>,
}

impl Contents {
    fn new(grid: Grid, header: Header) -> Self {
        Self {
            grid,
            header,
            layout: Layout::default(),
            line_word: "line",
            columns: Vec::new(),
            target: None,
            number_formats: Vec::new(),
        }
    }

    fn parse(bytes: &[u8], source: &Source) -> Result<Self> {
        if let Some((_, packer)) = OTHER_PACKERS.iter().find(|(start, _)| bytes.starts_with(start))
        {
            refuse!("it is packed with {packer}; unpack it, or pack it with gzip");
        }
        if parquet::is_parquet(bytes) {
            return parquet::read(vec![bytes.to_vec()], &source.ignore);
        }
        if workbook::is_workbook(bytes) {
            return workbook::read(bytes, source.sheet.as_deref());
        }
        let text = decode(bytes, source.encoding.as_deref())?;
        if arff::is_arff(&text) {
            return arff::read(&text);
        }
        let mut contents = delimited::read(&text, source.delimiter)?;
        contents.layout.byte_order_mark = Encoding::for_bom(bytes).is_some();
        Ok(contents)
    }
}

impl Table {
    /// Reads `source.path`, and then the rows of `source.test`. Errors name the file.
    pub fn read(source: &Source) -> Result<Self> {
        Self::read_among(source, |_| None)
    }

    /// The same, where a path may stand for a data frame.
    pub fn read_among(source: &Source, frame_at: impl Fn(&Path) -> Option<Frame>) -> Result<Self> {
        let read = |path: &PathBuf| match frame_at(path) {
            Some(frame) => Self::from_frame(frame).map_err(|error| error.at(path.display())),
            None => Self::read_one(path, source),
        };
        let mut table = read(&source.path)?;
        if let Some(path) = &source.test {
            let test = read(path)?;
            let position = |name: &String| match test.column(name) {
                Err(_) if source.ignore.iter().any(|ignored| same_name(ignored, name)) => Ok(None),
                found => found.map(Some).map_err(|error| error.at(path.display())),
            };
            let columns = table.names.iter().map(position).try_collect()?;
            let file = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            table.appended = Some(Box::new(Appended { table: test, file, columns }));
        }
        Ok(table)
    }

    fn read_one(path: &PathBuf, source: &Source) -> Result<Self> {
        let partitions = if path.is_dir() { partitions::find(path)? } else { Vec::new() };
        let table = if !partitions.is_empty() {
            partitions::read(&partitions, source)
        } else if path.is_dir() {
            let parts = read_files(&parquet::parts(path)?, path)?;
            parquet::read(parts, &source.ignore).and_then(|contents| Self::new(contents, source))
        } else {
            Self::parse(&read_files(std::slice::from_ref(path), path)?[0], source)
        };
        table.map_err(|error| error.at(path.display()))
    }

    pub fn parse(bytes: &[u8], source: &Source) -> Result<Self> {
        let contents = match gzip::is_gzip(bytes) {
            true => Contents::parse(&gzip::unpack(bytes, limits::FILE_BYTES)?, source)?,
            false => Contents::parse(bytes, source)?,
        };
        Self::new(contents, source)
    }

    fn new(contents: Contents, source: &Source) -> Result<Self> {
        let Contents { grid, header, layout, line_word, columns, target, number_formats } =
            contents;
        if grid.rows() == 0 {
            refuse!("it holds no table");
        }
        let shape = Shape::new(&grid, header::find(&grid, header, source)?, layout)?;
        if shape.places.len() < 2 && !source.is_unlabelled {
            let advice = layout.delimiter.map_or("", |_| "; if the file has more, set `delimiter`");
            refuse!("there is only one column{advice}");
        }
        let names = shape.names(&grid)?;
        let mut table = Self {
            grid,
            shape,
            line_word,
            number_formats,
            names,
            layout,
            declared: Declared::default(),
            appended: None,
        };
        table.declared = table.declare(&columns, target);
        Ok(table)
    }

    /// How many of the file's rows were left out for having no value at all.
    pub(crate) fn empty_rows(&self) -> usize {
        self.grid.empty_rows
    }

    /// The line of a last row that was left out for summing up the others.
    pub(crate) fn totals_line(&self) -> Option<usize> {
        let end = self.shape.first_row + self.shape.rows;
        (end < self.grid.rows()).then(|| self.grid.line(end))
    }

    /// Later rows of the same text file.
    fn continued(&self, grid: Grid) -> Result<Self> {
        Ok(Self {
            shape: self.shape.continued(&grid)?,
            grid,
            line_word: self.line_word,
            number_formats: Vec::new(),
            names: self.names.clone(),
            layout: self.layout,
            declared: self.declared.clone(),
            appended: None,
        })
    }

    /// Takes what the file says of the grid's columns over to the table's.
    fn declare(&self, of_grid: &[DeclaredColumn], target: Option<usize>) -> Declared {
        let mut declared = Declared::default();
        for (column, &place) in self.shape.places.iter().enumerate() {
            let mut own = of_grid.get(place).copied().unwrap_or_default();
            if self.layout.is_workbook {
                own.kind = workbook::column_type(self, column);
            }
            if target == Some(place) {
                declared.target = Some(self.names[column].clone());
            }
            declared.columns.push(own);
        }
        declared
    }

    pub fn rows(&self) -> usize {
        self.shape.rows + self.appended.as_ref().map_or(0, |own| own.table.rows())
    }

    pub(crate) fn first_appended_row(&self) -> Option<usize> {
        self.appended.as_ref().map(|_| self.shape.rows)
    }

    /// The grid that holds a cell, with its row and column there.
    #[inline]
    fn locate(&self, row: usize, column: usize) -> (&Grid, usize, usize) {
        let (table, row, column) = match &self.appended {
            Some(own) if row >= self.shape.rows => {
                (&own.table, row - self.shape.rows, own.columns[column])
            }
            _ => (self, row, Some(column)),
        };
        // Past the end of its row, a cell is empty.
        let place = column.map_or(usize::MAX, |column| table.shape.places[column]);
        (&table.grid, table.shape.first_row + row, place)
    }

    /// Without padding. A spreadsheet's error, such as `#N/A`, is empty.
    #[inline]
    pub fn cell(&self, row: usize, column: usize) -> &str {
        let (grid, row, place) = self.locate(row, column);
        match grid.storage(row, place).kind {
            CellType::Error => "",
            _ => grid.cell(row, place),
        }
    }

    /// Whether the file says that a cell is a value, even if it is spelt `?` or is empty.
    #[inline]
    pub(crate) fn is_literal(&self, row: usize, column: usize) -> bool {
        self.storage(row, column).kind == CellType::Literal
    }

    /// As it was written.
    #[inline]
    pub(crate) fn raw(&self, row: usize, column: usize) -> &str {
        let (grid, row, place) = self.locate(row, column);
        grid.raw(row, place)
    }

    #[inline]
    pub(crate) fn storage(&self, row: usize, column: usize) -> Storage {
        let (grid, row, place) = self.locate(row, column);
        grid.storage(row, place)
    }

    /// Empty unless the file is a workbook.
    pub(crate) fn number_formats(&self) -> &[String] {
        &self.number_formats
    }

    /// As written, so possibly empty.
    pub(crate) fn heading(&self, column: usize) -> &str {
        &self.shape.headings[column]
    }

    /// A cell's place in the file, for a message.
    pub fn place(&self, row: usize, column: usize) -> String {
        let (grid, own_row, _) = self.locate(row, column);
        let line = match &self.appended {
            Some(test) if row >= self.shape.rows => {
                format!("its test file {}, {}", test.file, test.table.line_word)
            }
            _ => self.line_word.to_owned(),
        };
        format!("{line} {}, column `{}`", grid.line(own_row), excerpt(&self.names[column]))
    }

    /// The column of this name, or failing that the only one with it in another letter case.
    pub fn column(&self, name: &str) -> Result<usize> {
        let exact = self.names.iter().position(|known| known == name);
        let loose =
            || self.names.iter().positions(|known| same_name(known, name)).exactly_one().ok();
        exact.or_else(loose).ok_or_else(|| unknown("column", name, &self.names))
    }
}

/// The bytes of the files that make up `whole`.
fn read_files(paths: &[PathBuf], whole: &Path) -> Result<Vec<Vec<u8>>> {
    let size: u64 = paths.iter().flat_map(std::fs::metadata).map(|file| file.len()).sum();
    if size > limits::FILE_BYTES {
        let cause = format!("it is past the limit of {} GiB", limits::FILE_BYTES >> 30);
        return Err(Error::reading(whole, cause));
    }
    // Its cells are held beside its bytes.
    memory::require(2 * size, "reading it", SMALLER_FILE)
        .map_err(|error| error.at(whole.display()))?;
    let read = |path: &PathBuf| std::fs::read(path).map_err(|cause| Error::reading(path, cause));
    paths.iter().map(read).collect()
}

fn encoding(label: Option<&str>) -> Result<&'static Encoding> {
    let label = label.unwrap_or("utf-8");
    let Some(encoding) = Encoding::for_label(label.as_bytes()) else {
        refuse!("unknown `encoding` `{label}`; examples are utf-8, windows-1252 and shift_jis");
    };
    Ok(encoding)
}

fn decode<'a>(bytes: &'a [u8], label: Option<&str>) -> Result<Cow<'a, str>> {
    let (text, encoding, is_malformed) = encoding(label)?.decode(bytes);
    if is_malformed { Err(not_text(&text, 1, encoding)) } else { Ok(text) }
}

/// For `text` from `first_line` on, in which something could not be decoded.
fn not_text(text: &str, first_line: usize, encoding: &'static Encoding) -> Error {
    let sound = text.lines().take_while(|line| !line.contains(char::REPLACEMENT_CHARACTER));
    Error::Input(format!(
        "line {} is not {} text; save the file as UTF-8, or set `encoding`, for example to \"windows-1252\"",
        first_line + sound.count(),
        encoding.name()
    ))
}

/// Whether two names are the same but for padding, letter case and how accents are stored.
pub(crate) fn same_name(a: &str, b: &str) -> bool {
    folded(a).eq(folded(b))
}

pub(crate) fn folded(name: &str) -> impl Iterator<Item = char> {
    name.trim().nfkc().flat_map(char::to_lowercase)
}

/// The start of a user's text, fit for one line of a message.
pub(crate) fn excerpt(text: &str) -> String {
    let shown: String =
        text.chars().take(40).map(|c| if c.is_control() { ' ' } else { c }).collect();
    if text.chars().nth(40).is_some() { shown + "…" } else { shown }
}
