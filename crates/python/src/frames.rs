//! A data frame's columns, as `_frames.py` passes them.

use crate::convert::raise;
use base::{Error, Result};
use data::{Decimal, Feature, Frame, Series, Source, Table};
use numpy::{Element, PyReadonlyArray1};
use pyo3::prelude::*;
use std::borrow::Cow;

type Codes<'py> = PyReadonlyArray1<'py, i64>;

/// Each starts with its name.
#[derive(FromPyObject)]
pub enum Column<'py> {
    Numbers(String, PyReadonlyArray1<'py, f64>),
    /// Its kind, its levels and each row's position among them.
    Coded(String, String, Vec<String>, Codes<'py>),
    Singles(String, PyReadonlyArray1<'py, f32>),
    /// The distinct moments, their ticks per second and each row's position among them.
    Dates(String, Codes<'py>, Option<i64>, Codes<'py>),
}

impl Column<'_> {
    fn into_series(self) -> Result<Series> {
        Ok(match self {
            Self::Numbers(name, numbers) => Series::numbers(&name, values(&numbers).into_owned()),
            Self::Singles(name, singles) => Series::singles(&name, &values(&singles)),
            Self::Coded(name, kind, levels, codes) => {
                let kind = serde_json::from_value(kind.into()).map_err(unreadable)?;
                Series::coded(&name, kind, levels, &values(&codes))
            }
            Self::Dates(name, moments, ticks, codes) => {
                Series::dates(&name, &values(&moments), ticks, &values(&codes))?
            }
        })
    }
}

/// A column of a two-dimensional array may be strided.
fn values<'a, T: Element + Copy>(array: &'a PyReadonlyArray1<T>) -> Cow<'a, [T]> {
    array.as_slice().map_or_else(|_| array.as_array().to_vec().into(), Cow::Borrowed)
}

pub fn frame(columns: Vec<Column>) -> PyResult<Frame> {
    columns.into_iter().map(Column::into_series).collect::<Result<_>>().map_err(raise)
}

pub fn table(columns: Vec<Column>) -> PyResult<Table> {
    Table::from_frame(frame(columns)?).map_err(raise)
}

/// The keys of a data set, from JSON.
pub fn source(keys: &str) -> PyResult<Source> {
    let keys: serde_json::Value = serde_json::from_str(keys).map_err(unreadable).map_err(raise)?;
    serde_json::from_value(keys).map_err(unreadable).map_err(raise)
}

fn unreadable(cause: serde_json::Error) -> Error {
    Error::Input(format!("`columns`: {cause}"))
}

/// For new rows, which have no keys of their own: numbers in text have the training rows' decimal mark.
pub fn source_like(features: &[Feature]) -> Source {
    let has_comma = features.iter().any(|feature| feature.decimal == Decimal::Comma);
    Source { decimal: has_comma.then_some(Decimal::Comma), ..Source::default() }
}
