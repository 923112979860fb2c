//! Parquet files with flat columns, and the folders of them that Spark writes.

mod column;

pub(super) use column::Meaning;

use super::declared::{DeclaredColumn, DeclaredRole, DeclaredType, TypedCell};
use super::grid::Grid;
use super::{Contents, Header, SMALLER_FILE, excerpt, same_name};
use crate::footprint;
use base::{Error, Result, limits, memory, refuse};
use bytes::Bytes;
use column::Cells;
use parquet::basic::Compression;
use parquet::file::metadata::ParquetMetaData;
use parquet::file::reader::{FileReader, SerializedFileReader};
use serde::Deserialize;
use std::path::{Path, PathBuf};

type File = Box<dyn FileReader>;

/// Of a file that is streamed.
const BATCH_CELLS: usize = 1 << 18;

/// As "PAR1", but with an encrypted footer.
const ENCRYPTED: &[u8] = b"PARE";
const MAGIC: &[u8] = b"PAR1";
/// How pandas stores an index that has no name.
const UNNAMED_INDEX: &str = "__index_level_";

/// A heading may start with the same letters, but is followed by text and not by a page header.
pub fn is_parquet(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PAR1\x15")
        || [MAGIC, ENCRYPTED].iter().any(|magic| bytes.starts_with(magic) && bytes.ends_with(magic))
}

/// The parts of a folder, in the order of their names.
pub fn parts(folder: &Path) -> Result<Vec<PathBuf>> {
    let unreadable = |cause| Error::reading(folder, cause);
    let mut parts = Vec::new();
    for entry in std::fs::read_dir(folder).map_err(unreadable)? {
        let path = entry.map_err(unreadable)?.path();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if path.is_dir() && name.contains('=') {
            let cause = format!("it is partitioned, as in `{name}`; save it without partitions");
            return Err(Error::reading(folder, cause));
        }
        if name.ends_with(".parquet") && !name.starts_with(['.', '_']) {
            parts.push(path);
        }
    }
    if parts.is_empty() {
        return Err(Error::reading(
            folder,
            "it is a folder, and holds no .parquet files or KEEL partitions",
        ));
    }
    parts.sort();
    Ok(parts)
}

/// Reads one or more files of one table. A nested column is refused unless it is `ignored`.
pub fn read(parts: Vec<Vec<u8>>, ignored: &[String]) -> Result<Contents> {
    let open =
        |part| Ok(Box::new(SerializedFileReader::new(Bytes::from(part)).map_err(damaged)?) as File);
    let files: Vec<File> = parts.into_iter().map(open).collect::<Result<_>>()?;
    let columns = shared_columns(&files, ignored)?;
    check_size(&files, columns.len())?;
    let mut whole = None;
    read_rows(&files, &columns, usize::MAX, &mut |contents| {
        whole = Some(contents);
        Ok(())
    })?;
    Ok(whole.expect("the last batch is always handed over"))
}

/// The same a batch at a time, without holding the files.
pub fn stream(
    paths: &[PathBuf],
    ignored: &[String],
    take: &mut dyn FnMut(Contents) -> Result<()>,
) -> Result<()> {
    let open = |path: &PathBuf| {
        let file = std::fs::File::open(path).map_err(damaged)?;
        Ok(Box::new(SerializedFileReader::new(file).map_err(damaged)?) as File)
    };
    let files: Vec<File> = paths.iter().map(open).collect::<Result<_>>()?;
    let columns = shared_columns(&files, ignored)?;
    read_rows(&files, &columns, BATCH_CELLS.div_ceil(columns.len().max(1)), take)
}

fn shared_columns(files: &[File], ignored: &[String]) -> Result<Vec<Column>> {
    let fields = |file: &File| file.metadata().file_metadata().schema().get_fields().to_vec();
    if files.iter().any(|file| fields(file) != fields(&files[0])) {
        refuse!("its .parquet files do not all have the same columns and types");
    }
    let groups = files.iter().flat_map(|file| file.metadata().row_groups());
    for chunk in groups.flat_map(|group| group.columns()) {
        let codec = match chunk.compression() {
            Compression::BROTLI(_) => "Brotli",
            Compression::LZ4 | Compression::LZ4_RAW => "LZ4",
            Compression::LZO => "LZO",
            _ => continue,
        };
        refuse!("it is compressed with {codec}; save it with snappy, zstd or gzip");
    }
    columns(files[0].metadata(), ignored)
}

fn read_rows(
    files: &[File],
    columns: &[Column],
    batch_rows: usize,
    take: &mut dyn FnMut(Contents) -> Result<()>,
) -> Result<()> {
    let with_headings = || -> Result<Grid> {
        let mut grid = Grid::default();
        grid.push(1, columns.iter().map(Column::heading))?;
        Ok(grid)
    };
    let mut grid = with_headings()?;
    let mut row = 0;
    let mut cells = vec![TypedCell::default(); columns.len()];
    for file in files {
        for group in 0..file.num_row_groups() {
            let group = file.get_row_group(group).map_err(damaged)?;
            let open = |column: &Column| match column.leaf {
                Some(Leaf { position, meaning }) => {
                    Ok(meaning.cells(group.get_column_reader(position).map_err(damaged)?))
                }
                None => Ok(Box::new(|| Ok(TypedCell::default())) as Cells),
            };
            let mut readers: Vec<Cells> = columns.iter().map(open).collect::<Result<_>>()?;
            for _ in 0..group.metadata().num_rows() {
                row += 1;
                for (place, next) in readers.iter_mut().enumerate() {
                    cells[place] = next().map_err(|error| {
                        error.at(format!("row {row}, column `{}`", excerpt(&columns[place].name)))
                    })?;
                }
                if grid.rows() > batch_rows && cells.iter().any(|cell| !cell.text.trim().is_empty())
                {
                    take(contents(std::mem::replace(&mut grid, with_headings()?), columns))?;
                }
                grid.push_typed(row, cells.iter())?;
            }
        }
    }
    take(contents(grid, columns))
}

fn contents(grid: Grid, columns: &[Column]) -> Contents {
    let mut declared: Vec<DeclaredColumn> = columns.iter().map(|column| column.declared).collect();
    // Spark makes every column a string when it reads a CSV file without a schema.
    if declared.iter().all(|column| column.kind == Some(DeclaredType::Text)) {
        for column in &mut declared {
            column.kind = None;
        }
    }
    Contents { columns: declared, line_word: "row", ..Contents::new(grid, Header::FirstRow) }
}

struct Column {
    name: String,
    /// None if it is nested.
    leaf: Option<Leaf>,
    declared: DeclaredColumn,
}

#[derive(Clone, Copy)]
struct Leaf {
    position: usize,
    meaning: Meaning,
}

impl Column {
    fn heading(&self) -> &str {
        if self.declared.role == DeclaredRole::RowNames { "" } else { &self.name }
    }
}

/// What pandas notes in a file's metadata.
#[derive(Default, Deserialize)]
struct Pandas {
    /// Names, or the description of a range that is not stored.
    index_columns: Vec<serde_json::Value>,
    columns: Vec<PandasColumn>,
}

#[derive(Deserialize)]
struct PandasColumn {
    field_name: Option<String>,
    pandas_type: String,
}

impl Pandas {
    fn of(metadata: &ParquetMetaData) -> Option<Self> {
        let notes = metadata.file_metadata().key_value_metadata()?;
        serde_json::from_str(notes.iter().find(|note| note.key == "pandas")?.value.as_ref()?).ok()
    }

    fn is_categorical(&self, name: &str) -> bool {
        let is_named = |column: &&PandasColumn| column.field_name.as_deref() == Some(name);
        self.columns.iter().find(is_named).is_some_and(|column| column.pandas_type == "categorical")
    }
}

fn columns(metadata: &ParquetMetaData, ignored: &[String]) -> Result<Vec<Column>> {
    let schema = metadata.file_metadata().schema_descr();
    let fields = schema.root_schema().get_fields();
    limits::check_shape(0, fields.len())?;
    let mut leaves = vec![None; fields.len()];
    for (position, leaf) in schema.columns().iter().enumerate() {
        if leaf.path().parts().len() == 1 && leaf.max_rep_level() == 0 {
            let meaning = Meaning::of(leaf);
            leaves[schema.get_column_root_idx(position)] = Some(Leaf { position, meaning });
        }
    }
    let pandas = Pandas::of(metadata).unwrap_or_default();
    let mut columns = Vec::new();
    for (field, leaf) in fields.iter().zip(leaves) {
        let name = field.name();
        if leaf.is_none() && !ignored.iter().any(|ignored| same_name(ignored, name)) {
            refuse!(
                "column `{}` is nested: it holds lists, maps or structs. Flatten it, or add it to `ignore`",
                excerpt(name)
            );
        }
        let kind = match leaf.and_then(|leaf| leaf.meaning.declared_type()) {
            Some(DeclaredType::Number) if pandas.is_categorical(name) => {
                Some(DeclaredType::Nominal)
            }
            kind => kind,
        };
        let role = match leaf {
            None => DeclaredRole::Unread,
            _ if name.starts_with(UNNAMED_INDEX) => DeclaredRole::RowNames,
            _ => DeclaredRole::Input,
        };
        columns.push(Column {
            name: name.to_owned(),
            leaf,
            declared: DeclaredColumn { kind, role },
        });
    }
    // pandas stores its index last, where it would be taken for the class. In CSV it comes first.
    columns.sort_by_key(|column| {
        column.declared.role != DeclaredRole::RowNames
            && !pandas.index_columns.iter().any(|index| *index == column.name)
    });
    Ok(columns)
}

/// From the footers alone, before any page is unpacked.
fn check_size(files: &[File], columns: usize) -> Result<()> {
    let mut rows = 0_usize;
    let mut unpacked = 0_u64;
    for group in files.iter().flat_map(|file| file.metadata().row_groups()) {
        rows = rows.saturating_add(usize::try_from(group.num_rows()).map_err(damaged)?);
        for chunk in group.columns() {
            unpacked = unpacked.saturating_add(chunk.uncompressed_size().unsigned_abs());
        }
    }
    if unpacked > limits::FILE_BYTES {
        refuse!("unpacked, it is past the limit of {} GiB", limits::FILE_BYTES >> 30);
    }
    limits::check_shape(rows, columns)?;
    // Each value is held as text with its type, and then as a number.
    memory::require(footprint::matrix(rows, 3 * columns), "reading it", SMALLER_FILE)
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::Input(format!("not a readable Parquet file: {cause}"))
}
