//! Writes resampled rows in the shape of the file that they came from.

mod delimited;
mod frame;
mod rows;
mod scored;
mod xlsx;

pub use frame::{NewCells, Picked};
pub use rows::{Ancestry, Lineage, Rows};
pub use scored::{Scored, ScoredWriter};

use crate::Table;
use crate::read::{DeclaredRole, excerpt};
use base::files::{self, PendingFile};
use base::{Error, Result, refuse};
use delimited::Dialect;
use flate2::read::MultiGzDecoder;
use flate2::write::GzEncoder;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

/// An output file that is known to be of a writable kind and not the input.
///
/// A file that is already there stays as it is, unless it is empty or may be overwritten. Writing
/// then succeeds only if the file holds the very bytes, so that a command can be repeated.
pub struct Destination {
    path: PathBuf,
    format: Format,
    is_gzipped: bool,
    overwrite: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Csv,
    Tsv,
    Txt,
    Xlsx,
}

impl Destination {
    pub fn new(path: &Path, input: &Path, overwrite: bool) -> Result<Self> {
        if files::is_same(path, input) {
            refuse!("{} is the input file; choose another name for the output", path.display());
        }
        let name = path.to_string_lossy().to_lowercase();
        let is_gzipped = name.ends_with(".gz");
        let extension = name.trim_end_matches(".gz").rsplit_once('.').map(|(_, last)| last);
        let format = match extension.filter(|_| !path.is_dir()) {
            Some("csv") => Format::Csv,
            Some("tsv") => Format::Tsv,
            Some("txt") => Format::Txt,
            Some("xlsx") if !is_gzipped => Format::Xlsx,
            _ => refuse!(
                "{}: the output must be a .csv, .tsv, .txt or .xlsx file; text may end in .gz",
                path.display()
            ),
        };
        Ok(Self { path: path.to_owned(), format, is_gzipped, overwrite })
    }

    /// Refuses, before the work, what is already certain to fail after it.
    pub fn check(&self, table: &Table, provenance: bool) -> Result<()> {
        let mut columns = table.declared.columns.iter();
        if let Some(column) = columns.position(|column| column.role == DeclaredRole::Unread) {
            refuse!(
                "column `{}` is nested, so {} cannot hold it; flatten it or remove it from the input",
                excerpt(&table.names[column]),
                self.path.display()
            );
        }
        let Some(existing) = self.protected_file()? else {
            return PendingFile::create(&self.path).map(drop);
        };
        let starts_alike = |mut text: Box<dyn Read>| {
            let header = self.dialect(table).header(&rows::headings(table, provenance))?;
            Comparison::with(&mut text).write_all(&header)
        };
        let may_be_ours = match self.format {
            Format::Xlsx => xlsx::is_ours(existing),
            _ if self.is_gzipped => starts_alike(Box::new(MultiGzDecoder::new(existing))).is_ok(),
            _ => starts_alike(Box::new(existing)).is_ok(),
        };
        if may_be_ours { Ok(()) } else { Err(self.occupied()) }
    }

    pub fn write(&self, rows: &Rows) -> Result<()> {
        if self.format == Format::Xlsx {
            xlsx::check_fits(rows).map_err(|error| error.at(self.path.display()))?;
        }
        self.store(|output| match self.format {
            Format::Xlsx => xlsx::write(rows, output),
            _ => self.dialect(rows.table).write(rows, output),
        })
    }

    /// `render` may wrap an error of ours, which then comes back as it was.
    fn store(&self, render: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let render = |output: &mut dyn Write| {
            if !self.is_gzipped {
                return render(output);
            }
            let mut packer = GzEncoder::new(output, flate2::Compression::default());
            render(&mut packer)?;
            packer.try_finish()
        };
        if let Some(existing) = self.protected_file()? {
            let mut comparison = Comparison::with(existing);
            return match render(&mut comparison).map_err(io::Error::downcast) {
                Ok(()) if comparison.is_at_end() => Ok(()),
                Err(Ok(ours)) if !comparison.differs => Err(ours),
                _ => Err(self.occupied()),
            };
        }
        let mut file = PendingFile::create(&self.path)?;
        let ours = |cause: io::Error| {
            cause.downcast().unwrap_or_else(|cause| Error::writing(&self.path, cause))
        };
        render(&mut file).map_err(ours)?;
        file.finish()
    }

    fn protected_file(&self) -> Result<Option<File>> {
        if self.overwrite || !self.path.metadata().is_ok_and(|file| file.len() > 0) {
            return Ok(None);
        }
        File::open(&self.path).map(Some).map_err(|_| self.occupied())
    }

    fn occupied(&self) -> Error {
        Error::Input(format!(
            "{} already exists, with other contents; choose another name, or add --overwrite to replace it",
            self.path.display()
        ))
    }

    fn dialect(&self, table: &Table) -> Dialect {
        let delimiter = match (self.format, table.layout.delimiter) {
            // Among columns that are aligned with spaces, an empty cell would vanish.
            (Format::Tsv, _) | (Format::Txt, Some(b' ')) => b'\t',
            (Format::Csv, Some(b'\t' | b' ')) | (_, None) => b',',
            (_, Some(own)) => own,
        };
        Dialect { delimiter, byte_order_mark: table.layout.byte_order_mark }
    }
}

/// A writer that only checks that another source holds the same bytes.
struct Comparison<R> {
    expected: BufReader<R>,
    differs: bool,
}

impl<R: Read> Comparison<R> {
    fn with(expected: R) -> Self {
        Self { expected: BufReader::new(expected), differs: false }
    }

    fn is_at_end(&mut self) -> bool {
        self.expected.fill_buf().is_ok_and(<[u8]>::is_empty)
    }
}

impl<R: Read> Write for Comparison<R> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut expected = vec![0; bytes.len()];
        self.differs |= self.expected.read_exact(&mut expected).is_err() || expected != bytes;
        if self.differs { Err(io::ErrorKind::AlreadyExists.into()) } else { Ok(bytes.len()) }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
