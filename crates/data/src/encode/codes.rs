//! Tells a sampler which columns are categories, and what kind of numbers the others hold.

use super::{Coding, Encoder};
use crate::{ColumnKind, Dataset};
use base::{NumberKind, math};
use itertools::Itertools;
use std::ops::Range;

impl Encoder {
    /// The columns of each one-hot category and of each flag. A target-encoded one has become numbers.
    pub fn categories(&self) -> Vec<Range<usize>> {
        let one_hot = self.columns.iter().filter(|own| matches!(own.coding, Coding::OneHot { .. }));
        let flags = (self.width - self.flagged.len()..self.width).map(|flag| flag..flag + 1);
        one_hot.map(|own| own.start..own.start + own.coding.width()).chain(flags).collect()
    }
}

/// A data set whose categories pose as numbers, so that each encodes to one column.
pub struct Coded {
    pub dataset: Dataset,
    /// The columns that hold the positions of levels.
    pub categories: Vec<usize>,
}

impl Dataset {
    /// The kind that each column of [`Encoder::unscaled`] is to keep in new rows. Its values cannot
    /// tell: a median that fills a gap need not be whole, and rounding the columns of a category one
    /// by one would lose which level is nearest.
    pub fn encoded_kinds(&self) -> Vec<NumberKind> {
        let mut kinds = Vec::new();
        for (number, feature) in self.features.iter().enumerate() {
            match feature.kind {
                ColumnKind::Number(kind) => kinds.push(kind),
                ColumnKind::Date(_) => {
                    kinds.push(NumberKind::of(self.values.iter().map(|row| row[number])));
                }
                ColumnKind::Category => {
                    let width = feature.encoded_width(self.classes.len());
                    kinds.resize(kinds.len() + width, NumberKind::Measurement);
                }
            }
        }
        kinds
    }

    /// For a sampler that takes categories as codes. Gaps get the most frequent level. This data
    /// set can write out the result, as none of its categories is target-encoded any longer.
    pub fn code_categories(&mut self) -> Coded {
        for feature in &mut self.features {
            feature.is_target_encoded = false;
        }
        let mut dataset = self.clone();
        let features = self.features.iter();
        let categories = features.positions(|own| own.kind == ColumnKind::Category).collect_vec();
        for &column in &categories {
            let feature = &mut dataset.features[column];
            feature.kind = ColumnKind::Number(NumberKind::Measurement);
            let levels = std::mem::take(&mut feature.levels).len();
            let known = self.values.iter().map(|row| row[column]).filter(|value| !value.is_nan());
            let known = known.map(|level| level as usize).collect_vec();
            let usual = math::argmax(&base::class_counts(&known, levels));
            for row in dataset.values.iter_mut().filter(|row| row[column].is_nan()) {
                row[column] = usual as f64;
            }
        }
        Coded { dataset, categories }
    }
}
