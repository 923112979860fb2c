//! What each column is for, from the data set's keys and from what the file declares.

use crate::column::Column;
use crate::read::{DeclaredRole, DeclaredType};
use crate::{Source, Table, split};
use base::{Result, refuse};
use itertools::Itertools;

/// What a column is to be read as, before its cells are seen.
#[derive(Clone, Copy, PartialEq)]
pub enum Expected {
    Anything,
    /// Named in `numeric`.
    Numeric,
    /// Named in `categorical`.
    Categorical,
    /// The file lists its levels.
    Nominal,
    /// The file says that it is text.
    Text,
    /// The file says that it holds dates.
    Date,
}

impl From<Option<DeclaredType>> for Expected {
    fn from(declared: Option<DeclaredType>) -> Self {
        match declared {
            None | Some(DeclaredType::Number) => Self::Anything,
            Some(DeclaredType::Nominal) => Self::Nominal,
            Some(DeclaredType::Text) => Self::Text,
            Some(DeclaredType::Date) => Self::Date,
        }
    }
}

impl Expected {
    pub fn is_named(self) -> bool {
        matches!(self, Self::Numeric | Self::Categorical)
    }

    pub fn is_as_written(self) -> bool {
        matches!(self, Self::Categorical | Self::Nominal)
    }
}

pub struct Roles {
    pub target: usize,
    pub group: Option<usize>,
    pub fold: Option<usize>,
    pub time: Option<usize>,
    pub features: Vec<usize>,
    /// Columns that look like `fold` and have been given no role.
    pub splits: Vec<usize>,
    /// Columns that the file does not count among its inputs.
    pub not_inputs: Vec<usize>,
    /// For every column.
    pub expected: Vec<Expected>,
}

impl Roles {
    pub fn new(table: &Table, source: &Source) -> Result<Self> {
        let one =
            |name: &Option<String>| name.as_deref().map(|name| table.column(name)).transpose();
        let many = |names: &[String]| -> Result<Vec<usize>> {
            names.iter().map(|name| table.column(name)).collect()
        };
        let group = one(&source.group)?;
        let fold = one(&source.fold.clone().or(table.declared.fold.clone()))?;
        let time = one(&source.time)?;
        if fold.is_some() && source.test.is_some() {
            refuse!("`fold` and `test` each say which rows to test; give only one");
        }
        let ignored = many(&source.ignore)?;

        let declared = &table.declared.columns;
        let mut expected = declared.iter().map(|column| Expected::from(column.kind)).collect_vec();
        for column in many(&source.numeric)? {
            expected[column] = Expected::Numeric;
        }
        for column in many(&source.categorical)? {
            expected[column] = Expected::Categorical;
        }

        let named = one(&source.target.clone().or(table.declared.target.clone()))?;
        let table_rows = &(0..table.rows()).collect_vec();
        let is_split = |&index: &usize| {
            !expected[index].is_named()
                && split::is_split(Column { table, source, table_rows, index })
        };
        // Named in `numeric`, the time is a feature as well.
        let only_time = time.filter(|&column| expected[column] != Expected::Numeric);
        let free = (0..table.names.len()).filter(|&column| {
            ![group, fold, only_time].contains(&Some(column)) && !ignored.contains(&column)
        });
        if let Some(target) = named.filter(|target| !free.clone().contains(target)) {
            refuse!(
                "column `{}` is the target, so it cannot also be ignored or give groups, folds or times",
                table.names[target]
            );
        }
        let (inputs, not_inputs): (Vec<usize>, Vec<usize>) = free
            .filter(|&column| named != Some(column))
            .partition(|&column| declared[column].role == DeclaredRole::Input);
        let (splits, mut features): (Vec<usize>, Vec<usize>) =
            inputs.into_iter().partition(is_split);
        let Some(target) = named.or_else(|| features.pop()) else {
            refuse!("every column is ignored")
        };
        Ok(Self { target, group, fold, time, features, splits, not_inputs, expected })
    }
}
