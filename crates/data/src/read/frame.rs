//! Typed columns that are already in memory, as a data frame's are. They read as they would from a
//! Parquet file, but become text only if something asks for it.

use super::declared::{CellType, Declared, DeclaredColumn, DeclaredRole, DeclaredType};
use super::grid::{Grid, unpadded};
use super::parquet::Meaning;
use super::shape::Shape;
use super::{Table, excerpt};
use crate::{Decimal, Layout, number};
use base::{Result, limits, refuse};
use itertools::Itertools;
use std::sync::{Arc, OnceLock};
use unicode_normalization::UnicodeNormalization;

pub type Frame = Arc<[Series]>;

/// One column of a data frame.
pub struct Series {
    name: String,
    rows: usize,
    kind: SeriesKind,
    values: Values,
}

/// What a data frame says that a column holds.
#[derive(Debug, Clone, Copy, PartialEq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SeriesKind {
    Number,
    Date,
    /// Not numbers, even if made of digits. It may still spell dates.
    Text,
    /// Levels, exactly as they are written.
    Category,
    /// As `Category`, but no spelling stands for a missing value.
    Class,
    /// To be told from the cells, as in a CSV file.
    Untyped,
    /// Its cells are left empty, because it is ignored.
    Unread,
}

enum Values {
    Numbers { numbers: Vec<f64>, texts: OnceLock<Texts> },
    Coded { levels: Vec<String>, codes: Vec<u32> },
}

/// Cells in one buffer.
struct Texts {
    text: String,
    /// Where each cell starts, and where the last one ends.
    bounds: Vec<usize>,
}

impl Series {
    /// NaN is a missing value.
    pub fn numbers(name: &str, numbers: Vec<f64>) -> Self {
        let rows = numbers.len();
        let values = Values::Numbers { numbers, texts: OnceLock::new() };
        Self { name: name.to_owned(), rows, kind: SeriesKind::Number, values }
    }

    /// Each number is the shortest decimal that tells it apart in single precision, as in a file.
    pub fn singles(name: &str, singles: &[f32]) -> Self {
        let widened = |&single: &f32| match single {
            _ if single.fract() == 0.0 && single.abs() < 1e7 => f64::from(single),
            _ => ryu::Buffer::new().format(single).parse().expect("a number that was just printed"),
        };
        Self::numbers(name, singles.iter().map(widened).collect())
    }

    /// Each row's position among `levels`. Any other code, such as -1, is a missing value.
    pub fn coded(name: &str, kind: SeriesKind, mut levels: Vec<String>, codes: &[i64]) -> Self {
        let missing = levels.len() as u32;
        levels.push(String::new());
        let checked = |&code: &i64| u32::try_from(code).map_or(missing, |code| code.min(missing));
        let values = Values::Coded { levels, codes: codes.iter().map(checked).collect() };
        Self { name: name.to_owned(), rows: codes.len(), kind, values }
    }

    /// The same for moments, which count ticks since 1970 in UTC, or days if there are no ticks.
    pub fn dates(
        name: &str,
        moments: &[i64],
        ticks_per_second: Option<i64>,
        codes: &[i64],
    ) -> Result<Self> {
        let meaning = ticks_per_second
            .map_or(Meaning::Date, |ticks_per_second| Meaning::Timestamp { ticks_per_second });
        let levels = moments.iter().map(|&moment| Ok(meaning.integer(moment)?.text));
        let levels: Result<Vec<String>> = levels.collect();
        let levels = levels.map_err(|error| error.at(format!("column `{}`", excerpt(name))))?;
        Ok(Self::coded(name, SeriesKind::Date, levels, codes))
    }

    pub(crate) fn kind(&self) -> SeriesKind {
        self.kind
    }

    pub(super) fn raw(&self, row: usize) -> &str {
        match &self.values {
            Values::Coded { levels, codes } => &levels[codes[row] as usize],
            Values::Numbers { numbers, texts } => {
                let Texts { text, bounds } = texts.get_or_init(|| Texts::of(numbers));
                &text[bounds[row]..bounds[row + 1]]
            }
        }
    }

    pub(super) fn cell_type(&self, row: usize) -> CellType {
        match &self.values {
            Values::Coded { levels, codes }
                if self.kind == SeriesKind::Class && codes[row] as usize + 1 < levels.len() =>
            {
                CellType::Literal
            }
            _ => CellType::Untyped,
        }
    }

    fn declared(&self) -> DeclaredColumn {
        let kind = match self.kind {
            SeriesKind::Number => Some(DeclaredType::Number),
            SeriesKind::Date => Some(DeclaredType::Date),
            SeriesKind::Text => Some(DeclaredType::Text),
            SeriesKind::Category | SeriesKind::Class => Some(DeclaredType::Nominal),
            SeriesKind::Untyped | SeriesKind::Unread => None,
        };
        let is_unread = self.kind == SeriesKind::Unread;
        let role = if is_unread { DeclaredRole::Unread } else { DeclaredRole::Input };
        DeclaredColumn { kind, role }
    }
}

impl Texts {
    fn of(numbers: &[f64]) -> Self {
        let mut texts = Self { text: String::new(), bounds: vec![0] };
        for &number in numbers {
            if !number.is_nan() {
                number::write(number, Decimal::Point, &mut texts.text);
            }
            texts.bounds.push(texts.text.len());
        }
        texts
    }
}

impl Table {
    /// A table of these columns. Messages count its rows from 0, as data frames do.
    pub fn from_frame(frame: Frame) -> Result<Self> {
        let rows = frame.first().map_or(0, |series| series.rows);
        if let Some(other) = frame.iter().find(|series| series.rows != rows) {
            refuse!("column `{}` has {} rows, and not {rows}", excerpt(&other.name), other.rows);
        }
        if rows == 0 {
            refuse!("the table has no rows or no columns");
        }
        limits::check_shape(rows, frame.len())?;
        let names: Vec<String> =
            frame.iter().map(|series| unpadded(&series.name).nfc().collect()).collect();
        if let Some(name) = names.iter().duplicates().next() {
            refuse!("two columns are named `{}`; rename one", excerpt(name));
        }
        Ok(Self {
            shape: Shape::of_frame(rows, names.clone()),
            line_word: "row",
            number_formats: Vec::new(),
            names,
            layout: Layout::default(),
            declared: Declared {
                columns: frame.iter().map(Series::declared).collect(),
                ..Declared::default()
            },
            grid: Grid::of_frame(frame),
            appended: None,
        })
    }

    /// The column of a data frame that holds all of a column's rows.
    pub(crate) fn series(&self, column: usize) -> Option<&Series> {
        self.grid.series(column).filter(|_| self.appended.is_none())
    }

    /// A column's numbers, if it holds them as such. NaN is a missing value.
    pub(crate) fn numbers(&self, column: usize) -> Option<&[f64]> {
        match &self.series(column)?.values {
            Values::Numbers { numbers, .. } => Some(numbers),
            Values::Coded { .. } => None,
        }
    }

    /// A code for each row, and a bound on them, if a column has such. Equal codes are equal cells.
    pub(crate) fn codes(&self, column: usize) -> Option<(&[u32], usize)> {
        match &self.series(column)?.values {
            Values::Coded { levels, codes } => Some((codes, levels.len())),
            Values::Numbers { .. } => None,
        }
    }
}
