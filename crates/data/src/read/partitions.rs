//! A folder of KEEL's partitions, such as `glass1-5-1tra.dat` and `glass1-5-1tst.dat`, as one table
//! with a column of folds.

use super::declared::{CellType, DeclaredColumn, TypedCell};
use super::{Contents, Grid, Header, Table, same_name};
use crate::Source;
use base::{Error, Result, refuse};
use itertools::Itertools;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// One file, as its name describes it.
pub struct Partition {
    path: PathBuf,
    /// What comes before the fold's number.
    prefix: String,
    fold: usize,
    is_test: bool,
}

impl Partition {
    fn of(path: PathBuf) -> Option<Self> {
        let name = path.file_name()?.to_string_lossy().to_lowercase();
        let stem = name.trim_end_matches(".gz").strip_suffix(".dat")?;
        let numbered = stem.strip_suffix("tra").or(stem.strip_suffix("tst"))?;
        let prefix = numbered.trim_end_matches(|c: char| c.is_ascii_digit());
        let fold = numbered[prefix.len()..].parse().ok().filter(|_| !name.starts_with('.'))?;
        Some(Self { prefix: prefix.to_owned(), fold, is_test: stem.ends_with("tst"), path })
    }

    fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }
}

/// Whether a file is named as one of KEEL's partitions.
pub fn is_partition(path: &Path) -> bool {
    Partition::of(path.to_owned()).is_some()
}

/// The partitions in a folder, in the order of their names.
pub fn find(folder: &Path) -> Result<Vec<Partition>> {
    let paths: std::io::Result<Vec<PathBuf>> =
        folder.read_dir().and_then(|entries| entries.map_ok(|entry| entry.path()).collect());
    let paths = paths.map_err(|cause| Error::reading(folder, cause))?;
    Ok(paths.into_iter().sorted().filter_map(Partition::of).collect())
}

struct Pair<'a> {
    training: &'a Partition,
    test: &'a Partition,
}

/// The test files' rows, each with its fold. A single pair is a hold-out.
pub fn read(files: &[Partition], source: &Source) -> Result<Table> {
    if source.fold.is_some() || source.test.is_some() {
        refuse!("its partitions say which rows to test, so it takes neither `fold` nor `test`");
    }
    let pairs = pair_up(files)?;
    let first = read_file(pairs[0].test, source)?;
    let read = |file: &Partition| {
        let table = read_file(file, source)?;
        if table.names != first.names {
            refuse!("`{}` and `{}` have different columns", pairs[0].test.name(), file.name());
        }
        Ok(table)
    };
    if let [pair] = &pairs[..] {
        let training = read(pair.training)?;
        return join(&[(&training, "train".into()), (&first, "test".into())], source);
    }
    let tests: Vec<Table> = pairs.iter().map(|pair| read(pair.test)).try_collect()?;
    let tested = tests.iter().map(rows).collect_vec();
    for (fold, pair) in pairs.iter().enumerate() {
        let others = tested.iter().enumerate().filter(|&(other, _)| other != fold);
        let expected = others.flat_map(|(_, rows)| rows).sorted();
        if !expected.eq(rows(&read(pair.training)?).iter().sorted()) {
            refuse!(
                "`{}` does not hold exactly the rows of the other `tst` files, so these are not folds of one table. Add any pair that is lacking. If the training files were resampled or given noise, use the original ones",
                pair.training.name()
            );
        }
    }
    let folds = pairs.iter().map(|pair| pair.test.fold.to_string());
    join(&tests.iter().zip(folds).collect_vec(), source)
}

/// In the order of the folds' numbers.
fn pair_up(files: &[Partition]) -> Result<Vec<Pair<'_>>> {
    if let Some(other) = files.iter().find(|file| file.prefix != files[0].prefix) {
        refuse!(
            "`{}` and `{}` belong to different data sets; give each its own folder",
            files[0].name(),
            other.name()
        );
    }
    let mut folds: BTreeMap<usize, Vec<&Partition>> = BTreeMap::new();
    for file in files {
        folds.entry(file.fold).or_default().push(file);
    }
    let mut pairs = Vec::new();
    for (fold, files) in folds {
        match files[..] {
            [training, test] | [test, training] if test.is_test && !training.is_test => {
                pairs.push(Pair { training, test });
            }
            _ => refuse!(
                "fold {fold} needs one `tra` and one `tst` file, but has `{}`",
                files.iter().map(|file| file.name()).format("`, `")
            ),
        }
    }
    Ok(pairs)
}

fn read_file(file: &Partition, source: &Source) -> Result<Table> {
    let bytes = super::read_files(std::slice::from_ref(&file.path), &file.path)?;
    Table::parse(&bytes[0], source).map_err(|error| error.at(file.name()))
}

/// Each row as text, in which equal numbers are spelt alike.
fn rows(table: &Table) -> Vec<String> {
    let spell = |cell: &str| cell.parse().map_or_else(|_| cell.to_owned(), |x: f64| x.to_string());
    let row = |row| (0..table.names.len()).map(|column| spell(table.cell(row, column))).join("\0");
    (0..table.rows()).map(row).collect()
}

/// The tables' rows, with each table's label in one more column.
fn join(parts: &[(&Table, String)], source: &Source) -> Result<Table> {
    let (first, _) = parts[0];
    let mut fold = "fold".to_owned();
    while first.names.iter().any(|name| same_name(name, &fold)) {
        fold.push('_');
    }
    let mut grid = Grid::default();
    grid.push(1, first.names.iter().chain([&fold]))?;
    for (table, label) in parts {
        for row in 0..table.rows() {
            let cell = |column| TypedCell {
                text: table.raw(row, column).to_owned(),
                storage: table.storage(row, column),
            };
            let mut cells = (0..first.names.len()).map(cell).collect_vec();
            cells.push(TypedCell::new(label, CellType::Text));
            grid.push_typed(table.grid.line(table.shape.first_row + row), cells.iter())?;
        }
    }
    let contents = Contents {
        layout: first.layout,
        line_word: "a partition's line",
        columns: [&first.declared.columns[..], &[DeclaredColumn::default()]].concat(),
        ..Contents::new(grid, Header::FirstRow)
    };
    let mut table = Table::new(contents, source)?;
    table.declared.target.clone_from(&first.declared.target);
    table.declared.fold = Some(fold);
    Ok(table)
}
