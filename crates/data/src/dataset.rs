use crate::read::excerpt;
use crate::{DateFormat, Decimal};
use base::{Matrix, NumberKind};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

/// What a feature holds. Identifiers have no kind here, because they are never features.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ColumnKind {
    /// A measurement, a count or two-valued.
    Number(NumberKind),
    /// Values are positions among [`Feature::levels`].
    Category,
    /// Values are seconds since 1970, which [`DateFormat::write`] turns back into text.
    Date(DateFormat),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Feature {
    pub name: String,
    pub kind: ColumnKind,
    /// The sorted categories; empty for numbers and dates.
    pub levels: Vec<String>,
    pub(crate) column: usize,
    pub(crate) decimal: Decimal,
}

/// Typed columns, not yet imputed, encoded or scaled.
#[derive(Debug, Clone)]
pub struct Dataset {
    pub features: Vec<Feature>,
    /// A number or the position of a level, and NaN where it is missing.
    pub values: Matrix,
    pub target: String,
    /// In sorted order.
    pub classes: Vec<String>,
    pub labels: Vec<usize>,
    /// Only with two classes.
    pub positive: Option<usize>,
    pub groups: Option<Vec<usize>>,
    pub fixed_folds: Option<Vec<usize>>,
    /// Whether `fixed_folds` is 0 for test rows and 1 for training rows, so that only fold 0 is run.
    pub is_hold_out: bool,
    /// Each row's place in the [`Table`](crate::Table). They differ once rows without a label are dropped.
    pub table_rows: Vec<usize>,
    /// Columns that were left out without being asked, each with the reason.
    pub skipped: Vec<String>,
}

impl Dataset {
    pub fn class_counts(&self) -> Vec<usize> {
        base::class_counts(&self.labels, self.classes.len())
    }

    /// A hash of everything that can affect a result. Names and file formats cannot.
    pub fn checksum(&self) -> String {
        let mut hasher = blake3::Hasher::new();
        let levels: Vec<usize> = self.features.iter().map(|feature| feature.levels.len()).collect();
        let parts = [
            &levels,
            &self.labels,
            self.positive.as_slice(),
            self.groups.as_deref().unwrap_or(&[]),
            self.fixed_folds.as_deref().unwrap_or(&[]),
        ];
        for part in parts {
            hash_words(&mut hasher, part, |&number| number as u64);
        }
        hash_words(&mut hasher, self.values.values(), |value| value.to_bits());
        if self.is_hold_out {
            hasher.update(b"hold-out");
        }
        hasher.finalize().to_hex()[..32].to_owned()
    }

    /// What the data set's random streams grow from. It depends on the labels alone, so renaming
    /// the file or changing a column's units keeps the same folds.
    pub fn identity(&self) -> String {
        let mut hasher = blake3::Hasher::new();
        hash_words(&mut hasher, &self.labels, |&class| class as u64);
        hasher.finalize().to_hex().to_string()
    }

    /// The columns that count up by one. In a file sorted by class, they give the answer away.
    pub fn counters(&self) -> impl Iterator<Item = &String> {
        let counts_up = |column: usize| {
            (1..self.values.rows())
                .all(|row| self.values.at(row, column) == self.values.at(row - 1, column) + 1.0)
        };
        self.features
            .iter()
            .enumerate()
            .filter(move |&(column, _)| counts_up(column))
            .map(|(_, feature)| &feature.name)
    }

    /// What was read, in a line or two.
    pub fn summary(&self) -> String {
        const MOST_SHOWN: usize = 12;
        fn some_of(mut items: impl ExactSizeIterator<Item = String>) -> String {
            let shown = items.by_ref().take(MOST_SHOWN).join(", ");
            if items.len() > 0 { format!("{shown} and {} more", items.len()) } else { shown }
        }
        let texts: Vec<&Feature> =
            self.features.iter().filter(|feature| !feature.levels.is_empty()).collect();
        let mut summary = format!(
            "{} rows; {} numeric columns",
            self.labels.len(),
            self.features.len() - texts.len()
        );
        if !texts.is_empty() {
            let described = texts.iter().map(|feature| {
                format!("{}: {} levels", excerpt(&feature.name), feature.levels.len())
            });
            summary += &format!(" and {} categorical ({})", texts.len(), some_of(described));
        }
        let missing = self.values.values().iter().filter(|value| value.is_nan()).count();
        if missing > 0 {
            summary += &format!("; {missing} missing values");
        }
        if !self.skipped.is_empty() {
            summary += &format!("; left out {}", self.skipped.join(", "));
        }
        if let Some(groups) = &self.groups {
            summary += &format!("; {} groups", groups.iter().unique().count());
        }
        let class = |(class, (name, count)): (usize, (&String, usize))| {
            format!(
                "{} ({count}{})",
                excerpt(name),
                if self.positive == Some(class) { ", positive" } else { "" }
            )
        };
        format!(
            "{summary}; classes in `{}`: {}",
            excerpt(&self.target),
            some_of(self.classes.iter().zip(self.class_counts()).enumerate().map(class))
        )
    }
}

fn hash_words<T>(hasher: &mut blake3::Hasher, items: &[T], word: impl Fn(&T) -> u64) {
    hasher.update(&(items.len() as u64).to_le_bytes());
    for chunk in items.chunks(4096) {
        hasher.update(
            chunk.iter().map(|item| word(item).to_le_bytes()).collect::<Vec<_>>().as_flattened(),
        );
    }
}
