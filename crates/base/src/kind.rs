//! What sort of numbers a column holds, so that new rows can stay of that sort.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum NumberKind {
    Measurement,
    /// Whole numbers, with the range that they were seen in.
    Count {
        least: f64,
        most: f64,
    },
    TwoValued {
        low: f64,
        high: f64,
    },
}

impl NumberKind {
    /// The narrowest kind that holds all of `values`. NaN stands for a missing value.
    pub fn of(values: impl Iterator<Item = f64> + Clone) -> Self {
        let known = values.filter(|value| !value.is_nan());
        let mut least = f64::INFINITY;
        let mut most = f64::NEG_INFINITY;
        for value in known.clone() {
            least = if value < least { value } else { least };
            most = if value > most { value } else { most };
        }
        if least < most && known.clone().all(|value| value == least || value == most) {
            Self::TwoValued { low: least, high: most }
        } else if least <= most && known.clone().all(|value| value.fract() == 0.0) {
            Self::Count { least, most }
        } else {
            Self::Measurement
        }
    }

    /// The nearest value that a column of this kind can hold.
    #[inline]
    pub fn nearest(self, value: f64) -> f64 {
        match self {
            Self::Measurement => value,
            // Adding zero turns -0 into 0.
            Self::Count { least, most } => value.round_ties_even().clamp(least, most) + 0.0,
            Self::TwoValued { low, high } if value - low <= high - value => low,
            Self::TwoValued { high, .. } => high,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn nearest(column: &[f64], value: f64) -> f64 {
        NumberKind::of(column.iter().copied()).nearest(value)
    }

    #[test]
    fn new_values_keep_their_columns_kind() {
        assert_eq!(nearest(&[0.0, 1.0, f64::NAN, 1.0], 1.04), 1.0);
        assert_eq!(nearest(&[-0.5, 2.5], 0.9), -0.5);
        assert_eq!(nearest(&[0.0, 3.0, 7.0], -0.8), 0.0);
        assert_eq!(nearest(&[0.0, 3.0, 7.0], 4.6), 5.0);
        assert_eq!(nearest(&[0.0, 3.5, 7.0], 7.25), 7.25);
    }
}
