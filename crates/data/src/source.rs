use crate::{CategoryEncoding, Costs, DateOrder};
use base::params::Value;
use serde::{Deserialize, Deserializer, Serialize};
use std::path::{Path, PathBuf};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Decimal {
    #[serde(rename = ".")]
    Point,
    #[serde(rename = ",")]
    Comma,
}

impl std::str::FromStr for Decimal {
    type Err = base::Error;

    fn from_str(mark: &str) -> base::Result<Self> {
        match mark {
            "." => Ok(Self::Point),
            "," => Ok(Self::Comma),
            _ => Err(base::unknown("decimal mark", mark, [".", ","])),
        }
    }
}

/// A data file and how to read it. Everything but `path` is worked out if it is left out.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Source {
    pub path: PathBuf,
    pub name: Option<String>,
    /// The column of class labels; by default the last.
    pub target: Option<String>,
    /// With two classes, the one that counts as positive; by default the smaller.
    #[serde(default, deserialize_with = "optional_text")]
    pub positive: Option<String>,
    /// A column whose equal values always share a fold.
    pub group: Option<String>,
    /// A column of fixed outer folds, or of `train` and `test`.
    pub fold: Option<String>,
    /// A column of dates or numbers. Every fold then learns only from rows before those that it tests.
    pub time: Option<String>,
    /// A second file, whose rows are the one hold-out.
    pub test: Option<PathBuf>,
    pub costs: Option<Costs>,
    /// Whether exact copies of a row share its fold; by default they do.
    pub group_copies: Option<bool>,
    /// Whether to leave out rows without a class label, which are otherwise refused.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub drop_unlabelled: bool,
    #[serde(default, deserialize_with = "texts", skip_serializing_if = "Vec::is_empty")]
    pub ignore: Vec<String>,
    /// Columns to take as categories, exactly as they are written.
    #[serde(default, deserialize_with = "texts", skip_serializing_if = "Vec::is_empty")]
    pub categorical: Vec<String>,
    /// By default one-hot, except for the widest categories of a table that would be too large.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub category_encoding: Option<CategoryEncoding>,
    /// Columns to take as numbers, even if they look like identifiers or dates.
    #[serde(default, deserialize_with = "texts", skip_serializing_if = "Vec::is_empty")]
    pub numeric: Vec<String>,
    /// More spellings of a missing value.
    #[serde(default, deserialize_with = "texts", skip_serializing_if = "Vec::is_empty")]
    pub missing: Vec<String>,
    pub decimal: Option<Decimal>,
    pub date_order: Option<DateOrder>,
    pub delimiter: Option<char>,
    pub encoding: Option<String>,
    pub sheet: Option<String>,
    /// The line that holds the column names, from 1, or 0 if there is none.
    pub header: Option<usize>,
    /// Whether it needs no labels, so that one column can be a table.
    #[serde(skip)]
    pub is_unlabelled: bool,
}

impl Source {
    /// With each of its paths changed.
    pub fn with_paths(&self, change: impl Fn(&Path) -> PathBuf) -> Self {
        Self { path: change(&self.path), test: self.test.as_deref().map(&change), ..self.clone() }
    }
}

/// How a file was laid out, so that output can look the same.
#[derive(Debug, Clone, Copy, Default)]
pub struct Layout {
    pub delimiter: Option<u8>,
    pub byte_order_mark: bool,
    pub is_workbook: bool,
}

/// People write `positive = 1` as readily as `positive = "1"`.
fn optional_text<'de, D: Deserializer<'de>>(input: D) -> Result<Option<String>, D::Error> {
    Ok(Option::<Value>::deserialize(input)?.map(|value| value.to_string()))
}

fn texts<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<String>, D::Error> {
    Ok(Vec::<Value>::deserialize(input)?.iter().map(Value::to_string).collect())
}
