//! The papers' data sets, embedded in the binary.

use crate::{Dataset, Source, Table};
use base::{Result, unknown};

pub struct Suite {
    pub name: &'static str,
    /// Names and CSV text.
    pub sets: &'static [(&'static str, &'static str)],
}

macro_rules! embed {
    ($($name:literal)*) => {
        &[$(($name, include_str!(concat!("../../../datasets/", $name, ".csv")))),*]
    };
}

pub static SUITES: [Suite; 2] = [
    Suite {
        name: "@mc-ccr",
        sets: embed!(
            "automobile" "balance" "car" "cleveland" "contraceptive" "dermatology" "ecoli" "flare" "glass" "hayes-roth"
            "led7digit" "lymphography" "newthyroid" "page-blocks" "thyroid" "vehicle" "wine" "winequality-red" "yeast" "zoo"
        ),
    },
    Suite {
        name: "@agnes-smote",
        sets: embed!("ecoli-imu" "libra" "yeast1" "optical-digits" "satimage" "abalone" "haberman" "liver" "lev"),
    },
];

fn all() -> impl Iterator<Item = &'static (&'static str, &'static str)> {
    SUITES.iter().flat_map(|suite| suite.sets)
}

fn not_found(name: &str) -> base::Error {
    unknown("data set", name, all().map(|set| set.0).chain(SUITES.iter().map(|suite| suite.name)))
}

/// The sets that a set's or a suite's name stands for.
pub fn expand(name: &str) -> Result<Vec<&'static str>> {
    match SUITES.iter().find(|suite| suite.name == name) {
        Some(suite) => Ok(suite.sets.iter().map(|set| set.0).collect()),
        None => Ok(vec![all().find(|set| set.0 == name).ok_or_else(|| not_found(name))?.0]),
    }
}

pub fn load(name: &str) -> Result<Dataset> {
    let (_, text) = all().find(|set| set.0 == name).ok_or_else(|| not_found(name))?;
    // The papers drew their folds without regard to copied rows.
    let source = Source {
        header: Some(1),
        delimiter: Some(','),
        group_copies: Some(false),
        ..Source::default()
    };
    Dataset::from_table(&Table::parse(text.as_bytes(), &source)?, &source)
}
