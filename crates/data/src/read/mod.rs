//! Any supported file as named columns of text. The format is told from the content.

mod arff;
mod delimited;
mod grid;
mod header;
mod workbook;

use crate::{Layout, Source};
use base::{Error, Result, limits, refuse, unknown};
use grid::Grid;
use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

pub struct Table {
    grid: Grid,
    first_row: usize,
    /// Per column, its place in the grid. Columns with neither name nor values are left out.
    places: Vec<usize>,
    /// As written, so possibly empty.
    headings: Vec<String>,
    pub names: Vec<String>,
    pub layout: Layout,
    pub(crate) declared: Declared,
}

/// What a file says about its own columns.
#[derive(Default)]
pub(crate) struct Declared {
    pub target: Option<String>,
    pub categorical: Vec<String>,
}

impl Table {
    /// Reads `source.path`. Errors name the file.
    pub fn read(source: &Source) -> Result<Self> {
        let path = &source.path;
        if std::fs::metadata(path).is_ok_and(|file| file.len() > limits::FILE_BYTES) {
            return Err(Error::reading(
                path,
                format!("it is past the limit of {} GiB", limits::FILE_BYTES >> 30),
            ));
        }
        let bytes = std::fs::read(path).map_err(|cause| Error::reading(path, cause))?;
        Self::parse(&bytes, source).map_err(|error| error.at(path.display()))
    }

    pub fn parse(bytes: &[u8], source: &Source) -> Result<Self> {
        let mut layout = Layout { is_workbook: workbook::is_workbook(bytes), ..Layout::default() };
        let (mut header_line, mut declared) = (source.header, Declared::default());
        let grid = if layout.is_workbook {
            workbook::read(bytes, source.sheet.as_deref())?
        } else {
            let text = decode(bytes, source.encoding.as_deref())?;
            if arff::is_arff(&text) {
                let arff = arff::read(&text)?;
                (header_line, declared) =
                    ((arff.grid.rows() > 0).then(|| arff.grid.line(0)), arff.declared);
                arff.grid
            } else {
                let delimiter = match source.delimiter {
                    Some(delimiter) if delimiter.is_ascii() => delimiter as u8,
                    Some(delimiter) => {
                        refuse!("`delimiter` must be an ASCII character, not `{delimiter}`")
                    }
                    None => delimited::find_delimiter(&text),
                };
                (layout.delimiter, layout.byte_order_mark) =
                    (Some(delimiter), encoding_rs::Encoding::for_bom(bytes).is_some());
                delimited::read(&text, delimiter)?
            }
        };
        if grid.rows() == 0 {
            refuse!("it holds no table");
        }
        let header = header::find(&grid, header_line, source.target.as_deref())?;
        Self::under_header(grid, header, layout, declared)
    }

    fn under_header(
        grid: Grid,
        header: Option<usize>,
        layout: Layout,
        declared: Declared,
    ) -> Result<Self> {
        let first_row = header.map_or(0, |header| header + 1);
        let body = || first_row..grid.rows();
        if body().is_empty() {
            refuse!("there are column names but no rows");
        }
        // R writes no heading, not even an empty one, above its row names.
        let is_short = |header: usize| {
            body().all(|row| {
                grid.width(row) == grid.width(header) + 1
                    && !grid.cell(row, grid.width(header)).is_empty()
            })
        };
        let names_rows = || body().map(|row| grid.cell(row, 0)).all_unique();
        let shift =
            usize::from(layout.delimiter.is_some() && header.is_some_and(is_short) && names_rows());
        let width = match layout.is_workbook {
            true => {
                (header.unwrap_or(0)..grid.rows()).map(|row| grid.width(row)).max().unwrap_or(0)
            }
            false => grid.width(header.unwrap_or(0)) + shift,
        };
        let heading = |place: usize| {
            header.map_or_else(
                || format!("column {}", place + 1),
                |header| {
                    place.checked_sub(shift).map_or("", |place| grid.cell(header, place)).to_owned()
                },
            )
        };
        let is_used = |&place: &usize| {
            !heading(place).is_empty() || body().any(|row| !grid.cell(row, place).is_empty())
        };
        let places: Vec<usize> = (0..width).filter(is_used).collect();
        let needed = places.last().map_or(0, |last| last + 1);
        let misfits = |&row: &usize| {
            grid.width(row) < needed
                || (width..grid.width(row)).any(|place| !grid.cell(row, place).is_empty())
        };
        if let Some(row) = body().find(misfits).filter(|_| !layout.is_workbook) {
            refuse!(
                "line {} has {} values, but line {} has {needed} columns; check its quotes and separators, or set `header` or `delimiter`",
                grid.line(row),
                grid.width(row),
                grid.line(header.unwrap_or(0))
            );
        }
        if places.len() < 2 {
            refuse!("there is only one column; if the file has more, set `delimiter`");
        }
        limits::check_shape(body().len(), places.len())?;
        let headings: Vec<String> = places.iter().map(|&place| heading(place)).collect();
        let name = |(place, heading): (&usize, &String)| {
            if heading.is_empty() {
                format!("column {}", place + 1)
            } else {
                heading.nfc().collect()
            }
        };
        let names: Vec<String> = places.iter().zip(&headings).map(name).collect();
        if let Some(name) = names.iter().duplicates().next() {
            refuse!(
                "line {}: two columns are named `{}`; rename one",
                grid.line(header.unwrap_or(0)),
                excerpt(name)
            );
        }
        Ok(Self { grid, first_row, places, headings, names, layout, declared })
    }

    pub fn rows(&self) -> usize {
        self.grid.rows() - self.first_row
    }

    /// Without padding.
    #[inline]
    pub fn cell(&self, row: usize, column: usize) -> &str {
        self.grid.cell(self.first_row + row, self.places[column])
    }

    /// As it was written.
    #[inline]
    pub(crate) fn raw(&self, row: usize, column: usize) -> &str {
        self.grid.raw(self.first_row + row, self.places[column])
    }

    pub(crate) fn heading(&self, column: usize) -> &str {
        &self.headings[column]
    }

    /// A cell's place in the file, for a message.
    pub fn place(&self, row: usize, column: usize) -> String {
        format!(
            "line {}, column `{}`",
            self.grid.line(self.first_row + row),
            excerpt(&self.names[column])
        )
    }

    /// The column of this name, or failing that the only one with it in another letter case.
    pub fn column(&self, name: &str) -> Result<usize> {
        let exact = self.names.iter().position(|known| known == name);
        let loose =
            || self.names.iter().positions(|known| same_name(known, name)).exactly_one().ok();
        exact.or_else(loose).ok_or_else(|| unknown("column", name, &self.names))
    }
}

fn decode<'a>(bytes: &'a [u8], label: Option<&str>) -> Result<std::borrow::Cow<'a, str>> {
    let label = label.unwrap_or("utf-8");
    let Some(encoding) = encoding_rs::Encoding::for_label(label.as_bytes()) else {
        refuse!("unknown `encoding` `{label}`; examples are utf-8, windows-1252 and shift_jis");
    };
    let (text, encoding, malformed) = encoding.decode(bytes);
    if malformed {
        let line =
            1 + text.lines().take_while(|line| !line.contains(char::REPLACEMENT_CHARACTER)).count();
        refuse!(
            "line {line} is not {} text; save the file as UTF-8, or set `encoding`, for example to \"windows-1252\"",
            encoding.name()
        );
    }
    Ok(text)
}

/// Whether two names are the same but for padding, letter case and how accents are stored.
pub(crate) fn same_name(a: &str, b: &str) -> bool {
    a.trim().nfkc().flat_map(char::to_lowercase).eq(b.trim().nfkc().flat_map(char::to_lowercase))
}

/// The start of a user's text, fit for one line of a message.
pub(crate) fn excerpt(text: &str) -> String {
    let shown: String =
        text.chars().take(40).map(|c| if c.is_control() { ' ' } else { c }).collect();
    if text.chars().nth(40).is_some() { shown + "…" } else { shown }
}
