use crate::{ColumnKind, Feature};
use base::Matrix;
use rayon::prelude::*;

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
    /// Rows of one group share a fold: those that `group` names, and copies.
    pub groups: Option<Vec<usize>>,
    pub fixed_folds: Option<Vec<usize>>,
    /// Whether `fixed_folds` is 0 for test rows and 1 for training rows, so that only fold 0 is run.
    pub is_hold_out: bool,
    /// With `time`, each row's position among the distinct times.
    pub times: Option<Vec<usize>>,
    /// A row per true class and a column per predicted one.
    pub costs: Option<Vec<Vec<f64>>>,
    /// Each row's place in the [`Table`](crate::Table). They differ once rows without a label are dropped.
    pub table_rows: Vec<usize>,
    /// How many rows were dropped for having no label.
    pub unlabelled: usize,
    /// How many rows are copies of an earlier one, and so are in its group.
    pub copies: usize,
    /// Columns that were left out without being asked, each with the reason.
    pub skipped: Vec<String>,
    /// The names of those that hold the dates of events, and so could give `time`.
    pub dates: Vec<String>,
    /// The file's own spellings of a missing value.
    pub missing: Vec<String>,
}

impl Dataset {
    pub fn class_counts(&self) -> Vec<usize> {
        base::class_counts(&self.labels, self.classes.len())
    }

    /// The most columns that an [`Encoder`](crate::Encoder) makes of it.
    pub fn encoded_width(&self) -> usize {
        self.features.iter().map(|feature| feature.encoded_width(self.classes.len())).sum()
    }

    /// A hash of everything that can affect a result, bar the costs. Names and file formats cannot.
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
        if let Some(times) = &self.times {
            hasher.update(b"times");
            hash_words(&mut hasher, times, |&time| time as u64);
        }
        if self.features.iter().any(|feature| feature.is_target_encoded) {
            hasher.update(b"target-encoded");
            hash_words(&mut hasher, &self.features, |feature| feature.is_target_encoded.into());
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

    /// The columns in which a few far values would leave the rest only a sliver of the min-max scale.
    pub fn columns_with_outliers(&self) -> Vec<&str> {
        /// The whole range over that of the middle 90%. A million normal values give 3.
        const MOST_STRETCH: f64 = 6.0;
        let is_stretched = |column: usize| {
            let values = self.values.iter().map(|row| row[column]);
            let mut known: Vec<f64> = values.filter(|value| !value.is_nan()).collect();
            if known.len() < 10 {
                return false;
            }
            let trimmed = known.len().div_ceil(20);
            let middle = trimmed_range(&mut known, trimmed);
            middle > 0.0 && trimmed_range(&mut known, 0) > MOST_STRETCH * middle
        };
        let features = self.features.par_iter().enumerate();
        features
            .filter(|&(column, feature)| {
                feature.kind != ColumnKind::Category && is_stretched(column)
            })
            .map(|(_, feature)| feature.name.as_str())
            .collect()
    }
}

/// The range without so many of the least and of the greatest values.
fn trimmed_range(values: &mut [f64], trimmed: usize) -> f64 {
    let last = values.len() - 1;
    let mut nth = |place: usize| *values.select_nth_unstable_by(place, f64::total_cmp).1;
    nth(last - trimmed) - nth(trimmed)
}

fn hash_words<T>(hasher: &mut blake3::Hasher, items: &[T], word: impl Fn(&T) -> u64) {
    hasher.update(&(items.len() as u64).to_le_bytes());
    for chunk in items.chunks(4096) {
        hasher.update(
            chunk.iter().map(|item| word(item).to_le_bytes()).collect::<Vec<_>>().as_flattened(),
        );
    }
}
