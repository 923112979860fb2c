//! Decides which categories are one-hot and which are target-encoded. It goes by the table's shape
//! alone, so that every machine and every fold decide alike.

use super::target;
use crate::{ColumnKind, Feature};
use base::{Result, limits};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

/// One-hot columns are practical while they hold no more values than this, which is 160 MB,
const PRACTICAL_VALUES: usize = 20_000_000;
/// or while they are no more than this many, however long the table.
const PRACTICAL_COLUMNS: usize = 200;
/// A category this small saves too little to give up one-hot columns, short of the limits.
const FEW_LEVELS: usize = 16;

/// One way to encode all of a data set's categories.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum CategoryEncoding {
    OneHot,
    Target,
}

impl std::str::FromStr for CategoryEncoding {
    type Err = base::Error;

    fn from_str(name: &str) -> Result<Self> {
        match name {
            "one-hot" => Ok(Self::OneHot),
            "target" => Ok(Self::Target),
            _ => Err(base::unknown("category encoding", name, ["one-hot", "target"])),
        }
    }
}

impl Feature {
    /// The most columns that it becomes. Training rows that lack a one-hot level make fewer.
    pub fn encoded_width(&self, classes: usize) -> usize {
        if self.is_target_encoded { target::width(classes) } else { self.levels.len().max(1) }
    }

    /// The columns that it would become if all categories were target-encoded.
    pub(crate) fn target_encoded_width(&self, classes: usize) -> usize {
        if self.kind == ColumnKind::Category { target::width(classes) } else { 1 }
    }
}

/// Marks the features to target-encode, and refuses a table that is past the limits even so.
pub fn choose(
    features: &mut [Feature],
    rows: usize,
    classes: usize,
    forced: Option<CategoryEncoding>,
) -> Result<()> {
    let check_limits = |features: &[Feature]| {
        limits::check_shape(rows, features.iter().map(|one| one.encoded_width(classes)).sum())
    };
    let sizes = features.iter().filter(|feature| feature.kind == ColumnKind::Category);
    let sizes = sizes.map(|feature| feature.levels.len()).sorted().dedup().collect_vec();
    // Categories of one size go together, so that the order of the columns does not matter.
    for levels in sizes.into_iter().rev() {
        let is_wanted = match forced {
            Some(encoding) => encoding == CategoryEncoding::Target,
            None if levels <= target::width(classes).max(2) => false,
            None if check_limits(features).is_err() => true,
            None => levels > FEW_LEVELS && !is_practical(features, rows),
        };
        for feature in features.iter_mut().filter(|feature| feature.levels.len() == levels) {
            feature.is_target_encoded = is_wanted;
        }
    }
    check_limits(features).map_err(|error| {
        let cure = match forced {
            Some(_) => "remove `category_encoding`, or add columns to `ignore`",
            None => "add columns to `ignore`",
        };
        base::Error::Input(format!("with its categories encoded, {error}; {cure}"))
    })
}

fn is_practical(features: &[Feature], rows: usize) -> bool {
    let one_hot = features.iter().filter(|feature| !feature.is_target_encoded);
    let columns: usize = one_hot.map(|feature| feature.levels.len()).sum();
    columns <= PRACTICAL_COLUMNS || rows * columns <= PRACTICAL_VALUES
}
